package origin_test

import (
	"net/http"
	"strings"
	"testing"
	"testing/synctest"
	"time"
)

func TestOnlyWhatCannotChangeIsCachedAndOnlyForItsCaller(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		o := new(slowOrigin)
		client := o.client(t)
		defer client.Close()
		sha := strings.Repeat("a", 40)
		for _, step := range []struct {
			token, revision string
			after           time.Duration
			sent            bool
		}{
			{"first", sha, 0, true},
			{"first", sha, 4 * time.Minute, false},
			{"second", sha, 0, true},
			{"first", "main", 0, true},
			{"first", "main", 0, true},
			{"first", sha[:39], 0, true},
			{"first", sha + "...main", 0, true},
			{"first", sha, time.Minute, true},
		} {
			time.Sleep(step.after)
			before, read := o.requests.Load(), request(http.MethodGet)
			read.Revision = step.revision
			if err := client.Session(step.token, "").Do(t.Context(), read, ignored{}); err != nil || (o.requests.Load() > before) != step.sent {
				t.Errorf("%+v made %d requests: %v", step, o.requests.Load()-before, err)
			}
		}
	})
}
