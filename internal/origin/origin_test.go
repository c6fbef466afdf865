package origin_test

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"
	"testing/synctest"

	"github.com/google/go-cmp/cmp"
	"golang.org/x/sync/errgroup"

	"origin-mcp/internal/fault"
	"origin-mcp/internal/origin"
	"origin-mcp/internal/origin/allowlist"
	"origin-mcp/internal/wire"
)

const token = "oit_secret-token"

type ignored struct{}

func (ignored) Decode(r *wire.Reader) { r.Skip() }

// session returns a session with an Origin that handler plays, and its count of
// requests.
func session(t *testing.T, allowed []string, handler http.HandlerFunc) (*origin.Session, *atomic.Int64) {
	t.Helper()
	requests := new(atomic.Int64)
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		requests.Add(1)
		handler(w, r)
	}))
	t.Cleanup(server.Close)
	list, err := allowlist.Parse(allowed)
	if err != nil {
		t.Fatal(err)
	}
	client, err := origin.New(origin.Config{URL: server.URL, Repos: list, Transport: origin.NewTransport()})
	if err != nil {
		t.Fatal(err)
	}
	return client.Session(token, ""), requests
}

func request(method string) *origin.Request {
	return &origin.Request{
		Operation: &origin.Operation{ID: "Operation", Safe: method == http.MethodGet},
		Build: func(server string, body io.Reader) (*http.Request, error) {
			return http.NewRequest(method, server, body)
		},
	}
}

func answering(status int, body string, header ...string) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) {
		for i := 0; i < len(header); i += 2 {
			w.Header().Set(header[i], header[i+1])
		}
		w.WriteHeader(status)
		_, _ = io.WriteString(w, body)
	}
}

func TestRefusalsKeepOriginsReason(t *testing.T) {
	limited := []string{"X-RateLimit-Limit", "600", "X-RateLimit-Remaining", "0", "X-RateLimit-Reset", "1793000060", "Retry-After", "13"}
	for name, c := range map[string]struct {
		answer http.HandlerFunc
		want   fault.Failure
	}{
		"the code decides, not the status": {
			answering(400, `{"code":9,"message":"draft"}`, "X-Request-ID", "r-1"),
			fault.Failure{Code: fault.FailedPrecondition, Message: "draft", RequestID: "r-1"},
		},
		"details": {
			answering(400, `{"code":3,"message":"bad","details":[{"requestId":"r-2"},{"violations":7},{"fieldViolations":[{"field":"q","description":"odd"}]}]}`),
			fault.Failure{Code: fault.InvalidArgument, Message: "bad; q: odd", RequestID: "r-2"},
		},
		"a rate limit": {
			answering(429, `{"code":8,"message":"slow down"}`, limited...),
			fault.Failure{
				Code: fault.ResourceExhausted, Message: "slow down; retry in 13 seconds", RetryAfterSeconds: 13,
				RateLimit: &fault.RateLimit{Limit: "600", Remaining: "0", Reset: "1793000060"},
			},
		},
		"a full quota, which waiting does not cure": {
			answering(429, `{"code":8,"message":"too many annotations"}`, "X-RateLimit-Remaining", "590", "X-RateLimit-Reset", "1793000060"),
			fault.Failure{Code: fault.ResourceExhausted, Message: "too many annotations"},
		},
		"a gateway's rate limit": {
			answering(429, `{"code":429,"message":"slow down"}`, "Retry-After", "7"),
			fault.Failure{Code: fault.ResourceExhausted, Message: "Origin answered HTTP 429 without one of its error bodies; retry in 7 seconds", RetryAfterSeconds: 7},
		},
		"a gateway's rate limit that has ended": {
			answering(429, `<html>`, "Retry-After", "Mon, 02 Nov 2026 12:00:00 GMT"),
			fault.Failure{Code: fault.ResourceExhausted, Message: "Origin answered HTTP 429 without one of its error bodies; retry in 1 seconds", RetryAfterSeconds: 1},
		},
		"a quoted token": {
			answering(401, `{"code":16,"message":"bad token `+token+`"}`),
			fault.Failure{Code: fault.Unauthenticated, Message: "bad token [token]"},
		},
		"a proxy's page": {
			answering(404, `<html>`+token+`</html>`),
			fault.Failure{Code: fault.Unknown, Message: "Origin answered HTTP 404 without one of its error bodies"},
		},
	} {
		s, requests := session(t, nil, c.answer)
		got, _ := errors.AsType[*fault.Failure](s.Do(t.Context(), request(http.MethodGet), ignored{}))
		if diff := cmp.Diff(c.want, wire.Value(got)); diff != "" || requests.Load() != 1 {
			t.Errorf("%s, after %d requests:\n%s", name, requests.Load(), diff)
		}
	}
}

func TestOnlyReadsAreRetried(t *testing.T) {
	for name, failing := range map[string]http.HandlerFunc{
		"503":               answering(503, `{"code":14,"message":"unavailable"}`),
		"a gateway's 502":   answering(502, `<html>`),
		"a gateway's 504":   answering(504, ``),
		"a lost connection": func(http.ResponseWriter, *http.Request) { panic(http.ErrAbortHandler) },
	} {
		for method, wantRequests := range map[string]int64{http.MethodGet: 2, http.MethodPost: 1} {
			var failed atomic.Bool
			s, requests := session(t, nil, func(w http.ResponseWriter, r *http.Request) {
				if !failed.Swap(true) {
					failing(w, r)
					return
				}
				answering(200, `{}`)(w, r)
			})
			err := s.Do(t.Context(), request(method), ignored{})
			writes := method == http.MethodPost
			if requests.Load() != wantRequests || s.Wrote() != writes || strings.Contains(fmt.Sprint(err), "may have been applied") != writes || (err != nil) != writes {
				t.Errorf("%s after %s: %d requests, wrote %t, error %v", method, name, requests.Load(), s.Wrote(), err)
			}
		}
	}
}

func TestAWriteThatWasNeverSentSaysSo(t *testing.T) {
	// The handshake fails, so the request never has a connection.
	plain := httptest.NewServer(answering(200, `{}`))
	defer plain.Close()
	ended, cancel := context.WithCancel(t.Context())
	cancel()
	for address, ctx := range map[string]context.Context{plain.URL: ended, strings.Replace(plain.URL, "http", "https", 1): t.Context()} {
		client, err := origin.New(origin.Config{URL: address, Transport: origin.NewTransport()})
		if err != nil {
			t.Fatal(err)
		}
		s := client.Session(token, "")
		if err := s.Do(ctx, request(http.MethodPost), ignored{}); err == nil || s.Wrote() || strings.Contains(err.Error(), "may have") {
			t.Errorf("%s: wrote %t, error %v", address, s.Wrote(), err)
		}
	}
}

// stalledReplies is a transport whose every reply is large, and is read only as
// the test allows.
type stalledReplies struct {
	reading chan struct{}
	proceed chan struct{}
}

func (s stalledReplies) RoundTrip(*http.Request) (*http.Response, error) {
	return &http.Response{StatusCode: http.StatusOK, ContentLength: 1023 << 10, Body: io.NopCloser(s)}, nil
}

func (s stalledReplies) Read(p []byte) (int, error) {
	s.reading <- struct{}{}
	<-s.proceed
	return copy(p, "{}"), io.EOF
}

func TestOneCallersLargeRepliesAreReadAFewAtATime(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		const calls = 100
		stalled := stalledReplies{make(chan struct{}, calls), make(chan struct{})}
		client, err := origin.New(origin.Config{URL: "http://127.0.0.1", Transport: stalled})
		if err != nil {
			t.Fatal(err)
		}
		var group errgroup.Group
		for range calls {
			group.Go(func() error { return client.Session(token, "").Do(t.Context(), request(http.MethodGet), ignored{}) })
		}
		synctest.Wait()
		if len(stalled.reading) != 8 {
			t.Errorf("%d replies are being read, want 8", len(stalled.reading))
		}
		close(stalled.proceed)
		if err := group.Wait(); err != nil {
			t.Error(err)
		}
	})
}

func TestAllowlistStopsRequests(t *testing.T) {
	for _, c := range []struct {
		owner, name       string
		unscoped, allowed bool
	}{
		{"acme", "WEB", false, true},
		{"acme", "secret", false, false},
		{"acme", "secret", true, false},
		{allowlist.ByID, "repo_1", false, false},
		{"acme", "", false, false},
		{"acme", "", true, true},
		{"open", "", false, true},
		{"other", "", true, false},
		{"", "", false, false},
		{"", "", true, true},
	} {
		s, requests := session(t, []string{"acme/web", "open/*"}, answering(200, `{}`))
		r := request(http.MethodGet)
		r.Owner, r.Name, r.Unscoped = c.owner, c.name, c.unscoped
		err := s.Do(t.Context(), r, ignored{})
		if (requests.Load() == 1) != c.allowed || fault.Is(err, fault.PermissionDenied) == c.allowed {
			t.Errorf("%+v: %d requests, error %v", c, requests.Load(), err)
		}
	}
}

func TestCheckURL(t *testing.T) {
	for address, want := range map[string]bool{
		"https://origin.test": true, "http://127.0.0.1:1/base": true, "http://[::1]:1": true, "http://LOCALHOST": true,
		"http://origin.test": false, "http://127.0.0.1.origin.test": false, "origin.test": false, "https://user:secret@origin.test": false, "https://origin.test?x": false,
	} {
		if err := origin.CheckURL(address); (err == nil) != want || strings.Contains(fmt.Sprint(err), "secret") {
			t.Errorf("%s: %v", address, err)
		}
	}
}
