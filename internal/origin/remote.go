package origin

import (
	"net/url"
	"regexp"

	"origin-mcp/internal/fault"
	"origin-mcp/internal/origin/allowlist"
)

// A Source is a repository that git may fetch from, as one call's caller.
type Source struct {
	session *Session
	url     string
}

// URL returns the repository's address, which holds no credential.
func (s Source) URL() string { return s.url }

// Token returns the password to give git.
func (s Source) Token() string { return s.session.token() }

// A Destination is a repository that git may also push to.
type Destination struct{ Source }

// Write runs a push, unless the call may not write, and records it under the
// name what. If its outcome is unknown, push must set MayHaveApplied.
func (d Destination) Write(what string, push func() error) error {
	return d.session.write(what, push)
}

var plainName = regexp.MustCompile(`^[\w-][\w.-]*$`)

// Source returns the repository for git to fetch from, once it has passed the guard.
func (s *Session) Source(owner, name string) (Source, error) {
	switch {
	case owner == allowlist.ByID:
		return Source{}, fault.Argument("owner: git takes no repository's id; give its owner and name, which get_repository returns")
	case !plainName.MatchString(owner) || !plainName.MatchString(name):
		return Source{}, fault.Argument("owner and name: must have only letters, digits, dots, hyphens and underscores")
	}
	address, err := url.JoinPath(s.client.gitURL, "git", owner, name+".git")
	if err != nil {
		return Source{}, err
	}
	return Source{s, address}, s.client.repos.Check(owner, name)
}

// Destination is [Session.Source] for a push.
func (s *Session) Destination(owner, name string) (Destination, error) {
	source, err := s.Source(owner, name)
	return Destination{source}, err
}
