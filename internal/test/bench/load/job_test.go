package load

import (
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"
)

func TestRunHoldsEveryReplyToTheFirst(t *testing.T) {
	const callers, calls = 4, 10
	for name, test := range map[string]struct {
		// late is what the server does in place of its 20th reply.
		late func(w http.ResponseWriter, reply []byte)
		want string
	}{
		"the same":  {func(w http.ResponseWriter, reply []byte) { _, _ = w.Write(reply) }, ""},
		"cut short": {func(w http.ResponseWriter, reply []byte) { _, _ = w.Write(reply[1:]) }, "differs"},
		"refused":   {func(w http.ResponseWriter, _ []byte) { w.WriteHeader(http.StatusTooManyRequests) }, "HTTP 429"},
	} {
		t.Run(name, func(t *testing.T) {
			var served atomic.Int64
			echo := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
				request, _ := io.ReadAll(r.Body)
				if served.Add(1) == 20 {
					test.late(w, request)
				} else {
					_, _ = w.Write(request)
				}
			}))
			defer echo.Close()
			job, err := Ask(t.Context(), HTTP{Client: NewClient(), URL: echo.URL}, ListTools())
			if err != nil {
				t.Fatal(err)
			}
			latencies, err := job.Run(t.Context(), Pace{Callers: callers, Calls: calls})
			switch {
			case test.want == "" && (err != nil || len(latencies) != callers*calls):
				t.Errorf("got %d calls and %v, want %d calls", len(latencies), err, callers*calls)
			case test.want != "" && (err == nil || !strings.Contains(err.Error(), test.want)):
				t.Errorf("got %v, want an error with %q", err, test.want)
			}
		})
	}
}

func TestParseRefusesFailures(t *testing.T) {
	for _, reply := range []string{
		`{"error":{"code":-32602,"message":"no"}}`,
		`{"result":{"isError":true,"content":[{"type":"text","text":"no"}]}}`,
		`{"result":{}}`,
		`{"result":`,
	} {
		if _, err := Parse([]byte(reply)); err == nil {
			t.Errorf("%s passed as a success", reply)
		}
	}
}
