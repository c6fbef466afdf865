package resolve

import (
	"cmp"
	"slices"

	"origin-mcp/gen/api"
	"origin-mcp/gen/manifest"
	"origin-mcp/gen/model"
)

// The halves of a repository's name.
const (
	roleOwner = "owner"
	roleName  = "name"
)

// role says which half of a repository's name the parameter holds, if either.
func (r *resolver) role(c claim) string { return cmp.Or(r.slotRole(c.slot), c.Repository.Value) }

// slotRole is the role that the top-level key repository gives a slot, if any.
func (r *resolver) slotRole(s *slot) string {
	switch {
	case s == nil || s.in != inPath:
	case slices.Contains(manifest.Values(r.manifest.Repository.Owner), s.field().Name):
		return roleOwner
	case slices.Contains(manifest.Values(r.manifest.Repository.Name), s.field().Name):
		return roleName
	}
	return ""
}

// nameRepository notes a parameter that --repos must check.
func (a *arguments) nameRepository(request *model.Request, c claim, p *model.Param) {
	role := a.r.role(c)
	inRequest, inArguments := &request.Owner, &a.Owner
	if role == roleName {
		inRequest, inArguments = &request.Repository, &a.Repository
	}
	switch declared := c.Repository; {
	case declared.IsSet() && declared.Value != roleOwner && declared.Value != roleName:
		a.r.problems.Unknown(declared.Pos, "half of a repository's name", declared.Value, []string{roleOwner, roleName})
	case role == "":
	case declared.IsSet() && declared.Value != role:
		a.r.problems.Addf(declared.Pos, "%q holds the repository's %s, as the top-level repository says", p.Name, role)
	case p.Type.Kind != api.String || p.Prepend != "" && declared.IsSet():
		a.r.problems.Addf(c.Name.Pos, "%q names a repository, so it must be a plain string", p.Name)
	case *inRequest != nil:
		a.r.problems.Addf(c.Name.Pos, "%q and %q both hold the repository's %s, and --repos can check only one", (*inRequest).Name, p.Name, role)
	case p.Constant != nil:
		*inRequest = p
	default:
		if earlier := *inArguments; earlier != nil && earlier != p {
			a.r.warnings.Warnf(c.Name.Pos, "the repository's %s is %q in view %s, but %q in an earlier one; rename parameters until the views agree",
				role, p.Name, a.view, earlier.Name)
		}
		*inRequest, *inArguments = p, p
	}
}

// addAliases adds those of the manifest's aliases that the tool has a use for.
func (a *arguments) addAliases() {
	// An alias for the repository's name must not reach another thing's name.
	var repositoryNames []string
	for _, name := range a.r.manifest.Repository.Name {
		renamed, _ := a.r.manifest.Rename.Get(name.Value)
		repositoryNames = append(repositoryNames, cmp.Or(renamed.Value, name.Value))
	}
	for _, entry := range a.r.manifest.Aliases {
		var target *model.Param
		if slices.Contains(repositoryNames, entry.Value.Value) {
			target = a.Repository
		} else if u := a.uses[entry.Value.Value]; u != nil {
			target = u.Param
		}
		if target != nil && !target.Hidden && a.uses[entry.Key.Value] == nil {
			a.Aliases = append(a.Aliases, model.Alias{Name: entry.Key.Value, Param: target})
		}
	}
}
