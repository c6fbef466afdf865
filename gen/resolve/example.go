package resolve

import (
	"slices"

	"origin-mcp/gen/api"
	"origin-mcp/gen/diag"
	"origin-mcp/gen/manifest"
	"origin-mcp/gen/model"
)

// The sandbox's demo repository, which an example is about unless it names another.
const demoOwner, demoName = "acme", "web"

func (r *resolver) examples(t *model.Tool, source manifest.Tool) {
	for i, v := range t.Views {
		if source.Views == nil {
			v.Example = r.example(t, v, source.Example)
		} else {
			v.Example = r.example(t, v, source.Views[i].Value.Example)
		}
	}
}

// example completes a view's example, and checks its names and types. Whether
// it works is for the tests, which run it.
func (r *resolver) example(t *model.Tool, v *model.View, source manifest.Example) *model.Example {
	if !source.IsSet() {
		return nil
	}
	var implied manifest.Map[manifest.Value]
	imply := func(p *model.Param, text string) {
		if _, given := source.With.Get(p.Name); !given && !p.Hidden {
			value := manifest.Scalar{Text: manifest.Text{Pos: source.Pos, Value: text}, Type: string(api.String)}
			implied = append(implied, manifest.Entry[manifest.Value]{Key: manifest.Text{Value: p.Name}, Value: manifest.Value{Scalar: value}})
		}
	}
	if p := t.Args.Owner; p != nil && (p.Required || t.Args.Repository != nil) {
		imply(p, demoOwner)
	}
	if p := t.Args.Repository; p != nil {
		imply(p, demoName)
	}
	if t.View != nil {
		imply(t.View, v.Name)
	}
	e := &model.Example{Arguments: manifest.Object(slices.Concat(implied, source.With)), Returns: manifest.Object(source.Returns)}
	if t.View != nil {
		if chosen, _ := e.Arguments.Members.Get(t.View.Name); chosen.Value != v.Name {
			r.problems.Addf(chosen.Pos, "this example is of view %s, so it cannot choose another", v.Name)
		}
	}
	if !r.doubtfulInputs[t.Args] {
		r.checkArguments(e.Arguments.Members, t.Args, v.Name, source.Pos)
	}
	r.checkReturns(e.Returns, &model.Type{Kind: api.Object, Shape: v.Result})
	return e
}

func (r *resolver) checkArguments(given manifest.Map[manifest.Value], in *model.Input, view string, at diag.Pos) {
	var names []string
	for _, p := range in.Offered() {
		names = append(names, p.Name)
		if value, ok := given.Get(p.Name); ok {
			r.checkArgument(value, p.Type)
			if p.OnlyIn != nil && !slices.Contains(p.OnlyIn, view) {
				r.problems.Addf(value.Pos, "%q does not apply with view %s", p.Name, view)
			}
		} else if p.Required || slices.Contains(p.RequiredIn, view) {
			r.problems.Addf(at, "the example lacks %q, which is required", p.Name)
		}
	}
	for _, entry := range given {
		if !slices.Contains(names, entry.Key.Value) {
			r.problems.UnknownIn(entry.Key.Pos, "parameter", entry.Key.Value, "the example", names)
		}
	}
}

func (r *resolver) checkArgument(value manifest.Value, t *model.Type) {
	if !r.fits(value, t) {
		return
	}
	if t.Input != nil {
		r.checkArguments(value.Members, t.Input, "", value.Pos)
	}
	for _, item := range value.Items {
		r.checkArgument(item, t.Items)
	}
}

func (r *resolver) checkReturns(value manifest.Value, t *model.Type) {
	if value.Type == "null" || t.Kind == api.Anything || !r.fits(value, t) {
		return
	}
	for _, item := range value.Items {
		r.checkReturns(item, t.Items)
	}
	if t.Shape == nil {
		return
	}
	members := slices.DeleteFunc(slices.Clone(t.Shape.Members), func(m *model.Member) bool { return m.Write == model.Never })
	var names []string
	for _, m := range members {
		names = append(names, m.Name)
	}
	for _, entry := range value.Members {
		if i := slices.Index(names, entry.Key.Value); i >= 0 {
			r.checkReturns(entry.Value, members[i].Type)
		} else if !r.doubtfulShapes[t.Shape] {
			r.problems.UnknownIn(entry.Key.Pos, "result field", entry.Key.Value, "the example", names)
		}
	}
}

// fits reports whether a value is of the type, and complains if it is not.
func (r *resolver) fits(value manifest.Value, t *model.Type) bool {
	switch kind := api.Kind(value.Type); {
	case kind == t.Kind, kind == api.Integer && t.Kind == api.Number, kind == api.Object && t.Kind == api.FreeForm:
		return true
	case kind.IsScalar() && t.Kind == api.String:
		r.problems.Addf(value.Pos, "want text here, so put it in quotes")
	case kind != "": // Or it could not be read, which is reported already.
		r.problems.Addf(value.Pos, "want a value of type %s here, not %s", t, kind)
	}
	return false
}
