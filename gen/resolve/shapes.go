package resolve

import (
	"cmp"
	"reflect"
	"strings"

	"origin-mcp/gen/api"
	"origin-mcp/gen/diag"
	"origin-mcp/gen/manifest"
	"origin-mcp/gen/model"
)

// A shapeEntry is a declared shape. Shapes are structural: each is checked
// against every schema that it is used on, and must come out the same.
type shapeEntry struct {
	*model.Shape
	members manifest.Members
	// home lists the shapes that are emitted beside this one.
	home    *[]*model.Shape
	checked map[*api.Schema]bool
	// filled marks a named shape that a hook fills, and included one that is
	// spread into another.
	filled, included bool
	// expanded says that members holds no more spreads.
	expanding, expanded bool
}

func newShapeEntry(goName string, members manifest.Members, home *[]*model.Shape) *shapeEntry {
	return &shapeEntry{Shape: &model.Shape{GoName: goName}, members: members, home: home, checked: map[*api.Schema]bool{}}
}

func (r *resolver) declareShapes() {
	for _, entry := range r.manifest.Shapes {
		r.shapes[entry.Key.Value] = newShapeEntry(r.globals.take(model.Exported(entry.Key.Value)), entry.Value, &r.Shapes)
	}
	for _, entry := range r.manifest.Shapes {
		r.expandNamed(r.shapes[entry.Key.Value])
	}
}

// finishShapes resolves the named shapes that no reply fills, and makes the
// checks that need every shape to be whole.
func (r *resolver) finishShapes() {
	r.unsure = len(*r.problems) > 0
	for progress := true; progress; {
		progress = false
		for _, declared := range r.manifest.Shapes {
			if e := r.shapes[declared.Key.Value]; e.filled && len(e.checked) == 0 {
				r.check(e, nil)
				progress = true
			}
		}
	}
	unsure, visiting := len(*r.problems) > 0, map[*model.Shape]bool{}
	for _, declared := range r.manifest.Shapes {
		e := r.shapes[declared.Key.Value]
		if len(e.checked) == 0 && !e.included && !unsure {
			r.problems.Addf(declared.Key.Pos, "the shape %q is not used", declared.Key.Value)
		}
		r.checkFinite(e.Shape, visiting)
	}
}

// checkFinite reports a shape that always holds itself. visiting is true for the
// shapes on the way here, and false for those that are done.
func (r *resolver) checkFinite(s *model.Shape, visiting map[*model.Shape]bool) {
	if _, seen := visiting[s]; seen {
		return
	}
	visiting[s] = true
	for _, m := range s.Members {
		switch inner := m.Type.Shape; {
		case inner == nil || m.Pointer:
		case visiting[inner]:
			r.problems.Addf(m.Pos, "%q is always there and holds the shape that it is in, so the result would have no end", m.Name)
		default:
			r.checkFinite(inner, visiting)
		}
	}
	visiting[s] = false
}

// result resolves what a request returns.
func (r *resolver) result(request *model.Request, call manifest.Call, goName string) *model.Shape {
	reply := request.Operation.Reply
	filledFrom := cmp.Or(reply, noReply)
	if !request.Sends() {
		filledFrom = nil // The hook fills every member.
	}
	var shape *model.Shape
	switch source := call.Result; {
	case !source.IsSet() && !request.Sends():
		r.problems.Addf(call.Pos, `the key "result" is missing, which a hook without an operation needs`)
		shape = new(model.Shape)
	case !source.IsSet() && reply != nil && reply.Kind == api.Object:
		shape = r.wholeShape(reply, goName)
	case !source.IsSet():
		shape = &model.Shape{GoName: goName, Members: []*model.Member{onlyMember(reply)}, Decoded: true}
		request.Shapes = append(request.Shapes, shape)
	case source.Name == "":
		e := newShapeEntry(goName, r.expand(source.Members), &request.Shapes)
		shape = r.check(e, filledFrom)
	default:
		shape = cmp.Or(r.namedShape(source, filledFrom), &model.Shape{})
	}
	if m := shape.Member(model.Warning); m != nil && m.Write != model.Never {
		r.problems.Addf(cmp.Or(m.Pos, call.Operation.Pos), "a result cannot have a member %q, which the server adds; give it another name in result", model.Warning)
	}
	return shape
}

var noReply = &api.Schema{Name: "the empty reply", Kind: api.Object}

// onlyMember is the result for a reply that is missing, or is a free-form object.
func onlyMember(reply *api.Schema) *model.Member {
	if reply == nil {
		return &model.Member{Name: "status", Field: "Status", Type: &model.Type{Kind: api.String}, Write: model.Always, Constant: "completed"}
	}
	return &model.Member{Name: "result", Field: "Result", Type: &model.Type{Kind: api.FreeForm}, Write: model.NonEmpty, Sources: []model.Source{{}}}
}

// A placeKey identifies a shape that is written inside a member.
type placeKey struct {
	parent *model.Shape
	member string
}

// memberShape resolves a member's shape against a schema, or for a hook to fill
// if that is nil. It returns nil for an unknown one.
func (r *resolver) memberShape(parent *shapeEntry, source manifest.Member, schema *api.Schema) *model.Shape {
	switch {
	case !source.Shape.IsSet():
		return r.wholeShape(schema, parent.GoName+model.Exported(source.Name.Value))
	case source.Shape.Name != "":
		return r.namedShape(source.Shape, schema)
	}
	key := placeKey{parent.Shape, source.Name.Value}
	if r.inPlace[key] == nil {
		goName := strings.TrimSuffix(parent.GoName, "Result") + singular(model.Exported(source.Name.Value))
		r.inPlace[key] = newShapeEntry(r.globals.take(model.Exported(goName)), source.Shape.Members, parent.home)
	}
	return r.check(r.inPlace[key], schema)
}

func (r *resolver) namedShape(source manifest.Shape, schema *api.Schema) *model.Shape {
	switch e := r.named(source.Name, source.Pos); {
	case e == nil:
		return nil
	case schema == nil:
		e.filled = true
		return e.Shape
	default:
		return r.check(e, schema)
	}
}

func (r *resolver) named(name string, at diag.Pos) *shapeEntry {
	if r.shapes[name] == nil {
		r.problems.Unknown(at, "shape", name, r.manifest.Shapes.Keys())
	}
	return r.shapes[name]
}

// check resolves a shape's members against one schema.
func (r *resolver) check(e *shapeEntry, schema *api.Schema) *model.Shape {
	if e.checked[schema] {
		return e.Shape
	}
	if len(e.checked) == 0 {
		*e.home = append(*e.home, e.Shape)
	}
	e.checked[schema] = true
	e.Decoded = e.Decoded || schema != nil

	var reads readSet
	for _, source := range e.members {
		m := r.member(e, source, schema)
		if m == nil {
			r.doubtfulShapes[e.Shape] = true
			continue
		}
		r.claimReads(&reads, m)
		r.adopt(e.Shape, m)
	}
	next := schema.Field(model.NextPageToken)
	paged := next != nil && next.Schema.Kind == api.String
	// With from: . the token is in that member, and cannot be read again.
	if paged && e.Member(model.NextPageToken) == nil && !reads.whole() {
		addMember(e.Shape, &model.Member{Name: model.NextPageToken, Type: &model.Type{Kind: api.String}, Write: model.NonEmpty, Sources: []model.Source{{Steps: []model.Step{{Key: model.NextPageToken}}}}})
	}
	for _, source := range e.members {
		if source.Limit.IsSet() {
			r.reportCuts(e.Shape, source.Limit.Pos)
		}
	}
	return e.Shape
}

// reportCuts gives a shape the members that say that a list was cut.
func (r *resolver) reportCuts(s *model.Shape, limit diag.Pos) {
	for _, wanted := range []*model.Member{
		{Name: model.Truncated, Type: &model.Type{Kind: api.Boolean}, Write: model.Always},
		{Name: model.Note, Type: &model.Type{Kind: api.String}, Write: model.NonEmpty},
	} {
		if m := s.Member(wanted.Name); m == nil {
			addMember(s, wanted)
		} else if !m.Type.Same(wanted.Type) || m.Pointer || m.Write == model.Never {
			r.problems.Addf(limit, "a limit sets the member %q, which must therefore be a %s that is neither asSent nor never", m.Name, wanted.Type)
		}
	}
	s.Member(model.Truncated).Sticky = true
}

// adopt adds a member to a shape, or checks it against the one that is there.
func (r *resolver) adopt(s *model.Shape, m *model.Member) {
	switch first := s.Member(m.Name); {
	case first == nil:
		addMember(s, m)
	case first.Type.String() != m.Type.String():
		r.problems.Addf(m.Pos, "%q has type %s in one use of this shape and %s in another", m.Name, first.Type, m.Type)
	case !first.Type.Same(m.Type) || !reflect.DeepEqual(first.Sources, m.Sources):
		r.problems.Addf(m.Pos, "%q differs between the replies that this shape is used on; give it a shape, or use two", m.Name)
	}
}

func addMember(s *model.Shape, m *model.Member) {
	fields := fieldScope()
	for _, earlier := range s.Members {
		fields[earlier.Field] = true
	}
	m.Field = fields.take(model.Exported(m.Name))
	s.Members = append(s.Members, m)
}
