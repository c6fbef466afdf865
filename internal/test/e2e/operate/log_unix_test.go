//go:build unix

package operate

import (
	"context"
	"net/http"
	"os"
	"strings"
	"syscall"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"origin-mcp/internal/test/e2e/harness"
)

func TestAWriteThatSignalsInterruptIsLogged(t *testing.T) {
	for name, c := range map[string]struct {
		signals []os.Signal
		want    string
	}{
		"SIGHUP":           {[]os.Signal{syscall.SIGHUP}, `"wrote":true,"outcome":"interrupted"`},
		"a second SIGTERM": {[]os.Signal{syscall.SIGTERM, syscall.SIGTERM}, `"wrote":true,"outcome":"interrupted"`},
		"SIGKILL":          {[]os.Signal{syscall.SIGTERM, syscall.SIGKILL}, `"message":"writing"`},
	} {
		for _, transport := range []string{"stdio", "HTTP"} {
			t.Run(name+" on "+transport, func(t *testing.T) {
				t.Parallel()
				box := harness.SharedSandbox(t)
				proxy, arrived := harness.NewProxy(t, box.URL), make(chan struct{})
				proxy.On("POST /repos/acme/web/pulls/1/comments", func(w http.ResponseWriter, r *http.Request, origin http.Handler) {
					close(arrived)
					harness.Stall(w, r, origin)
				})
				options := harness.Options{Origin: proxy.URL, Env: []string{"CURSOR_AUTH_TOKEN=" + box.Tokens.User}}
				var client *harness.Client
				if transport == "stdio" {
					client = harness.Stdio(t, options, "")
				} else {
					server := harness.Serve(t, options)
					client = server.Connect(t, box.Tokens.User)
					client.Process = server.Process
				}
				ctx, cancel := context.WithCancel(t.Context())
				defer cancel()
				go func() { // It gets no reply.
					_, _ = client.Session.CallTool(ctx, &mcp.CallToolParams{Name: "create_pull_request_comment", Arguments: comment})
				}()

				<-arrived
				for i, signal := range c.signals {
					if i > 0 {
						client.Process.AwaitLog(t, `"message":"writing"`)
					}
					harness.Must(t, client.Process.Cmd.Process.Signal(signal))
				}
				client.Process.Wait(t)
				if line := client.Process.AwaitLog(t, c.want); !strings.Contains(line, `"tool":"create_pull_request_comment","repository":"acme/web"`) {
					t.Errorf("logged %s", line)
				}
			})
		}
	}
}

func TestAStalledReaderOfStderrStopsOnlyWrites(t *testing.T) {
	t.Parallel()
	box := harness.SharedSandbox(t)
	proxy := harness.NewProxy(t, box.URL)
	proxy.On("GET /repos/acme/web", harness.Reply(http.StatusOK, `{"name":"web"}`))
	unread, stderr, err := os.Pipe()
	harness.Must(t, err)
	defer unread.Close()
	defer stderr.Close()
	client := harness.Stdio(t, harness.Options{Origin: proxy.URL, Env: []string{"CURSOR_AUTH_TOKEN=" + box.Tokens.User}, Stderr: stderr}, "")

	// Their lines are more than a pipe holds.
	spread(t, 8, 600, func(int) error { return client.Call(t, "get_repository", web).Err })
	proxy.Take()
	client.Call(t, "create_pull_request_comment", comment).Fails("upstream_failure", "nothing was written", "stderr")
	for _, request := range proxy.Take() {
		if request.Method != http.MethodGet {
			t.Errorf("sent %s", request.Route())
		}
	}
}
