package model

import (
	"cmp"
	"strings"

	"origin-mcp/gen/api"
	"origin-mcp/gen/manifest"
)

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
