package harness

import (
	"bytes"
	"fmt"
	"io"
	"log"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"
)

// A Request is one that the proxy received.
type Request struct {
	Method string
	// Path is as sent, escapes included, without [APIPrefix].
	Path   string
	Query  url.Values
	Header http.Header
	Body   string
}

// Route returns the method and path, as in "GET /repos/acme/web".
func (r Request) Route() string { return r.Method + " " + r.Path }

// Token returns the bearer token.
func (r Request) Token() string { return strings.TrimPrefix(r.Header.Get("Authorization"), "Bearer ") }

// An Interceptor handles a request in the proxy's place. It may pass it on to origin.
type Interceptor func(w http.ResponseWriter, r *http.Request, origin http.Handler)

type rule struct {
	route     *regexp.Regexp
	intercept Interceptor
}

// A Proxy stands between the server and Origin. It records every request, and
// can answer or spoil chosen ones.
type Proxy struct {
	URL    string
	origin http.Handler

	mu       sync.Mutex
	requests []Request
	rules    []*rule
}

// NewProxy starts a proxy to the Origin at target.
func NewProxy(t testing.TB, target string) *Proxy {
	t.Helper()
	to, err := url.Parse(target)
	Must(t, err)
	transport := &http.Transport{MaxIdleConnsPerHost: 256}
	p := &Proxy{origin: &httputil.ReverseProxy{
		Rewrite: func(r *httputil.ProxyRequest) {
			r.SetURL(to)
			r.Out.Header.Del("Accept-Encoding") // Interceptors read replies.
		},
		Transport: transport,
		ErrorLog:  log.New(io.Discard, "", 0),
	}}
	server := httptest.NewServer(p)
	t.Cleanup(func() {
		server.CloseClientConnections()
		server.Close()
		transport.CloseIdleConnections()
	})
	p.URL = server.URL
	return p
}

func (p *Proxy) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	body, _ := io.ReadAll(r.Body) // What came of a cut body is what to record.
	r.Body = io.NopCloser(bytes.NewReader(body))
	path, _, _ := strings.Cut(r.RequestURI, "?")
	request := Request{r.Method, strings.TrimPrefix(path, APIPrefix), r.URL.Query(), r.Header.Clone(), string(body)}
	if intercept := p.record(request); intercept != nil {
		intercept(w, r, p.origin)
	} else {
		p.origin.ServeHTTP(w, r)
	}
}

func (p *Proxy) record(request Request) Interceptor {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.requests = append(p.requests, request)
	for _, rule := range slices.Backward(p.rules) {
		if rule.route.MatchString(request.Route()) {
			return rule.intercept
		}
	}
	return nil
}

// Take returns the requests that came since it was last called.
func (p *Proxy) Take() []Request {
	p.mu.Lock()
	defer p.mu.Unlock()
	requests := p.requests
	p.requests = nil
	return requests
}

// On intercepts the requests whose [Request.Route] matches the regular
// expression, until remove is called. The latest match wins.
func (p *Proxy) On(route string, intercept Interceptor) (remove func()) {
	added := &rule{regexp.MustCompile(route), intercept}
	p.mu.Lock()
	defer p.mu.Unlock()
	p.rules = append(p.rules, added)
	return func() {
		p.mu.Lock()
		defer p.mu.Unlock()
		p.rules = slices.DeleteFunc(p.rules, func(r *rule) bool { return r == added })
	}
}

// Reply answers with JSON, and with pairs of a header's name and value.
func Reply(status int, body string, headers ...string) Interceptor {
	return func(w http.ResponseWriter, _ *http.Request, _ http.Handler) {
		w.Header().Set("Content-Type", "application/json")
		for pair := range slices.Chunk(headers, 2) {
			w.Header().Set(pair[0], pair[1])
		}
		w.WriteHeader(status)
		_, _ = io.WriteString(w, body)
	}
}

// Refuse answers with Origin's error body for a google.rpc code.
func Refuse(status, code int, message string, headers ...string) Interceptor {
	return Reply(status, fmt.Sprintf(`{"code":%d,"message":%q}`, code, message), headers...)
}

// Edit changes the body of Origin's reply.
func Edit(change func(body string) string) Interceptor {
	return func(w http.ResponseWriter, r *http.Request, origin http.Handler) {
		reply := httptest.NewRecorder()
		origin.ServeHTTP(reply, r)
		Reply(reply.Code, change(reply.Body.String()))(w, r, origin)
	}
}

// LoseReply lets Origin act on the request, and then cuts the connection.
func LoseReply(_ http.ResponseWriter, r *http.Request, origin http.Handler) {
	origin.ServeHTTP(httptest.NewRecorder(), r)
	panic(http.ErrAbortHandler)
}

// Stall never answers.
func Stall(_ http.ResponseWriter, r *http.Request, _ http.Handler) { <-r.Context().Done() }
