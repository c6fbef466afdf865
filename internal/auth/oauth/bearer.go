package oauth

import (
	"context"
	"errors"
	"strings"

	"origin-mcp/internal/fault"
	"origin-mcp/internal/tool"
)

// A Person is the bearer of an access token.
type Person struct {
	*Member
	// email is the account's, as it was at sign-in.
	email string
}

// Author returns the person's identity for commits, or nil if it is unknown. Origin
// tells an app no name, so the email's first part stands for one.
func (p Person) Author() *tool.Identity {
	name, _, _ := strings.Cut(p.email, "@")
	if name == "" {
		return nil
	}
	return &tool.Identity{Name: name, Email: p.email}
}

// Authenticate returns the bearer of an access token that was sent to the
// endpoint at path. Nothing else passes, Origin's tokens included, and nothing
// else costs a request. The error is a *fault.Failure.
func (s *Server) Authenticate(ctx context.Context, secret, path string) (Person, error) {
	t, ok := accessToken.open(s.sealer, secret)
	switch endpoint, _, _ := s.endpoint(path); {
	case !ok:
		return Person{}, fault.New(fault.Unauthenticated, "this server takes only its own access tokens, which a client gets by signing in with OAuth")
	case !t.covers(endpoint):
		return Person{}, fault.New(fault.Unauthenticated, "the token is for another endpoint")
	}
	member, err := s.admit(ctx, t.grant)
	if p, ok := errors.AsType[*problem](err); ok {
		return Person{}, fault.New(fault.Unauthenticated, "%s", p.Description)
	}
	if _, known := errors.AsType[*fault.Failure](err); err != nil && !known {
		s.config.Log("sign-in failed", "path", path, "reason", err.Error())
		err = fault.New(fault.Unavailable, "the store of sign-ins does not answer")
	}
	return Person{member, t.Email}, err
}

// admit returns a grant's member, if the grant stands and Origin still mints for
// them. It asks the store each time, so a revocation holds at once everywhere.
func (s *Server) admit(ctx context.Context, g grant) (*Member, error) {
	if _, err := s.stands(ctx, g); err != nil {
		return nil, err
	}
	member, err := s.members.admit(ctx, g.User, g.ReadOnly || s.config.ReadOnly)
	if fault.Is(err, fault.Unauthenticated) {
		return nil, s.endFor(ctx, g, "Origin no longer lets the server act for this person")
	}
	return member, err
}
