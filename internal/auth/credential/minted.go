package credential

import (
	"context"
	"time"

	"origin-mcp/internal/fault"
	"origin-mcp/internal/origin/token"
)

// A Mint gets a token from Origin. Its error is a *fault.Failure.
type Mint func(ctx context.Context) (token string, expires time.Time, err error)

// Minted returns a Source of the tokens that mint gives. If mint says that the
// principal may have none, the last one is dropped rather than used to its end.
func Minted(fingerprint string, timeout time.Duration, mint Mint) *Source {
	s := &Source{fingerprint: fingerprint, timeout: timeout}
	s.obtain = func(ctx context.Context) (Grant, error) {
		minted, expires, err := mint(ctx)
		switch {
		case fault.Is(err, fault.Unauthenticated):
			s.current.Store(nil)
			return Grant{}, err
		case err != nil:
			return Grant{}, err
		case !token.WellFormed(minted):
			return Grant{}, fault.New(fault.Unavailable, "Origin's reply holds no token")
		}
		return newGrant(minted, expires), nil
	}
	return s
}
