package operate

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"

	"golang.org/x/sys/unix"

	"origin-mcp/internal/test/e2e/harness"
)

const (
	// memoryCap is the limit in deploy/kubernetes. Past it the server crashes.
	memoryCap = 1 << 30
	// These are the server's defaults.
	callsPerToken = 1024
	maxRequest    = 8 << 20
	// largeReply is about what Origin sends for its largest file.
	largeReply = 6 << 20
)

// A floodTarget is a server with default limits and capped memory. Its Origin
// accepts the tokens that start with "good". Until release it holds back the
// reply for acme/slow, and the end of a large one for acme/large.
type floodTarget struct {
	poster
	t       *testing.T
	server  *harness.Server
	held    chan struct{}
	release func()
}

func newFloodTarget(t *testing.T) *floodTarget {
	released := make(chan struct{})
	f := &floodTarget{t: t, held: make(chan struct{}, 4*callsPerToken), release: sync.OnceFunc(func() { close(released) })}
	origin := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if !strings.HasPrefix(r.Header.Get("Authorization"), "Bearer good") {
			harness.Refuse(401, 16, "Invalid token")(w, r, nil)
			return
		}
		switch path.Base(r.URL.Path) {
		case "slow":
			f.held <- struct{}{}
			<-released
		case "large":
			f.held <- struct{}{}
			stream(w, io.LimitReader(endless(' '), largeReply))
			<-released
		}
		_, _ = io.WriteString(w, `{"name":"web"}`)
	}))
	t.Cleanup(func() { f.release(); origin.Close() })
	// Threads' stacks count too, and their number follows the cores'.
	f.server = harness.Serve(t, harness.Options{Origin: origin.URL, Flags: []string{"--metrics-listen=127.0.0.1:0"}, Env: []string{"GOMAXPROCS=2"}})
	harness.Must(t, unix.Prlimit(f.server.Cmd.Process.Pid, unix.RLIMIT_DATA, &unix.Rlimit{Cur: memoryCap, Max: memoryCap}, nil))
	f.poster = newPoster(t, f.server.URL)
	return f
}

// expect sends a request, which must be answered with one of the statuses. 0
// stands for a connection that was closed while the request was being sent.
func (f *floodTarget) expect(token string, body io.Reader, statuses ...int) error {
	status, reply, err := f.post(f.t.Context(), token, body, nil)
	if !slices.Contains(statuses, status) || os.IsTimeout(err) || status == 200 && !strings.Contains(string(reply), `"name":"web"`) {
		return fmt.Errorf("want one of %v, got HTTP %d: %s (%w)", statuses, status, reply, err)
	}
	return nil
}

func (f *floodTarget) serveBystander() error {
	return f.expect("good-bystander", strings.NewReader(readRepository("web")), 200)
}

// finish checks that the server has come through, and returns its metrics.
func (f *floodTarget) finish() string {
	if err := f.serveBystander(); err != nil {
		f.t.Fatalf("after the flood: %v\n%.2000s", err, &f.server.Stderr)
	}
	response, err := http.Get(f.server.MetricsURL)
	harness.Must(f.t, err)
	defer response.Body.Close()
	metrics, err := io.ReadAll(response.Body)
	harness.Must(f.t, err)
	f.t.Logf("%s", regexp.MustCompile(`(?m)^process_resident_memory_peak_bytes \d+`).Find(metrics))
	return string(metrics)
}

// hold has one caller read a repository count times at once, and returns when
// Origin has every request. letEnd lets them end, and each must succeed.
func (f *floodTarget) hold(name string, count int) (letEnd func()) {
	ended := make(chan struct{})
	go func() {
		defer close(ended)
		spread(f.t, count, count, func(int) error {
			return f.expect("good-flooder", strings.NewReader(readRepository(name)), 200)
		})
	}()
	for range count {
		select {
		case <-f.held:
		case <-ended:
			f.t.FailNow()
		}
	}
	return func() { f.release(); <-ended }
}

func TestFloodFromOneCaller(t *testing.T) {
	f := newFloodTarget(t)
	letEnd := f.hold("slow", callsPerToken)
	spread(t, 64, 10_000, func(n int) error {
		if n%100 == 0 {
			return f.serveBystander()
		}
		return f.expect("good-flooder", strings.NewReader(readRepository("web")), 429)
	})
	letEnd()
	f.finish()
}

func TestFloodOfLargeReplies(t *testing.T) {
	f := newFloodTarget(t)
	letEnd := f.hold("large", memoryCap/largeReply+1)
	spread(t, 1, 500, func(int) error { return f.serveBystander() })
	letEnd()
	f.finish()
}

func TestFloodOfBadTokens(t *testing.T) {
	f := newFloodTarget(t)
	padding := strings.Repeat("x", 4<<10)
	spread(t, 200, 10_000, func(n int) error {
		if n%100 == 0 {
			return f.serveBystander()
		}
		return f.expect(fmt.Sprint("bad", n, padding), strings.NewReader(readRepository("web")), 401)
	})
	if metrics := f.finish(); !strings.Contains(metrics, "\norigin_mcp_cached_tokens 1\n") {
		t.Errorf("want only the bystander's token remembered:\n%s", metrics)
	}
}

// Each flood comes to twice the cap or more, all offered at once.
func TestFloodOfBadBodies(t *testing.T) {
	nested := strings.Repeat("[", maxRequest+1)
	for name, flood := range map[string]struct {
		body   func() io.Reader
		status int
	}{
		"endless":   {func() io.Reader { return endless(' ') }, 413},
		"oversized": {func() io.Reader { return strings.NewReader(nested) }, 413},
		"nested":    {func() io.Reader { return strings.NewReader(nested[:maxRequest]) }, 400},
	} {
		for senders, tokens := range map[string]int{"one caller": 1, "many callers": 64} {
			t.Run(name+"/"+senders, func(t *testing.T) {
				f := newFloodTarget(t)
				spread(t, 256, 512, func(n int) error {
					// Many callers can fill the server, and one cannot.
					if tokens == 1 && n%8 == 0 {
						return f.serveBystander()
					}
					return f.expect(fmt.Sprint("good", n%tokens), flood.body(), flood.status, 429, 503, 0)
				})
				if metrics := f.finish(); !strings.Contains(metrics, fmt.Sprintf(`{code="%d"}`, flood.status)) {
					t.Errorf("no request was read far enough to draw a %d:\n%s", flood.status, metrics)
				}
			})
		}
	}
}
