package credential

import (
	"context"
	"time"

	"golang.org/x/sync/singleflight"

	"origin-mcp/internal/fault"
)

const (
	// maxMargin is the earliest that a token is renewed before it expires. It
	// exceeds a call's default deadline, so that none straddles the expiry.
	maxMargin = 2 * time.Minute
	// assumedLife is that of a token that gives no credible expiry.
	assumedLife = 15 * time.Minute
)

// A Grant is a token that was obtained with a longer-lived secret.
type Grant struct {
	Token string
	// Both times are the wall clock's, which keeps running while a laptop sleeps.
	RenewAt, Expires time.Time
}

func newGrant(token string, expires time.Time) Grant {
	now := time.Now().Round(0)
	if !expires.After(now) { // None was given, or this machine's clock is ahead.
		expires = now.Add(assumedLife)
	}
	return Grant{token, expires.Add(-min(expires.Sub(now)/3, maxMargin)), expires}
}

// Share runs work once for all who ask with the same key meanwhile. The work
// has a deadline of its own, so one caller's leaving fails nobody else.
func Share[T any](ctx context.Context, flights *singleflight.Group, key string, timeout time.Duration, work func(context.Context) (T, error)) (T, error) {
	var none T
	done := flights.DoChan(key, func() (value any, err error) {
		defer func() {
			// Left to singleflight, it would end the process.
			if recover() != nil {
				value, err = none, fault.New(fault.Unknown, "origin-mcp met an internal error while signing in")
			}
		}()
		ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), timeout)
		defer cancel()
		return work(ctx)
	})
	select {
	case result := <-done:
		return result.Val.(T), result.Err
	case <-ctx.Done():
		return none, fault.New(fault.Cancelled, "the call ended while it waited for its credential: %v", ctx.Err())
	}
}
