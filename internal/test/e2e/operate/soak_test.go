package operate

import (
	"bufio"
	"bytes"
	"context"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"runtime"
	"runtime/pprof"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"origin-mcp/internal/server"
	"origin-mcp/internal/test/e2e/harness"
)

var soakCalls = flag.Int("calls", 3000, "how many calls TestCallersStayApart makes")

// heapAllowance covers what is kept for good: 200 passes, their cached files, the
// metrics' series and the libraries' caches.
const heapAllowance = 1 << 20

// cacheGoroutines start with the first use of the cache, and expire its entries.
const cacheGoroutines = 1

// The server runs in this process, so that the race detector sees it and its
// garbage can be collected before it is measured.
func TestCallersStayApart(t *testing.T) {
	calls := *soakCalls
	origin := &soakOrigin{t: t, callers: newCallers(), requests: make([]atomic.Int32, calls), applied: make([]atomic.Int32, calls)}
	upstream := httptest.NewServer(origin)
	defer upstream.Close()
	url, stop := serveInProcess(t, upstream.URL, origin.callers)
	defer stop()
	client := newPoster(t, url)

	// One exchange, so that the server's accepting goroutine is counted.
	_, _, err := client.post(t.Context(), "", nil, map[string]string{"Connection": "close"})
	harness.Must(t, err)
	goroutines := runtime.NumGoroutine() + cacheGoroutines
	warmRuntime()
	heap := liveHeap()
	spread(t, callerCount, calls, func(n int) error {
		p := planCall(origin.callers, n)
		ctx, leave := context.WithCancel(t.Context())
		defer leave()
		origin.leave.Store(n, leave)
		defer origin.leave.Delete(n)
		body, header := p.request()
		status, reply, err := client.post(ctx, p.secret, strings.NewReader(body), header)
		if err := p.judge(status, reply, err); err != nil {
			return fmt.Errorf("%s by %s, mishap %d: %w, in HTTP %d: %s", p.tool, p.owner, p.mishap, err, status, reply)
		}
		return nil
	})
	if t.Failed() {
		return
	}

	if origin.sharedReads.Load() > 2*callerCount {
		t.Errorf("Origin served the shared file %d times to %d callers", origin.sharedReads.Load(), callerCount)
	}

	// Nothing announces a goroutine's end, so this has to look again and again.
	client.transport.CloseIdleConnections()
	for deadline := time.Now().Add(harness.Patience); runtime.NumGoroutine() > goroutines; time.Sleep(10 * time.Millisecond) {
		upstream.CloseClientConnections()
		if time.Now().After(deadline) {
			_ = pprof.Lookup("goroutine").WriteTo(t.Output(), 1)
			t.Fatalf("%d goroutines are left, of %d at the start", runtime.NumGoroutine(), goroutines)
		}
	}
	after := liveHeap()
	if after > heap+heapAllowance {
		t.Errorf("the heap grew from %d to %d bytes", heap, after)
	}
	t.Logf("%d calls, %d writes applied; goroutines %d then %d; heap %d KiB then %d KiB",
		calls, origin.audit(), goroutines, runtime.NumGoroutine(), heap>>10, after>>10)
}

// warmRuntime runs more goroutines at once than the test will, because the
// runtime keeps its records of them for good.
func warmRuntime() {
	var all sync.WaitGroup
	release := make(chan struct{})
	for range 25 * callerCount {
		all.Go(func() { <-release })
	}
	close(release)
	all.Wait()
}

func liveHeap() uint64 {
	runtime.GC()
	runtime.GC() // A pool keeps its buffers through one collection.
	var stats runtime.MemStats
	runtime.ReadMemStats(&stats)
	return stats.HeapAlloc
}

// serveInProcess starts a server, and checks each line of its log until stop.
func serveInProcess(t *testing.T, origin string, callers []caller) (url string, stop func()) {
	output, logTo := io.Pipe()
	config := server.Defaults()
	config.OriginURL, config.Toolsets, config.LogTo = origin, []string{"all"}, logTo
	s, err := server.New(config)
	harness.Must(t, err)
	ctx, cancel := context.WithCancel(t.Context())
	go func() {
		flags := server.ListenFlags{Listen: "127.0.0.1:0", MetricsListen: "127.0.0.1:0", ReadTimeout: harness.Patience}
		logTo.CloseWithError(s.ListenAndServe(ctx, flags))
	}()

	lines, ended := bufio.NewScanner(output), make(chan struct{})
	if !lines.Scan() {
		t.Fatal(lines.Err())
	}
	url = harness.Decode[harness.Server](t, lines.Bytes()).URL
	go func() {
		defer close(ended)
		for lines.Scan() {
			if err := checkLogLine(callers, lines.Bytes()); err != nil && !t.Failed() {
				t.Errorf("%v: %s", err, lines.Bytes())
			}
		}
		if err := lines.Err(); err != nil {
			t.Error(err)
		}
	}()
	return url, func() { cancel(); <-ended }
}

func checkLogLine(callers []caller, line []byte) error {
	var entry struct{ Message, Repository, Caller string }
	var owner, number int
	if err := json.Unmarshal(line, &entry); err != nil {
		return err
	}
	if entry.Message == "panic" || bytes.Contains(line, []byte("eyJ")) || bytes.Contains(line, []byte("crsr_")) {
		return errors.New("a panic or a credential is in the log")
	}
	if named, _ := fmt.Sscanf(entry.Repository, "caller-%d/call-%d", &owner, &number); named == 2 {
		if hash := sha256.Sum256([]byte(callers[owner].secret)); entry.Caller != fmt.Sprintf("%x", hash[:8]) {
			return errors.New("a call is logged under another caller")
		}
	}
	return nil
}

// request returns the call, in the newest revision or the oldest. Only in the
// newest does a client's leaving cancel it.
func (p plan) request() (body string, header map[string]string) {
	method, params := "tools/list", []string{}
	if p.action != listTools {
		method = "tools/call"
		params = append(params, fmt.Sprintf(`"name":%q,"arguments":{"owner":%q,"name":%q%s}`, p.tool, p.owner, p.repository, p.fill(p.arguments)))
	}
	header = map[string]string{"Traceparent": p.traceparent()}
	if p.number%2 == 0 || p.mishap == clientLeaves {
		params = append(params, `"_meta":{"io.modelcontextprotocol/protocolVersion":"2026-07-28","io.modelcontextprotocol/clientCapabilities":{}}`)
		header["Mcp-Protocol-Version"], header["Mcp-Method"], header["Mcp-Name"] = "2026-07-28", method, p.tool
	}
	return fmt.Sprintf(`{"jsonrpc":"2.0","id":%d,"method":%q,"params":{%s}}`, p.number, method, strings.Join(params, ",")), header
}

// expected returns the HTTP status and the parts of the reply that the plan leads to.
func (p plan) expected() (status int, parts []string) {
	own := " for " + p.repository + "."
	switch {
	case p.action == listTools:
		return http.StatusOK, []string{`"name":"get_repository"`}
	case p.action == badArguments:
		return http.StatusOK, []string{`"code":-32602`, p.text}
	case !slices.Contains(p.scopes, p.scope):
		return http.StatusOK, []string{`"category":"forbidden"`, own}
	case p.mishap == clientLeaves:
		return 0, nil
	case p.mishap == tokenExpired:
		return http.StatusUnauthorized, []string{own}
	case p.mishap == rateLimited:
		return http.StatusOK, []string{`"category":"quota_exceeded"`, own}
	case p.mishap == noMishap, p.mishap == brieflyUnavailable && !p.writes:
		// Once as structured content, and once quoted as text.
		return http.StatusOK, []string{p.fill(p.result), p.fill(strings.NewReplacer(`"`, `\"`, `\`, `\\`).Replace(p.result))}
	case p.writes:
		return http.StatusOK, []string{`"category":"upstream_failure"`, mayHaveApplied}
	}
	return http.StatusOK, []string{`"category":"upstream_failure"`}
}

func (p plan) judge(status int, reply []byte, err error) error {
	wantStatus, parts := p.expected()
	switch {
	case wantStatus == 0 && errors.Is(err, context.Canceled):
		return nil
	case err != nil:
		return err
	case status != wantStatus:
		return fmt.Errorf("want HTTP %d", wantStatus)
	case !bytes.HasPrefix(reply, fmt.Appendf(nil, `{"jsonrpc":"2.0","id":%d,`, p.number)):
		return errors.New("the reply has another id")
	case p.action != listTools && !json.Valid(reply): // A list is too long to parse each time.
		return errors.New("the reply is not JSON")
	}
	for _, part := range parts {
		if !bytes.Contains(reply, []byte(part)) {
			return fmt.Errorf("want %.100s", part)
		}
	}
	if p.action == listTools {
		for _, a := range actions[2:] {
			if listed := bytes.Contains(reply, fmt.Appendf(nil, `"name":%q`, a.tool)); listed != slices.Contains(p.scopes, a.scope) {
				return fmt.Errorf("%s listed: %v, with the scopes %v", a.tool, listed, p.scopes)
			}
		}
	}
	return nil
}

// audit checks that each write that got through exists once, and no other at
// all. It returns how many there are.
func (o *soakOrigin) audit() (total int) {
	for n := range o.applied {
		p, want := planCall(o.callers, n), int32(0)
		if p.writes && p.mishap >= replyLost && slices.Contains(p.scopes, p.scope) {
			want = 1
			total++
		}
		// A write that was refused for its token is sent again with a new one.
		repeated := p.writes && p.mishap != tokenExpired && o.requests[n].Load() != 1
		if applied := o.applied[n].Load(); applied != want || repeated {
			o.t.Errorf("call %d, mishap %d: sent %d times and applied %d, want %d", n, p.mishap, o.requests[n].Load(), applied, want)
		}
	}
	return total
}
