package model

import (
	"cmp"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"origin-mcp/gen/api"
	"origin-mcp/gen/diag"
	"origin-mcp/gen/manifest"
)

// specDescriptionLimit is about how much of the spec's prose a model is given
// for one parameter, in bytes.
const specDescriptionLimit = 240

const needsHook = "%q has a type, so it is for a hook; add hook: true"

// paramPattern is what every common client takes as a parameter's name.
var paramPattern = regexp.MustCompile(`^[A-Za-z0-9_.-]{1,64}$`)

// A site is the request that a parameter is being resolved for.
type site struct {
	operation *api.Operation
	pos       diag.Pos
	hook      bool
}

// param resolves a claim. It returns nil if the parameter's type is unknown.
func (r *resolver) param(c claim, at site) *Param {
	p := &Param{Name: c.Name.Value, Hidden: c.Hidden.Value}
	if !paramPattern.MatchString(p.Name) {
		r.problems.Addf(c.Name.Pos, "%q is not a valid parameter name: use up to 64 letters, digits, dots, underscores and hyphens", p.Name)
	}
	if c.slot != nil {
		r.fromSpec(p, *c.slot, c.Fields, at)
	} else if p.Type = r.hookType(c.Param, at); p.Type == nil {
		return nil
	}
	if c.Description.IsSet() {
		p.Description = strings.TrimSpace(c.Description.Value)
	}
	r.limits(p, c.ParamOptions)
	p.Default, p.Constant = r.literal(p, c.Default), r.literal(p, c.Value)

	if at := cmp.Or(c.Default.Pos, c.Value.Pos); at.IsSet() && p.Type.Kind == api.List {
		r.problems.Addf(at, "%q is a list, which can have neither a default nor a constant value", p.Name)
	}

	needed := c.slot != nil && c.slot.required()
	p.Required = c.Required.Or(needed) && p.Default == nil && !p.Hidden
	switch {
	case c.Required.Value && c.Default.IsSet():
		r.problems.Addf(c.Default.Pos, "%q is required, so its default would never be used", p.Name)
	case at.hook:
	case c.slot == nil:
		r.problems.Addf(c.Type.Pos, needsHook, p.Name)
	case p.Hidden:
		r.problems.Addf(c.Hidden.Pos, "%q is hidden, but there is no hook to set it", p.Name)
	case needed && !p.Required && !c.Default.IsSet() && !c.Value.IsSet():
		r.problems.Addf(c.Required.Pos, "%s requires %q, which nothing supplies when it is left out; give it a default", at.operation.Name, c.slot)
	}
	p.Pointer = !p.Required && p.Default == nil && (c.KeepEmpty.Value || p.Type.Kind == api.Object || !needed && zeroMatters(p, c.slot))
	return p
}

// fromSpec gives a parameter the type, limits and description of its slot.
func (r *resolver) fromSpec(p *Param, s slot, fields manifest.Params, at site) {
	f := s.field()
	inner := f.Schema.Innermost()
	p.Type = r.inputType(f.Schema, f.Name, fields, at)
	p.Description = api.Summary(f.Description, specDescriptionLimit)
	p.Limits, p.Format = inner.Limits, inner.Format
	p.MinItems, p.MaxItems = f.Schema.Limits.MinItems, f.Schema.Limits.MaxItems
	if p.Pattern != "" {
		p.Regexp = r.pattern(p.Pattern, r.API.Pos(inner.At))
	}
	if inner.Kind != api.String {
		p.Enum = nil
	}
}

// zeroMatters reports whether "", 0 or false in a slot means something other
// than leaving the slot empty, and is a value that a caller may give.
func zeroMatters(p *Param, s *slot) bool {
	switch {
	case s == nil || !p.Type.Kind.IsScalar():
		return false
	case p.Type.Kind == api.Boolean:
		return true
	case s.in != inBody:
		return false
	case p.Type.Kind == api.String:
		return p.Enum == nil && p.MinLength == 0 && (p.Regexp == nil || matchesEmpty(p.Pattern))
	}
	return p.Min == nil || *p.Min <= 0
}

func matchesEmpty(pattern string) bool {
	matches, _ := regexp.MatchString(pattern, "") // A bad pattern is reported elsewhere.
	return matches
}

// limits applies the options that narrow or change a value.
func (r *resolver) limits(p *Param, o manifest.ParamOptions) {
	var enumAt diag.Pos
	if len(o.Enum) > 0 {
		enumAt = o.Enum[0].Pos
	}
	r.checkOptions(p.Name, p.Type, []option{
		{"enum", enumAt, api.String}, {"map", firstKey(o.Map), api.String}, {"pattern", o.Pattern.Pos, api.String},
		{"minLength", o.MinLength.Pos, api.String}, {"maxLength", o.MaxLength.Pos, api.String}, {"maxBytes", o.MaxBytes.Pos, api.String},
		{"trim", o.Trim.Pos, api.String}, {"trimPrefix", o.TrimPrefix.Pos, api.String}, {"prepend", o.Prepend.Pos, api.String},
		{"min", o.Min.Pos, api.Integer}, {"max", o.Max.Pos, api.Integer}, {"clamp", o.Clamp.Pos, api.Integer},
		{"minItems", o.MinItems.Pos, api.List}, {"maxItems", o.MaxItems.Pos, api.List},
	})
	if sent := cmp.Or(firstKey(o.Map), o.Prepend.Pos); sent.IsSet() && p.Type.Kind == api.List {
		r.problems.Addf(sent, "map and prepend apply to one string, and %q is a list", p.Name)
	}
	if p.Type.Innermost().Kind == api.String {
		r.enum(p, o)
	}

	override := func(limit *int64, with manifest.Int) {
		if with.IsSet() {
			*limit = with.Value
		}
	}
	override(&p.MinLength, o.MinLength)
	override(&p.MaxLength, o.MaxLength)
	override(&p.MaxBytes, o.MaxBytes)
	override(&p.MinItems, o.MinItems)
	override(&p.MaxItems, o.MaxItems)
	if o.Min.IsSet() {
		p.Min = &o.Min.Value
	}
	if o.Max.IsSet() {
		p.Max = &o.Max.Value
	}
	if at := cmp.Or(o.Min.Pos, o.Max.Pos); at.IsSet() && p.Min != nil && p.Max != nil && *p.Min > *p.Max {
		r.problems.Addf(at, "no integer is at least %d and at most %d", *p.Min, *p.Max)
	}
	if o.Pattern.IsSet() {
		p.Pattern, p.Regexp = o.Pattern.Value, r.pattern(o.Pattern.Value, o.Pattern.Pos)
	}
	p.Clamp, p.Trim, p.TrimPrefix, p.Prepend = o.Clamp.Value, o.Trim.Value, o.TrimPrefix.Value, o.Prepend.Value
}

// enum narrows a string to the values of enum or map, which the spec must allow.
func (r *resolver) enum(p *Param, o manifest.ParamOptions) {
	var offered []string
	for _, value := range o.Enum {
		r.literal(p, value)
		offered = append(offered, value.Value)
	}
	for _, entry := range o.Map {
		r.literal(p, manifest.Scalar{Text: entry.Value, Type: string(api.String)})
		offered = append(offered, entry.Key.Value)
	}
	if offered != nil {
		p.Enum = offered
	}
	p.Table = r.table(p.Name, o.Map, "")
}

// literal checks a value from the manifest against the parameter's type and
// limits. It returns nil if the value was not written.
func (r *resolver) literal(p *Param, value manifest.Scalar) *manifest.Scalar {
	if !value.IsSet() {
		return nil
	}
	kind := p.Type.Innermost().Kind
	n, notInteger := strconv.ParseInt(value.Value, 10, 64)
	_, notNumber := strconv.ParseFloat(value.Value, 64)
	switch {
	case kind == api.Number && value.Type != string(api.String) && notNumber == nil:
	case value.Type != string(kind) || kind == api.Integer && notInteger != nil || kind == api.Number:
		r.problems.Addf(value.Pos, "%q takes type %s, but %s has type %s", p.Name, p.Type, value.Value, value.Type)
	case kind == api.String && p.Enum != nil && !slices.Contains(p.Enum, value.Value):
		r.problems.Unknown(value.Pos, "value of "+p.Name, value.Value, p.Enum)
	case kind == api.Integer && (p.Min != nil && n < *p.Min || p.Max != nil && n > *p.Max):
		r.problems.Addf(value.Pos, "%d is outside the range of %q", n, p.Name)
	case kind == api.Integer:
		value.Value = strconv.FormatInt(n, 10)
	case kind == api.Boolean:
		value.Value = strings.ToLower(value.Value)
	}
	return &value
}
