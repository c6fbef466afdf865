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

// as returns the value as JSON of the given type. Some clients send every
// value as a string, so JSON of that type inside a string will do.
func (v Value) as(kind jx.Type, want string) (jx.Raw, bool) {
	if v.raw.Type() == kind {
		return v.raw, true
	}
	if inner := unquoted(v.raw); inner.Type() == kind && jx.Valid(inner) {
		return bytes.TrimSpace(inner), true
	}
	v.mistyped(want)
	return nil, false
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
	switch string(raw) {
	case `""`, `0`, `[]`, `{}`:
		return true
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
