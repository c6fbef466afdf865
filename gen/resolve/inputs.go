package resolve

import (
	"cmp"
	"fmt"
	"strings"

	"origin-mcp/gen/api"
	"origin-mcp/gen/manifest"
	"origin-mcp/gen/model"
)

// A pickedKey identifies a list of fields, so that one which is repeated is one
// Go type.
type pickedKey struct {
	fields string
	schema *api.Schema
}

// inputType returns the type of an argument that fills a slot.
func (r *resolver) inputType(s *api.Schema, name string, fields manifest.Params, at site) *model.Type {
	t := &model.Type{Kind: s.Kind, Quoted: s.Quoted}
	switch {
	case len(fields) > 0 && s.Innermost().Kind != api.Object:
		r.problems.Addf(cmp.Or(fields[0].Name.Pos, at.pos), "fields needs an object whose members the spec lists, but %q holds type %s", name, s.Innermost().Kind)
		return r.inputType(s, name, nil, at)
	case s.Kind == api.List:
		t.Items = r.inputType(s.Items, singular(name), fields, at)
	case len(fields) > 0:
		t.Input = r.pickedInput(s, name, fields, at)
	case s.Kind == api.Object:
		t.Input = r.wholeInput(s, name, at)
	case s.Kind == api.FreeForm:
		t.Schema = s
	case s.Kind == api.Anything:
		r.refuse(at.operation, at.pos, api.Obstacle{At: s.At, Reason: fmt.Sprintf(
			"%q may have more than one type, which common clients refuse in a tool's input", name)})
	}
	return t
}

// wholeInput returns the struct that holds all of an object's writable fields.
func (r *resolver) wholeInput(s *api.Schema, name string, at site) *model.Input {
	if in := r.wholeInputs[s]; in != nil {
		return in
	}
	in := r.newInput(model.Exported(strings.TrimSuffix(cmp.Or(s.Name, name), "Input")), "Input")
	r.wholeInputs[s] = in
	cs := &claims{slots: fieldSlots(inBody, s.Fields)}
	cs.imply(func(slot) bool { return true }, at.pos)
	r.fillInput(in, s, cs.list, at)
	return in
}

// pickedInput returns the struct for the declared fields of an object. The
// schema is nil if the object is only for a hook.
func (r *resolver) pickedInput(s *api.Schema, name string, fields manifest.Params, at site) *model.Input {
	key := pickedKey{manifest.Fingerprint(fields), s}
	// A repeat is resolved too, and thrown away: its mistakes depend on where it is.
	in := new(model.Input)
	if r.pickedInputs[key] == nil {
		in = r.newInput(model.Exported(name), "Arg")
		r.pickedInputs[key] = in
	}
	cs := &claims{problems: r.problems, owner: name}
	if s != nil {
		cs.slots = fieldSlots(inBody, s.Fields)
	}
	for _, field := range fields {
		if s == nil && field.Name.IsSet() && !field.Keys.Has("type") {
			r.problems.Addf(field.Name.Pos, "%q needs a type, since the object that holds it is only for a hook", field.Name.Value)
		} else {
			cs.declareAll(manifest.Params{field})
		}
	}
	r.fillInput(in, s, cs.list, at)
	if s != nil && !cs.doubtful {
		for _, missing := range missingFromBody(in.Body, s, "") {
			r.problems.Addf(fields[0].Name.Pos, "%s requires %q, which nothing supplies; add it to fields", name, missing)
		}
	}
	return r.pickedInputs[key]
}

func (r *resolver) newInput(name, suffix string) *model.Input {
	in := &model.Input{GoName: r.globals.take(name, suffix) + suffix}
	r.Inputs = append(r.Inputs, in)
	return in
}

func (r *resolver) fillInput(in *model.Input, s *api.Schema, claims []claim, at site) {
	if s != nil {
		in.Body = &model.Node{Required: true}
	}
	names := fieldScope()
	for _, c := range claims {
		r.forbid(c.Keys, "inside fields", "implies", "repository")
		p := r.param(c, at)
		if p == nil {
			continue
		}
		// A struct cannot hold itself by value.
		p.Pointer = p.Pointer || p.Type.Input != nil && !r.completed[p.Type.Input]
		if c.slot != nil {
			place(in.Body, *c.slot, p)
		}
		if p.Constant == nil {
			p.Field = names.take(model.Exported(p.Name))
			in.Params = append(in.Params, p)
		}
	}
	r.completed[in] = true
}

// hookType returns the type of a parameter that only a hook reads, or nil.
func (r *resolver) hookType(p manifest.Param, at site) *model.Type {
	r.forbid(p.Keys, "to a parameter with a type, which is never sent", "to", "value", "prepend", "map")
	t := r.parseType(p.Type)
	if t == nil {
		return nil
	}
	switch inner := t.Innermost(); {
	case inner.Kind == api.Object && len(p.Fields) > 0:
		name := p.Name.Value
		if t.Kind == api.List {
			name = singular(name)
		}
		inner.Input = r.pickedInput(nil, name, p.Fields, at)
	case inner.Kind == api.Object:
		inner.Kind = api.FreeForm
	case len(p.Fields) > 0:
		r.problems.Addf(p.Type.Pos, "fields needs type object, but %q has type %s", p.Name.Value, t)
	}
	return t
}
