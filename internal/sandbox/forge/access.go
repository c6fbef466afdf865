package forge

import (
	"slices"
	"strings"

	"origin-mcp/internal/sandbox/status"
)

// The scopes that the model itself asks about.
const (
	ScopeMetadataRead  = "repository:metadata:read"
	ScopeContentsRead  = "repository:contents:read"
	ScopeContentsWrite = "repository:contents:write"
	ScopeLabelsWrite   = "repository:labels:write"
	ScopeMembersRead   = "repository:members:read"
	ScopeMirrorRead    = "repository:mirror:read"
	ScopeCreateRepos   = "namespace:repositories:create"
	ScopeListRepos     = "namespace:repositories:read"
)

// Permission is how much a user may do. Each includes those before it.
type Permission int

// The permissions. Contributor is for namespaces only.
const (
	None Permission = iota
	Read
	Contributor
	Write
	Admin
)

var permissionNames = []string{"none", "read", "contributor", "write", "admin"}

func (p Permission) String() string { return permissionNames[p] }

// ParsePermission reads a permission that can be granted.
func ParsePermission(name string) (Permission, error) {
	if i := slices.Index(permissionNames, name); i > 0 {
		return Permission(i), nil
	}
	return None, status.Invalid("permission", "%s cannot be granted", name)
}

// needed returns the permission that a user must have to use a scope.
func needed(scope string) Permission {
	switch {
	case strings.HasSuffix(scope, ":read"), strings.HasSuffix(scope, ":reviews:write"):
		return Read
	case strings.HasSuffix(scope, ":settings:write"), strings.HasSuffix(scope, ":rulesets:write"):
		return Admin
	}
	return Write
}

// Caller is whom a token stands for: a user, the app's installation, or the
// installation acting for a user, which can do only what both can.
type Caller struct {
	User    *User
	App     *App
	Scopes  []string
	RepoIDs []string // if any, the only repositories that it reaches
}

// Actor returns the name that the caller acts in.
func (c *Caller) Actor() Actor {
	if c.User == nil {
		return Actor{App: c.App}
	}
	user := &UserActor{User: *c.User}
	if c.App != nil {
		user.PerformedVia = &Actor{App: c.App}
	}
	return Actor{User: user}
}

func (c *Caller) is(a Actor) bool { return c.Actor().ID() == a.ID() }

// Holds reports whether the token has a scope. Write implies read.
func (c *Caller) Holds(scope string) bool {
	resource, isRead := strings.CutSuffix(scope, ":read")
	return scope == ScopeMetadataRead || slices.Contains(c.Scopes, scope) || isRead && slices.Contains(c.Scopes, resource+":write")
}

// Need refuses a token that lacks a scope.
func (c *Caller) Need(scope string) error {
	if !c.Holds(scope) {
		return status.PermissionDenied.Errorf("the token lacks the scope %s", scope)
	}
	return nil
}

// Sees reports whether the repository exists, as far as the caller can tell.
func (c *Caller) Sees(r *Repo) bool {
	return (c.App == nil || r.Namespace.Installed) &&
		(len(c.RepoIDs) == 0 || slices.Contains(c.RepoIDs, r.ID)) &&
		(c.User == nil || r.Permission(c.User) >= Read)
}

// SeesNamespace reports whether the namespace exists, as far as the caller can tell.
func (c *Caller) SeesNamespace(n *Namespace) bool {
	return (c.App == nil || n.Installed) &&
		(c.User == nil || n.Grants.best(c.User) >= Read || slices.ContainsFunc(n.Repos, c.Sees))
}

// mirrorScopes are all that an installation keeps on a mirror.
var mirrorScopes = []string{ScopeMetadataRead, ScopeContentsRead, ScopeMirrorRead, "repository:mirror:sync"}

// Authorize refuses a caller who may not use a scope on the repository.
func (r *Repo) Authorize(c *Caller, scope string) error {
	if c.App != nil && r.IsMirror() && !slices.Contains(mirrorScopes, scope) {
		return status.PermissionDenied.Errorf("an installation does not have %s on a mirror", scope)
	}
	if c.User != nil && r.Permission(c.User) < needed(scope) {
		return status.PermissionDenied.Errorf("%s needs %s permission on %s", scope, needed(scope), r.FullName())
	}
	return c.Need(scope)
}

// Authorize refuses a caller who may not use a scope on the namespace.
func (n *Namespace) Authorize(c *Caller, scope string) error {
	if len(c.RepoIDs) > 0 && needed(scope) > Read {
		return status.PermissionDenied.Errorf("%s needs a token that covers all repositories", scope)
	}
	listing := scope == ScopeListRepos // open to whoever sees the namespace
	if c.User != nil && !listing && n.Grants.best(c.User) < needed(scope) {
		return status.PermissionDenied.Errorf("%s needs %s permission on %s", scope, needed(scope), n.Slug)
	}
	return c.Need(scope)
}

// Permission returns what all grants together let a user do in the repository.
func (r *Repo) Permission(u *User) Permission {
	inherited := Filter(r.Namespace.Grants, func(g Grant) bool {
		overridden := g.TeamGroup != "" && r.Grants.index(g.Holder) >= 0
		return !overridden && (g.Permission == Admin || r.Visibility == "internal")
	})
	permission := max(r.Grants.best(u), Grants(inherited).best(u))
	if permission == Contributor {
		return Read
	}
	return permission
}
