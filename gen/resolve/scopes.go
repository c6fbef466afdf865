package resolve

import (
	"slices"
	"strings"

	"origin-mcp/gen/api"
	"origin-mcp/gen/manifest"
	"origin-mcp/gen/model"
	"origin-mcp/internal/tool"
)

// scopes works out who can use each view.
func (r *resolver) scopes(t *model.Tool, source manifest.Tool) {
	for _, v := range t.Views {
		require(v, v.Operation.Operation)
		for _, use := range v.Uses {
			if !use.Optional {
				require(v, use.Operation.Operation)
			}
		}
		if v.TokenKinds != nil && len(v.TokenKinds) == 0 {
			r.problems.Addf(source.Pos, "no kind of token is accepted by all the operations that %q always calls; move a call from uses to mayUse", t.Name)
		}
	}
	if source.Scopes == nil {
		return
	}
	before := len(*r.problems)
	for _, scope := range source.Scopes {
		if r.Scopes != nil && scope.IsSet() && !slices.Contains(r.Scopes, scope.Value) {
			r.problems.Unknown(scope.Pos, "scope", scope.Value, r.Scopes)
		}
	}
	if len(*r.problems) > before {
		return
	}
	scopes := manifest.Values(source.Scopes)
	for _, needed := range t.Views[0].Scopes {
		always := !slices.ContainsFunc(t.Views, func(v *model.View) bool { return !tool.Covers(v.Scopes, needed) })
		if always && !tool.Covers(scopes, needed) {
			r.problems.Addf(source.Keys.Among("scopes")[0].Pos, "the scopes of %q do not cover %s, which every call needs", t.Name, needed)
		}
	}
	for _, v := range t.Views {
		v.Scopes = model.AddScopes(slices.Clone(scopes), v.Scopes)
	}
}

// require narrows the view to the callers who may use o.
func require(v *model.View, o *api.Operation) {
	if !o.Ambient {
		v.Scopes = model.AddScopes(v.Scopes, o.Scopes)
	}
	switch {
	case o.TokenKinds == nil:
	case v.TokenKinds == nil:
		v.TokenKinds = slices.Sorted(slices.Values(o.TokenKinds))
	default:
		v.TokenKinds = slices.DeleteFunc(v.TokenKinds, func(kind string) bool { return !slices.Contains(o.TokenKinds, kind) })
	}
}

// knownScopes adds the read scopes that the spec's write scopes imply.
func knownScopes(inSpec []string) []string {
	known := slices.Clone(inSpec)
	for _, scope := range inSpec {
		if subject, writes := strings.CutSuffix(scope, ":write"); writes && !slices.Contains(known, subject+":read") {
			known = append(known, subject+":read")
		}
	}
	return known
}
