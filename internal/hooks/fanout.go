package hooks

import (
	"cmp"
	"slices"
	"sync/atomic"

	"golang.org/x/sync/errgroup"

	"origin-mcp/internal/fault"
	"origin-mcp/internal/origin"
)

const (
	// maxInFlight bounds one call's concurrent requests to Origin.
	maxInFlight = 8
	// fullPage is the largest page that Origin gives.
	fullPage = 100
)

// together runs independent tasks concurrently. See [each].
func together(tasks ...func() error) error {
	return each(len(tasks), func(i int) error { return tasks[i]() })
}

// each runs task(0) to task(n-1) concurrently, and returns the error of the
// earliest that failed. Tasks that have to wait for their turn are dropped once
// one has failed. A task's panic continues in the caller, where it can be caught.
func each(n int, task func(i int) error) error {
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
	group.SetLimit(maxInFlight - 1)
	for i := 0; i < n && (i < maxInFlight || !failed.Load()); i++ {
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

// walk reads a list's pages in turn, from token on. read returns the next token,
// or "" to stop. After maxPages, walk returns the token that it stopped at.
func walk(token string, maxPages int, read func(token string) (next string, err error)) (rest string, err error) {
	var seen []string
	for range maxPages {
		seen = append(seen, token)
		if token, err = read(token); err != nil || token == "" {
			return "", err
		}
		if slices.Contains(seen, token) {
			return "", origin.PageLoop()
		}
	}
	return token, nil
}

// gather collects a list's items from its first maxPages, and reports whether
// they are all of them.
func gather[T any](maxPages int, read func(token string) (items []T, next string, err error)) (all []T, complete bool, err error) {
	rest, err := walk("", maxPages, func(token string) (string, error) {
		items, next, err := read(token)
		all = append(all, items...)
		return next, err
	})
	return all, rest == "", err
}
