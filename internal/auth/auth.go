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
	"origin-mcp/internal/auth/token"
	"origin-mcp/internal/fault"
	"origin-mcp/internal/server/limit"
	"origin-mcp/internal/tool/catalog"
)

// passLife is how long a token goes unchecked once Origin has accepted it.
const passLife = 5 * time.Minute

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
	// Waiting bounds the requests that wait for a check, by network address.
	// Known tokens never wait, so a flood of bad ones cannot hold them up.
	Waiting *limit.Limiter[netip.Addr]
}

// A Verifier checks tokens. It is safe for concurrent use.
type Verifier struct {
	config  Config
	passes  *lru.Cache[token.Hash, *pass]
	flights singleflight.Group
}

// A pass is what is kept of an accepted secret, which is not the secret itself.
// Nothing is kept of a refused one.
type pass struct {
	until       time.Time
	usable      catalog.Set
	fingerprint string
	// exchanged is the token that an API key was traded for.
	exchanged string
}

// New returns a Verifier that knows no token yet.
func New(config Config) (*Verifier, error) {
	passes, err := lru.New[token.Hash, *pass](config.MaxTokens)
	return &Verifier{config: config, passes: passes}, err
}

// Cached returns the number of passes kept.
func (v *Verifier) Cached() int { return v.passes.Len() }

// Verify returns the bearer of an accepted token or API key, sent from the
// given host:port. The error is a *fault.Failure, or one of package limit's.
func (v *Verifier) Verify(ctx context.Context, secret, remoteAddress string) (Bearer, error) {
	b := Bearer{verifier: v, secret: secret, Hash: token.HashOf(secret)}
	if b.pass = v.known(b.Hash); b.pass != nil {
		return b, nil
	}
	if !token.WellFormed(secret) {
		return Bearer{}, fault.New(fault.Unauthenticated, "the bearer token holds a character that no token has")
	}
	remote, _ := netip.ParseAddrPort(remoteAddress) // Those without one share the zero address.
	ticket := v.config.Waiting.Ticket(remote.Addr())
	defer ticket.Release()
	err := ticket.Cover(0)
	if err == nil {
		b.pass, err = v.check(ctx, secret, b.Hash)
	}
	return b, err
}

func (v *Verifier) known(hash token.Hash) *pass {
	if p, ok := v.passes.Get(hash); ok && time.Now().Before(p.until) {
		return p
	}
	return nil
}

// check asks Origin once, however many arrive together with the same secret.
func (v *Verifier) check(ctx context.Context, secret string, hash token.Hash) (*pass, error) {
	// The caller waits even if its client has gone: were it to leave, and free
	// its slot, hanging up would be a way to start any number of checks.
	ctx = context.WithoutCancel(ctx)
	return credential.Share(ctx, &v.flights, string(hash[:]), v.config.Timeout, func(ctx context.Context) (*pass, error) {
		if p := v.known(hash); p != nil { // A check ended just now.
			return p, nil
		}
		p, err := v.issue(ctx, secret)
		if err != nil {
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
	p.usable = v.config.Catalog.Usable(info)
	return p, nil
}
