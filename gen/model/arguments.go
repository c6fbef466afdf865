package model

import (
	"cmp"
	"slices"

	"origin-mcp/gen/api"
	"origin-mcp/gen/diag"
	"origin-mcp/gen/manifest"
)

// arguments builds the Input of a tool or a call. All of a tool's views bind to
// the one Input.
type arguments struct {
	*Input
	r      *resolver
	fields scope
	uses   map[string]*usage

	// view and hook describe the view being bound. A call counts as a hook's.
	view    string
	hook    bool
	views   int
	anyHook bool
	// unbound holds, for each parameter declared beside the views, why a view
	// could not use it.
	unbound map[string]diag.List
}

// A usage is what the views have made of one parameter.
type usage struct {
	*Param
	source            manifest.Param
	rank              rank
	views, requiredIn []string
	// everywhere marks a parameter that views without a use for it ignore.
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
		Input: &Input{GoName: goName}, r: r, fields: fieldScope(), hook: true,
		uses: map[string]*usage{}, unbound: map[string]diag.List{},
	}
}

func (a *arguments) addView(names []string) *Param {
	p := &Param{Name: "view", Field: a.fields.take("View"), Type: &Type{Kind: api.String}, Limits: api.Limits{Enum: names}}
	p.Default = &manifest.Scalar{Text: manifest.Text{Value: names[0]}, Type: string(api.String)}
	a.uses[p.Name] = &usage{Param: p, rank: rankView, everywhere: true}
	a.Params = append(a.Params, p)
	return p
}

// A claim is a parameter and, unless only a hook reads it, the slot it fills.
type claim struct {
	manifest.Param
	slot   *slot
	shared bool
}

// bind gives the request its parameters: those declared, then those implied.
func (a *arguments) bind(request *Request, source manifest.Call, shared manifest.Params) {
	a.views++
	a.anyHook = a.anyHook || a.hook
	o := request.Operation
	slots := slotsOf(o.Operation)
	claims := a.r.claims(slots, shared, a.unbound, nil)
	for i := range claims {
		claims[i].shared = true
	}
	claims = a.r.claims(slots, source.Params, nil, claims)
	claims = a.implied(slots, claims, source.Params == nil && shared == nil, source.Operation.Pos)

	if o.Body != nil {
		request.Body = &Node{Required: true}
	}
	for _, c := range claims {
		if p := a.use(c, site{o.Operation, source.Operation.Pos, a.hook || c.shared && c.slot == nil}); p != nil {
			a.attach(request, c, p)
		}
	}
	slices.SortFunc(request.Path, func(x, y Binding) int {
		return slices.Index(o.PathParams, x.Field) - slices.Index(o.PathParams, y.Field)
	})

	var missing []string
	for _, f := range o.QueryParams {
		if f.Required && !slices.ContainsFunc(request.Query, func(b Binding) bool { return b.Field == f }) {
			missing = append(missing, f.Name)
		}
	}
	if o.Body != nil {
		if missing = append(missing, request.Body.missing(o.Body, "")...); o.Body.Kind != api.Object && request.Body.Param == nil {
			missing = append(missing, inBody)
		}
	}
	for _, name := range missing {
		a.r.problems.Addf(source.Operation.Pos, "%s requires %q, which nothing supplies; add it to params", o.Name, name)
	}
}

// claims adds to earlier the claims of declared parameters. If excused is not
// nil, one that finds no slot is noted there instead of being reported.
func (r *resolver) claims(slots []slot, declared manifest.Params, excused map[string]diag.List, earlier []claim) []claim {
	for _, p := range declared {
		c := claim{Param: p}
		if !p.Name.IsSet() {
			continue
		}
		if slices.ContainsFunc(earlier, func(e claim) bool { return e.Name.Value == p.Name.Value }) {
			r.problems.Addf(p.Name.Pos, "two parameters are named %q", p.Name.Value)
			continue
		}
		if !p.Type.IsSet() {
			found, problem := r.findSlot(slots, p)
			if problem != nil && excused != nil {
				excused[p.Name.Value] = problem
				continue
			}
			if *r.problems = append(*r.problems, problem...); problem != nil {
				continue
			}
			if i := slices.IndexFunc(earlier, func(e claim) bool { return e.fills(found) }); i >= 0 {
				r.problems.Addf(p.Name.Pos, "%q and %q both fill %s", earlier[i].Name.Value, p.Name.Value, found)
				continue
			}
			c.slot = &found
		}
		earlier = append(earlier, c)
	}
	return earlier
}

func (c claim) fills(s slot) bool { return c.slot != nil && c.slot.overlaps(s) }

// implied adds a claim for each free slot of the path and of paging; or of any
// kind, if all is set.
func (a *arguments) implied(slots []slot, claims []claim, all bool, at diag.Pos) []claim {
	taken := func(name string) bool {
		return slices.ContainsFunc(claims, func(c claim) bool { return c.Name.Value == name })
	}
	first := len(claims)
	for _, s := range slots {
		if !all && s.in != inPath && !s.paging() || slices.ContainsFunc(claims, func(c claim) bool { return c.fills(s) }) {
			continue
		}
		name := s.shortName()
		for taken(name) {
			name = s.in + Exported(name)
		}
		claims = append(claims, claim{Param: manifest.Param{Name: manifest.Text{Pos: at, Value: name}}, slot: &s})
	}
	for i := first; i < len(claims); i++ {
		if renamed, ok := a.r.manifest.Rename.Get(claims[i].Name.Value); ok && !taken(renamed.Value) {
			claims[i].Name.Value = renamed.Value
		}
	}
	return claims
}

// use returns the parameter for a claim, adding it unless an earlier view did.
func (a *arguments) use(c claim, at site) *Param {
	for _, common := range a.r.manifest.Params {
		if common.Name.Value == c.Name.Value && c.slot != nil {
			c.ParamOptions = c.Over(common.ParamOptions)
		}
	}
	p := a.r.param(c, at)
	if p == nil || p.Constant != nil {
		return p
	}
	u := a.uses[p.Name]
	switch {
	case u == nil:
		p.Field = a.fields.take(Exported(p.Name))
		u = &usage{Param: p, source: c.Param, rank: a.rank(c), everywhere: c.shared || c.slot != nil && c.slot.paging()}
		a.uses[p.Name] = u
		a.Params = append(a.Params, p)
	case u.rank == rankView:
		a.r.problems.Addf(c.Name.Pos, "two parameters are named %q; the other chooses the view", p.Name)
	case !u.Type.same(p.Type):
		a.r.problems.Addf(c.Name.Pos, "%q has type %s here but %s in another view", p.Name, p.Type, u.Type)
	}
	u.views = append(u.views, a.view)
	if p.Required {
		u.requiredIn = append(u.requiredIn, a.view)
	}
	return u.Param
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

// The halves of a repository's name.
const (
	roleOwner = "owner"
	roleName  = "name"
)

// role says which half of a repository's name the parameter holds, if either.
func (r *resolver) role(c claim) string {
	switch {
	case c.slot == nil || c.slot.in != inPath:
	case slices.Contains(manifest.Values(r.manifest.Repository.Owner), c.slot.field().Name):
		return roleOwner
	case slices.Contains(manifest.Values(r.manifest.Repository.Name), c.slot.field().Name):
		return roleName
	}
	return c.Repository.Value
}

func (a *arguments) attach(request *Request, c claim, p *Param) {
	switch role := a.r.role(c); {
	case role == "":
	case role != roleOwner && role != roleName:
		a.r.problems.Unknown(c.Repository.Pos, "half of a repository's name", role, []string{roleOwner, roleName})
	case p.Type.Kind != api.String || p.Pointer:
		a.r.problems.Addf(c.Name.Pos, "%q names a repository, so it must be a string that cannot be empty", p.Name)
	case role == roleOwner:
		request.Owner, a.Owner = p, p
	default:
		request.Repository, a.Repository = p, p
	}
	switch {
	case c.slot == nil:
	case c.slot.in == inPath:
		request.Path = append(request.Path, Binding{c.slot.field(), p})
	case c.slot.in == inQuery:
		request.Query = append(request.Query, Binding{c.slot.field(), p})
	default:
		request.Body.place(*c.slot, p)
	}
}

// finish settles what depends on all the views.
func (a *arguments) finish(view *Param) {
	for name, problem := range a.unbound {
		if a.uses[name] == nil {
			*a.r.problems = append(*a.r.problems, problem...)
		}
	}
	slices.SortStableFunc(a.Params, func(x, y *Param) int { return cmp.Compare(a.uses[x.Name].rank, a.uses[y.Name].rank) })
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
	// A constant cannot be read from the arguments.
	for _, half := range []**Param{&a.Owner, &a.Repository} {
		if *half != nil && (*half).Constant != nil {
			*half = nil
		}
	}
}

func (a *arguments) imply(p *Param, entry manifest.Entry[manifest.Text]) {
	switch target := a.find(entry.Key); {
	case target == nil:
	case target.Type.Kind != api.String || target.Pointer:
		a.r.problems.Addf(entry.Key.Pos, "only an enum or another plain string can be implied, and %q is not one", target.Name)
	case target.Enum != nil && !slices.Contains(target.Enum, entry.Value.Value):
		a.r.problems.Unknown(entry.Value.Pos, "value of "+target.Name, entry.Value.Value, target.Enum)
	default:
		p.Implies = append(p.Implies, Implication{target, entry.Value.Value})
	}
}

// find returns a parameter that callers can give, or reports that there is none.
func (a *arguments) find(name manifest.Text) *Param {
	if u := a.uses[name.Value]; u != nil && !u.Hidden {
		return u.Param
	}
	var names []string
	for _, p := range a.Offered() {
		names = append(names, p.Name)
	}
	a.r.problems.Unknown(name.Pos, "parameter", name.Value, names)
	return nil
}

// names checks that each of the names is a parameter.
func (a *arguments) names(names []manifest.Text) []string {
	for _, name := range names {
		a.find(name)
	}
	return manifest.Values(names)
}

// addAliases adds those of the manifest's aliases that the tool has a use for.
func (a *arguments) addAliases() {
	// An alias for the repository's name must not reach another thing's name.
	var repositoryNames []string
	for _, name := range a.r.manifest.Repository.Name {
		renamed, _ := a.r.manifest.Rename.Get(name.Value)
		repositoryNames = append(repositoryNames, cmp.Or(renamed.Value, name.Value))
	}
	for _, entry := range a.r.manifest.Aliases {
		var target *Param
		if slices.Contains(repositoryNames, entry.Value.Value) {
			target = a.Repository
		} else if u := a.uses[entry.Value.Value]; u != nil {
			target = u.Param
		}
		if target != nil && !target.Hidden && a.uses[entry.Key.Value] == nil {
			a.Aliases = append(a.Aliases, Alias{entry.Key.Value, target})
		}
	}
}
