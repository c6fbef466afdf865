package server_test

import (
	"fmt"
	"io"
	"net"
	"net/url"
	"strings"
	"sync"
	"testing"
	"time"

	"origin-mcp/internal/mcp"
)

// padded returns a call of exactly size bytes.
func padded(name string, size int) string {
	return call(name) + strings.Repeat(" ", size-len(call(name)))
}

func TestBodySize(t *testing.T) {
	r := start(t)
	for size, status := range map[int]int{mcp.MaxPacket: 200, mcp.MaxPacket + 1: 413} {
		chunked := r.request(padded("read", size))
		chunked.ContentLength = -1
		r.do(chunked).want(t, status)
	}
	r.post(padded("read", mcp.MaxPacket)).want(t, 200)
	contains(t, r.raw(fmt.Sprintf("Content-Length: %d\r\n\r\n", mcp.MaxPacket+1)), "HTTP/1.1 413", "8 MiB")
}

// raw sends the start of a request and then rest, and returns all that comes back.
func (r *rig) raw(rest string) string {
	u, _ := url.Parse(r.url)
	conn, err := net.Dial("tcp", u.Host)
	if err != nil {
		r.t.Fatal(err)
	}
	defer conn.Close()
	_ = conn.SetDeadline(time.Now().Add(patience))
	fmt.Fprint(conn, "POST /mcp HTTP/1.1\r\nHost: localhost\r\nAuthorization: Bearer alice\r\nContent-Type: application/json\r\n"+rest)
	answer, err := io.ReadAll(conn)
	if timeout, ok := err.(net.Error); ok && timeout.Timeout() { //nolint:errorlint // Conn.Read does not wrap it.
		r.t.Error("the server kept the connection open")
	}
	return string(answer)
}

func TestSlowAndOversizedRequests(t *testing.T) {
	r := start(t, func(s *settings) { s.ReadTimeout = time.Second })
	equal(t, "reply to unfinished headers", r.raw(""), "")
	contains(t, r.raw("Content-Length: 100\r\n\r\n{"), "HTTP/1.1 408", "--read-timeout")
	contains(t, r.raw("X-Padding: "+strings.Repeat("x", 40<<10)+"\r\n\r\n"), "HTTP/1.1 431")
}

func TestCallsInFlight(t *testing.T) {
	r := start(t, func(s *settings) { s.MaxCalls, s.MaxCallsPerToken = 5, 3 })
	var calls sync.WaitGroup
	hold := func(token, body string) {
		calls.Go(func() { r.post(body, as(token)...).want(t, 200, token) })
		await(t, r.origin.held, 1)
	}
	hold("alice", call("hold"))
	r.post(padded("read", 64<<10)).want(t, 429) // It counts as three.
	hold("alice", padded("hold", 32<<10))
	r.post(call("read")).want(t, 429, "--max-calls-per-token").wantHeader(t, "Retry-After", "1")

	hold("bob", call("hold"))
	hold("carol", call("hold"))
	r.post(call("read"), as("dave")...).want(t, 503, "--max-calls").wantHeader(t, "Retry-After", "1")
	r.origin.release()
	calls.Wait()
}

func TestDefaultsAdmitAThousandCallsAtOnce(t *testing.T) {
	for name, c := range map[string]struct {
		token func(int) string
		wave  int
	}{
		"one token": {func(int) string { return "alice" }, 1000},
		// A check has ten seconds, and a starved machine cannot make 1,000 in that.
		"a token each": {func(i int) string { return fmt.Sprint("caller-", i) }, 100},
	} {
		t.Run(name, func(t *testing.T) {
			r := start(t)
			var calls sync.WaitGroup
			for i := range 1000 {
				calls.Go(func() {
					r.post(callWith(i, "hold", "{}"), as(c.token(i))...).want(t, 200, fmt.Sprintf(`"id":%d,`, i), `"token":"`+c.token(i)+`"`)
				})
				if (i+1)%c.wave == 0 {
					await(t, r.origin.held, c.wave)
				}
			}
			r.origin.release()
			calls.Wait()
		})
	}
}

func TestPanicFailsOneCall(t *testing.T) {
	r := start(t)
	r.post("["+callWith(1, "panic", `{"text":"private words"}`)+","+call("read")+"]").want(t, 200, `"category":"upstream_failure"`, `"token":"alice"`)
	contains(t, r.log.await(t, `"message":"panic"`)["stack"].(string), "harness_test.go")
	equal(t, "the panic's value is logged", strings.Contains(r.log.String(), "private words"), false)
}
