package server_test

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"testing"
	"time"

	"origin-mcp/internal/fault"
	"origin-mcp/internal/origin"
	"origin-mcp/internal/origin/token"
	"origin-mcp/internal/server"
	"origin-mcp/internal/tool"
	"origin-mcp/internal/tool/input"
	"origin-mcp/internal/wire"
)

// patience is how long a test waits for what should happen at once.
const patience = 30 * time.Second

// A fakeOrigin accepts every token that does not start with "bad", and counts
// requests by the last segment of their path.
type fakeOrigin struct {
	*httptest.Server
	// held gets a value for each request that waits for release to be closed.
	held, abandoned chan struct{}
	release         func()
	released        chan struct{}

	mu       sync.Mutex
	counts   map[string]int
	handlers map[string]http.HandlerFunc
}

func newOrigin(t testing.TB) *fakeOrigin {
	o := &fakeOrigin{
		held: make(chan struct{}, 5000), abandoned: make(chan struct{}, 5000), released: make(chan struct{}),
		counts: map[string]int{}, handlers: map[string]http.HandlerFunc{},
	}
	o.release = sync.OnceFunc(func() { close(o.released) })
	o.Server = httptest.NewServer(o)
	t.Cleanup(o.Close)
	t.Cleanup(o.release)
	return o
}

func (o *fakeOrigin) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	name := r.URL.Path[strings.LastIndex(r.URL.Path, "/")+1:]
	o.mu.Lock()
	o.counts[name]++
	count, handler := o.counts[name], o.handlers[name]
	o.mu.Unlock()
	switch {
	case handler != nil:
		handler(w, r)
	case strings.HasPrefix(bearerOf(r), "bad") || strings.HasPrefix(bearerOf(r), "crsr_bad"):
		refuse(http.StatusUnauthorized, fault.Unauthenticated)(w, r)
	case name == "exchange_user_api_key":
		fmt.Fprintf(w, `{"accessToken":"traded-%d-for-%s"}`, count, strings.TrimPrefix(bearerOf(r), "crsr_"))
	case name == "hold":
		o.hold(w, r)
	default:
		o.echo(w, r)
	}
}

func (o *fakeOrigin) echo(w http.ResponseWriter, r *http.Request) {
	fmt.Fprintf(w, `{"token":%q,"traceparent":%q}`, bearerOf(r), r.Header.Get("Traceparent"))
}

func (o *fakeOrigin) hold(w http.ResponseWriter, r *http.Request) {
	o.held <- struct{}{}
	select {
	case <-o.released:
		o.echo(w, r)
	case <-r.Context().Done():
		o.abandoned <- struct{}{}
	}
}

func (o *fakeOrigin) on(name string, handler http.HandlerFunc) {
	o.mu.Lock()
	defer o.mu.Unlock()
	o.handlers[name] = handler
}

// refuseToken makes the "read" operation refuse one token as expired.
func (o *fakeOrigin) refuseToken(token string) {
	o.on("read", func(w http.ResponseWriter, r *http.Request) {
		if bearerOf(r) == token {
			refuse(http.StatusUnauthorized, fault.Unauthenticated)(w, r)
		} else {
			o.echo(w, r)
		}
	})
}

func (o *fakeOrigin) count(name string) int {
	o.mu.Lock()
	defer o.mu.Unlock()
	return o.counts[name]
}

func bearerOf(r *http.Request) string {
	return strings.TrimPrefix(r.Header.Get("Authorization"), "Bearer ")
}

func refuse(status int, code fault.Code) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("X-Request-Id", "origin-7")
		w.WriteHeader(status)
		fmt.Fprintf(w, `{"code":%d,"message":"no"}`, code)
	}
}

func await(t testing.TB, events <-chan struct{}, n int) {
	t.Helper()
	for i := range n {
		select {
		case <-events:
		case <-time.After(patience):
			t.Fatalf("only %d of %d events came", i, n)
		}
	}
}

type passThrough struct{ out *wire.Writer }

func (p passThrough) Decode(r *wire.Reader) { p.out.Buf = append(p.out.Buf[:0], r.Raw()...) }

// anyArguments reads those that the test's tools take.
type anyArguments struct{ owner, name, wrong string }

func (a *anyArguments) Read(in *input.Object) {
	a.owner, a.name = input.Optional(in, "owner", input.String{}), input.Optional(in, "name", input.String{})
	a.wrong = input.Optional(in, "wrong", input.String{})
}

func (a *anyArguments) NamedRepository() (owner, name string) { return a.owner, a.name }

func newAnyArguments() tool.Arguments { return new(anyArguments) }

// relay is a tool that calls the operations in turn, and returns the last reply.
func relay(operations ...string) tool.Handler {
	return func(ctx context.Context, call *tool.Call) (tool.Result, error) {
		arguments := call.Arguments.(*anyArguments)
		if arguments.wrong != "" {
			return tool.Result{}, fault.Arguments{"wrong: first problem", "other: second problem"}
		}
		var reply wire.Writer
		for _, name := range operations {
			err := call.Origin.Do(ctx, &origin.Request{
				Operation: &origin.Operation{ID: name, Safe: name != "write"},
				Owner:     arguments.owner, Name: arguments.name,
				Build: func(server string, _ io.Reader) (*http.Request, error) {
					return http.NewRequest(http.MethodPost, server+name, nil)
				},
			}, passThrough{&reply})
			if err != nil {
				return tool.Result{}, err
			}
		}
		return tool.Result{Value: wire.Raw(reply.Buf)}, nil
	}
}

func testTools() []tool.Tool {
	tools := []tool.Tool{
		{Name: "read", ReadOnly: true, Run: relay("read"), Needs: []tool.Need{{Scopes: []string{"repository:contents:read"}}}},
		{Name: "write", Run: relay("write"), Needs: []tool.Need{{Kinds: []token.Kind{token.User}}}},
		{Name: "write_then_read", Run: relay("write", "read")},
		{Name: "hold", ReadOnly: true, Run: relay("hold")},
		{Name: "panic", ReadOnly: true, Run: func(_ context.Context, call *tool.Call) (tool.Result, error) { panic(string(call.JSON)) }},
		{Name: "picture", Toolsets: []string{"art"}, ReadOnly: true, Run: func(context.Context, *tool.Call) (tool.Result, error) {
			return tool.Result{Value: wire.Raw(`{"size":3}`), Image: &tool.Image{MIMEType: "image/png", Data: []byte("png")}}, nil
		}},
	}
	for i := range tools {
		tools[i].Arguments = newAnyArguments
		if tools[i].Toolsets == nil {
			tools[i].Toolsets = []string{tool.DefaultToolset}
		}
		tools[i].Definition = fmt.Sprintf("{\n  \"name\": %q,\n  \"inputSchema\": {\"type\": \"object\"}\n}", tools[i].Name)
	}
	return tools
}

// A logBook collects the lines of a log.
type logBook struct {
	mu      sync.Mutex
	text    bytes.Buffer
	changed chan struct{}
}

func (l *logBook) Write(p []byte) (int, error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	select {
	case l.changed <- struct{}{}:
	default:
	}
	return l.text.Write(p)
}

func (l *logBook) String() string {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.text.String()
}

// await returns the first line that holds part.
func (l *logBook) await(t testing.TB, part string) map[string]any {
	t.Helper()
	for {
		for line := range strings.Lines(l.String()) {
			if strings.Contains(line, part) {
				return decode[map[string]any](t, line)
			}
		}
		await(t, l.changed, 1)
	}
}

func decode[T any](t testing.TB, text string) (value T) {
	t.Helper()
	if err := json.Unmarshal([]byte(text), &value); err != nil {
		t.Errorf("%v in %.200q", err, text)
	}
	return value
}

// A rig is a server with its Origin.
type rig struct {
	t      testing.TB
	origin *fakeOrigin
	server *server.Server
	log    *logBook
	client *http.Client
	url    string
	// stop drains the server, and returns how it ended.
	stop func() error
}

type settings struct {
	server.Config
	server.ListenFlags
}

func build(t testing.TB, adjust ...func(*settings)) (*rig, server.ListenFlags) {
	r := &rig{t: t, origin: newOrigin(t), log: &logBook{changed: make(chan struct{}, 1)}}
	s := settings{server.Defaults(), server.ListenFlags{Listen: "127.0.0.1:0", ReadTimeout: patience}}
	s.OriginURL, s.LogTo, s.Catalog = r.origin.URL, r.log, testTools()
	for _, change := range adjust {
		change(&s)
	}
	var err error
	if r.server, err = server.New(s.Config); err != nil {
		t.Fatal(err)
	}
	return r, s.ListenFlags
}

// start serves on a loopback socket until the test ends.
func start(t *testing.T, adjust ...func(*settings)) *rig {
	t.Parallel()
	r, flags := build(t, adjust...)
	ctx, cancel := context.WithCancel(t.Context())
	ended := make(chan error, 1)
	go func() { ended <- r.server.ListenAndServe(ctx, flags) }()
	r.stop = func() error { cancel(); return <-ended }
	r.url = r.log.await(t, `"message":"listening"`)["url"].(string)
	r.client = &http.Client{Transport: &http.Transport{}, Timeout: 2 * patience}
	t.Cleanup(r.client.CloseIdleConnections)
	return r
}

type reply struct {
	status int
	header http.Header
	body   string
}

// request returns a POST with the token "alice", and pairs of a header and its
// value; an empty value removes the header. ":method" and ":path" count as headers.
func (r *rig) request(body string, headers ...string) *http.Request {
	request, _ := http.NewRequest(http.MethodPost, r.url, strings.NewReader(body))
	request.Header = http.Header{"Authorization": {"Bearer alice"}, "Content-Type": {"application/json"}}
	for ; len(headers) > 0; headers = headers[2:] {
		switch name, value := headers[0], headers[1]; {
		case name == ":method":
			request.Method = value
		case name == ":path":
			request.URL.Path = value
		case name == "Host":
			request.Host = value
		case value == "":
			request.Header.Del(name)
		default:
			request.Header.Set(name, value)
		}
	}
	return request
}

func (r *rig) post(body string, headers ...string) reply {
	r.t.Helper()
	return r.do(r.request(body, headers...))
}

func (r *rig) do(request *http.Request) reply {
	r.t.Helper()
	response, err := r.client.Do(request)
	if err != nil {
		r.t.Error(err)
		return reply{}
	}
	defer response.Body.Close()
	body, err := io.ReadAll(response.Body)
	if err != nil {
		r.t.Error(err)
	}
	return reply{response.StatusCode, response.Header, string(body)}
}

// want checks the status, and that the body holds each part.
func (r reply) want(t testing.TB, status int, parts ...string) reply {
	t.Helper()
	if r.status != status {
		t.Errorf("status %d, want %d: %.300s", r.status, status, r.body)
	}
	contains(t, r.body, parts...)
	return r
}

func (r reply) wantHeader(t testing.TB, name, value string) {
	t.Helper()
	equal(t, name, r.header.Get(name), value)
}

func contains(t testing.TB, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Errorf("no %s in %.600s", part, text)
		}
	}
}

func equal[T comparable](t testing.TB, what string, got, want T) {
	t.Helper()
	if got != want {
		t.Errorf("%s: got %v, want %v", what, got, want)
	}
}

const (
	ping = `{"jsonrpc":"2.0","id":1,"method":"ping"}`
	list = `{"jsonrpc":"2.0","id":1,"method":"tools/list"}`
)

func call(name string) string { return callWith(1, name, "{}") }

func callWith(id int, name, arguments string) string {
	return fmt.Sprintf(`{"jsonrpc":"2.0","id":%d,"method":"tools/call","params":{"name":%q,"arguments":%s}}`, id, name, arguments)
}

func as(token string) []string { return []string{"Authorization", "Bearer " + token} }

// listed returns the names in a tools/list reply, joined by spaces.
func listed(t testing.TB, body string) string {
	t.Helper()
	var names []string
	for _, tool := range decode[struct {
		Result struct{ Tools []struct{ Name string } }
	}](t, body).Result.Tools {
		names = append(names, tool.Name)
	}
	return strings.Join(names, " ")
}
