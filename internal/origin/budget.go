package origin

import (
	"context"
	"errors"
	"sync"

	"origin-mcp/internal/fault"
)

const (
	// MaxPoints is what one call may spend, however it fans out: half of a user's
	// minute. A request counts as a point at least, so it bounds those too.
	MaxPoints = 300
	// MaxInFlight bounds one call's concurrent requests.
	MaxInFlight = 8
)

// ErrBudget is the cause of the failure of a request that its call cannot afford.
var ErrBudget = errors.New("the call's points are spent")

// A budget is what one call has spent, and has in flight.
type budget struct {
	mu               sync.Mutex
	points, inFlight int
	// waiting has a channel for each request that waits for one of the others to end.
	waiting []chan struct{}
}

// begin pays for a request, and waits for its turn. Unless it fails, end must follow.
func (b *budget) begin(ctx context.Context, operation *Operation) error {
	turn, err := b.pay(operation)
	if turn != nil {
		<-turn // Those in flight end with ctx too.
		if ctx.Err() != nil {
			b.end()
			return unsent(ctx)
		}
	}
	return err
}

func (b *budget) pay(operation *Operation) (turn chan struct{}, err error) {
	b.mu.Lock()
	defer b.mu.Unlock()
	cost := max(operation.Points, 1)
	if b.points+cost > MaxPoints {
		return nil, fault.Because(ErrBudget, fault.ResourceExhausted,
			"one call may spend %d of Origin's points, so %s and what would follow it were left out; ask for less at a time", MaxPoints, operation.ID)
	}
	b.points += cost
	if b.inFlight < MaxInFlight {
		b.inFlight++
		return nil, nil
	}
	turn = make(chan struct{})
	b.waiting = append(b.waiting, turn)
	return turn, nil
}

// end passes a request's turn on.
func (b *budget) end() {
	b.mu.Lock()
	defer b.mu.Unlock()
	if len(b.waiting) == 0 {
		b.inFlight--
		return
	}
	close(b.waiting[0])
	b.waiting = b.waiting[1:]
}
