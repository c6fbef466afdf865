package origin

import (
	"context"
	"hash/maphash"
)

const (
	// largeReply is the size past which reading a reply takes a place in a lane.
	largeReply = 128 << 10
	laneCount  = 32
	laneWidth  = 8
)

// A lane lets a few large replies be read at once; the others wait their turn,
// unread. That keeps one caller's thousand large files from filling memory.
type lane chan struct{}

// lanes spreads callers by token, so that one who fills a lane holds up few
// others, and nothing need be kept for each.
type lanes struct {
	seed maphash.Seed
	all  [laneCount]lane
}

func newLanes() *lanes {
	l := &lanes{seed: maphash.MakeSeed()}
	for i := range l.all {
		l.all[i] = make(lane, laneWidth)
	}
	return l
}

func (l *lanes) of(token string) lane { return l.all[maphash.String(l.seed, token)%laneCount] }

func (l lane) enter(ctx context.Context) error {
	select {
	case l <- struct{}{}:
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}

// leave gives up a place, and does nothing on the nil lane.
func (l lane) leave() {
	if l != nil {
		<-l
	}
}
