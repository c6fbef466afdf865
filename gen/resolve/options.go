package resolve

import (
	"regexp"
	"slices"
	"strings"

	"origin-mcp/gen/api"
	"origin-mcp/gen/diag"
	"origin-mcp/gen/manifest"
	"origin-mcp/gen/model"
)

// An option that would do nothing is a mistake: whoever wrote it expects it to
// do something.

// optionKinds gives the type that each option of a parameter or a member needs.
var optionKinds = map[string]api.Kind{
	"enum": api.String, "map": api.String, "pattern": api.String, "minLength": api.String, "maxLength": api.String,
	"maxBytes": api.String, "trim": api.String, "trimPrefix": api.String, "prepend": api.String, "equals": api.String,
	"min": api.Integer, "max": api.Integer, "clamp": api.Integer,
	"minItems": api.List, "maxItems": api.List, "limit": api.List, "onlyAllowed": api.List,
	"shape": api.Object,
}

// The options that check or change what a caller gives: those for text that is
// not an enum, and all of them.
var (
	textOptions   = []string{"pattern", "minLength", "maxLength", "maxBytes", "trim", "trimPrefix"}
	callerOptions = append([]string{"default", "enum", "min", "max", "clamp", "minItems", "maxItems", "implies"}, textOptions...)
)

// checkKinds reports the options that do not suit a value of type t. Those for a
// list suit only a list; the others suit a list's items too.
func (r *resolver) checkKinds(keys manifest.Written, name string, t *model.Type) {
	for _, key := range keys {
		if kind, ok := optionKinds[key.Value]; ok && !slices.Contains([]api.Kind{t.Kind, t.Innermost().Kind}, kind) {
			r.problems.Addf(key.Pos, "%s needs type %s, but %q has type %s", key.Value, kind, name, t)
		}
	}
}

// forbid reports each of the keys that is written, and returns whether any is.
// where ends the sentence "... does not apply".
func (r *resolver) forbid(written manifest.Written, where string, keys ...string) bool {
	found := written.Among(keys...)
	for _, key := range found {
		r.problems.Addf(key.Pos, "%s does not apply %s", key.Value, where)
	}
	return found != nil
}

func (r *resolver) pattern(source string, pos diag.Pos) *model.Pattern {
	if r.patterns[source] == nil {
		compiled, err := regexp.Compile(source)
		if err != nil {
			r.problems.Addf(pos, "the pattern is not a Go regular expression: %v", err)
			return nil
		}
		r.patterns[source] = &model.Pattern{GoName: r.globals.take("pattern"), Regexp: compiled}
		r.Patterns = append(r.Patterns, r.patterns[source])
	}
	return r.patterns[source]
}

// table returns nil for a map without entries.
func (r *resolver) table(name string, entries manifest.Map[manifest.Text], otherwise string) *model.Table {
	if len(entries) == 0 {
		return nil
	}
	table := &model.Table{Entries: entries, Otherwise: otherwise}
	key := manifest.Fingerprint(*table)
	if r.tables[key] == nil {
		table.GoName = r.globals.take("tableOf" + model.Exported(name))
		r.tables[key], r.Tables = table, append(r.Tables, table)
	}
	return r.tables[key]
}

// parseType reads the key type. It returns nil after reporting an unknown one.
func (r *resolver) parseType(name manifest.Text) *model.Type {
	if !slices.Contains(model.TypeNames, name.Value) {
		if name.IsSet() {
			r.problems.Unknown(name.Pos, "type", name.Value, model.TypeNames)
		}
		return nil
	}
	if kind, isList := strings.CutSuffix(name.Value, "[]"); isList {
		return &model.Type{Kind: api.List, Items: &model.Type{Kind: api.Kind(kind)}}
	}
	return &model.Type{Kind: api.Kind(name.Value)}
}
