// Package credential finds a person's or an app's secret, in the environment or Origin's CLI,
// and turns it into tokens, which it renews before they expire.
package credential

import (
	"context"
	"sync/atomic"
	"time"

	"golang.org/x/sync/singleflight"

	"origin-mcp/internal/origin/token"
)

// A Source gives out one principal's current token. It makes no request until
// the first is asked for, and is safe for concurrent use.
type Source struct {
	// Variable names where the secret was found: a variable, or [LoginCommand].
	Variable string
	// Info is what is known of the tokens before any is obtained.
	Info token.Info

	fingerprint string
	// fixed is the token, if it was given as it is and cannot be renewed.
	fixed   string
	obtain  func(context.Context) (Grant, error)
	timeout time.Duration
	current atomic.Pointer[Grant]
	flights singleflight.Group
}

// Fingerprint identifies the principal in the log, across renewals.
func (s *Source) Fingerprint() string { return s.fingerprint }

// Renews reports whether the source can replace a token that has expired.
func (s *Source) Renews() bool { return s.fixed == "" }

// Expires returns when the latest token does, or zero if that is unknown.
func (s *Source) Expires() time.Time {
	if grant := s.current.Load(); grant != nil {
		return grant.Expires
	}
	return s.Info.Expires
}

// Token returns a token that is good for a while, obtaining one if need be:
// once, however many are waiting. The error is a *fault.Failure.
func (s *Source) Token(ctx context.Context) (string, error) {
	if !s.Renews() {
		return s.fixed, nil
	}
	if grant := s.fresh(); grant != nil {
		return grant.Token, nil
	}
	return Share(ctx, &s.flights, "", s.timeout, s.renew)
}

func (s *Source) fresh() *Grant {
	if grant := s.current.Load(); grant != nil && time.Now().Before(grant.RenewAt) {
		return grant
	}
	return nil
}

func (s *Source) renew(ctx context.Context) (string, error) {
	if grant := s.fresh(); grant != nil { // A renewal ended just now.
		return grant.Token, nil
	}
	grant, err := s.obtain(ctx)
	if err == nil {
		s.current.Store(&grant)
		return grant.Token, nil
	}
	if old := s.current.Load(); old != nil && time.Now().Before(old.Expires) {
		return old.Token, nil
	}
	return "", err
}

// Reject drops a token that Origin has refused, unless it is already replaced,
// and reports whether Token can give another.
func (s *Source) Reject(refused string) bool {
	if grant := s.current.Load(); grant != nil && grant.Token == refused {
		s.current.CompareAndSwap(grant, nil)
	}
	return s.Renews()
}
