package origin

import (
	"context"
	"hash/maphash"
	"sync"
)

const (
	laneCount = 32
	// A reply over largeReply takes a place in its caller's lane while it is read.
	// One over hugeReply takes a place for its whole call, which may keep what it read.
	// Each size is just under that of a pooled buffer.
	largeReply, largePlaces = 63 << 10, 8
	hugeReply, hugePlaces   = 1023 << 10, 2
)

// A lane lets a few large replies be read at once; the others wait their turn,
// unread. That keeps one caller's thousand large files from filling memory.
type lane struct {
	large, huge chan struct{}
}

// lanes spreads callers by token, so that one who fills a lane holds up few
// others, and nothing need be kept for each.
type lanes struct {
	seed maphash.Seed
	all  [laneCount]lane
}

func newLanes() *lanes {
	l := &lanes{seed: maphash.MakeSeed()}
	for i := range l.all {
		l.all[i] = lane{make(chan struct{}, largePlaces), make(chan struct{}, hugePlaces)}
	}
	return l
}

func (l *lanes) of(token string) lane { return l.all[maphash.String(l.seed, token)%laneCount] }

// A permit is a call's place for huge replies. A call that has one waits for no
// other place, so calls cannot wait for each other in a circle.
type permit struct {
	mu sync.Mutex
	// in is where the place is, and nil until the call has one.
	in chan struct{}
	// granted is closed then.
	granted chan struct{}
}

// enter waits for one of the places, and reports whether it took one, which it
// need not once the permit is granted.
func (p *permit) enter(ctx context.Context, places chan struct{}) (took bool, err error) {
	p.mu.Lock()
	if p.granted == nil {
		p.granted = make(chan struct{})
	}
	p.mu.Unlock()
	select {
	case places <- struct{}{}:
		return true, nil
	case <-p.granted:
		return false, nil
	case <-ctx.Done():
		return false, ctx.Err()
	}
}

// obtain waits until the call has its permit.
func (p *permit) obtain(ctx context.Context, l lane) error {
	took, err := p.enter(ctx, l.huge)
	p.mu.Lock()
	defer p.mu.Unlock()
	if took && p.in != nil {
		<-l.huge // Another of the call's requests was quicker.
	} else if took {
		p.in = l.huge
		close(p.granted)
	}
	return err
}

// release ends the permit, once the call has nothing in flight.
func (p *permit) release() {
	if p.in != nil {
		<-p.in
		p.in, p.granted = nil, nil
	}
}
