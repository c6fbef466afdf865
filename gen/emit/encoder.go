package emit

import (
	"fmt"
	"strings"

	"origin-mcp/gen/api"
	"origin-mcp/gen/model"
	"origin-mcp/internal/wire"
)

// shape writes a result's struct and its methods.
func (s *source) shape(shape *model.Shape) {
	s.comment("%s is a shape in a result.", shape.GoName)
	s.block("type "+shape.GoName+" struct", func() {
		for _, m := range shape.Members {
			s.linef("%s %s%s", m.Field, fieldType(m.Type, m.Pointer), memberNote(m))
		}
	})
	s.linef("")
	if shape.Decoded {
		s.decoder(shape)
	}
	s.comment("Encode writes v as callers see it.")
	s.block(fmt.Sprintf("func (v *%s) Encode(w *wire.Writer)", shape.GoName), func() {
		s.linef("w.BeginObject()")
		for _, m := range shape.Members {
			if m.Write != model.Never {
				field := "v." + m.Field
				s.when(written(m, field), func() { s.write(keyed(m.Name), m.Type, pointee(field, m.Type, m.Pointer)) })
			}
		}
		s.linef("w.EndObject()")
	})
	s.linef("")
}

func memberNote(m *model.Member) string {
	switch {
	case m.Write == model.Never:
		return " // Not shown to callers."
	case m.Sources == nil && m.Constant == "":
		return " // Not read from Origin."
	}
	return ""
}

// written returns the condition under which a member is in the result.
func written(m *model.Member, field string) string {
	switch {
	case m.Write == model.Always:
		return ""
	case m.Write == model.NonEmpty && m.Type.Kind == api.List:
		return "len(" + field + ") > 0"
	}
	return isSet(field, m.Type, m.Pointer)
}

// isSet returns the condition that a field holds something.
func isSet(field string, t *model.Type, pointer bool) string {
	if pointer || t.Kind == api.List {
		return field + " != nil"
	}
	return fmt.Sprintf(scalars[t.Kind].nonZero, field)
}

// pointee returns the expression for a field's value, once it is known to be set.
func pointee(field string, t *model.Type, pointer bool) string {
	if pointer && t.Kind != api.Object {
		return "*" + field
	}
	return field
}

// keyed returns the expression for a writer that has begun the named member.
func keyed(name string) string {
	escaped := wire.AppendQuoted(nil, name)
	return fmt.Sprintf("w.Key(%q)", escaped[1:len(escaped)-1])
}

// write writes a value with the writer that the expression w gives.
func (s *source) write(w string, t *model.Type, value string) {
	switch {
	case t.Kind == api.Object:
		s.linef("%s.Encode(%s)", value, w)
	case t.Kind == api.List:
		index := "i" + strings.Repeat("i", strings.Count(value, "["))
		s.linef("%s.BeginArray()", w)
		s.block(fmt.Sprintf("for %s := range %s", index, value), func() { s.write("w", t.Items, value+"["+index+"]") })
		s.linef("w.EndArray()")
	case t.Quoted:
		s.linef("%s.QuotedInt(%s)", w, value)
	default:
		s.linef("%s.%s(%s)", w, scalars[t.Kind].method, value)
	}
}

// shapesFile holds the named shapes, and those of whole replies.
func shapesFile(p *model.Program) ([]byte, error) {
	var s source
	for _, shape := range p.Shapes {
		s.shape(shape)
	}
	return s.file()
}
