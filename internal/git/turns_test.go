package git

import (
	"context"
	"maps"
	"testing"
	"testing/synctest"
)

func TestOneCallerCannotHoldEveryTurn(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		turns := newTurns(3, 2)
		ctx, cancel := context.WithCancel(t.Context())
		ends := map[string]chan func(){}
		call := func(token string, times int) {
			held := make(chan func(), times)
			ends[token] = held
			for range times {
				go func() {
					if end := turns.take(ctx, token); end != nil {
						held <- end
					}
				}()
			}
			synctest.Wait()
		}
		want := func(holders map[string]int) {
			t.Helper()
			synctest.Wait()
			if !maps.EqualFunc(ends, holders, func(held chan func(), n int) bool { return len(held) == n }) {
				t.Errorf("want %v to hold turns", holders)
			}
		}
		call("greedy", 20)
		call("second", 1)
		call("third", 2)
		want(map[string]int{"greedy": 2, "second": 1, "third": 0})
		// The turn does not go to one of the calls that have waited longer.
		(<-ends["greedy"])()
		want(map[string]int{"greedy": 1, "second": 1, "third": 1})

		cancel()
		synctest.Wait()
		for _, held := range ends {
			(<-held)()
		}
		if len(turns.byToken)+len(turns.all) != 0 {
			t.Errorf("%d tokens and %d turns are left", len(turns.byToken), len(turns.all))
		}
	})
}
