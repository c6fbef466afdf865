package model

import (
	"cmp"
	"slices"
	"strings"

	"origin-mcp/gen/api"
	"origin-mcp/gen/manifest"
)

// member resolves one member of a shape. It returns nil after a mistake that
// leaves the member without a type.
func (r *resolver) member(parent *shapeEntry, source manifest.Member, schema *api.Schema) *Member {
	m := &Member{Name: source.Name.Value, pos: source.Name.Pos}
	shapeOf := func(object *api.Schema) *Shape { return r.memberShape(parent, source, object) }
	switch ways := source.Keys.Among("from", "which", "present", "count", "type"); {
	case len(ways) > 1:
		r.problems.Addf(ways[1].Pos, "%q can have only one of from, which, present, count and type", m.Name)
	case source.Keys.Has("type"):
		m.Type = r.filledType(source, shapeOf)
	case schema != nil:
		m.Type = r.read(m, source, schema, shapeOf)
	case !r.unsure:
		r.problems.Addf(m.pos, "%q needs a type: no reply fills this shape, so a hook must", m.Name)
	}
	if m.Type == nil {
		return nil
	}
	r.memberOptions(m, source)
	return m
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
	case len(paths) == 0 && source.Keys.Among("from", "which", "present", "count") != nil:
		return nil // Its form is wrong, which is reported already.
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
	if !path.IsSet() {
		return nil, nil
	}
	keys := strings.Split(path.Value, ".")
	if schema.Field(path.Value) != nil {
		keys = []string{path.Value}
	}
	for i, key := range keys {
		if schema.Kind == api.List && i > 0 {
			steps[i-1].Each, schema = true, schema.Items
		}
		f := schema.Field(key)
		if f == nil {
			owner := cmp.Or(schema.Name, strings.Join(keys[:i], "."), "the reply")
			r.problems.UnknownIn(path.Pos, "result field", key, owner, api.FieldNames(schema.Fields))
			return nil, nil
		}
		steps, schema = append(steps, Step{Key: key}), f.Schema
	}
	return steps, schema
}

func (r *resolver) memberOptions(m *Member, source manifest.Member) {
	r.checkKinds(source.Keys, m.Name, m.Type)
	switch {
	case source.Type.IsSet():
		r.forbid(source.Keys, "to a member with a type, which the hook fills", "map", "otherwise", "trimPrefix", "equals", "limit", "rest", "onlyAllowed")
		source.MemberOptions = manifest.MemberOptions{Write: source.Write}
	case source.Otherwise.IsSet() && (!source.Keys.Has("map") || source.Otherwise.Value == ""):
		r.problems.Addf(source.Otherwise.Pos, "otherwise needs a map, and text that is not empty")
	case len(source.Keys.Among("limit", "rest")) == 1:
		r.problems.Addf(source.Keys.Among("limit", "rest")[0].Pos, "limit and rest go together: whatever is cut must say how to reach the rest")
	case source.Limit.IsSet() && (source.Limit.Value < 1 || source.Limit.Value > maxSize):
		r.problems.Addf(source.Limit.Pos, "want a size from 1 to %d, not %d", maxSize, source.Limit.Value)
	case source.Equals.IsSet() && (m.Mode != Value || len(m.Sources) > 1 || m.Type.Kind != api.String || source.Equals.Value == ""):
		r.problems.Addf(source.Equals.Pos, "equals compares the string at one path with text that is not empty")
	case source.Equals.IsSet():
		m.Equals, m.Type = source.Equals.Value, &Type{Kind: api.Boolean}
	}
	m.TrimPrefix, m.Table = source.TrimPrefix.Value, r.table(m.Name, source.Map, source.Otherwise.Value)
	m.Limit, m.Rest = source.Limit.Value, source.Rest.Value
	r.onlyAllowed(m, source)

	if source.Write.IsSet() && !slices.Contains(Writes, source.Write.Value) {
		r.problems.Unknown(source.Write.Pos, "value of write", source.Write.Value, Writes)
	}
	asked := Write(source.Write.Value)
	if m.setWrite(asked); slices.Contains(Writes, string(asked)) && (asked == Always) != (m.Write == Always) {
		r.problems.Addf(source.Write.Pos, "%q cannot be written %s, only %s or never", m.Name, asked, m.Write)
	}
}

func (r *resolver) onlyAllowed(m *Member, source manifest.Member) {
	items := m.Type.Innermost().Shape
	if items != nil && slices.ContainsFunc(items.Members, func(inner *Member) bool { return inner.OnlyAllowed != nil }) {
		r.problems.Addf(source.Name.Pos, "the shape of %q has onlyAllowed, which works only at the top of a result", m.Name)
	}
	key := source.OnlyAllowed
	if !key.IsSet() || m.Type.Kind != api.List || items != nil && items.doubtful {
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
		r.problems.UnknownIn(key.Pos, "text member", key.Value, "the items of "+m.Name, names)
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

// checkFilled reports a result with a member that only a hook could fill. A named
// shape may have such members for other tools, if they can be left out.
func (r *resolver) checkFilled(s *Shape, source manifest.Shape) {
	for _, m := range s.Members {
		// An empty list is a true value, and a cut sets the other two.
		cut := s.Member(Truncated) != nil && s.Member(Truncated).Sticky && (m.Name == Truncated || m.Name == Note)
		if m.Sources != nil || m.Constant != "" || m.Type.Kind == api.List || cut {
			continue
		}
		if slices.ContainsFunc(source.Members, func(own manifest.Member) bool { return own.Name.Value == m.Name }) {
			r.problems.Addf(m.pos, needsHook, m.Name)
		} else if m.Write == Always {
			r.problems.Addf(source.Pos, needsHook, m.Name)
		}
	}
}
