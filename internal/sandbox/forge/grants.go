package forge

import (
	"slices"

	"origin-mcp/internal/sandbox/status"
)

// Holder is the one user, group or team group that a grant is for.
type Holder struct {
	User      *User
	Group     *Group
	TeamGroup string
}

func (h Holder) includes(u *User) bool {
	switch {
	case h.User != nil:
		return h.User == u
	case h.Group != nil:
		return h.Group.Has(u)
	}
	inTeam := u.Role != ""
	return inTeam && (h.TeamGroup == Members || h.TeamGroup == u.Role)
}

// Grant gives a holder a permission.
type Grant struct {
	Holder
	Permission Permission
}

// Grants are those made directly on a repository or a namespace.
type Grants []Grant

func (gs Grants) index(h Holder) int {
	return slices.IndexFunc(gs, func(g Grant) bool { return g.Holder == h })
}

func (gs Grants) best(u *User) (best Permission) {
	for _, g := range gs {
		if g.includes(u) {
			best = max(best, g.Permission)
		}
	}
	return best
}

// with returns a copy in which g replaces its holder's grant, or removes it if
// its permission is None.
func (gs Grants) with(g Grant, owner Owner) (Grants, error) {
	switch {
	case g.Permission == None:
	case g.User != nil && g.User.Role == "":
		return nil, status.FailedPrecondition.Errorf("user %s is not in the organization", g.User.ID)
	case g.TeamGroup != "" && owner.Type != "team":
		return nil, status.FailedPrecondition.Errorf("%s is not owned by a team", owner.Slug)
	}
	next := slices.Clone(gs)
	if i := gs.index(g.Holder); i >= 0 {
		next[i] = g
	} else {
		next = append(next, g)
	}
	return Filter(next, func(g Grant) bool { return g.Permission != None }), nil
}

// SetGrant replaces a holder's grant on the repository. None removes it.
func (r *Repo) SetGrant(g Grant) error {
	next, err := r.Grants.with(g, r.Namespace.Owner)
	if err == nil {
		r.Grants = next
	}
	return err
}

// SetGrant replaces a holder's grant on the namespace. None removes it.
func (n *Namespace) SetGrant(g Grant) error {
	next, err := n.Grants.with(g, n.Owner)
	if err != nil {
		return err
	}
	if !slices.ContainsFunc(n.forge.Users, func(u *User) bool { return next.best(u) == Admin }) {
		return status.FailedPrecondition.Errorf("%s would be left without an admin", n.Slug)
	}
	n.Grants = next
	return nil
}
