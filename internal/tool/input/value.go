package input

import (
	"bytes"
	"fmt"
	"strconv"

	"github.com/go-faster/jx"

	"origin-mcp/internal/fault"
	"origin-mcp/internal/wire"
)

// A Value is one JSON value among the arguments, and knows its own path.
type Value struct {
	raw    jx.Raw
	parent *Value
	// name is the value's key in its parent, or empty for an item of a list.
	name     string
	index    int
	problems *fault.Arguments
}

// path spells where the value is, such as files[2].path.
func (v Value) path() string {
	switch {
	case v.parent == nil:
		return "arguments"
	case v.parent.parent == nil:
		return v.name
	case v.name == "":
		return v.parent.path() + "[" + strconv.Itoa(v.index) + "]"
	}
	return v.parent.path() + "." + v.name
}

// refuse records a problem with the value.
func (v Value) refuse(format string, values ...any) {
	switch {
	case len(*v.problems) < maxProblems:
		*v.problems = append(*v.problems, v.path()+": "+fmt.Sprintf(format, values...))
	case len(*v.problems) == maxProblems:
		*v.problems = append(*v.problems, "and more")
	}
}

// hopeless reports whether further problems would go unrecorded.
func (v Value) hopeless() bool { return len(*v.problems) > maxProblems }

// as returns the value as JSON of the given type, or records that it is not.
func (v Value) as(kind jx.Type, want string) (jx.Raw, bool) {
	if raw := coerced(v.raw, kind); raw.Type() == kind {
		return raw, true
	}
	v.mistyped(want)
	return nil, false
}

// coerced returns the JSON of the given type that a string holds, since some
// clients send every value as a string. Any other value stays as it is.
func coerced(raw jx.Raw, kind jx.Type) jx.Raw {
	if raw.Type() != kind {
		if inner := unquoted(raw); inner.Type() == kind && jx.Valid(inner) {
			return bytes.TrimSpace(inner)
		}
	}
	return raw
}

func (v Value) mistyped(want string) {
	v.refuse("must be %s, not %s", want, excerpt(v.raw))
}

// unquoted returns a string's content, and any other value as it is.
func unquoted(raw jx.Raw) jx.Raw {
	if text, ok := wire.Unquote(raw); ok {
		return text
	}
	return raw
}

// isBlank reports whether raw is one of the fillers that some models put in
// every optional parameter.
func isBlank(raw jx.Raw) bool {
	return isEmpty(raw) || raw.Type() == jx.Number && decimalOf(raw) == decimal{}
}

// isEmpty reports whether raw is a string, list or object with nothing in it.
func isEmpty(raw jx.Raw) bool {
	switch raw.Type() {
	case jx.String:
		return len(raw) == len(`""`)
	case jx.Array, jx.Object:
		return len(bytes.TrimSpace(raw[1:len(raw)-1])) == 0
	}
	return false
}

// excerpt shows a value in a message, briefly.
func excerpt(raw jx.Raw) string {
	const limit = 60
	text := string(raw[:min(len(raw), 4*limit+1)])
	if short := fmt.Sprintf("%.*s", limit, text); short != text {
		return short + "…"
	}
	return text
}
