package model

import (
	"cmp"
	"slices"
	"strings"

	"origin-mcp/gen/api"
	"origin-mcp/gen/diag"
	"origin-mcp/gen/manifest"
)

// spread starts a member that stands for all the members of another shape.
const spread = "..."

// A shapeEntry is a declared shape. Shapes are structural: each is checked
// against every schema that it is used on, and must come out the same.
type shapeEntry struct {
	*Shape
	members manifest.Members
	// home lists the shapes that are emitted beside this one.
	home    *[]*Shape
	checked map[*api.Schema]bool
	// filled marks a named shape that a hook fills, and included one that is
	// spread into another. excused marks one that a mistake left unchecked.
	filled, included, excused bool
}

func (r *resolver) declareShapes() {
	for _, entry := range r.manifest.Shapes {
		r.declared[entry.Key.Value] = entry.Value
	}
	for _, entry := range r.manifest.Shapes {
		name := entry.Key.Value
		r.shapes[name] = &shapeEntry{
			Shape:   &Shape{GoName: r.globals.take(Exported(name))},
			members: entry.Value, home: &r.Shapes, checked: map[*api.Schema]bool{},
		}
	}
}

// finishShapes resolves the named shapes that no reply fills.
func (r *resolver) finishShapes() {
	for progress := true; progress; {
		progress = false
		for _, declared := range r.manifest.Shapes {
			if e := r.shapes[declared.Key.Value]; e.filled && !e.excused && len(e.checked) == 0 {
				r.check(e, nil)
				progress = true
			}
		}
	}
	if len(*r.problems) > 0 {
		return // A mistake may be why a shape looks unused.
	}
	for _, declared := range r.manifest.Shapes {
		if e := r.shapes[declared.Key.Value]; len(e.checked) == 0 && !e.included {
			r.problems.Addf(declared.Key.Pos, "the shape %q is not used", declared.Key.Value)
		}
	}
}

// excuse notes a result whose operation is unusable. Its shapes cannot be
// checked, and must not be taken for ones that a hook fills.
func (r *resolver) excuse(result manifest.Shape) {
	members := result.Members
	if e := r.shapes[result.Name]; e != nil {
		if e.excused {
			return
		}
		e.excused, members = true, e.members
	}
	for _, m := range members {
		r.excuse(m.Shape)
		if name, ok := strings.CutPrefix(m.Name.Value, spread); ok {
			r.excuse(manifest.Shape{Name: name})
		}
	}
}

// result resolves what a request returns.
func (r *resolver) result(request *Request, source manifest.Shape, goName string) *Shape {
	reply := request.Operation.Reply
	if source.IsSet() {
		shape := r.shape(source, cmp.Or(reply, &api.Schema{Kind: api.Object}), goName, &request.Shapes)
		if shape == nil {
			return &Shape{}
		}
		if m := shape.Member(Warning); m != nil && m.Write != Never {
			r.problems.Addf(source.Pos, "a result cannot have a member %q, which the server adds; rename it", Warning)
		}
		return shape
	}

	only := &Member{Name: "status", Field: "Status", Type: &Type{Kind: api.String}, Write: Always, Constant: "completed"}
	switch {
	case reply == nil:
	case reply.Kind == api.Object:
		return r.wholeShape(reply, goName)
	default:
		only = &Member{Name: "result", Field: "Result", Type: &Type{Kind: api.FreeForm}, Write: NonEmpty, Sources: []Source{{}}}
	}
	shape := &Shape{GoName: goName, Members: []*Member{only}, Decoded: true}
	request.Shapes = append(request.Shapes, shape)
	return shape
}

// shape resolves a shape against a schema, or for a hook to fill if that is
// nil. One written in place is called goName. It returns nil for an unknown one.
func (r *resolver) shape(source manifest.Shape, schema *api.Schema, goName string, home *[]*Shape) *Shape {
	if source.Name == "" {
		key := " " + goName // No declared shape's name.
		if r.shapes[key] == nil {
			r.shapes[key] = &shapeEntry{Shape: &Shape{GoName: goName}, members: source.Members, home: home, checked: map[*api.Schema]bool{}}
		}
		r.check(r.shapes[key], schema)
		return r.shapes[key].Shape
	}
	e := r.named(source.Name, source.Pos)
	if e == nil {
		return nil
	}
	if schema == nil {
		e.filled = true
	} else {
		r.check(e, schema)
	}
	return e.Shape
}

func (r *resolver) named(name string, at diag.Pos) *shapeEntry {
	if _, ok := r.declared[name]; !ok {
		r.problems.Unknown(at, "shape", name, r.manifest.Shapes.Keys())
		return nil
	}
	return r.shapes[name]
}

// check resolves a shape's members against one schema.
func (r *resolver) check(e *shapeEntry, schema *api.Schema) {
	if e.checked[schema] {
		return
	}
	if len(e.checked) == 0 {
		*e.home = append(*e.home, e.Shape)
	}
	e.checked[schema] = true
	e.Decoded = e.Decoded || schema != nil

	var seen []string
	reads := &readSet{}
	for _, source := range r.expand(e.members, nil) {
		if slices.Contains(seen, source.Name.Value) {
			r.problems.Addf(source.Name.Pos, "two members are named %q", source.Name.Value)
			continue
		}
		seen = append(seen, source.Name.Value)
		if m := r.member(e, source, schema); m != nil {
			r.claimReads(reads, m, source.Name.Pos)
			r.adopt(e.Shape, m, source.Name.Pos)
		}
	}

	if schema.Field(NextPageToken) != nil && e.Member(NextPageToken) == nil {
		e.add(&Member{Name: NextPageToken, Type: &Type{Kind: api.String}, Write: NonEmpty, Sources: []Source{{Steps: []Step{{Key: NextPageToken}}}}})
	}
	for _, source := range r.expand(e.members, nil) {
		if source.Limit.IsSet() {
			r.adopt(e.Shape, &Member{Name: Truncated, Type: &Type{Kind: api.Boolean}, Write: Always}, source.Limit.Pos)
			r.adopt(e.Shape, &Member{Name: Note, Type: &Type{Kind: api.String}, Write: NonEmpty}, source.Limit.Pos)
			if e.Member(Truncated).Sticky = true; e.Member(Truncated).Pointer || e.Member(Note).Pointer {
				r.problems.Addf(source.Limit.Pos, "a limit sets %s and %s, which therefore cannot be asSent", Truncated, Note)
			}
		}
	}
}

// adopt adds a member to a shape, or checks it against the one that is there.
func (r *resolver) adopt(s *Shape, m *Member, at diag.Pos) {
	if first := s.Member(m.Name); first == nil {
		s.add(m)
	} else if !first.Type.same(m.Type) {
		r.problems.Addf(at, "%q has type %s in one use of this shape and %s in another", m.Name, first.Type, m.Type)
	}
}

func (s *Shape) add(m *Member) {
	fields := fieldScope()
	for _, earlier := range s.Members {
		fields[earlier.Field] = true
	}
	m.Field = fields.take(Exported(m.Name))
	s.Members = append(s.Members, m)
}

// expand replaces each spread by the members that it stands for.
func (r *resolver) expand(members manifest.Members, within []string) (all manifest.Members) {
	for _, m := range members {
		name, spreads := strings.CutPrefix(m.Name.Value, spread)
		switch {
		case !m.Name.IsSet():
		case !spreads:
			all = append(all, m)
		case slices.Contains(within, name):
			r.problems.Addf(m.Name.Pos, "the shape %q includes itself", name)
		default:
			if e := r.named(name, m.Name.Pos); e != nil {
				e.included = true
				all = append(all, r.expand(e.members, append(within, name))...)
			}
		}
	}
	return all
}

// wholeShape returns the shape that holds all of an object's members.
func (r *resolver) wholeShape(schema *api.Schema, fallbackName string) *Shape {
	if s := r.wholeShapes[schema]; s != nil {
		return s
	}
	s := &Shape{GoName: r.globals.take("Origin" + Exported(cmp.Or(schema.Name, fallbackName))), Decoded: true}
	r.wholeShapes[schema] = s
	r.Shapes = append(r.Shapes, s)
	for _, f := range schema.Fields {
		m := &Member{Name: f.Name, Sources: []Source{{Steps: []Step{{Key: f.Name}}}}}
		m.Type = r.resultType(f.Schema, func(object *api.Schema) *Shape { return r.wholeShape(object, s.GoName+Exported(f.Name)) })
		// The spec does not say which absent numbers and flags mean zero.
		write := AsSent
		if m.Type.Kind == api.String || m.Type.Kind == api.List {
			write = ""
		}
		m.setWrite(write)
		s.add(m)
	}
	return s
}

// resultType returns the type of a value in a reply. It is nil if shapeOf is.
func (r *resolver) resultType(s *api.Schema, shapeOf func(*api.Schema) *Shape) *Type {
	t := &Type{Kind: s.Kind}
	switch s.Kind {
	case api.List:
		if t.Items = r.resultType(s.Items, shapeOf); t.Items == nil {
			return nil
		}
	case api.Object:
		if t.Shape = shapeOf(s); t.Shape == nil {
			return nil
		}
	}
	return t
}
