package git

import (
	"context"
	"sync"
)

// turns limits how many scratch repositories exist, in all and for one token.
type turns struct {
	all   chan struct{}
	share int

	mu sync.Mutex
	// byToken has only the tokens of calls that hold a turn or wait for one.
	byToken map[string]*share
}

// A share is one token's part of the turns.
type share struct {
	held  chan struct{}
	calls int
}

func newTurns(all, each int) *turns {
	return &turns{all: make(chan struct{}, all), share: each, byToken: map[string]*share{}}
}

// take waits for a turn, and returns the function that ends it. It returns nil
// if ctx ends first. A call queues with others only once it is within its share.
func (t *turns) take(ctx context.Context, token string) (end func()) {
	own := t.count(token, +1)
	if enter(ctx, own.held) {
		if enter(ctx, t.all) {
			return func() { <-t.all; <-own.held; t.count(token, -1) }
		}
		<-own.held
	}
	t.count(token, -1)
	return nil
}

// count adds to the number of a token's calls, and returns its share.
func (t *turns) count(token string, calls int) *share {
	t.mu.Lock()
	defer t.mu.Unlock()
	own := t.byToken[token]
	if own == nil {
		own = &share{held: make(chan struct{}, t.share)}
		t.byToken[token] = own
	}
	if own.calls += calls; own.calls == 0 {
		delete(t.byToken, token)
	}
	return own
}

func enter(ctx context.Context, places chan<- struct{}) bool {
	select {
	case places <- struct{}{}:
		return true
	case <-ctx.Done():
		return false
	}
}
