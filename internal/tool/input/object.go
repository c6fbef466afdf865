// Package input reads a tool call's arguments. Generated code asks for each
// parameter by name and rule; the package coerces, checks, and gathers every
// problem into one error.
package input

import (
	"bytes"
	"fmt"
	"slices"
	"strings"

	"github.com/go-faster/jx"

	"origin-mcp/internal/fault"
	"origin-mcp/internal/fault/suggest"
	"origin-mcp/internal/wire"
)

const (
	// maxMembers is far above any tool's number of parameters.
	maxMembers = 256
	// maxProblems keeps the error for a long, wrong list readable.
	maxProblems = 40
)

// A Reader fills itself from an object of arguments.
type Reader interface {
	Read(*Object)
}

// An Object is the arguments of a call, or an object nested in them.
type Object struct {
	// at is where the object is, and says nothing for the arguments themselves.
	at      Value
	members []member
	home    *Repository
}

type member struct {
	// param is the parameter that the member is for, and spelled the name that
	// the caller used, which differs for an alias.
	param, spelled string
	raw            jx.Raw
	// anyCase marks a value that agrees with another in a different letter case.
	anyCase bool
	claimed bool
}

// Parse fills args from a JSON object; no data, or null, is an empty one. The
// error is a [fault.Arguments].
func Parse(data []byte, args Reader) error { return ParseIn(nil, data, args) }

// ParseIn is [Parse] with a default for the repository, unless home is nil.
func ParseIn(home *Repository, data []byte, args Reader) error {
	var problems fault.Arguments
	root := Value{raw: data, problems: &problems}
	if kind := root.raw.Type(); len(data) == 0 || kind == jx.Null {
		root.raw = jx.Raw("{}")
	}
	root.readIn(home, args)
	if len(problems) > 0 {
		return problems
	}
	return nil
}

// readInto parses the value as an object.
func (v Value) readInto(target Reader) { v.readIn(nil, target) }

func (v Value) readIn(home *Repository, target Reader) {
	raw, ok := v.as(jx.Object, "an object")
	if !ok {
		return
	}
	in := &Object{at: v, home: home, members: make([]member, 0, 4)}
	if err := in.add(raw, ""); err != nil {
		v.refuse("%v", err)
		return
	}
	target.Read(in)
}

// add takes the members of a JSON object. Null means absent.
func (in *Object) add(object jx.Raw, prefix string) error {
	return jx.DecodeBytes(object).ObjBytes(func(d *jx.Decoder, key []byte) error {
		if len(in.members) == maxMembers {
			return fmt.Errorf("more than %d members", maxMembers)
		}
		name := string(key)
		d.Next() // Past any space, which Raw would keep.
		raw, err := d.Raw()
		if err == nil && raw.Type() != jx.Null {
			in.members = append(in.members, member{param: name, spelled: prefix + name, raw: raw})
		}
		return err
	})
}

func (in *Object) value(name string, raw jx.Raw) Value {
	return Value{raw: raw, parent: &in.at, name: name, problems: in.at.problems}
}

// claim returns the value given for a parameter, under any of its names, and
// refuses two that disagree. kind is the JSON type that the parameter takes.
func (in *Object) claim(param string, kind jx.Type) (Value, bool) {
	var chosen *member
	for i := range in.members {
		m := &in.members[i]
		if m.param != param {
			continue
		}
		m.claimed, m.raw = true, coerced(m.raw, kind)
		switch {
		case chosen == nil || isBlank(chosen.raw):
			chosen = m
		case !isBlank(m.raw) && !agree(chosen, m):
			in.value(param, nil).refuse("%s gives %s but %s gives %s; give only one",
				chosen.spelled, excerpt(chosen.raw), m.spelled, excerpt(m.raw))
		}
	}
	if chosen == nil {
		return in.value(param, nil), false
	}
	return in.value(chosen.spelled, chosen.raw), true
}

func agree(a, b *member) bool {
	if a.raw.Type() == jx.Number && b.raw.Type() == jx.Number {
		return decimalOf(a.raw) == decimalOf(b.raw)
	}
	if a.raw.Type() != jx.String || b.raw.Type() != jx.String {
		return wire.Compact(a.raw) == wire.Compact(b.raw)
	}
	first, second := unquoted(a.raw), unquoted(b.raw)
	return bytes.Equal(first, second) || a.anyCase && bytes.EqualFold(first, second)
}

// forget treats the parameter as not given from now on.
func (in *Object) forget(param string) {
	in.members = slices.DeleteFunc(in.members, func(m member) bool { return m.param == param })
}

// Has reports whether the caller gave the parameter, which has been read, a value
// that is not empty. A zero that its rule takes is such a value.
func (in *Object) Has(param string) bool {
	return slices.ContainsFunc(in.members, func(m member) bool {
		return m.param == param && !isEmpty(m.raw)
	})
}

// RefuseOthers refuses every member that was not asked for. A misspelled filter
// that was dropped would make the whole list look like the answer.
func (in *Object) RefuseOthers(params ...string) {
	for _, m := range in.members {
		if m.claimed {
			continue
		}
		unknown := in.value(fmt.Sprintf("%.64s", m.spelled), nil)
		if len(params) == 0 {
			unknown.refuse("unknown parameter; there are none")
		} else {
			unknown.refuse("unknown parameter%s (the parameters are %s)", suggest.Hint(m.param, params), strings.Join(params, ", "))
		}
	}
}
