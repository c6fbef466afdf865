// Package limit bounds the work in flight, overall and for each caller.
package limit

import (
	"errors"
	"sync"
)

// The two ways in which there is no room.
var (
	ErrCaller = errors.New("the caller has too much in flight")
	ErrServer = errors.New("the server has too much in flight")
)

// SlotBytes is how much of a request's body counts as one more call. One limit
// thus bounds both the calls in flight and the memory that their bodies hold.
const SlotBytes = 32 << 10

// A Limiter hands out slots, and never makes anyone wait for one. It remembers
// only the callers that hold some.
type Limiter[K comparable] struct {
	overall, each int

	mu    sync.Mutex
	total int
	held  map[K]int
}

// New returns a Limiter with the given slots in all and for each caller.
func New[K comparable](overall, each int) *Limiter[K] {
	return &Limiter[K]{overall: overall, each: min(each, overall), held: map[K]int{}}
}

// InUse returns how many slots are taken.
func (l *Limiter[K]) InUse() int {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.total
}

// Ticket returns one request's claim, as yet to no slot.
func (l *Limiter[K]) Ticket(caller K) Ticket[K] { return Ticket[K]{limiter: l, caller: caller} }

// A Ticket is the slots that one request holds.
type Ticket[K comparable] struct {
	limiter *Limiter[K]
	caller  K
	slots   int
}

// Cover takes what more is needed for a request of size bytes. However low the
// limits, a request of any size fits when it is alone.
func (t *Ticket[K]) Cover(size int) error {
	l := t.limiter
	more := min(1+size/SlotBytes, l.each) - t.slots
	if more <= 0 {
		return nil
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	held := l.held[t.caller] + more
	switch {
	case l.total+more > l.overall:
		return ErrServer
	case held > l.each:
		return ErrCaller
	}
	l.held[t.caller] = held
	l.total += more
	t.slots += more
	return nil
}

// Release gives the slots back.
func (t *Ticket[K]) Release() {
	l := t.limiter
	l.mu.Lock()
	defer l.mu.Unlock()
	if held := l.held[t.caller] - t.slots; held > 0 {
		l.held[t.caller] = held
	} else {
		delete(l.held, t.caller)
	}
	l.total -= t.slots
	t.slots = 0
}
