package origin_test

import (
	"errors"
	"io"
	"net/http"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"origin-mcp/internal/origin"
	"origin-mcp/internal/origin/fanout"
)

// slowOrigin answers after a second, and notes how many requests it held at once.
type slowOrigin struct{ requests, inFlight, most atomic.Int64 }

func (o *slowOrigin) RoundTrip(*http.Request) (*http.Response, error) {
	o.requests.Add(1)
	for now := o.inFlight.Add(1); now > o.most.Load(); {
		o.most.Store(now)
	}
	time.Sleep(time.Second)
	o.inFlight.Add(-1)
	return &http.Response{StatusCode: http.StatusOK, Body: io.NopCloser(strings.NewReader("{}"))}, nil
}

func (o *slowOrigin) client(t *testing.T) *origin.Client {
	client, err := origin.New(origin.Config{URL: "http://127.0.0.1", Transport: o})
	if err != nil {
		t.Fatal(err)
	}
	return client
}

func TestANestedFanOutHasOneBudget(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		o := new(slowOrigin)
		s := o.client(t).Session(token, "")
		err := fanout.Each(30, func(int) error {
			return fanout.Each(30, func(int) error {
				costly := request(http.MethodGet)
				costly.Operation.Points = 5
				return s.Do(t.Context(), costly, ignored{})
			})
		})
		if !errors.Is(err, origin.ErrBudget) || !strings.Contains(err.Error(), "left out") {
			t.Errorf("the fan-out ended with %v", err)
		}
		if o.requests.Load() != origin.MaxPoints/5 || o.most.Load() != origin.MaxInFlight {
			t.Errorf("%d requests were sent, %d at once", o.requests.Load(), o.most.Load())
		}
	})
}

func TestAPagerSaysWhereTheBudgetStoppedIt(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := new(slowOrigin).client(t).Session(token, "")
		endless := fanout.Pager[int, int]{Read: func(_ int64, token string) (*int, []int, string, error) {
			n, _ := strconv.Atoi(token)
			return &n, []int{n}, strconv.Itoa(n + 1), s.Do(t.Context(), request(http.MethodGet), ignored{})
		}}
		if rest, err := endless.Walk(1000, func(*int, []int) bool { return true }); err != nil || rest != strconv.Itoa(origin.MaxPoints) {
			t.Errorf("the walk stopped at %q with %v", rest, err)
		}
	})
}

// hugeReplies answers with 2 MiB of unknown length, after a second.
type hugeReplies struct{}

func (hugeReplies) RoundTrip(*http.Request) (*http.Response, error) {
	time.Sleep(time.Second)
	return &http.Response{StatusCode: http.StatusOK, ContentLength: -1, Body: io.NopCloser(strings.NewReader(hugeObject))}, nil
}

var hugeObject = `{"a":"` + strings.Repeat("x", 2<<20) + `"}`

// A deadlock would make synctest panic.
func TestCallsThatHoldHugeRepliesTakeTurns(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		client, err := origin.New(origin.Config{URL: "http://127.0.0.1", Transport: hugeReplies{}})
		if err != nil {
			t.Fatal(err)
		}
		var calls sync.WaitGroup
		var holding atomic.Int64
		for range 12 {
			calls.Go(func() {
				s := client.Session(token, "")
				defer s.Close()
				read := func(int) error { return s.Do(t.Context(), request(http.MethodGet), ignored{}) }
				err := fanout.Each(3, read)
				defer holding.Add(-1)
				if held := holding.Add(1); held > 2 || err != nil || fanout.Each(3, read) != nil {
					t.Errorf("%d calls hold huge replies: %v", held, err)
				}
			})
		}
		calls.Wait()
	})
}
