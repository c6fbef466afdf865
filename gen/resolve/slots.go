package resolve

import (
	"slices"
	"strings"

	"origin-mcp/gen/api"
	"origin-mcp/gen/diag"
	"origin-mcp/gen/model"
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
	return s.in == inQuery && (s.field().Name == model.PageSize || s.field().Name == model.PageToken)
}

// implicit reports whether the slot gets a parameter that params does not list.
func (s slot) implicit() bool { return s.in == inPath || s.paging() }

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

// descend returns the slot at a dotted path inside s, or else a problem.
func (s slot) descend(path string, at diag.Pos) (_ slot, problem diag.List) {
	for name := range strings.SplitSeq(path, ".") {
		parent := s.field().Schema
		f := parent.Field(name)
		switch {
		case parent.Kind != api.Object:
			problem.Addf(at, "%s has type %s, so a path cannot lead into it", s, parent.Kind)
			return slot{}, problem
		case f == nil || f.ReadOnly:
			problem.UnknownIn(at, "member", name, s.String(), api.FieldNames(writable(parent.Fields)))
			return slot{}, problem
		}
		s.chain = append(slices.Clone(s.chain), f)
	}
	return s, nil
}

// place puts a parameter in a body, making the objects on the way to it.
func place(n *model.Node, s slot, p *model.Param) {
	if s.whole {
		n.Param = p
		return
	}
	for _, f := range s.chain {
		i := slices.IndexFunc(n.Children, func(child *model.Node) bool { return child.Key == f.Name })
		if i < 0 {
			i, n.Children = len(n.Children), append(n.Children, &model.Node{Key: f.Name, Required: f.Required})
		}
		n = n.Children[i]
	}
	n.Param = p
}

// missingFromBody lists the required fields of the objects in a body that nothing fills.
func missingFromBody(n *model.Node, schema *api.Schema, prefix string) (paths []string) {
	if n.Param != nil {
		return nil
	}
	for _, f := range writable(schema.Fields) {
		if i := slices.IndexFunc(n.Children, func(child *model.Node) bool { return child.Key == f.Name }); i >= 0 {
			paths = append(paths, missingFromBody(n.Children[i], f.Schema, prefix+f.Name+".")...)
		} else if f.Required {
			paths = append(paths, prefix+f.Name)
		}
	}
	return paths
}
