// Package auth finds out whether Origin accepts the bearer token of an HTTP
// request, and remembers a pass for a short while. Remembering is safe because
// every call carries the token to Origin, which judges it anew.
package auth

import (
	"context"
	"net/netip"
	"time"

	lru "github.com/hashicorp/golang-lru/v2"
	"golang.org/x/sync/singleflight"

	"origin-mcp/internal/auth/credential"
	"origin-mcp/internal/auth/limit"
	"origin-mcp/internal/fault"
	"origin-mcp/internal/origin/token"
	"origin-mcp/internal/tool/catalog"
)

const (
	// passLife is how long a token goes unchecked once Origin has accepted it.
	passLife = 5 * time.Minute
	// retryDelay is how long it goes on when Origin gives no verdict on it.
	retryDelay = 30 * time.Second
)

// Config says how tokens are checked.
type Config struct {
	// Check asks Origin about a token. Its error is a *fault.Failure.
	Check    func(ctx context.Context, token string) error
	Exchange credential.Exchange
	Catalog  *catalog.Catalog
	// Timeout bounds one check, with its exchange.
	Timeout time.Duration
	// MaxTokens bounds the passes kept; the least recently used goes first.
	MaxTokens int
	// MaxWaiting bounds the requests that wait for a check, and MaxWaitingEach
	// those of one address or token. New tokens have that much room, and those
	// that once passed have as much again, which no flood of bad ones can take.
	MaxWaiting, MaxWaitingEach int
}

// A Verifier checks tokens. It is safe for concurrent use.
type Verifier struct {
	config    Config
	passes    *lru.Cache[token.Hash, *pass]
	flights   singleflight.Group
	newcomers *limit.Limiter[netip.Addr]
	returning *limit.Limiter[token.Hash]
}

// A pass is what is kept of an accepted secret, which is not the secret itself.
// It outlasts its time, as a sign that the secret was good. Nothing is kept of
// a refused one.
type pass struct {
	// until is when the secret is due for a check.
	until time.Time
	// expires is when Origin's token does, or zero if that is unknown.
	expires     time.Time
	usable      catalog.Set
	fingerprint string
	// exchanged is the token that an API key was traded for.
	exchanged string
}

// New returns a Verifier that knows no token yet.
func New(config Config) (*Verifier, error) {
	passes, err := lru.New[token.Hash, *pass](config.MaxTokens)
	return &Verifier{
		config:    config,
		passes:    passes,
		newcomers: limit.New[netip.Addr](config.MaxWaiting, config.MaxWaitingEach),
		returning: limit.New[token.Hash](config.MaxWaiting, config.MaxWaitingEach),
	}, err
}

// Cached returns the number of passes kept.
func (v *Verifier) Cached() int { return v.passes.Len() }

// Verify returns the bearer of an accepted token or API key, sent from the
// given host:port. The error is a *fault.Failure, or one of package limit's.
func (v *Verifier) Verify(ctx context.Context, secret, remoteAddress string) (Bearer, error) {
	b := Bearer{verifier: v, secret: secret, Hash: token.HashOf(secret)}
	var err error
	switch last, known := v.passes.Get(b.Hash); {
	case last.current():
		b.pass = last
	case known:
		b.pass, err = checkWithin(ctx, v, v.returning.Ticket(b.Hash), secret)
	case token.WellFormed(secret):
		b.pass, err = checkWithin(ctx, v, v.newcomers.Ticket(limit.Network(remoteAddress)), secret)
	default:
		err = fault.New(fault.Unauthenticated, "the bearer token holds a character that no token has")
	}
	return b, err
}

func (p *pass) current() bool { return p != nil && time.Now().Before(p.until) }

// checkWithin checks a secret if the ticket's limiter has room.
func checkWithin[K comparable](ctx context.Context, v *Verifier, ticket limit.Ticket[K], secret string) (*pass, error) {
	defer ticket.Release()
	if err := ticket.Cover(0); err != nil {
		return nil, err
	}
	return v.check(ctx, secret, token.HashOf(secret))
}

// check asks Origin once, however many arrive together with the same secret.
func (v *Verifier) check(ctx context.Context, secret string, hash token.Hash) (*pass, error) {
	// The caller waits even if its client has gone: were it to leave, and free
	// its slot, hanging up would be a way to start any number of checks.
	ctx = context.WithoutCancel(ctx)
	return credential.Share(ctx, &v.flights, string(hash[:]), v.config.Timeout, func(ctx context.Context) (*pass, error) {
		last, known := v.passes.Get(hash)
		if last.current() { // A check ended just now.
			return last, nil
		}
		p, err := v.issue(ctx, secret)
		switch {
		case fault.Is(err, fault.Unauthenticated), fault.Is(err, fault.PermissionDenied):
			v.passes.Remove(hash)
			return nil, err
		case err != nil && known && (last.expires.IsZero() || time.Now().Before(last.expires)):
			// Origin has not said no, and a flood may be why it has said nothing.
			extended := *last
			extended.until = time.Now().Add(retryDelay)
			p = &extended
		case err != nil:
			return nil, err
		}
		p.fingerprint = hash.Fingerprint()
		v.passes.Add(hash, p)
		return p, nil
	})
}

func (v *Verifier) issue(ctx context.Context, secret string) (*pass, error) {
	now := time.Now()
	p := &pass{until: now.Add(passLife)}
	endBy := func(t time.Time) {
		if t.After(now) && t.Before(p.until) {
			p.until = t
		}
	}
	if token.IsAPIKey(secret) {
		grant, err := v.config.Exchange.Trade(ctx, secret)
		if err != nil {
			return nil, err
		}
		secret, p.exchanged = grant.Token, grant.Token
		endBy(grant.RenewAt)
	}
	if err := v.config.Check(ctx, secret); err != nil {
		return nil, err
	}
	info := token.Inspect(secret)
	endBy(info.Expires)
	p.expires = info.Expires
	p.usable = v.config.Catalog.Usable(info)
	return p, nil
}
