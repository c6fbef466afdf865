package store_test

import (
	"errors"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"origin-mcp/internal/auth/store"
	"origin-mcp/internal/test/e2e/harness"
)

func TestMemory(t *testing.T) {
	synctest.Test(t, func(t *testing.T) { checkContract(t, store.NewMemory(10)) })
}

func TestRedis(t *testing.T) {
	s, err := store.NewRedis(harness.StartRedis(t).URL)
	harness.Must(t, err)
	checkContract(t, s)
}

func checkContract(t *testing.T, s store.Store) {
	holds := func(key string) string {
		value, err := s.Get(t.Context(), key)
		harness.Must(t, err)
		return value
	}
	for _, step := range []struct {
		old, value string
		winners    int32
		after      string
	}{{"a", "b", 0, ""}, {"", "a", 1, "a"}, {"", "b", 0, "a"}, {"a", "b", 1, "b"}} {
		var winners atomic.Int32
		var racers sync.WaitGroup
		for range 100 {
			racers.Go(func() {
				if won, err := s.Swap(t.Context(), "key", step.old, step.value, time.Hour); err != nil {
					t.Error(err)
				} else if won {
					winners.Add(1)
				}
			})
		}
		racers.Wait()
		if winners.Load() != step.winners || holds("key") != step.after {
			t.Errorf("%+v: %d won, and left %q", step, winners.Load(), holds("key"))
		}
	}
	harness.Must(t, s.Delete(t.Context(), "key"))
	_, err := s.Swap(t.Context(), "brief", "", "a", time.Millisecond)
	harness.Must(t, err)
	for end := time.Now().Add(harness.Patience); holds("brief") != "" && time.Now().Before(end); { // Redis has its own clock.
		time.Sleep(time.Millisecond)
	}
	if left := holds("key") + holds("brief"); left != "" {
		t.Errorf("%q is left of what was deleted or has expired", left)
	}
}

func TestAListEditThatLosesARaceIsMadeAgain(t *testing.T) {
	s := store.NewMemory(1)
	edit := func(change func([]string) []string) {
		harness.Must(t, store.EditList(t.Context(), s, "list", time.Hour, change))
	}
	edit(func(list []string) []string {
		if list == nil {
			edit(func(list []string) []string { return append(list, "winner") })
		}
		return append(list, "loser")
	})
	if got, _ := s.Get(t.Context(), "list"); got != `["winner","loser"]` {
		t.Errorf("got %s", got)
	}
}

func TestFullMemoryForgetsNothing(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := store.NewMemory(1)
		swap := func(key, old string, want error) {
			t.Helper()
			if won, err := s.Swap(t.Context(), key, old, "a", time.Hour); won != (want == nil) || !errors.Is(err, want) {
				t.Errorf("%s: got %v and %v, want %v", key, won, err, want)
			}
		}
		swap("first", "", nil)
		swap("second", "", store.ErrFull)
		swap("first", "a", nil)
		time.Sleep(time.Hour)
		swap("second", "", nil)
	})
}

func TestBadAddressIsNotQuoted(t *testing.T) {
	for _, address := range []string{"redis://:secret%zz@host", "https://:secret@host", "secret:6379", "redis://user:1/secret@host"} {
		if _, err := store.NewRedis(address); err == nil || strings.Contains(err.Error(), "secret") {
			t.Errorf("%s: got %v", address, err)
		}
	}
}
