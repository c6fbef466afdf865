package resolve

import (
	"slices"

	"origin-mcp/gen/api"
	"origin-mcp/gen/model"
)

// A readSet is the paths that a shape's members read.
type readSet []read

type read struct {
	member *model.Member
	source model.Source
}

// consumes reports whether the value is read whole, by a decoder of its own.
func (r read) consumes() bool {
	t := r.member.Type
	if r.member.Mode == model.Value && r.source.ThroughList() && t.Kind == api.List {
		t = t.Items
	}
	return r.member.Mode == model.Value && !t.Kind.IsScalar()
}

// hides reports whether r takes the bytes that other needs. To see whether a
// value is there takes none of it.
func (r read) hides(other read) bool {
	outer, inner := r.source.Steps, other.source.Steps
	looksOnly := len(inner) == len(outer) && (other.member.Mode == model.Which || other.member.Mode == model.Present)
	return r.consumes() && !looksOnly && len(inner) >= len(outer) &&
		slices.EqualFunc(outer, inner[:len(outer)], func(a, b model.Step) bool { return a.Key == b.Key })
}

// whole reports whether one member takes the whole object.
func (set readSet) whole() bool {
	return slices.ContainsFunc(set, func(r read) bool { return r.consumes() && len(r.source.Steps) == 0 })
}

// claimReads reports a member that needs the same bytes as another. A reply is
// read once, so only a single value can serve two members.
func (r *resolver) claimReads(set *readSet, m *model.Member) {
	for _, source := range m.Sources {
		next := read{m, source}
		for _, earlier := range *set {
			if earlier.hides(next) || next.hides(earlier) {
				r.problems.Addf(m.Pos, "%q and %q read the same part of the reply; take one from the other's shape", earlier.member.Name, m.Name)
			}
		}
		*set = append(*set, next)
	}
}
