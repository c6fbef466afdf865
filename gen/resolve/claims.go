package resolve

import (
	"cmp"
	"slices"
	"strings"

	"origin-mcp/gen/api"
	"origin-mcp/gen/diag"
	"origin-mcp/gen/manifest"
	"origin-mcp/gen/model"
	"origin-mcp/internal/fault/suggest"
)

// A claim is a parameter and, unless only a hook reads it, the slot it fills.
type claim struct {
	manifest.Param
	slot *slot
	// own is the keys that do not come from the top-level params.
	own manifest.Written
	// shared marks one that is declared beside a tool's views.
	shared bool
}

// claims shares out the slots of a request, or of an object in one.
type claims struct {
	problems *diag.List
	rename   manifest.Map[manifest.Text]
	// owner is what messages call the operation or object. It is empty for the
	// slots that a hook's calls lend.
	owner string
	slots []slot
	list  []claim
	// doubtful says that a parameter was lost to a mistake. It may have been meant
	// for a required slot, so none is reported missing.
	doubtful bool
}

// declare adds a declared parameter's claim. If it finds no slot it returns the
// problem, which is the caller's to report.
func (cs *claims) declare(p manifest.Param, shared bool) (problem diag.List) {
	c := claim{Param: p, own: p.Keys, shared: shared}
	switch {
	case !p.Name.IsSet() || p.Keys.Has("to") != p.To.IsSet() || p.Keys.Has("type") != p.Type.IsSet():
		cs.doubtful = true // Its form is wrong, which is reported already.
		return nil
	case cs.taken(p.Name.Value):
		cs.problems.Addf(p.Name.Pos, "two parameters are named %q", p.Name.Value)
		cs.doubtful = true
		return nil
	case !p.Type.IsSet():
		found, problem := cs.findSlot(cmp.Or(p.To, p.Name))
		if problem != nil {
			return problem
		}
		if other := cs.filler(found); other != nil {
			cs.problems.Addf(p.Name.Pos, "%q and %q both fill %s", other.Name.Value, p.Name.Value, found)
			return nil
		}
		c.slot = &found
	}
	cs.list = append(cs.list, c)
	return nil
}

// declareAll adds the claims of parameters that must all find their slots.
func (cs *claims) declareAll(params manifest.Params) {
	for _, p := range params {
		if problem := cs.declare(p, false); problem != nil {
			*cs.problems, cs.doubtful = append(*cs.problems, problem...), true
		}
	}
}

func (cs *claims) taken(name string) bool {
	return slices.ContainsFunc(cs.list, func(c claim) bool { return c.Name.Value == name })
}

// filler returns the claim that fills a slot or part of it, or nil.
func (cs *claims) filler(s slot) *claim {
	for i, c := range cs.list {
		if c.slot != nil && c.slot.overlaps(s) {
			return &cs.list[i]
		}
	}
	return nil
}

// imply adds a claim for each free slot that is wanted, under a name that is free
// and valid. at is what asked for them.
func (cs *claims) imply(wanted func(slot) bool, at diag.Pos) {
	first := len(cs.list)
	for _, s := range cs.slots {
		if !wanted(s) || cs.filler(s) != nil {
			continue
		}
		name := s.shortName()
		if !paramPattern.MatchString(name) {
			name = cmp.Or(strings.Trim(notInParam.ReplaceAllString(name, "_"), "_"), "value")
		}
		for cs.taken(name) {
			name = s.in + model.Exported(name)
		}
		cs.list = append(cs.list, claim{Param: manifest.Param{Name: manifest.Text{Pos: at, Value: name}}, slot: &s})
	}
	for i := first; i < len(cs.list); i++ {
		if renamed, ok := cs.rename.Get(cs.list[i].Name.Value); ok && paramPattern.MatchString(renamed.Value) && !cs.taken(renamed.Value) {
			cs.list[i].Name.Value = renamed.Value
		}
	}
}

// findSlot returns the slot that a parameter's target names, or else a problem.
func (cs *claims) findSlot(target manifest.Text) (_ slot, problem diag.List) {
	slots := cs.slots
	if in, rest, _ := strings.Cut(target.Value, "."); rest != "" && (in == inPath || in == inQuery || in == inBody) {
		target.Value = rest
		slots = slices.DeleteFunc(slices.Clone(slots), func(s slot) bool { return s.in != in })
	}
	head, rest, _ := strings.Cut(target.Value, ".")
	var names []string
	var exact, inside, loose []slot
	for _, s := range slots {
		name := s.field().Name
		renamed, _ := cs.rename.Get(s.shortName())
		switch {
		case name == target.Value:
			exact = append(exact, s)
		case name == head && s.in == inBody && rest != "":
			inside = append(inside, s)
		case s.shortName() == target.Value || renamed.IsSet() && renamed.Value == target.Value:
			loose = append(loose, s)
		}
		names = append(names, cmp.Or(renamed.Value, name))
	}
	if exact == nil && inside != nil {
		return inside[0].descend(rest, target.Pos)
	}
	if exact == nil {
		exact = loose
	}
	switch {
	case exact == nil && cs.owner == "":
		problem.Addf(target.Pos, "%q needs a type, since none of the hook's calls has such a parameter%s", target.Value, suggest.Hint(target.Value, names))
	case exact == nil:
		problem.UnknownIn(target.Pos, "parameter", target.Value, cs.owner, names)
	case len(exact) == 1:
		return exact[0], nil
	default:
		problem.Addf(target.Pos, "%q could be %s.%s or %s.%s; choose one with to", target.Value, exact[0].in, exact[0], exact[1].in, exact[1])
	}
	return slot{}, problem
}

// A Draft is an item for the key params. To is empty if Name says it all.
type Draft struct {
	Name, To string
}

// DraftParams lists what an operation takes besides its path and paging.
func DraftParams(o *api.Operation) (drafts []Draft) {
	cs := &claims{slots: slotsOf(o)}
	cs.imply(func(slot) bool { return true }, diag.Pos{})
	for _, c := range cs.list {
		draft := Draft{Name: c.Name.Value}
		if found, problem := cs.findSlot(c.Name); problem != nil || !found.overlaps(*c.slot) {
			draft.To = c.slot.in + "." + c.slot.String()
		}
		if !c.slot.implicit() {
			drafts = append(drafts, draft)
		}
	}
	return drafts
}
