package resolve

import (
	"maps"
	"net/http"
	"slices"
	"strings"

	"origin-mcp/gen/api"
	"origin-mcp/gen/manifest"
	"origin-mcp/gen/model"
	"origin-mcp/internal/tool"
)

// settings resolves the manifest's top-level keys that apply to every tool.
func (r *resolver) settings() {
	for _, o := range r.API.Operations {
		r.Safe[o] = o.Method == http.MethodGet || o.Method == http.MethodHead
	}
	for _, name := range r.manifest.Safe {
		switch o := r.findOperation(name); {
		case o == nil:
		case o.Method != http.MethodPost:
			r.problems.Addf(name.Pos, "only a POST can be listed as safe, and %s is a %s", o.Name, o.Method)
		default:
			r.Safe[o] = true
			if scope := writeScope(o); scope != "" {
				r.warnings.Warnf(name.Pos, "%s needs %s, so it seems to write; while it is under safe, read-only tools can reach it", o.Name, scope)
			}
		}
	}
	for _, entry := range r.manifest.Barred {
		if o := r.findOperation(entry.Key); o != nil {
			r.Barred[o] = entry.Value.Value
		}
	}
	r.Toolsets = []model.Toolset{{Name: tool.DefaultToolset, Description: "On unless --toolsets or --tools leaves it out."}}
	for _, entry := range r.manifest.Toolsets {
		name := entry.Key.Value
		if name == tool.DefaultToolset || name == "all" || !namePattern.MatchString(name) {
			r.problems.Addf(entry.Key.Pos, "%q cannot name a toolset: use %s, and neither default nor all", name, nameRule)
		}
		r.Toolsets = append(r.Toolsets, model.Toolset{Name: name, Description: entry.Value.Value})
	}
	for _, p := range r.manifest.Params {
		if _, twice := r.common[p.Name.Value]; twice {
			r.problems.Addf(p.Name.Pos, "two parameters are named %q", p.Name.Value)
		}
		if !r.forbid(p.Keys, "to the params of every tool", "to", "type", "fields") {
			r.common[p.Name.Value] = p.ParamOptions
		}
	}
	r.checkParameterNames()
}

// writeScope returns a scope of the operation that is for more than reading, or "".
func writeScope(o *api.Operation) string {
	for _, scope := range o.Scopes {
		if !strings.HasSuffix(scope, ":read") {
			return scope
		}
	}
	return ""
}

// checkParameterNames reports the settings that name no parameter. They would
// do nothing, and under repository that would leave --repos unchecked.
func (r *resolver) checkParameterNames() {
	inPaths, inSpec := nameSet{}, nameSet{}
	for _, o := range r.API.Operations {
		for _, s := range slotsOf(o) {
			inSpec[s.shortName()] = true
			if s.in == inPath {
				inPaths[s.field().Name] = true
			}
		}
	}
	check := func(known nameSet, kind string, name manifest.Text) {
		if name.IsSet() && !known[name.Value] {
			r.problems.Unknown(name.Pos, kind, name.Value, slices.Sorted(maps.Keys(known)))
		}
	}
	for _, name := range slices.Concat(r.manifest.Repository.Owner, r.manifest.Repository.Name) {
		check(inPaths, "path parameter", name)
	}

	inTools := maps.Clone(inSpec)
	for _, entry := range r.manifest.Rename {
		check(inSpec, "parameter", entry.Key)
		r.checkParameterName(entry.Value)
		inTools[entry.Value.Value] = true
	}
	for _, t := range r.manifest.Tools {
		inTools.add(t.Params)
		for _, view := range t.Views {
			inTools.add(view.Value.Params)
		}
	}
	for _, p := range r.manifest.Params {
		check(inTools, "parameter", p.Name)
	}
	for _, entry := range r.manifest.Aliases {
		check(inTools, "parameter", entry.Value)
	}
}

type nameSet map[string]bool

func (s nameSet) add(params manifest.Params) {
	for _, p := range params {
		s[p.Name.Value] = true
	}
}
