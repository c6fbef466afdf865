package resolve

import (
	"slices"
	"strings"

	"origin-mcp/gen/manifest"
)

// spread starts a member that stands for all the members of another shape.
const spread = "..."

// expand replaces each spread by the members that it stands for, also in the
// shapes that are written in place.
func (r *resolver) expand(members manifest.Members) (all manifest.Members) {
	for _, m := range members {
		if !m.Name.IsSet() {
			continue
		}
		for _, added := range r.standsFor(m) {
			if slices.ContainsFunc(all, func(earlier manifest.Member) bool { return earlier.Name.Value == added.Name.Value }) {
				r.problems.Addf(m.Name.Pos, "two members are named %q", added.Name.Value)
			} else {
				all = append(all, added)
			}
		}
	}
	return all
}

func (r *resolver) standsFor(m manifest.Member) manifest.Members {
	name, spreads := strings.CutPrefix(m.Name.Value, spread)
	if !spreads {
		m.Shape.Members = r.expand(m.Shape.Members)
		return manifest.Members{m}
	}
	if len(m.Keys) > 0 {
		r.problems.Addf(m.Name.Pos, "%s stands for another shape's members, and takes no options", m.Name.Value)
	}
	e := r.named(name, m.Name.Pos)
	switch {
	case e == nil:
		return nil
	case e.expanding:
		r.problems.Addf(m.Name.Pos, "the shape %q includes itself; to nest it, write {shape: %[1]s}", name)
		return nil
	}
	e.included = true
	r.expandNamed(e)
	return e.members
}

func (r *resolver) expandNamed(e *shapeEntry) {
	if !e.expanded {
		e.expanding = true
		e.members = r.expand(e.members)
		e.expanding, e.expanded = false, true
	}
}
