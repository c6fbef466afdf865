package origin_test

import (
	"errors"
	"io"
	"net/http"
	"strconv"
	"strings"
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
