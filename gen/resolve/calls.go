package resolve

import (
	"maps"
	"net/http"
	"slices"

	"origin-mcp/gen/api"
	"origin-mcp/gen/manifest"
	"origin-mcp/gen/model"
)

func (r *resolver) call(name manifest.Text, source manifest.Call) {
	goName := r.globals.take(model.Exported(name.Value), "", "Request", "Reply", "Caller", "Pages")
	args := newArguments(r, goName+"Request")
	args.site = site{hook: true, call: true}
	request := r.request(args, r.operationOf(source), source, nil, goName, goName+"Reply")
	r.calls[name.Value] = request
	if request != nil {
		request.Name = name.Value
		args.finish(nil)
		r.Calls = append(r.Calls, request)
	}
}

// gitCalls returns the two calls that every manifest has. As operations, they
// count toward scopes and are judged by readonly like any other.
func gitCalls() map[string]*model.Request {
	calls := map[string]*model.Request{}
	add := func(name, goName, scope string, safe bool) {
		operation := &api.Operation{Name: name, Method: http.MethodPost, Scopes: []string{scope}}
		calls[name] = &model.Request{
			Name: name, GoName: goName, Git: goName,
			Operation: &model.Operation{Operation: operation, Safe: safe}, Args: new(model.Input), Result: new(model.Shape),
		}
	}
	add("git.fetch", "Source", "repository:contents:read", true)
	add("git.push", "Destination", "repository:contents:write", false)
	return calls
}

func (r *resolver) group(name manifest.Text, members []manifest.Text) {
	if _, taken := r.calls[name.Value]; taken {
		r.problems.Addf(name.Pos, "%q names both a call and a group", name.Value)
	}
	g := &model.Group{Name: name.Value, GoName: r.globals.take(model.Exported(name.Value), "Calls") + "Calls"}
	for _, member := range members {
		for _, call := range r.callsOf(member) {
			if !slices.Contains(g.Calls, call) {
				g.Calls = append(g.Calls, call)
			}
		}
	}
	r.groups[name.Value], r.Groups = g, append(r.Groups, g)
}

// callsOf returns the call, or the calls of the group, that has the name.
func (r *resolver) callsOf(name manifest.Text) []*model.Request {
	call, declared := r.calls[name.Value]
	switch g := r.groups[name.Value]; {
	case g != nil:
		return g.Calls
	case call != nil:
		return []*model.Request{call}
	case declared || !name.IsSet(): // Its mistake is reported already.
	case slices.Contains(r.manifest.Groups.Keys(), name.Value):
		r.problems.Addf(name.Pos, "a group can hold only the groups above it, and %q is not one", name.Value)
	case r.API.Operation(name.Value) != nil:
		r.problems.Addf(name.Pos, "%s is an operation, not a call; name an entry of the top-level calls that has operation: %[1]s", name.Value)
	default:
		r.problems.Unknown(name.Pos, "call", name.Value, slices.Concat(slices.Sorted(maps.Keys(r.calls)), r.manifest.Groups.Keys()))
	}
	return nil
}

// uses resolves what a hook may call. A call that is in both lists, through groups,
// counts as always made.
func (r *resolver) uses(t *model.Tool, tool manifest.Tool, source manifest.View) (uses []model.Use) {
	names := slices.Concat(source.Uses, source.MayUse)
	for i, name := range names {
		if name.IsSet() && slices.Contains(manifest.Values(names[:i]), name.Value) {
			r.problems.Addf(name.Pos, "the call %q is listed twice", name.Value)
		}
		for _, call := range r.callsOf(name) {
			if !slices.ContainsFunc(uses, func(u model.Use) bool { return u.Request == call }) {
				r.checkReach(t, tool, name, call.Operation)
				uses = append(uses, model.Use{Request: call, Optional: i >= len(source.Uses)})
			}
		}
	}
	return uses
}
