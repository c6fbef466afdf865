package chain

import (
	"context"

	"origin-mcp/internal/fault"
)

// A Credential is the source of one caller's tokens.
type Credential interface {
	// Token returns what to send to Origin. Its error is a *fault.Failure.
	Token(ctx context.Context) (string, error)
	// Reject is told of a token that Origin has refused, and reports whether
	// Token can give another.
	Reject(token string) bool
	// Fingerprint identifies the caller in the log.
	Fingerprint() string
}

// signIn gives the call its session with Origin. It runs the call once more if
// Origin refuses a token that can be replaced, before anything is written.
func signIn(next handler) handler {
	attempt := func(ctx context.Context, c *call) (again bool, err error) {
		credential := c.request.Credential
		c.token, err = credential.Token(ctx)
		c.Origin = c.request.Dispatcher.Origin.Session(c.token, c.traceparent)
		defer c.Origin.Close()
		c.caller.Cache = c.Origin
		if c.record.RequestID = c.Origin.RequestID(); err != nil {
			return false, err
		}
		err = next(ctx, c)
		return fault.Is(err, fault.Unauthenticated) && credential.Reject(c.token) && !c.Origin.Wrote(), err
	}
	return func(ctx context.Context, c *call) error {
		again, err := attempt(ctx, c)
		if again {
			_, err = attempt(ctx, c)
		}
		return err
	}
}
