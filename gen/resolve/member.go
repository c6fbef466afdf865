package resolve

import (
	"slices"

	"origin-mcp/gen/api"
	"origin-mcp/gen/manifest"
	"origin-mcp/gen/model"
)

// member resolves one member of a shape. It returns nil after a mistake that
// leaves the member without a type.
func (r *resolver) member(parent *shapeEntry, source manifest.Member, schema *api.Schema) *model.Member {
	m := &model.Member{Name: source.Name.Value, Pos: source.Name.Pos}
	shapeOf := func(object *api.Schema) *model.Shape { return r.memberShape(parent, source, object) }
	switch ways := source.Keys.Among("from", "which", "present", "count", "type"); {
	case len(ways) > 1:
		r.problems.Addf(ways[1].Pos, "%q can have only one of from, which, present, count and type", m.Name)
	case source.Keys.Has("type"):
		m.Type = r.filledType(source, shapeOf)
	case schema != nil:
		m.Type = r.read(m, source, schema, shapeOf)
	case !r.unsure:
		r.problems.Addf(m.Pos, "%q needs a type: no reply fills this shape, so a hook must", m.Name)
	}
	if m.Type == nil {
		return nil
	}
	r.memberOptions(m, source)
	return m
}

// filledType returns the type of a member that a hook fills.
func (r *resolver) filledType(source manifest.Member, shapeOf func(*api.Schema) *model.Shape) *model.Type {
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

func (r *resolver) memberOptions(m *model.Member, source manifest.Member) {
	r.checkKinds(source.Keys, m.Name, m.Type)
	switch {
	case source.Type.IsSet():
		r.forbid(source.Keys, "to a member with a type, which the hook fills", "map", "otherwise", "trimPrefix", "equals", "limit", "rest", "onlyAllowed")
		source.MemberOptions = manifest.MemberOptions{Write: source.Write}
	case source.Otherwise.IsSet() && (!source.Keys.Has("map") || source.Otherwise.Value == ""):
		r.problems.Addf(source.Otherwise.Pos, "otherwise needs a map, and text that is not empty")
	case len(source.Keys.Among("limit", "rest")) == 1:
		r.problems.Addf(source.Keys.Among("limit", "rest")[0].Pos, "limit and rest go together: whatever is cut must say how to reach the rest")
	case source.Equals.IsSet() && (!m.CopiesOnePath() || m.Type.Kind != api.String || source.Equals.Value == ""):
		r.problems.Addf(source.Equals.Pos, "equals compares the string at one path with text that is not empty")
	case source.Equals.IsSet():
		m.Equals, m.Type = source.Equals.Value, &model.Type{Kind: api.Boolean}
	}
	m.TrimPrefix, m.Table = source.TrimPrefix.Value, r.table(m.Name, source.Map, source.Otherwise.Value)
	m.Limit, m.Rest = r.size(source.Limit, 1, 0), source.Rest.Value
	r.onlyAllowed(m, source)

	if source.Write.IsSet() && !slices.Contains(model.Writes, source.Write.Value) {
		r.problems.Unknown(source.Write.Pos, "value of write", source.Write.Value, model.Writes)
	}
	asked := model.Write(source.Write.Value)
	setWrite(m, asked)
	// The other ways are alike to a caller: each may leave the member out.
	overruled := (asked == model.Always) != (m.Write == model.Always)
	if overruled && slices.Contains(model.Writes, string(asked)) {
		r.problems.Addf(source.Write.Pos, "%q cannot be written %s, only %s or never", m.Name, asked, m.Write)
	}
}

func (r *resolver) onlyAllowed(m *model.Member, source manifest.Member) {
	items := m.Type.Innermost().Shape
	if items != nil && slices.ContainsFunc(items.Members, func(inner *model.Member) bool { return inner.OnlyAllowed != nil }) {
		r.problems.Addf(source.Name.Pos, "the shape of %q has onlyAllowed, which works only at the top of a result", m.Name)
	}
	key := source.OnlyAllowed
	if !key.IsSet() || m.Type.Kind != api.List || items != nil && r.doubtfulShapes[items] {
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
func setWrite(m *model.Member, write model.Write) {
	kind := m.Type.Kind
	whole := len(m.Sources) == 1 && len(m.Sources[0].Steps) == 0
	switch {
	case write == model.Never:
	case kind == api.FreeForm || kind == api.Anything:
		write = model.NonEmpty // There is nothing true to write in place of a missing one.
	case kind == api.Object && whole:
		write = model.Always
	case kind == api.Object && write != model.Always:
		write = model.AsSent
	case write == model.AsSent && !m.CopiesOnePath():
		write = model.NonEmpty
	case write == "" && kind == api.String:
		write = model.NonEmpty
	case write == "":
		write = model.Always
	}
	m.Write = write
	if kind == api.Object {
		m.Pointer = write != model.Always && !whole
	} else {
		m.Pointer = kind.IsScalar() && write == model.AsSent
	}
}

// checkFilled reports a result with a member that only a hook could fill. A named
// shape may have such members for other tools, if they can be left out.
func (r *resolver) checkFilled(s *model.Shape, source manifest.Shape) {
	cuts := slices.ContainsFunc(s.Members, func(m *model.Member) bool { return m.Sticky })
	for _, m := range s.Members {
		setByCut := cuts && (m.Name == model.Truncated || m.Name == model.Note)
		filled := m.Sources != nil || m.Constant != "" || setByCut
		// An empty list is a true value.
		if filled || m.Type.Kind == api.List {
			continue
		}
		if slices.ContainsFunc(source.Members, func(own manifest.Member) bool { return own.Name.Value == m.Name }) {
			r.problems.Addf(m.Pos, needsHook, m.Name)
		} else if m.Write == model.Always {
			r.problems.Addf(source.Pos, needsHook, m.Name)
		}
	}
}
