// Package fanout makes several requests at once, and reads lists page by page.
// However deeply it is nested, the requests spend from their call's one budget.
package fanout

import (
	"cmp"
	"sync/atomic"

	"golang.org/x/sync/errgroup"

	"origin-mcp/internal/fault"
	"origin-mcp/internal/origin"
)

// Together runs independent tasks concurrently. See [Each].
func Together(tasks ...func() error) error {
	return Each(len(tasks), func(i int) error { return tasks[i]() })
}

// Each runs task(0) to task(n-1) concurrently, and returns the error of the
// earliest that failed. Tasks that have to wait for their turn are dropped once
// one has failed. A task's panic continues in the caller, where it can be caught.
func Each(n int, task func(i int) error) error {
	var (
		group    errgroup.Group
		failed   atomic.Bool
		panicked atomic.Pointer[fault.Panic]
		errs     = make([]error, n)
	)
	run := func(i int) {
		defer func() {
			if reason := recover(); reason != nil {
				panicked.Store(fault.Recovered(reason))
			}
		}()
		if errs[i] = task(i); errs[i] != nil {
			failed.Store(true)
		}
	}
	group.SetLimit(origin.MaxInFlight)
	for i := 0; i < n && (i < origin.MaxInFlight || !failed.Load()); i++ {
		if i == n-1 {
			run(i) // This goroutine's stack is grown already.
		} else {
			group.Go(func() error { run(i); return nil })
		}
	}
	_ = group.Wait() // The errors are in errs, in order.
	if reason := panicked.Load(); reason != nil {
		panic(reason)
	}
	return cmp.Or(errs...)
}
