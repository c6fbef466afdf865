package model

import (
	"cmp"
	"slices"
	"strings"

	"origin-mcp/gen/api"
	"origin-mcp/gen/diag"
	"origin-mcp/gen/manifest"
)

// member resolves one member of a shape. It returns nil after a mistake that
// leaves the member without a type.
func (r *resolver) member(parent *shapeEntry, source manifest.Member, schema *api.Schema) *Member {
	m := &Member{Name: source.Name.Value}
	shapeOf := func(object *api.Schema) *Shape {
		if !source.Shape.IsSet() {
			return r.wholeShape(object, parent.GoName+Exported(m.Name))
		}
		return r.shape(source.Shape, object, r.nestedName(parent, source), parent.home)
	}

	var ways []diag.Pos
	for _, pos := range []diag.Pos{first(source.From), first(source.Which), source.Present.Pos, source.Count.Pos, source.Type.Pos} {
		if pos.IsSet() {
			ways = append(ways, pos)
		}
	}
	switch {
	case len(ways) > 1:
		r.problems.Addf(ways[1], "%q can have only one of from, which, present, count and type", m.Name)
	case source.Type.IsSet():
		m.Type = r.filledType(source, shapeOf)
	case schema == nil:
		r.problems.Addf(source.Name.Pos, "%q needs a type: no reply fills this shape, so a hook must", m.Name)
	default:
		m.Type = r.read(m, source, schema, shapeOf)
	}
	if m.Type == nil {
		r.excuse(source.Shape)
		return nil
	}
	r.memberOptions(m, source)
	return m
}

func first(texts []manifest.Text) diag.Pos {
	if len(texts) == 0 {
		return diag.Pos{}
	}
	return texts[0].Pos
}

// nestedName names the shape that is written inside a member.
func (r *resolver) nestedName(parent *shapeEntry, source manifest.Member) string {
	if source.Shape.Name != "" {
		return ""
	}
	key := nestedKey{parent.Shape, source.Name.Value}
	if r.nestedNames[key] == "" {
		outer, inner := strings.TrimSuffix(parent.GoName, "Result"), Exported(source.Name.Value)
		r.nestedNames[key] = r.globals.take(outer + singular(inner))
	}
	return r.nestedNames[key]
}

type nestedKey struct {
	parent *Shape
	member string
}

// filledType returns the type of a member that a hook fills.
func (r *resolver) filledType(source manifest.Member, shapeOf func(*api.Schema) *Shape) *Type {
	t := r.parseType(source.Type)
	if t == nil {
		return nil
	}
	switch inner := t.Innermost(); {
	case inner.Kind != api.Object:
	case !source.Shape.IsSet():
		inner.Kind = api.FreeForm
	default:
		if inner.Shape = shapeOf(nil); inner.Shape == nil {
			return nil
		}
	}
	return t
}

// read finds a member's sources in the reply, and returns its type.
func (r *resolver) read(m *Member, source manifest.Member, schema *api.Schema, shapeOf func(*api.Schema) *Shape) (t *Type) {
	paths := []manifest.Text(source.From)
	switch {
	case len(source.Which) > 0:
		m.Mode, paths = Which, source.Which
	case source.Present.IsSet():
		m.Mode, paths = Present, []manifest.Text{source.Present}
	case source.Count.IsSet():
		m.Mode, paths = Count, []manifest.Text{source.Count}
	case len(paths) == 0:
		paths = []manifest.Text{source.Name}
	}
	for _, path := range paths {
		steps, leaf := r.walk(schema, path)
		if leaf == nil {
			return nil
		}
		found := Source{steps, path.Value}
		m.Sources = append(m.Sources, found)
		throughList := found.ThroughList()
		switch {
		case throughList && (m.Mode != Value || !leaf.Kind.IsScalar() || len(paths) > 1):
			r.problems.Addf(path.Pos, "a path through a list must be a member's only one, and end at a single value; give the list a shape instead")
			return nil
		case len(paths) > 1 && m.Mode == Value && leaf.Kind != api.String:
			r.problems.Addf(path.Pos, "alternative paths must all lead to strings, and %s has type %s", path.Value, leaf.Kind)
			return nil
		case m.Mode == Count && leaf.Kind != api.List:
			r.problems.Addf(path.Pos, "count needs a list, but %s has type %s", path.Value, leaf.Kind)
			return nil
		case m.Mode != Value:
			t = &Type{Kind: map[Mode]api.Kind{Which: api.String, Present: api.Boolean, Count: api.Integer}[m.Mode]}
		case throughList:
			t = &Type{Kind: api.List, Items: &Type{Kind: leaf.Kind}}
		default:
			t = r.resultType(leaf, shapeOf)
		}
	}
	return t
}

// walk follows a dotted path. The schema is nil if the path leads nowhere.
func (r *resolver) walk(schema *api.Schema, path manifest.Text) (steps []Step, leaf *api.Schema) {
	if path.Value == "." {
		return nil, schema
	}
	for key := range strings.SplitSeq(path.Value, ".") {
		if schema.Kind == api.List && len(steps) > 0 {
			steps[len(steps)-1].Each, schema = true, schema.Items
		}
		f := schema.Field(key)
		if f == nil {
			if path.IsSet() {
				r.problems.Unknown(path.Pos, "result field", key, api.FieldNames(schema.Fields))
			}
			return nil, nil
		}
		steps, schema = append(steps, Step{Key: key}), f.Schema
	}
	return steps, schema
}

func (r *resolver) memberOptions(m *Member, source manifest.Member) {
	r.checkOptions(m.Name, m.Type, []option{
		{"shape", source.Shape.Pos, api.Object}, {"map", firstKey(source.Map), api.String},
		{"trimPrefix", source.TrimPrefix.Pos, api.String}, {"equals", source.Equals.Pos, api.String},
		{"limit", source.Limit.Pos, api.List}, {"onlyAllowed", source.OnlyAllowed.Pos, api.List},
	})
	onReading := cmp.Or(firstKey(source.Map), source.TrimPrefix.Pos, source.Equals.Pos, source.Limit.Pos, source.OnlyAllowed.Pos)
	switch {
	case onReading.IsSet() && source.Type.IsSet():
		r.problems.Addf(onReading, "%q has a type, so it is never read: map, trimPrefix, equals, limit and onlyAllowed do not apply", m.Name)
	case source.Otherwise.IsSet() && len(source.Map) == 0:
		r.problems.Addf(source.Otherwise.Pos, "otherwise needs a map")
	case source.Limit.IsSet() != source.Rest.IsSet():
		r.problems.Addf(cmp.Or(source.Limit.Pos, source.Rest.Pos), "limit and rest go together: whatever is cut must say how to reach the rest")
	case source.Limit.IsSet() && source.Limit.Value < 1:
		r.problems.Addf(source.Limit.Pos, "limit must be at least 1")
	case source.Equals.IsSet() && (m.Mode != Value || len(m.Sources) > 1 || m.Type.Kind != api.String || source.Equals.Value == ""):
		r.problems.Addf(source.Equals.Pos, "equals compares the string at one path with text that is not empty")
	case source.Equals.IsSet():
		m.Equals, m.Type = source.Equals.Value, &Type{Kind: api.Boolean}
	}
	m.TrimPrefix, m.Table = source.TrimPrefix.Value, r.table(m.Name, source.Map, source.Otherwise.Value)
	m.Limit, m.Rest = source.Limit.Value, source.Rest.Value
	r.onlyAllowed(m, source)

	writes := []string{string(Always), string(NonEmpty), string(AsSent), string(Never)}
	if source.Write.IsSet() && !slices.Contains(writes, source.Write.Value) {
		r.problems.Unknown(source.Write.Pos, "value of write", source.Write.Value, writes)
	}
	m.setWrite(Write(source.Write.Value))
}

func (r *resolver) onlyAllowed(m *Member, source manifest.Member) {
	items := m.Type.Innermost().Shape
	if items != nil && slices.ContainsFunc(items.Members, func(inner *Member) bool { return inner.OnlyAllowed != nil }) {
		r.problems.Addf(source.Name.Pos, "the shape of %q has onlyAllowed, which works only at the top of a result", m.Name)
	}
	key := source.OnlyAllowed
	if !key.IsSet() || m.Type.Kind != api.List {
		return
	}
	var names []string
	if m.Type.Items.Shape != nil {
		for _, inner := range items.Members {
			if inner.Type.Kind == api.String && !inner.Pointer {
				names = append(names, inner.Name)
			}
		}
	}
	if !slices.Contains(names, key.Value) {
		r.problems.Unknown(key.Pos, "text member of "+m.Name, key.Value, names)
		return
	}
	m.OnlyAllowed = items.Member(key.Value)
}

// setWrite settles when the member is written, and so whether it is a pointer.
func (m *Member) setWrite(write Write) {
	kind := m.Type.Kind
	whole := len(m.Sources) == 1 && len(m.Sources[0].Steps) == 0
	switch {
	case write == Never:
	case kind == api.FreeForm || kind == api.Anything:
		write = NonEmpty // There is nothing true to write in place of a missing one.
	case kind == api.Object && whole:
		write = Always
	case kind == api.Object && write != Always:
		write = AsSent
	case write == AsSent && (m.Mode != Value || len(m.Sources) > 1):
		write = NonEmpty
	case write == "" && kind == api.String:
		write = NonEmpty
	case write == "":
		write = Always
	}
	m.Write = write
	m.Pointer = kind.IsScalar() && write == AsSent || kind == api.Object && write != Always && !whole
}

// checkFilled reports a result with a member that only a hook could fill.
func (r *resolver) checkFilled(s *Shape, source manifest.Shape) {
	for _, m := range s.Members {
		// An empty list is a true value, and a cut sets the other two.
		cut := s.Member(Truncated) != nil && s.Member(Truncated).Sticky && (m.Name == Truncated || m.Name == Note)
		if m.Sources == nil && m.Constant == "" && m.Write == Always && m.Type.Kind != api.List && !cut {
			r.problems.Addf(source.Pos, needsHook, m.Name)
		}
	}
}

// A readSet is the paths that a shape's members read.
type readSet []read

type read struct {
	member string
	path   string
	// consumes marks a value that is read whole by a decoder of its own.
	consumes bool
}

// claimReads reports a member that needs the same bytes as another. A reply is
// read once, so only a single value can serve two members.
func (r *resolver) claimReads(set *readSet, m *Member, at diag.Pos) {
	if m.Mode == Which || m.Mode == Present {
		return
	}
	for _, source := range m.Sources {
		next := read{member: m.Name, path: "."}
		for _, step := range source.Steps {
			next.path += step.Key + "."
		}
		next.consumes = m.Mode == Value && !m.Type.Kind.IsScalar() && !source.ThroughList()
		for _, earlier := range *set {
			if earlier.consumes && strings.HasPrefix(next.path, earlier.path) || next.consumes && strings.HasPrefix(earlier.path, next.path) {
				r.problems.Addf(at, "%q and %q read the same part of the reply; take one from the other's shape", earlier.member, m.Name)
			}
		}
		*set = append(*set, next)
	}
}
