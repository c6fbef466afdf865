package resolve

import (
	"cmp"
	"slices"
	"strings"

	"origin-mcp/gen/api"
	"origin-mcp/gen/diag"
	"origin-mcp/gen/manifest"
	"origin-mcp/gen/model"
)

// read finds a member's sources in the reply, and returns its type.
func (r *resolver) read(m *model.Member, source manifest.Member, schema *api.Schema, shapeOf func(*api.Schema) *model.Shape) (t *model.Type) {
	paths := []manifest.Text(source.From)
	switch {
	case len(source.Which) > 0:
		m.Mode, paths = model.Which, source.Which
	case source.Present.IsSet():
		m.Mode, paths = model.Present, []manifest.Text{source.Present}
	case source.Count.IsSet():
		m.Mode, paths = model.Count, []manifest.Text{source.Count}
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
		found := model.Source{Steps: steps, Label: path.Value}
		m.Sources = append(m.Sources, found)
		m.Enum = m.Enum || m.Mode == model.Value && isEnum(leaf)
		if m.Mode == model.Value && isEnum(leaf) && source.Map == nil {
			r.checkMatches(source.Equals, source, leaf.Innermost().Limits.Enum)
		}
		throughList := found.ThroughList()
		switch {
		case throughList && (m.Mode != model.Value || !leaf.Kind.IsScalar() && leaf.Kind != api.Object || len(paths) > 1):
			r.problems.Addf(path.Pos, "a path through a list must be a member's only one, and end at a single value or an object; give the list a shape instead")
			return nil
		case len(paths) > 1 && m.Mode == model.Value && leaf.Kind != api.String:
			r.problems.Addf(path.Pos, "alternative paths must all lead to strings, and %s has type %s", path.Value, leaf.Kind)
			return nil
		case m.Mode == model.Count && leaf.Kind != api.List:
			r.problems.Addf(path.Pos, "count needs a list, but %s has type %s", path.Value, leaf.Kind)
			return nil
		case m.Mode != model.Value:
			t = &model.Type{Kind: map[model.Mode]api.Kind{model.Which: api.String, model.Present: api.Boolean, model.Count: api.Integer}[m.Mode]}
		case throughList:
			if t = r.resultType(leaf, shapeOf); t != nil {
				t = &model.Type{Kind: api.List, Items: t}
			}
		default:
			t = r.resultType(leaf, shapeOf)
		}
	}
	if m.Mode == model.Which {
		for _, entry := range source.Map {
			r.checkMatches(entry.Key, source, manifest.Values(paths))
		}
	}
	return t
}

// checkMatches warns of text that is compared with a member, and is none of its
// values. It is no error, since Origin may be ahead of its spec.
func (r *resolver) checkMatches(text manifest.Text, member manifest.Member, values []string) {
	matches := func(value string) bool { return strings.TrimPrefix(value, member.TrimPrefix.Value) == text.Value }
	if text.Value != "" && !slices.ContainsFunc(values, matches) {
		r.warnings.Warnf(text.Pos, "%q is not a value of %q, so it never matches%s", text.Value, member.Name.Value, diag.Hint(text.Value, values))
	}
}

func isEnum(schema *api.Schema) bool {
	inner := schema.Innermost()
	return inner.Kind == api.String && inner.Limits.Enum != nil
}

// walk follows a dotted path. The schema is nil if the path leads nowhere.
func (r *resolver) walk(schema *api.Schema, path manifest.Text) (steps []model.Step, leaf *api.Schema) {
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
		steps, schema = append(steps, model.Step{Key: key}), f.Schema
	}
	return steps, schema
}
