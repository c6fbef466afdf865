package resolve

import (
	"regexp"
	"strings"

	"origin-mcp/gen/api"
	"origin-mcp/gen/diag"
	"origin-mcp/gen/manifest"
	"origin-mcp/gen/model"
)

// specDescriptionLimit is about how much of the spec's prose a model is given
// for one parameter, in bytes.
const specDescriptionLimit = 240

const needsHook = "%q has a type, so it is for a hook; add hook: true"

// What every common client takes as a parameter's name.
var (
	paramPattern = regexp.MustCompile(`^[A-Za-z0-9_.-]{1,64}$`)
	notInParam   = regexp.MustCompile(`[^A-Za-z0-9_.-]+`)
)

// A site is the request that a parameter is being resolved for.
type site struct {
	operation *api.Operation
	pos       diag.Pos
	// hook says that Go code can set the parameter, and call that nothing else can.
	hook, call bool
}

func (r *resolver) checkParameterName(name manifest.Text) {
	if name.IsSet() && !paramPattern.MatchString(name.Value) {
		r.problems.Addf(name.Pos, "%q is not a valid parameter name: use up to 64 letters, digits, dots, underscores and hyphens", name.Value)
	}
}

// param resolves a claim. It returns nil if the parameter's type is unknown.
func (r *resolver) param(c claim, at site) *model.Param {
	p := &model.Param{Name: c.Name.Value, Hidden: c.Hidden.Value}
	r.checkParameterName(c.Name)
	if c.slot != nil {
		r.fromSpec(p, *c.slot, c.Fields, at)
	} else if p.Type = r.hookType(c.Param, at); p.Type == nil {
		return nil
	}
	if c.Description.IsSet() {
		p.Description = strings.TrimSpace(c.Description.Value)
	}
	before := len(*r.problems)
	r.checkKinds(c.Keys, p.Name, p.Type)
	if len(*r.problems) == before {
		r.limits(p, c.ParamOptions)
		r.checkCombination(p, c, at)
	}
	if p.Type.Kind != api.List {
		p.Default, p.Constant = r.literal(p, c.Default), r.literal(p, c.Value)
	}

	needed := c.slot != nil && c.slot.required()
	p.Required = c.Required.Or(needed) && p.Default == nil && !p.Hidden
	supplied := p.Required || c.Default.IsSet() || c.Value.IsSet()
	switch {
	case at.hook:
	case c.slot == nil:
		r.problems.Addf(c.Type.Pos, needsHook, p.Name)
	case p.Hidden:
		r.problems.Addf(c.Hidden.Pos, "%q is hidden, but there is no hook to set it", p.Name)
	case needed && !supplied:
		r.problems.Addf(c.Required.Pos, "%s requires %q, which nothing supplies when it is left out; give it a default", at.operation.Name, c.slot)
	}
	keepEmpty := c.KeepEmpty.Value && p.Type.Kind.IsScalar()
	zeroIsValue := keepEmpty || p.Type.Kind == api.Object || !needed && zeroMatters(p, c.slot)
	mayBeAbsent := !p.Required && p.Default == nil
	p.Pointer = mayBeAbsent && zeroIsValue
	return p
}

// checkCombination reports the options that others make void. Those from the
// top-level params are exempt, since they are written for many tools.
func (r *resolver) checkCombination(p *model.Param, c claim, at site) {
	switch {
	case c.Value.IsSet():
		r.forbid(c.own, "to a constant value", append([]string{"required", "hidden", "keepEmpty", "description"}, callerOptions...)...)
	case p.Hidden:
		r.forbid(c.own, "to a hidden parameter, which the hook sets", append([]string{"required"}, callerOptions...)...)
	case at.call:
		r.forbid(c.own, "in a call, whose arguments come from a hook", callerOptions...)
	case c.Required.Value:
		r.forbid(c.own, "to a required parameter", "default", "keepEmpty")
	case c.Default.IsSet():
		r.forbid(c.own, "to a parameter with a default", "keepEmpty")
	}
	if p.Enum != nil {
		r.forbid(c.own, "to an enum", textOptions...)
	}
	if c.Map != nil {
		r.forbid(c.own, "beside map, whose keys are the allowed values", "enum")
	}
	if p.Type.Kind == api.List {
		r.forbid(c.Keys, "to a list", "default", "value", "map", "prepend")
	}
	if !p.Type.Kind.IsScalar() {
		r.forbid(c.own, "to a list or an object, which is nil when absent", "keepEmpty")
	}
	if p.Max == nil {
		r.forbid(c.own, "without max", "clamp")
	}
}

// fromSpec gives a parameter the type, limits and description of its slot.
func (r *resolver) fromSpec(p *model.Param, s slot, fields manifest.Params, at site) {
	f := s.field()
	inner := f.Schema.Innermost()
	p.Type = r.inputType(f.Schema, f.Name, fields, at)
	p.Description = api.Summary(f.Description, specDescriptionLimit)
	p.Limits, p.Format = inner.Limits, inner.Format
	p.MinItems, p.MaxItems = f.Schema.Limits.MinItems, f.Schema.Limits.MaxItems
	if inner.Kind != api.String {
		p.Enum, p.Pattern, p.MinLength, p.MaxLength = nil, "", 0, 0
	}
	if p.Pattern != "" {
		p.Regexp = r.pattern(p.Pattern, r.API.Pos(inner.At))
	}
}

// zeroMatters reports whether "", 0 or false in a slot means something other
// than leaving the slot empty, and is a value that a caller may give.
func zeroMatters(p *model.Param, s *slot) bool {
	switch {
	case s == nil || !p.Type.Kind.IsScalar():
		return false
	case p.Type.Kind == api.Boolean:
		return true
	case s.in != inBody:
		return false
	case p.Type.Kind == api.String:
		return p.Enum == nil && p.MinLength == 0 && p.Prepend == "" && matches(p, "")
	}
	return p.Min == nil || *p.Min <= 0
}
