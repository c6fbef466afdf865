package rest

import (
	"cmp"
	"strings"

	"origin-mcp/internal/sandbox/forge"
	"origin-mcp/internal/sandbox/status"
)

// namespacePrefix starts a permission's name on a namespace, where it is in capitals.
const namespacePrefix = "PERMISSION_"

type teamGroup struct {
	Kind string `json:"kind"`
}

type grantView struct {
	User       *forge.User  `json:"user,omitempty"`
	Group      *forge.Group `json:"group,omitempty"`
	TeamGroup  teamGroup    `json:"teamGroup,omitzero"`
	Permission string       `json:"permission"`
}

func (c *call) grantView(g forge.Grant) reply {
	view := grantView{g.User, g.Group, teamGroup{g.TeamGroup}, g.Permission.String()}
	if c.namespace != nil {
		view.Permission = namespacePrefix + strings.ToUpper(view.Permission)
	}
	return view
}

func listNamespaceGrants(c *call) (reply, error) {
	return list(c, "grants", c.namespace.Grants, c.grantView)
}

func listRepoGrants(c *call) (reply, error) {
	out, err := list(c, "grants", c.repo.Grants, c.grantView)
	return out.with("repository", c.repo.Ref()), err
}

// holder finds whom a request names. It is zero if there is no such user or group.
func (c *call) holder(in grantView) (h forge.Holder, err error) {
	userID, groupID := cmp.Or(in.User, &forge.User{}).ID, cmp.Or(in.Group, &forge.Group{}).ID
	if !forge.ExactlyOne(userID != "", groupID != "", in.TeamGroup.Kind != "") {
		return h, status.Invalid("user", "give exactly one of user.id, group.id and teamGroup.kind")
	}
	if user := c.forge.User(userID); user != nil && user.ID == userID {
		h.User = user
	}
	if group := c.forge.Group(groupID); group != nil && group.ID == groupID {
		h.Group = group
	}
	h.TeamGroup = in.TeamGroup.Kind
	return h, nil
}

func (c *call) setGrant(g forge.Grant) error {
	if c.namespace != nil {
		return c.namespace.SetGrant(g)
	}
	return c.repo.SetGrant(g)
}

func upsertGrant(c *call, in grantView) (reply, error) {
	holder, holderErr := c.holder(in)
	permission, err := forge.ParsePermission(strings.ToLower(strings.TrimPrefix(in.Permission, namespacePrefix)))
	if err := cmp.Or(holderErr, err); err != nil {
		return nil, err
	}
	if holder == (forge.Holder{}) {
		return nil, status.FailedPrecondition.Errorf("the organization has no such user or group")
	}
	grant := forge.Grant{Holder: holder, Permission: permission}
	return c.grantView(grant), c.setGrant(grant)
}

func deleteGrant(c *call, in grantView) (reply, error) {
	holder, err := c.holder(in)
	if err != nil {
		return nil, err
	}
	return nil, c.setGrant(forge.Grant{Holder: holder})
}
