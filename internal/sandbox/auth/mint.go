package auth

import (
	"cmp"
	"slices"
	"time"

	"origin-mcp/internal/sandbox/forge"
	"origin-mcp/internal/sandbox/status"
)

const (
	maxMintedLifetime = 15 * time.Minute
	maxRepositories   = 50
	scopeMintForUsers = "namespace:user_tokens:write"
)

// Narrowing limits a minted token. An empty list limits nothing.
type Narrowing struct{ Scopes, RepositoryIDs []string }

// Mint gives the app a token for its installation, acting for user if there is one.
func (i *Issuer) Mint(app *Principal, user *forge.User, n Narrowing) (Token, error) {
	c, installation := i.Caller(user, true), i.Caller(nil, true)
	if user != nil && slices.Contains(n.Scopes, scopeMintForUsers) {
		return Token{}, status.Invalid("scopes", "%s only permits minting", scopeMintForUsers)
	}
	if len(forge.Unique(n.RepositoryIDs)) < len(n.RepositoryIDs) || len(n.RepositoryIDs) > maxRepositories {
		return Token{}, status.Invalid("repositoryIds", "must be at most %d distinct ids", maxRepositories)
	}
	if len(n.Scopes) > 0 {
		if err := narrow(&c, n.Scopes); err != nil {
			return Token{}, err
		}
	}
	for _, id := range n.RepositoryIDs {
		repo, err := i.forge.Repo(&installation, "_", id)
		if err != nil {
			return Token{}, status.PermissionDenied.Errorf("the installation does not reach repository %q", id)
		}
		for _, scope := range n.Scopes {
			if err := repo.Authorize(&c, scope); err != nil && user != nil {
				return Token{}, err
			}
		}
	}
	c.RepoIDs = n.RepositoryIDs
	return i.Issue(c, app.within(min(i.lifetime, maxMintedLifetime)))
}

// Derive gives a user a token that can do no more, and lasts no longer, than
// the one that they hold. With nil scopes it keeps them all, and with no
// lifetime it has the issuer's.
func (i *Issuer) Derive(p *Principal, scopes []string, lifetime time.Duration) (Token, error) {
	if !p.Is(User) {
		return Token{}, status.PermissionDenied.Errorf("only a user token can be narrowed here")
	}
	c := p.Caller
	if scopes != nil {
		if err := narrow(&c, scopes); err != nil {
			return Token{}, err
		}
	}
	return i.Issue(c, p.within(cmp.Or(lifetime, i.lifetime)))
}

// within returns when a lifetime that starts now ends, or the token does, if sooner.
func (p *Principal) within(lifetime time.Duration) time.Time {
	if end := time.Now().Add(lifetime); end.Before(p.Expires) {
		return end
	}
	return p.Expires
}

// narrow leaves c with scopes that it already holds, and the one that every token has.
func narrow(c *forge.Caller, scopes []string) error {
	if len(forge.Unique(scopes)) < len(scopes) {
		return status.Invalid("scopes", "must not repeat a scope")
	}
	for _, scope := range scopes {
		if !c.Holds(scope) {
			return status.PermissionDenied.Errorf("cannot grant %q: it is not among the scopes held", scope)
		}
	}
	c.Scopes = forge.Unique(append([]string{forge.ScopeMetadataRead}, scopes...))
	return nil
}
