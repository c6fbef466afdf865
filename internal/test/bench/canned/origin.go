package canned

import (
	"io"
	"net/http"
	"net/http/httptest"
	"strconv"
	"sync"
	"sync/atomic"
	"time"
)

// An Origin serves one [Stage] at a time, on loopback.
type Origin struct {
	*httptest.Server
	spec  *Spec
	stage atomic.Pointer[Stage]

	// Requests counts all that have arrived.
	Requests atomic.Int64
}

// A Stage is a scene, with the replies that have been built for it.
type Stage struct {
	Scene
	// Delay is how long each reply is held back.
	Delay time.Duration

	mu        sync.Mutex
	replies   map[route]reply
	recording bool
	exchanges []Exchange
}

type route struct{ method, path string }

type reply struct {
	operation *Operation
	body      []byte
}

// An Exchange is one request and its reply, as Origin saw them.
type Exchange struct {
	Operation *Operation
	// Received and Sent are the sizes of the bodies.
	Received, Sent    int
	Arrived, Answered time.Time
}

// Serve starts an Origin. The caller closes it.
func Serve(spec *Spec) *Origin {
	origin := &Origin{spec: spec}
	origin.Show(new(Stage))
	origin.Server = httptest.NewServer(origin)
	return origin
}

// Show makes stage the one that answers from now on.
func (o *Origin) Show(stage *Stage) { o.stage.Store(stage) }

// Record returns the exchanges that take place while do runs.
func (s *Stage) Record(do func() error) ([]Exchange, error) {
	s.mu.Lock()
	s.recording, s.exchanges = true, nil
	s.mu.Unlock()

	err := do()

	s.mu.Lock()
	defer s.mu.Unlock()
	s.recording = false
	return s.exchanges, err
}

func (s *Stage) note(exchange Exchange) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.recording {
		s.exchanges = append(s.exchanges, exchange)
	}
}

func (s *Stage) reply(spec *Spec, to route) reply {
	s.mu.Lock()
	defer s.mu.Unlock()
	built, found := s.replies[to]
	if found {
		return built
	}
	if built.operation = spec.route(to.method, to.path); built.operation != nil {
		built.body = spec.reply(built.operation, s.Scene)
	}
	if s.replies == nil {
		s.replies = map[route]reply{}
	}
	s.replies[to] = built
	return built
}

func (o *Origin) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	o.Requests.Add(1)
	arrived, stage := time.Now(), o.stage.Load()
	received, err := io.Copy(io.Discard, r.Body)
	answer := stage.reply(o.spec, route{r.Method, r.URL.Path})
	switch {
	case err != nil || answer.operation == nil:
		http.Error(w, `{"code":5,"message":"no such operation"}`, http.StatusNotFound)
		return
	case answer.operation != attachment && r.Header.Get("Authorization") == "":
		http.Error(w, `{"code":16,"message":"no token"}`, http.StatusUnauthorized)
		return
	}
	time.Sleep(stage.Delay)
	stage.note(Exchange{answer.operation, int(received), len(answer.body), arrived, time.Now()})

	header := w.Header()
	header.Set("X-Ratelimit-Limit", "600")
	header.Set("X-Ratelimit-Remaining", "599")
	header.Set("X-Ratelimit-Used", "1")
	header.Set("X-Ratelimit-Reset", "1793000060")
	header.Set("X-Ratelimit-Resource", "core")
	if len(answer.body) == 0 {
		w.WriteHeader(http.StatusNoContent)
		return
	}
	if answer.operation != attachment {
		header.Set("Content-Type", "application/json")
	}
	header.Set("Content-Length", strconv.Itoa(len(answer.body)))
	_, _ = w.Write(answer.body) // A caller that misses it reports so.
}
