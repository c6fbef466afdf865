package chain

import (
	"cmp"
	"context"
	"errors"
	"time"

	"origin-mcp/internal/fault"
)

// The outcomes that the log knows besides the failures' categories.
const (
	outcomeOK              = "ok"
	outcomeRefused         = "refused"
	outcomeAsked           = "asked"
	outcomeDeclined        = "declined"
	outcomeInvalid         = "invalid_arguments"
	outcomeUnauthenticated = "unauthenticated"
	outcomeCancelled       = "cancelled"
)

// record puts every call in the log and the metrics.
func record(next handler) handler {
	return func(ctx context.Context, c *call) error {
		err := next(ctx, c)
		c.end(c.outcome(ctx, err))
		return err
	}
}

func (c *call) outcome(ctx context.Context, err error) string {
	if err == nil {
		return outcomeOK
	}
	if c.record.Outcome != "" { // A link has chosen it.
		return c.record.Outcome
	}
	if _, invalid := errors.AsType[fault.Arguments](err); invalid {
		return outcomeInvalid
	}
	failure := failureOf(err)
	c.record.RequestID = cmp.Or(failure.RequestID, c.record.RequestID)
	switch {
	case c.challenges(failure):
		return outcomeUnauthenticated
	case failure.Code != fault.Unauthenticated && errors.Is(ctx.Err(), context.Canceled):
		return outcomeCancelled
	}
	return string(failure.Code.Category())
}

func (c *call) end(outcome string) {
	c.record.Outcome, c.record.End = outcome, time.Now()
	c.request.Dispatcher.Log.Call(&c.record)
	c.request.Dispatcher.Metrics.Call(&c.record)
}
