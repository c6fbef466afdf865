package wire

import (
	"bytes"
	"encoding/json"

	"github.com/go-faster/jx"
)

// Extend appends a zero item to a list and returns its address, so that a
// decoder can fill it in place.
func Extend[T any](list *[]T) *T {
	if *list == nil {
		*list = make([]T, 0, 4)
	}
	var zero T
	*list = append(*list, zero)
	return &(*list)[len(*list)-1]
}

// Fresh points p at a new zero value and returns that.
func Fresh[T any](p **T) *T {
	*p = new(T)
	return *p
}

// NonZero returns a pointer to v, or nil if v is its type's zero value.
func NonZero[T comparable](v T) *T {
	var zero T
	if v == zero {
		return nil
	}
	return new(v)
}

// NonEmpty returns a pointer to list, or nil if it has no items.
func NonEmpty[T any](list []T) *[]T {
	if len(list) == 0 {
		return nil
	}
	return new(list)
}

// Value returns what p points at, or the zero value if p is nil.
func Value[T any](p *T) (v T) {
	if p != nil {
		v = *p
	}
	return v
}

// Translate looks s up in table. What the table lacks passes unchanged, so a
// value that Origin adds later still reaches the caller.
func Translate(table map[string]string, s string) string {
	if to, ok := table[s]; ok {
		return to
	}
	return s
}

// Compact returns valid JSON on one line, which the stdio transport depends on.
func Compact(value []byte) Raw {
	var out bytes.Buffer
	if err := json.Compact(&out, value); err != nil {
		return ""
	}
	return Raw(out.String())
}

// Unquote returns what a JSON string says, and whether value is a string. The
// value must be valid, with no space around it; the text may point into it.
func Unquote(value []byte) (text []byte, ok bool) {
	switch {
	case len(value) == 0 || value[0] != '"':
		return nil, false
	case bytes.IndexByte(value, '\\') < 0:
		return value[1 : len(value)-1], true
	}
	text, _ = jx.DecodeBytes(value).StrAppend(make([]byte, 0, len(value)))
	return text, true
}
