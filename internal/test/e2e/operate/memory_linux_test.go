package operate

import (
	"bufio"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"regexp"
	"strconv"
	"strings"
	"testing"
	"time"

	"origin-mcp/internal/test/e2e/harness"
)

const maxPeak = 256 << 20

// wordyOrigin has a pull request with 500 comments of 64 KB.
func wordyOrigin(t *testing.T) string {
	body := strings.Repeat("x", 64<<10)
	origin := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		const sha = "1234567890123456789012345678901234567890"
		if !strings.HasSuffix(r.URL.Path, "/comments") {
			time.Sleep(5 * time.Millisecond) // So that a call which has its comments must wait for more.
			fmt.Fprintf(w, `{"number":"1","sha":%q,"head":{"ref":"a","sha":%[1]q},"base":{"ref":"main","sha":%[1]q},"object":{"sha":%[1]q}}`, sha)
			return
		}
		first, _ := strconv.Atoi(r.URL.Query().Get("pageToken"))
		size, err := strconv.Atoi(r.URL.Query().Get("pageSize"))
		if err != nil {
			size = 30
		}
		next := ""
		if first+size < 500 {
			next = strconv.Itoa(first + size)
		}
		fmt.Fprintf(w, `{"nextPageToken":%q,"comments":[`, next)
		for n := first; n < first+size; n++ {
			fmt.Fprintf(w, `%s{"id":"c%d","thread":{"id":"t%[2]d"},"body":"`, ","[:min(n-first, 1)], n)
			_, _ = io.WriteString(w, body)
			_, _ = io.WriteString(w, `"}`)
		}
		_, _ = io.WriteString(w, "]}")
	}))
	t.Cleanup(origin.Close)
	return origin.URL
}

func readPull(view string) string {
	return `{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{"name":"pull_request_read","arguments":` +
		`{"owner":"acme","name":"web","number":1,"view":"` + view + `"}}}`
}

func checkPeak(t *testing.T, server *harness.Server) {
	status, err := os.ReadFile(fmt.Sprintf("/proc/%d/status", server.Cmd.Process.Pid))
	harness.Must(t, err)
	kib, err := strconv.Atoi(string(regexp.MustCompile(`VmHWM:\s*(\d+)`).FindSubmatch(status)[1]))
	harness.Must(t, err)
	if t.Logf("peak resident memory: %d MiB", kib>>10); kib<<10 >= maxPeak {
		t.Errorf("want under %d MiB", maxPeak>>20)
	}
}

func TestManyOverviewsOfAHugeDiscussionTakeLittleMemory(t *testing.T) {
	server := harness.Serve(t, harness.Options{Origin: wordyOrigin(t), Flags: []string{"--timeout=80s"}})
	p := newPoster(t, server.URL)
	spread(t, 64, 64, func(int) error {
		_, reply, err := p.post(t.Context(), "one-token", strings.NewReader(readPull("overview")), nil)
		if err == nil && !strings.Contains(string(reply), "of 500 unresolved threads") {
			return fmt.Errorf("not all comments were read: %.2000s", reply)
		}
		return err
	})
	checkPeak(t, server)
}

func TestRepliesThatNobodyReadsTakeLittleMemory(t *testing.T) {
	server := harness.Serve(t, harness.Options{Origin: wordyOrigin(t), Flags: []string{"--timeout=80s"}})
	request := readPull("comments")
	spread(t, 256, 256, func(int) error {
		connection, err := net.Dial("tcp", server.Address)
		if err != nil {
			return err
		}
		t.Cleanup(func() { _ = connection.Close() })
		fmt.Fprintf(connection, "POST /mcp HTTP/1.1\r\nHost: %s\r\nAuthorization: Bearer one-token\r\nContent-Type: application/json\r\nContent-Length: %d\r\n\r\n%s",
			server.Address, len(request), request)
		// Only as much as shows that the reply has been made.
		start, err := bufio.NewReader(connection).Peek(1000)
		if err == nil && !strings.Contains(string(start), "xxxx") {
			return fmt.Errorf("the reply has no comment: %s", start)
		}
		return err
	})
	checkPeak(t, server)
}
