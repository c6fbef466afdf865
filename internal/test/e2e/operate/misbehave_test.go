package operate

import (
	"compress/gzip"
	"fmt"
	"io"
	"net"
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"

	"origin-mcp/internal/test/e2e/harness"
)

const maxReply = 32 << 20

// A victim is a call, and the one of its requests that goes wrong.
type victim struct {
	kind, tool string
	args       harness.Args
	route      string
}

const grants = "GET /repos/acme/web/grants"

var victims = []victim{
	{"read", "get_repository", web, "GET /repos/acme/web"},
	{"write", "create_pull_request_comment", comment, "POST /repos/acme/web/pulls/1/comments"},
	{"second page", "get_repository_access", web, grants},
}

// A bench is a server whose Origin can be made to fail.
type bench struct {
	origin *harness.Proxy
	server *harness.Server
	client *harness.Client
}

func newBench(t *testing.T, timeout time.Duration) bench {
	sandbox := harness.SharedSandbox(t)
	b := bench{origin: harness.NewProxy(t, sandbox.URL)}
	b.server = harness.Serve(t, harness.Options{Origin: b.origin.URL, Flags: []string{"--toolsets=all", "--timeout", timeout.String()}})
	b.client = b.server.Connect(t, sandbox.Tokens.User)
	return b
}

// spoil makes the victim's call, and returns the requests that met the fault.
// A list's first page is sound, so that there is a part to be taken for the whole.
func (b bench) spoil(t *testing.T, v victim, fault harness.Interceptor) (*harness.Result, []harness.Request) {
	t.Helper()
	firstPage := harness.Reply(200, `{"grants":[{"user":{"id":"user_1"},"permission":"PERMISSION_READ"}],"nextPageToken":"2"}`)
	defer b.origin.On("^"+v.route+"$", func(w http.ResponseWriter, r *http.Request, origin http.Handler) {
		if v.route == grants && !r.URL.Query().Has("pageToken") {
			firstPage(w, r, origin)
		} else {
			fault(w, r, origin)
		}
	})()
	b.origin.Take()
	result := b.client.Call(t, v.tool, v.args)
	return result, slices.DeleteFunc(b.origin.Take(), func(r harness.Request) bool {
		return r.Route() != v.route || v.route == grants && !r.Query.Has("pageToken")
	})
}

// survive checks what must hold of every fault.
func (b bench) survive(t *testing.T, v victim, fault harness.Interceptor, reason string) {
	t.Helper()
	result, sent := b.spoil(t, v, fault)
	failure := result.Fails("upstream_failure", reason)
	if len(sent) == 0 || v.kind == "write" && len(sent) > 1 {
		t.Fatalf("%s was sent %d times: %s", v.route, len(sent), result)
	}
	if id := sent[0].Header.Get("X-Request-Id"); failure.RequestID != id {
		t.Errorf("want the request ID that Origin was sent, %q: %s", id, result)
	}
	if strings.Contains(failure.Message, mayHaveApplied) != (v.kind == "write") {
		t.Errorf("a write, and nothing else, must say that it %s: %s", mayHaveApplied, result)
	}
}

// stream writes the parts in turn, until they end or the reader has gone.
func stream(w io.Writer, parts ...io.Reader) { _, _ = io.Copy(w, io.MultiReader(parts...)) }

// padded writes an empty object of the given size.
func padded(w io.Writer, size int64) {
	stream(w, strings.NewReader("{}"), io.LimitReader(endless(' '), size-2))
}

func plain(handler func(http.ResponseWriter)) harness.Interceptor {
	return func(w http.ResponseWriter, _ *http.Request, _ http.Handler) { handler(w) }
}

func sized(size int64) harness.Interceptor {
	return plain(func(w http.ResponseWriter) { padded(w, size) })
}

func zipped(size int64) harness.Interceptor {
	return plain(func(w http.ResponseWriter) {
		w.Header().Set("Content-Encoding", "gzip")
		zipper := gzip.NewWriter(w)
		defer zipper.Close()
		padded(zipper, size)
	})
}

// reset ends the connection with a TCP reset.
func reset(w http.ResponseWriter) {
	if conn, _, err := http.NewResponseController(w).Hijack(); err == nil {
		_ = conn.(*net.TCPConn).SetLinger(0)
		_ = conn.Close()
	}
}

// begin sends what would be a whole reply, but for the end of its stream.
func begin(w http.ResponseWriter) {
	_, _ = io.WriteString(w, "{}")
	_ = http.NewResponseController(w).Flush()
}

func html(status int) harness.Interceptor {
	return harness.Reply(status, "<!DOCTYPE html><html><body>Sign in to the firewall</body></html>", "Content-Type", "text/html")
}

func TestOriginMisbehaves(t *testing.T) {
	t.Parallel()
	const notJSON, tooLarge, lost = "is not the JSON", "larger than 32 MiB", "connection to Origin was lost"
	type misbehaviour struct {
		name   string
		fault  harness.Interceptor
		reason string
	}
	cases := []misbehaviour{
		{"empty", harness.Reply(200, ""), notJSON},
		{"no content", harness.Reply(204, ""), notJSON},
		{"null", harness.Reply(200, "null"), notJSON},
		{"cut JSON", harness.Reply(200, `{"id":"1","grants":[],"name":"we`), notJSON},
		{"text after the JSON", harness.Reply(200, `{"id":"1"}<html>`), notJSON},
		{"deep nesting", harness.Reply(200, `{"x":`+strings.Repeat("[", 1<<20)+strings.Repeat("]", 1<<20)+"}"), notJSON},
		{"deep nesting in an error", harness.Reply(404, `{"code":5,"details":`+strings.Repeat("[", 1<<20)), "HTTP 404"},
		{"endless nesting", plain(func(w http.ResponseWriter) { stream(w, strings.NewReader(`{"x":`), endless('[')) }), tooLarge},
		{"a byte too many", sized(maxReply + 1), tooLarge},
		{"a byte too many once unzipped", zipped(maxReply + 1), tooLarge},
		{"too large a length", harness.Reply(200, "{}", "Content-Length", "1000000000000"), tooLarge},
		{"false gzip", harness.Reply(200, `{"id":"not zipped"}`, "Content-Encoding", "gzip"), "gzip"},
		{"shorter than its length", harness.Reply(200, "{}", "Content-Length", "100"), lost},
		{"reset", plain(reset), lost},
		{"reset in the body", plain(func(w http.ResponseWriter) { begin(w); reset(w) }), lost},
	}
	for _, status := range []int{200, 201, 400, 401, 403, 404, 409, 500, 502, 503, 504} {
		cases = append(cases, misbehaviour{fmt.Sprint("HTML with ", status), html(status), fmt.Sprint("HTTP ", status)})
	}
	elsewhere := harness.NewProxy(t, harness.SharedSandbox(t).URL)
	for _, status := range []int{301, 302, 303, 307, 308} {
		cases = append(cases, misbehaviour{fmt.Sprint("redirect ", status), harness.Reply(status, "{}", "Location", elsewhere.URL), "redirect"})
	}

	// No call can wait this deadline out, so each must fail of its own accord.
	b := newBench(t, time.Hour)
	for _, c := range cases {
		for _, v := range victims {
			t.Run(c.name+"/"+v.kind, func(t *testing.T) { b.survive(t, v, c.fault, c.reason) })
		}
	}
	if followed := elsewhere.Take(); len(followed) > 0 {
		t.Errorf("a redirect was followed: %s", followed[0].Route())
	}
	b.client.Call(t, "get_repository", web).Has(`{"fullName":"acme/web"}`)
}

func TestLargestReplyIsRead(t *testing.T) {
	t.Parallel()
	b := newBench(t, time.Hour)
	for _, reply := range []harness.Interceptor{sized(maxReply), zipped(maxReply)} {
		result, _ := b.spoil(t, victims[2], reply)
		result.OK()
	}
}

func TestPageIsNotTakenForAnEmptyReply(t *testing.T) {
	t.Parallel()
	deletion := victim{"write", "delete_label", harness.Args{"owner": "acme", "name": "web", "label": "bug"}, "DELETE /repos/acme/web/labels/bug"}
	newBench(t, time.Hour).survive(t, deletion, html(200), "HTTP 200")
}

func TestStallEndsAtTheDeadline(t *testing.T) {
	t.Parallel()
	const timeout = 4 * time.Second
	for name, stall := range map[string]harness.Interceptor{
		"before the headers": harness.Stall,
		"in the body":        func(w http.ResponseWriter, r *http.Request, _ http.Handler) { begin(w); <-r.Context().Done() },
	} {
		for _, v := range victims {
			t.Run(name+"/"+v.kind, func(t *testing.T) {
				t.Parallel()
				b, started := newBench(t, timeout), time.Now()
				b.survive(t, v, stall, "--timeout")
				if waited := time.Since(started); waited < timeout {
					t.Errorf("gave up after only %v", waited)
				}
			})
		}
	}
}

func TestPageTokensThatLoop(t *testing.T) {
	t.Parallel()
	b := newBench(t, time.Hour)
	circle := func(next map[string]string) harness.Interceptor {
		return func(w http.ResponseWriter, r *http.Request, _ http.Handler) {
			fmt.Fprintf(w, `{"nextPageToken":%q}`, next[r.URL.Query().Get("pageToken")])
		}
	}
	labels := victim{"read", "list_labels", harness.Args{"owner": "acme", "name": "web", "pageToken": "2"}, "GET /repos/acme/web/labels"}
	b.survive(t, labels, circle(map[string]string{"2": "2"}), "loop")
	b.survive(t, victims[2], circle(map[string]string{"2": "2"}), "loop")
	b.survive(t, victims[2], circle(map[string]string{"2": "3", "3": "4", "4": "2"}), "loop")
}

func TestRateLimitIsNotRetried(t *testing.T) {
	t.Parallel()
	b := newBench(t, time.Hour)
	for _, v := range victims {
		result, sent := b.spoil(t, v, harness.Refuse(429, 8, "Too many requests", "Retry-After", "30"))
		failure := result.Fails("quota_exceeded", "30 seconds")
		if len(sent) != 1 || failure.RetryAfterSeconds != 30 || strings.Contains(failure.Message, mayHaveApplied) {
			t.Errorf("sent %d times, with a wait of %d: %s", len(sent), failure.RetryAfterSeconds, result)
		}
	}
}

func TestLostReplyToAWrite(t *testing.T) {
	t.Parallel()
	b := newBench(t, time.Hour)
	write := victims[1]
	write.args = harness.Args{"owner": "acme", "name": "web", "number": 1, "body": fmt.Sprint("Lost at ", time.Now().UnixNano())}
	b.survive(t, write, harness.LoseReply, "lost")

	listed := b.client.Call(t, "pull_request_read", harness.Args{"owner": "acme", "name": "web", "number": 1, "view": "comments"}).OK()
	if made := strings.Count(listed.Text, write.args["body"].(string)); made != 1 {
		t.Errorf("the comment exists %d times", made)
	}
	harness.Match(t, b.server.AwaitLog(t, write.tool), `{"outcome":"upstream_failure","wrote":true}`)
}

func TestSigningInFollowsNoRedirect(t *testing.T) {
	t.Parallel()
	b := newBench(t, time.Hour)
	elsewhere := harness.NewProxy(t, harness.SharedSandbox(t).URL)
	b.origin.On("", harness.Reply(307, "{}", "Location", elsewhere.URL))
	for secret, route := range map[string]string{"a-new-token": "GET /rate_limit", "crsr_a-new-key": "POST /auth/exchange_user_api_key"} {
		b.origin.Take()
		status, reply, err := newPoster(t, b.server.URL).post(t.Context(), secret, strings.NewReader(readRepository("web")), nil)
		harness.Must(t, err)
		if sent := b.origin.Take(); status != http.StatusServiceUnavailable || len(sent) != 1 || sent[0].Route() != route {
			t.Errorf("%s: HTTP %d, %s, after %v", secret, status, reply, sent)
		}
	}
	if followed := elsewhere.Take(); len(followed) > 0 {
		t.Errorf("a redirect was followed with %s", followed[0].Token())
	}
}
