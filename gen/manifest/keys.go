package manifest

import (
	"fmt"
	"reflect"
	"slices"
	"strings"

	"origin-mcp/gen/diag"
)

// A Key is one key of a mapping in the manifest.
type Key struct {
	Name, Doc string
	Required  bool
	// filled marks a list or mapping that would mean nothing if it were empty.
	filled bool
	index  []int
}

// KeysOf lists the keys of one of this package's struct types.
func KeysOf[T any]() []Key { return keysOf(reflect.TypeFor[T]()) }

func keysOf(t reflect.Type) (keys []Key) {
	for _, field := range reflect.VisibleFields(t) {
		if doc := field.Tag.Get("doc"); doc != "" {
			name, optional := strings.CutSuffix(field.Tag.Get("json"), ",omitzero")
			keys = append(keys, Key{name, doc, !optional, field.Tag.Get("empty") == "no", field.Index})
		}
	}
	return keys
}

// Written lists the keys that a mapping was written with.
type Written []Text

// Has reports whether the key was written.
func (w Written) Has(key string) bool { return w.Among(key) != nil }

// Among returns those of the keys that were written.
func (w Written) Among(keys ...string) (found Written) {
	for _, key := range w {
		if slices.Contains(keys, key.Value) {
			found = append(found, key)
		}
	}
	return found
}

// Over returns the options, with base's in place of those that were not written.
func (o ParamOptions) Over(base ParamOptions) ParamOptions {
	own, fallbacks := reflect.ValueOf(&o).Elem(), reflect.ValueOf(base)
	for _, key := range paramKeys {
		if inherited := base.Keys.Among(key.Name); inherited != nil && !o.Keys.Has(key.Name) {
			own.FieldByIndex(key.index).Set(fallbacks.FieldByIndex(key.index))
			o.Keys = slices.Concat(o.Keys, inherited)
		}
	}
	return o
}

// Differing returns the written keys whose values are not those in other.
func (o ParamOptions) Differing(other ParamOptions) (differing Written) {
	own, others := reflect.ValueOf(o), reflect.ValueOf(other)
	for _, key := range paramKeys {
		if Fingerprint(own.FieldByIndex(key.index).Interface()) != Fingerprint(others.FieldByIndex(key.index).Interface()) {
			differing = append(differing, o.Keys.Among(key.Name)...)
		}
	}
	return differing
}

var paramKeys = KeysOf[ParamOptions]()

// Fingerprint is the same for two parts of a manifest if they say the same,
// wherever and in whatever style they are written.
func Fingerprint[T any](part T) string {
	var out strings.Builder
	fingerprint(&out, reflect.ValueOf(part))
	return out.String()
}

func fingerprint(out *strings.Builder, v reflect.Value) {
	out.WriteByte('(')
	switch {
	case v.Type() == reflect.TypeFor[Written]():
	case v.Type() == reflect.TypeFor[diag.Pos]():
		fmt.Fprint(out, !v.IsZero())
	case v.Kind() == reflect.Struct:
		for _, field := range v.Fields() {
			fingerprint(out, field)
		}
	case v.Kind() == reflect.Slice:
		for _, item := range v.Seq2() {
			fingerprint(out, item)
		}
	default:
		fmt.Fprintf(out, "%#v", v)
	}
	out.WriteByte(')')
}
