package operate

import (
	"context"
	"fmt"
	"net"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"syscall"
	"testing"

	"origin-mcp/internal/test/e2e/harness"
)

// publicName is the one in deploy/nginx.conf. Nothing looks it up.
const publicName = "mcp.example.com"

// startNginx serves deploy/nginx.conf with only its addresses and files changed,
// and returns a transport that reaches nothing else.
func startNginx(t *testing.T, first, second *harness.Server) http.RoundTripper {
	dir, cert := t.TempDir(), newCertificate(t, publicName)
	socket := filepath.Join(dir, "socket")
	shipped, err := os.ReadFile(filepath.Join(harness.Root(), "deploy", "nginx.conf"))
	harness.Must(t, err)
	site := string(shipped)
	for from, to := range map[string]string{
		"listen 443":               "listen unix:" + socket,
		"127.0.0.1:8081":           first.Address,
		"127.0.0.1:8082":           second.Address,
		"/etc/origin-mcp/cert.pem": cert.certFile,
		"/etc/origin-mcp/key.pem":  cert.keyFile,
	} {
		if !strings.Contains(site, from) {
			t.Fatalf("deploy/nginx.conf no longer has %q", from)
		}
		site = strings.Replace(site, from, to, 1)
	}
	for _, kind := range []string{"client_body", "proxy", "fastcgi", "uwsgi", "scgi"} {
		site += fmt.Sprintf("%s_temp_path %[1]s;\n", kind)
	}
	config := filepath.Join(dir, "nginx.conf")
	const frame = "daemon off; master_process off; pid pid; error_log stderr notice; events {}\nhttp {\naccess_log off;\n%s}\n"
	harness.Must(t, os.WriteFile(config, fmt.Appendf(nil, frame, site), 0o600))
	nginx := harness.Start(t, exec.Command("nginx", "-p", dir, "-c", config, "-e", "stderr"))
	nginx.AwaitLog(t, "nginx/") // It gives its version once it listens.

	transport := &http.Transport{TLSClientConfig: cert.config, MaxIdleConnsPerHost: 64, DialContext: func(context.Context, string, string) (net.Conn, error) {
		return net.Dial("unix", socket)
	}}
	t.Cleanup(transport.CloseIdleConnections)
	return transport
}

type branchPage struct {
	Branches      []struct{ Name string }
	NextPageToken string
}

func branches(t *testing.T, client *harness.Client, size int, token string) branchPage {
	t.Helper()
	return harness.As[branchPage](client.Call(t, "list_branches", harness.Args{"owner": "acme", "name": "web", "pageSize": size, "pageToken": token}))
}

func TestReplicas(t *testing.T) {
	harness.Need(t, "nginx")
	sandbox := harness.StartSandbox(t)
	origin := harness.NewProxy(t, sandbox.URL)
	options := harness.Options{Origin: origin.URL, Flags: []string{"--allow-host", publicName}}
	leaving, staying := harness.Serve(t, options), harness.Serve(t, options)
	client := harness.Endpoint{URL: "https://" + publicName + "/mcp", Token: sandbox.Tokens.User, Transport: startNginx(t, leaving, staying)}.Connect(t)
	page := branches(t, leaving.Connect(t, sandbox.Tokens.User), 2, "")

	// The load runs until the replica has gone, and for some rounds more.
	var rounds, last atomic.Int64
	var load sync.WaitGroup
	defer func() { last.Store(1); load.Wait() }()
	for range 16 {
		load.Go(func() {
			for !t.Failed() && (last.Load() == 0 || rounds.Load() < last.Load()) {
				write := harness.Args{"owner": "acme", "name": "web", "number": 1, "body": fmt.Sprint("Round ", rounds.Add(1))}
				for tool, args := range map[string]harness.Args{"get_repository": web, "create_pull_request_comment": write} {
					if result := client.Call(t, tool, args); result.Err != nil || result.Failure != nil {
						t.Errorf("a call failed: %s", result)
					}
				}
			}
		})
	}
	leaving.AwaitLog(t, "create_pull_request_comment")
	staying.AwaitLog(t, "create_pull_request_comment")
	harness.Must(t, leaving.Cmd.Process.Signal(syscall.SIGTERM))
	if status := leaving.Wait(t); status != 0 {
		t.Errorf("the replica exited with %d", status)
	}
	last.Store(rounds.Load() + 100)
	load.Wait()

	writes := slices.DeleteFunc(origin.Take(), func(r harness.Request) bool { return r.Method != http.MethodPost })
	if int64(len(writes)) != rounds.Load() {
		t.Errorf("Origin was sent %d writes for %d calls", len(writes), rounds.Load())
	}
	t.Logf("%d calls", 2*rounds.Load())

	all := branches(t, client, 100, "").Branches
	if got := slices.Concat(page.Branches, branches(t, client, 2, page.NextPageToken).Branches); !slices.Equal(got, all[:4]) {
		t.Errorf("a page from each replica gave %v, of %v", got, all)
	}
}

func TestNginxStopsAFloodOfOAuthRequests(t *testing.T) {
	t.Parallel()
	harness.Need(t, "nginx")
	sandbox := harness.SharedSandbox(t)
	server := harness.Serve(t, harness.Options{Origin: sandbox.URL, Flags: []string{"--allow-host", publicName}})
	nginx := startNginx(t, server, server)

	// This server has no OAuth, so only nginx can answer 429.
	for sent, status := 0, 0; status != http.StatusTooManyRequests; sent++ {
		if sent == 1000 {
			t.Fatalf("the last of the flood got HTTP %d", status)
		}
		response, err := (&http.Client{Transport: nginx}).Get("https://" + publicName + "/oauth/authorize")
		harness.Must(t, err)
		status = response.StatusCode
		harness.Must(t, response.Body.Close())
	}
	harness.Endpoint{URL: "https://" + publicName + "/mcp", Token: sandbox.Tokens.User, Transport: nginx}.Connect(t).Call(t, "get_repository", web).OK()
}
