package model

import (
	"cmp"
	"slices"
	"strings"

	"origin-mcp/gen/api"
	"origin-mcp/gen/diag"
	"origin-mcp/gen/manifest"
)

// Where a slot is.
const (
	inPath  = "path"
	inQuery = "query"
	inBody  = "body"
)

// A slot is a place in a request that an argument can fill.
type slot struct {
	in string
	// chain leads through a body's objects to the field. It has one element
	// outside a body.
	chain []*api.Field
	// whole marks the only slot of a body that is not an object with fields.
	whole bool
}

func (s slot) field() *api.Field { return s.chain[len(s.chain)-1] }

func (s slot) String() string { return strings.Join(api.FieldNames(s.chain), ".") }

// required reports whether every request must fill the slot.
func (s slot) required() bool {
	return !slices.ContainsFunc(s.chain, func(f *api.Field) bool { return !f.Required })
}

func (s slot) paging() bool {
	return s.in == inQuery && (s.field().Name == PageSize || s.field().Name == PageToken)
}

// overlaps reports whether one slot is, or is inside, the other.
func (s slot) overlaps(other slot) bool {
	n := min(len(s.chain), len(other.chain))
	return s.in == other.in && slices.Equal(s.chain[:n], other.chain[:n])
}

// shortName drops the prefix of a dotted parameter, such as identifier.name.
func (s slot) shortName() string {
	name := s.field().Name
	if s.in == inPath {
		return name[strings.LastIndex(name, ".")+1:]
	}
	return name
}

// slotsOf lists an operation's outermost slots.
func slotsOf(o *api.Operation) []slot {
	slots := slices.Concat(fieldSlots(inPath, o.PathParams), fieldSlots(inQuery, o.QueryParams))
	switch {
	case o.Body == nil:
		return slots
	case o.Body.Kind == api.Object:
		return append(slots, fieldSlots(inBody, o.Body.Fields)...)
	}
	return append(slots, slot{inBody, []*api.Field{{Name: inBody, Schema: o.Body, Required: true}}, true})
}

func fieldSlots(in string, fields []*api.Field) (slots []slot) {
	for _, f := range writable(fields) {
		slots = append(slots, slot{in: in, chain: []*api.Field{f}})
	}
	return slots
}

func writable(fields []*api.Field) []*api.Field {
	return slices.DeleteFunc(slices.Clone(fields), func(f *api.Field) bool { return f.ReadOnly })
}

// findSlot returns the slot that a declared parameter fills. If there is none
// it returns a problem, which is the caller's to report.
func (r *resolver) findSlot(slots []slot, p manifest.Param) (slot, diag.List) {
	var problem diag.List
	target := cmp.Or(p.To, p.Name)
	if in, rest, _ := strings.Cut(target.Value, "."); rest != "" && (in == inPath || in == inQuery || in == inBody) {
		target.Value = rest
		slots = slices.DeleteFunc(slices.Clone(slots), func(s slot) bool { return s.in != in })
	}
	head, rest, _ := strings.Cut(target.Value, ".")
	var names []string
	var exact, loose []slot
	for _, s := range slots {
		name := s.field().Name
		renamed, _ := r.manifest.Rename.Get(s.shortName())
		switch {
		case name == target.Value || name == head && s.in == inBody:
			exact = append(exact, s)
		case s.shortName() == target.Value || renamed.Value == target.Value:
			loose = append(loose, s)
		}
		names = append(names, cmp.Or(renamed.Value, name))
	}
	if exact == nil {
		exact = loose
	}
	switch {
	case len(exact) == 0:
		problem.Unknown(target.Pos, "parameter", target.Value, names)
		return slot{}, problem
	case len(exact) > 1:
		problem.Addf(target.Pos, "%q is in both the %s and the %s; write to: %[2]s.%[1]s or to: %[3]s.%[1]s", target.Value, exact[0].in, exact[1].in)
		return slot{}, problem
	}

	found := exact[0]
	if found.field().Name != head || rest == "" {
		return found, nil
	}
	for name := range strings.SplitSeq(rest, ".") {
		parent := found.field().Schema
		f := parent.Field(name)
		if f == nil || f.ReadOnly || parent.Kind != api.Object {
			problem.Unknown(target.Pos, "member of "+found.String(), name, api.FieldNames(writable(parent.Fields)))
			return slot{}, problem
		}
		found.chain = append(slices.Clone(found.chain), f)
	}
	return found, nil
}

// place puts a parameter in a body, making the objects on the way to it.
func (n *Node) place(s slot, p *Param) {
	if s.whole {
		n.Param = p
		return
	}
	for _, f := range s.chain {
		i := slices.IndexFunc(n.Children, func(child *Node) bool { return child.Key == f.Name })
		if i < 0 {
			i, n.Children = len(n.Children), append(n.Children, &Node{Key: f.Name, Required: f.Required})
		}
		n = n.Children[i]
	}
	n.Param = p
}

// missing lists the required fields of the objects in a body that nothing fills.
func (n *Node) missing(schema *api.Schema, prefix string) (paths []string) {
	if n.Param != nil {
		return nil
	}
	for _, f := range writable(schema.Fields) {
		if i := slices.IndexFunc(n.Children, func(child *Node) bool { return child.Key == f.Name }); i >= 0 {
			paths = append(paths, n.Children[i].missing(f.Schema, prefix+f.Name+".")...)
		} else if f.Required {
			paths = append(paths, prefix+f.Name)
		}
	}
	return paths
}
