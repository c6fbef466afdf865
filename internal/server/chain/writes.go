package chain

import (
	"context"
	"errors"
	"slices"
	"strings"

	"origin-mcp/internal/fault"
)

// guardWrites lets a call write only if its tool may and the log can say so, and
// makes a failure name the writes that came before it.
func guardWrites(next handler) handler {
	return func(ctx context.Context, c *call) error {
		c.Origin.BeforeWrite = c.beforeWrite
		err := next(ctx, c)
		// A hook may know that a write which Origin refused was applied in part.
		c.record.Wrote = c.Origin.Wrote() || err != nil && !c.Tool.ReadOnly && failureOf(err).MayHaveApplied
		c.request.wrote = c.request.wrote || c.record.Wrote
		if err == nil || c.Origin.Written() == nil {
			return err
		}
		failure := failureOf(err)
		if _, invalid := errors.AsType[fault.Arguments](err); invalid {
			failure.Code = fault.InvalidArgument // Bad arguments promise that nothing was written.
		}
		failure.Message += ". Before that, this had succeeded: " + strings.Join(slices.Compact(c.Origin.Written()), "; ")
		return &failure
	}
}

func (c *call) beforeWrite(what string) error {
	switch {
	case c.Tool.ReadOnly:
		return fault.New(fault.PermissionDenied, "%s only reads, so %s was not sent", c.Tool.Name, what)
	case c.cursor.From != nil:
		return fault.New(fault.Aborted, "nothing was written: a call with the pageToken of a cut result only reads on, and that result has changed; start again without it")
	}
	return c.request.Dispatcher.Log.BeginWrite(&c.record)
}
