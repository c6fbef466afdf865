package origin

import (
	"context"
	"hash/maphash"
)

const (
	laneCount = 32
	// Reading past largeReply takes one of a lane's places for large replies, and
	// past hugeReply one for huge replies as well.
	largeReply, largePlaces = 63 << 10, 8
	hugeReply, hugePlaces   = 1 << 20, 2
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

// places are those that a reply holds in a lane. Each is nil unless it is held.
type places lane

// enter waits for a place, and returns it.
func enter(ctx context.Context, places chan struct{}) (chan struct{}, error) {
	select {
	case places <- struct{}{}:
		return places, nil
	case <-ctx.Done():
		return nil, ctx.Err()
	}
}

func (p *places) leave() {
	for _, held := range [...]chan struct{}{p.large, p.huge} {
		if held != nil {
			<-held
		}
	}
	*p = places{}
}
