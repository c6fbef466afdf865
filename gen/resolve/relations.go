package resolve

import (
	"cmp"
	"slices"

	"origin-mcp/gen/api"
	"origin-mcp/gen/manifest"
	"origin-mcp/gen/model"
)

// finish settles what depends on all the views.
func (a *arguments) finish(view *model.Param) {
	for _, problem := range a.unbound {
		if problem != nil {
			*a.r.problems = append(*a.r.problems, problem...)
			a.r.doubtfulInputs[a.Input] = true
		}
	}
	slices.SortStableFunc(a.Params, func(x, y *model.Param) int { return cmp.Compare(a.uses[x.Name].rank, a.uses[y.Name].rank) })
	for _, p := range a.Params {
		u := a.uses[p.Name]
		if u.source.Type.IsSet() && !a.anyHook {
			a.r.problems.Addf(u.source.Type.Pos, needsHook, p.Name)
		}
		if view != nil && p != view {
			if p.Required = len(u.requiredIn) == a.views; !p.Required {
				p.RequiredIn = u.requiredIn
			}
			if !u.everywhere && len(u.views) < a.views {
				p.OnlyIn = u.views
			}
		}
		for _, entry := range u.source.Implies {
			a.imply(p, entry)
		}
	}
}

func (a *arguments) imply(p *model.Param, entry manifest.Entry[manifest.Text]) {
	switch target := a.find(entry.Key); {
	case target == nil || !entry.Value.IsSet():
	case target == p || target.Required:
		a.r.problems.Addf(entry.Key.Pos, "%q is always given when %q is, so nothing is left to imply", target.Name, p.Name)
	case target.Type.Kind != api.String || target.Pointer:
		a.r.problems.Addf(entry.Key.Pos, "only an enum or another plain string can be implied, and %q is not one", target.Name)
	default:
		a.r.literal(target, manifest.Scalar{Text: entry.Value, Type: string(api.String)})
		p.Implies = append(p.Implies, model.Implication{Param: target, Value: entry.Value.Value})
	}
}

// find returns a parameter that callers can give, or reports that there is none.
func (a *arguments) find(name manifest.Text) *model.Param {
	if u := a.uses[name.Value]; u != nil && !u.Hidden {
		return u.Param
	}
	if a.r.doubtfulInputs[a.Input] || !name.IsSet() {
		return nil
	}
	var names []string
	for _, p := range a.Offered() {
		names = append(names, p.Name)
	}
	a.r.problems.UnknownIn(name.Pos, "parameter", name.Value, "this tool", names)
	return nil
}

// exactlyOne is [arguments.choice] for parameters that exclude each other.
func (a *arguments) exactlyOne(names []manifest.Text) []string {
	for _, name := range names {
		if u := a.uses[name.Value]; u != nil && u.Default != nil {
			a.r.warnings.Warnf(name.Pos, "%q has a default, which is also used when a call gives another of exactlyOne", u.Name)
		}
	}
	return a.choice(names)
}

// choice checks the parameters of exactlyOne or atLeastOne.
func (a *arguments) choice(names []manifest.Text) (choices []string) {
	for _, name := range names {
		switch p := a.find(name); {
		case p == nil:
		case p.Required:
			a.r.problems.Addf(name.Pos, "%q is required, so a call has no choice; give it required: false", p.Name)
		case slices.Contains(choices, p.Name):
			a.r.problems.Addf(name.Pos, "%q is listed twice", p.Name)
		}
		choices = append(choices, name.Value)
	}
	return choices
}
