package resolve

import (
	"slices"

	"origin-mcp/gen/api"
	"origin-mcp/gen/diag"
	"origin-mcp/gen/manifest"
	"origin-mcp/gen/model"
)

// arguments builds the Input of a tool or a call. All of a tool's views bind to
// the one Input.
type arguments struct {
	*model.Input
	r      *resolver
	fields scope
	uses   map[string]*usage

	// view and site describe the request being bound.
	view    string
	site    site
	views   int
	anyHook bool
	// unbound holds, for each parameter declared beside the views, why no view
	// so far could use it; or nil, once one has.
	unbound map[string]diag.List
}

// A usage is what the views have made of one parameter.
type usage struct {
	*model.Param
	source            manifest.Param
	rank              rank
	views, requiredIn []string
	// everywhere marks a parameter that any view's hook may read.
	everywhere bool
}

// A rank orders parameters in the schema.
type rank uint8

const (
	rankRepository rank = iota
	rankPath
	rankView
	rankOther
	rankPaging
)

func newArguments(r *resolver, goName string) *arguments {
	return &arguments{
		Input: &model.Input{GoName: goName}, r: r, fields: fieldScope(),
		uses: map[string]*usage{}, unbound: map[string]diag.List{},
	}
}

func (a *arguments) addView(names []string) *model.Param {
	p := &model.Param{Name: "view", Field: a.fields.take("View"), Type: &model.Type{Kind: api.String}, Limits: api.Limits{Enum: names}}
	p.Default = &manifest.Scalar{Text: manifest.Text{Value: names[0]}, Type: string(api.String)}
	a.uses[p.Name] = &usage{Param: p, rank: rankView, everywhere: true}
	a.Params = append(a.Params, p)
	return p
}

// bind gives the request its parameters: those declared, then those implied.
func (a *arguments) bind(request *model.Request, source manifest.Call, shared manifest.Params) {
	a.views++
	a.anyHook = a.anyHook || a.site.hook
	o := request.Operation
	cs := &claims{problems: a.r.problems, rename: a.r.manifest.Rename, owner: o.Name, slots: slotsOf(o.Operation)}
	for _, p := range shared {
		problem := cs.declare(p, true)
		if _, seen := a.unbound[p.Name.Value]; !seen || problem == nil {
			a.unbound[p.Name.Value] = problem
		}
	}
	cs.declareAll(source.Params)
	all := source.Params == nil && shared == nil
	cs.imply(func(s slot) bool {
		if !request.Sends() {
			return !request.Unscoped && a.r.slotRole(&s) != ""
		}
		return all || s.implicit()
	}, source.Operation.Pos)

	if o.Body != nil {
		request.Body = &model.Node{Required: true}
	}
	for _, c := range cs.list {
		// One beside the views may be for another view's hook; finish checks that.
		forAnyHook := c.shared && c.slot == nil
		at := site{operation: o.Operation, pos: source.Operation.Pos, hook: a.site.hook || forAnyHook, call: a.site.call}
		if c.slot != nil {
			c.ParamOptions = c.Over(a.r.common[c.Name.Value])
		}
		if p := a.use(c, at); p != nil {
			a.attach(request, c, p)
		} else {
			a.r.doubtfulInputs[a.Input] = true
		}
	}
	slices.SortFunc(request.Path, func(x, y model.Binding) int {
		return slices.Index(o.PathParams, x.Field) - slices.Index(o.PathParams, y.Field)
	})
	if cs.doubtful {
		a.r.doubtfulInputs[a.Input] = true
		return
	}
	for _, name := range missingFromRequest(request) {
		a.r.problems.Addf(source.Operation.Pos, "%s requires %q, which nothing supplies; add it to params", o.Name, name)
	}
}

// missingFromRequest lists what the operation requires and the request lacks.
func missingFromRequest(request *model.Request) (missing []string) {
	if !request.Sends() {
		return nil
	}
	o := request.Operation
	for _, f := range o.QueryParams {
		if f.Required && !slices.ContainsFunc(request.Query, func(b model.Binding) bool { return b.Field == f }) {
			missing = append(missing, f.Name)
		}
	}
	if o.Body != nil {
		missing = append(missing, missingFromBody(request.Body, o.Body, "")...)
		if o.Body.Kind != api.Object && request.Body.Param == nil {
			missing = append(missing, inBody)
		}
	}
	return missing
}

// use returns the parameter for a claim, adding it unless an earlier view did.
func (a *arguments) use(c claim, at site) *model.Param {
	p := a.r.param(c, at)
	if p == nil || p.Constant != nil {
		return p
	}
	u := a.uses[p.Name]
	switch {
	case u == nil:
		p.Field = a.fields.take(model.Exported(p.Name))
		u = &usage{Param: p, source: c.Param, rank: a.rank(c), everywhere: c.shared && c.slot == nil}
		a.uses[p.Name] = u
		a.Params = append(a.Params, p)
	case u.rank == rankView:
		a.r.problems.Addf(c.Name.Pos, "two parameters are named %q; the other chooses the view", p.Name)
		return p
	default:
		a.reuse(u, c, p)
	}
	u.views = append(u.views, a.view)
	if p.Required {
		u.requiredIn = append(u.requiredIn, a.view)
	}
	return u.Param
}

// reuse checks a later view's idea of a parameter. Callers see one parameter, as
// the first view defines it.
func (a *arguments) reuse(u *usage, c claim, p *model.Param) {
	declaresValues := func(p manifest.Param) bool { return p.Enum != nil || p.Map != nil }
	switch {
	case !u.Type.Same(p.Type):
		a.r.problems.Addf(c.Name.Pos, "%q has another type in view %s; give one of the two another name", p.Name, u.views[0])
	case u.Hidden && !p.Hidden && !a.site.hook:
		a.r.problems.Addf(c.Name.Pos, "%q is hidden in view %s, but this view has no hook to set it", p.Name, u.views[0])
	case !slices.Equal(u.Enum, p.Enum) && !declaresValues(u.source) && !declaresValues(c.Param):
		a.r.problems.Addf(c.Name.Pos, "%q has other values in view %s; give one of the two another name", p.Name, u.views[0])
	}
	for _, key := range c.Differing(u.source.ParamOptions) {
		if key.Value != "to" && key.Value != "required" && c.own.Has(key.Value) {
			a.r.problems.Addf(key.Pos, "%s differs from view %s, which defines %q for all views", key.Value, u.views[0], p.Name)
		}
	}
	// A view that can do without it must be able to tell.
	u.Pointer = (u.Pointer || p.Pointer) && u.Default == nil
}

func (a *arguments) rank(c claim) rank {
	switch {
	case a.r.role(c) != "":
		return rankRepository
	case c.slot != nil && c.slot.in == inPath:
		return rankPath
	case c.slot != nil && c.slot.paging():
		return rankPaging
	}
	return rankOther
}

func (a *arguments) attach(request *model.Request, c claim, p *model.Param) {
	a.nameRepository(request, c, p)
	a.r.slots[p] = c.slot
	if c.slot != nil && c.slot.paging() && c.slot.field().Name == model.PageToken && p.Name != model.PageToken && !a.site.call && !p.Hidden {
		a.r.warnings.Warnf(c.Name.Pos, "keep the name %s, not %q: the server continues a cut result only through that name", model.PageToken, p.Name)
	}
	switch {
	case c.slot == nil:
	case c.slot.in == inPath:
		request.Path = append(request.Path, model.Binding{Field: c.slot.field(), Param: p})
	case c.slot.in == inQuery:
		request.Query = append(request.Query, model.Binding{Field: c.slot.field(), Param: p})
	default:
		place(request.Body, *c.slot, p)
	}
}
