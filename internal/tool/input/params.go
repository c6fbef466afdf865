package input

import (
	"slices"
	"strings"

	"github.com/go-faster/jx"
)

// A Rule turns a value into a T, or records why it cannot.
type Rule[T any] interface {
	parse(Value) T
	// want describes a right value, such as "an integer".
	want() string
	// kind is the JSON type of a right value.
	kind() jx.Type
}

// Required reads a parameter that must be given.
func Required[T any, R Rule[T]](in *Object, param string, rule R) (result T) {
	v, given := in.claim(param, rule.kind())
	if !given {
		v.refuse("is required (%s)", rule.want())
		return result
	}
	return rule.parse(v)
}

// Optional reads a parameter whose zero value means that it was not given.
func Optional[T any, R Rule[T]](in *Object, param string, rule R) T {
	result, _ := optional(in, param, rule)
	return result
}

// Pointer reads a parameter whose zero value means something. It returns nil if
// the parameter was not given.
func Pointer[T any, R Rule[T]](in *Object, param string, rule R) *T {
	if result, given := optional(in, param, rule); given {
		return new(result)
	}
	return nil
}

// Default reads a parameter that has a value when it is not given, or is empty.
func Default[T any, R Rule[T]](in *Object, param string, rule R, fallback T) T {
	if result, given := optional(in, param, rule); given && in.Has(param) {
		return result
	}
	return fallback
}

// optional takes a blank that the rule refuses, such as "" for an enum or 0 for
// a line number, to mean that the parameter was not given.
func optional[T any, R Rule[T]](in *Object, param string, rule R) (result T, given bool) {
	v, given := in.claim(param, rule.kind())
	if !given {
		return result, false
	}
	before := len(*v.problems)
	parsed := rule.parse(v)
	if len(*v.problems) > before && isBlank(v.raw) {
		*v.problems = (*v.problems)[:before]
		in.forget(param)
		return result, false
	}
	return parsed, true
}

// ExactlyOne refuses a call that gives none, or several, of the parameters.
func (in *Object) ExactlyOne(params ...string) {
	given := slices.DeleteFunc(slices.Clone(params), func(p string) bool { return !in.Has(p) })
	switch {
	case len(given) == 0:
		in.at.refuse("give one of %s", strings.Join(params, ", "))
	case len(given) > 1:
		in.at.refuse("give only one of %s", strings.Join(given, ", "))
	}
}

// AtLeastOne refuses a call that gives none of the parameters.
func (in *Object) AtLeastOne(params ...string) {
	if !slices.ContainsFunc(params, in.Has) {
		in.at.refuse("give at least one of %s", strings.Join(params, ", "))
	}
}

// OnlyIn refuses a parameter that the chosen view would ignore. A blank or false
// asks for nothing, so nothing is lost with it.
func (in *Object) OnlyIn(param, chosen string, views ...string) {
	asks := func(m member) bool { return m.param == param && !isBlank(m.raw) && string(m.raw) != "false" }
	if !slices.Contains(views, chosen) && slices.ContainsFunc(in.members, asks) {
		in.value(param, nil).refuse("applies only with view %s", strings.Join(views, " or "))
	}
}

// RequiredIn refuses a call whose chosen view needs a parameter that it lacks.
func (in *Object) RequiredIn(param, chosen string, views ...string) {
	if !in.Has(param) && slices.Contains(views, chosen) {
		in.value(param, nil).refuse("is required with view %s", chosen)
	}
}
