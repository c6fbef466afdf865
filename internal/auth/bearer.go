package auth

import (
	"cmp"
	"context"
	"time"

	"origin-mcp/internal/origin/token"
	"origin-mcp/internal/tool/catalog"
)

// A Bearer is the credential of one HTTP request.
type Bearer struct {
	// Hash is that of the token or API key that was presented.
	Hash token.Hash

	verifier *Verifier
	secret   string
	pass     *pass
	// stale marks an API key whose token Origin has refused.
	stale bool
}

// Usable returns the tools that are of use to the bearer.
func (b *Bearer) Usable() catalog.Set { return b.pass.usable }

// Fingerprint identifies the bearer in the log.
func (b *Bearer) Fingerprint() string { return b.pass.fingerprint }

// Token returns what to send to Origin.
func (b *Bearer) Token(ctx context.Context) (string, error) {
	if b.stale {
		renewed, err := b.verifier.check(ctx, b.secret, b.Hash)
		if err != nil {
			return "", err
		}
		b.pass, b.stale = renewed, false
	}
	return cmp.Or(b.pass.exchanged, b.secret), nil
}

// Reject ends the pass, unless a newer one has replaced it, and reports whether
// Token can give another token, as it can for an API key.
func (b *Bearer) Reject(string) bool {
	b.stale = b.pass.exchanged != ""
	switch current, _ := b.verifier.passes.Peek(b.Hash); {
	case current != b.pass:
	case b.stale: // Only its token has ended, so the key stays known.
		b.verifier.passes.Add(b.Hash, &pass{expires: time.Now()})
	default:
		b.verifier.passes.Remove(b.Hash)
	}
	return b.stale
}
