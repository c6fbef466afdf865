package resolve

import (
	"net/http"
	"regexp"
	"slices"
	"strings"

	"origin-mcp/gen/manifest"
	"origin-mcp/gen/model"
	"origin-mcp/internal/tool"
)

// namePattern is what every common client takes as a tool's name.
var namePattern = regexp.MustCompile(`^[A-Za-z][A-Za-z0-9_-]{0,63}$`)

// deviceName is what Windows keeps for devices, and so Go refuses as a file's name.
var deviceName = regexp.MustCompile(`^(con|prn|aux|nul|com[1-9]|lpt[1-9])$`)

const nameRule = "a letter, then up to 63 letters, digits, underscores and hyphens"

// tool returns nil for an entry whose operation is unusable.
func (r *resolver) tool(source manifest.Tool) *model.Tool {
	t := &model.Tool{
		Name:        source.Name.Value,
		GoName:      r.globals.take(model.Exported(source.Name.Value), "Args", "Result", "Calls"),
		Description: strings.TrimSpace(source.Description.Value),
		Toolsets:    r.toolsets(source.Toolset),
		OpenWorld:   source.OpenWorld.Value,
		Image:       source.Image.Value,
	}
	r.checkIdentity(t, source)

	args := newArguments(r, t.GoName+"Args")
	t.Args = args.Input
	if source.Views == nil {
		r.view(t, args, source, manifest.Text{}, source.View)
	} else {
		r.views(t, args, source)
	}
	r.flags(t, source)
	if len(t.Views) < max(len(source.Views), 1) {
		return nil // More complaints would be noise.
	}
	args.finish(t.View)
	args.addAliases()
	t.Args.ExactlyOne, t.Args.AtLeastOne = args.exactlyOne(source.ExactlyOne), args.choice(source.AtLeastOne)
	r.scopes(t, source)
	t.Idempotent = !slices.ContainsFunc(t.Views, accumulates)
	r.Tools = append(r.Tools, t)
	return t
}

// writes reports whether a view can reach a write.
func writes(v *model.View) bool {
	return slices.ContainsFunc(v.Requests(), func(r *model.Request) bool { return !r.Operation.Safe })
}

// accumulates reports whether a second call may change more than the first did.
func accumulates(v *model.View) bool {
	return slices.ContainsFunc(v.Requests(), func(r *model.Request) bool {
		o := r.Operation
		return !o.Safe && o.Method != http.MethodPut && o.Method != http.MethodDelete
	})
}

func (r *resolver) checkIdentity(t *model.Tool, source manifest.Tool) {
	// A tool's name is also a file's, and some file systems ignore case.
	folded := strings.ToLower(t.Name)
	switch first, taken := r.toolNames[folded]; {
	case !source.Name.IsSet():
	case !namePattern.MatchString(t.Name):
		r.problems.Addf(source.Name.Pos, "%q is not a valid tool name: use %s", t.Name, nameRule)
	case deviceName.MatchString(folded):
		r.problems.Addf(source.Name.Pos, "%q is not a valid tool name: Windows allows no file of that name", t.Name)
	case taken:
		r.problems.Addf(source.Name.Pos, "duplicate tool name %q; the first is on line %d", t.Name, first.Line)
	default:
		r.toolNames[folded] = source.Name.Pos
	}
	if source.Description.IsSet() && t.Description == "" {
		r.problems.Addf(source.Description.Pos, "the description is empty; say what the tool is for")
	}
}

func (r *resolver) toolsets(names []manifest.Text) []string {
	known := append(r.manifest.Toolsets.Keys(), tool.DefaultToolset)
	for _, name := range names {
		if name.Value != "" && !slices.Contains(known, name.Value) {
			r.problems.Unknown(name.Pos, "toolset", name.Value, known)
		}
	}
	if len(names) == 0 || names[0].Value == "" {
		return []string{tool.DefaultToolset}
	}
	return manifest.Values(names)
}

func (r *resolver) flags(t *model.Tool, source manifest.Tool) {
	t.ReadOnly = source.Readonly.Or(!source.Destructive.Value && !slices.ContainsFunc(t.Views, writes))
	t.Destructive = source.Destructive.Or(!t.ReadOnly)
	t.Confirm = source.Confirm.Or(t.Destructive)
	switch {
	case t.ReadOnly && t.Destructive:
		r.problems.Addf(source.Destructive.Pos, "destructive: true contradicts readonly: true")
	case t.Destructive && !t.Confirm && source.Destructive.IsSet():
		r.problems.Addf(source.Confirm.Pos, "confirm: false contradicts destructive: true; a destructive tool is always confirmed")
	case t.Destructive && !t.Confirm:
		r.problems.Addf(source.Confirm.Pos, "confirm: false needs destructive: false, since a tool that writes is destructive by default")
	}
	if t.Image && (!source.Hook.Value || source.Views != nil) {
		r.problems.Addf(source.Image.Pos, "image needs hook: true, and a tool without views")
	}
}

func (r *resolver) views(t *model.Tool, args *arguments, source manifest.Tool) {
	r.forbid(source.Keys, "beside views; put it in each view", "operation", "result", "hook", "uses", "mayUse", "unscoped", "example")
	t.View = args.addView(source.Views.Keys())
	for _, entry := range source.Views {
		if !namePattern.MatchString(entry.Key.Value) {
			r.problems.Addf(entry.Key.Pos, "%q is not a valid view name: use %s", entry.Key.Value, nameRule)
		}
		r.view(t, args, source, entry.Key, entry.Value)
	}
}

func (r *resolver) view(t *model.Tool, args *arguments, tool manifest.Tool, name manifest.Text, source manifest.View) {
	goName, shared := t.GoName, manifest.Params(nil)
	if name.IsSet() {
		goName, shared = r.globals.take(t.GoName+model.Exported(name.Value), "Args", "Result", "Calls"), tool.Params
	}
	args.view, args.site.hook = name.Value, source.Hook.Value
	uses := r.uses(t, tool, source)
	if !source.Hook.Value {
		for _, key := range source.Keys.Among("uses", "mayUse") {
			r.problems.Addf(key.Pos, "only a hook can make calls; add hook: true")
		}
	}
	var o *model.Operation
	switch {
	case source.Hook.Value && !source.Keys.Has("operation"):
		o, source.Operation.Pos = r.standIn(source.Unscoped.Value, uses), source.Hook.Pos
	case source.Keys.Has("operation") || source.Keys.Among("uses", "mayUse") == nil:
		o = r.operationOf(source.Call)
	}
	request := r.request(args, o, source.Call, shared, goName, goName+"Result")
	if request == nil {
		return
	}
	request.Name = name.Value
	v := &model.View{Request: request, Hook: source.Hook.Value, Uses: uses}
	r.checkReach(t, tool, source.Operation, request.Operation)
	if !v.Hook {
		r.checkFilled(request.Result, source.Result)
	}
	t.Views = append(t.Views, v)
}

// checkReach reports an operation that the tool must not be able to reach.
func (r *resolver) checkReach(t *model.Tool, source manifest.Tool, at manifest.Text, o *model.Operation) {
	if reason, barred := r.Barred[o.Operation]; barred {
		refusal := "cannot be a tool"
		if r.calls[at.Value] != nil || r.groups[at.Value] != nil {
			refusal = "cannot be called by a hook"
		}
		r.problems.Addf(at.Pos, "operation %s %s: it is barred because %s", o.Name, refusal, reason)
	}
	if source.Readonly.Value && !o.Safe {
		advice := ""
		if o.Method == http.MethodPost && writeScope(o.Operation) == "" {
			advice = "; if it only reads, list it under safe"
		}
		r.problems.Addf(source.Readonly.Pos, "tool %q is readonly but can reach %s, a %s, which is a write%s", t.Name, o.Name, o.Method, advice)
	}
}
