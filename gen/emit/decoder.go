package emit

import (
	"fmt"
	"slices"

	"origin-mcp/gen/api"
	"origin-mcp/gen/model"
)

// A visit is a place in a reply that a shape's members need. The visits form a
// tree, which the decoder walks once.
type visit struct {
	key      string
	each     bool
	children []*visit
	// readers take the value, counters its length, and watchers its presence.
	readers, counters []*model.Member
	watchers          []watcher
}

type watcher struct {
	member *model.Member
	label  string
}

func plan(shape *model.Shape) *visit {
	root := new(visit)
	for _, m := range shape.Members {
		for _, source := range m.Sources {
			switch v := root.descend(source.Steps); m.Mode {
			case model.Value:
				v.readers = append(v.readers, m)
			case model.Count:
				v.counters, v.each = append(v.counters, m), true
			default:
				v.watchers = append(v.watchers, watcher{m, source.Label})
			}
		}
	}
	return root
}

func (v *visit) descend(steps []model.Step) *visit {
	for _, step := range steps {
		i := slices.IndexFunc(v.children, func(child *visit) bool { return child.key == step.Key })
		if i < 0 {
			i, v.children = len(v.children), append(v.children, &visit{key: step.Key})
		}
		v = v.children[i]
		v.each = v.each || step.Each
	}
	return v
}

func (s *source) decoder(shape *model.Shape) {
	s.comment("Decode reads the members that v needs from a reply, and skips the rest.")
	s.block(fmt.Sprintf("func (v *%s) Decode(r *wire.Reader)", shape.GoName), func() {
		for _, m := range shape.Members {
			if m.Constant != "" {
				s.linef("v.%s = %q", m.Field, m.Constant)
			}
		}
		s.visit(shape, plan(shape))
	})
	s.linef("")
}

const eachItem = "for more := r.FirstItem(); more; more = r.NextItem()"

func (s *source) visit(shape *model.Shape, v *visit) {
	if v.watchers != nil {
		s.block("if r.Present()", func() {
			for _, w := range v.watchers {
				if w.member.Mode == model.Which {
					s.linef("v.%s = %s", w.member.Field, converted(w.member, fmt.Sprintf("%q", w.label)))
				} else {
					s.linef("v.%s = true", w.member.Field)
				}
			}
		})
	}
	switch {
	case v.each:
		s.block(eachItem, func() {
			for _, m := range v.counters {
				s.linef("v.%s++", m.Field)
			}
			s.members(shape, v.children)
		})
	case len(v.readers) == 0:
		s.members(shape, v.children)
	case v.readers[0].Sources[0].ThroughList() && v.readers[0].Type.Innermost().Kind == api.Object:
		m := v.readers[0]
		s.block("if !r.Null()", func() { s.limited(shape, m, "\nr.Skip()", func() { s.item(shape, m, m.Type.Items, "v."+m.Field) }) })
	case v.readers[0].Type.Kind.IsScalar() || v.readers[0].Sources[0].ThroughList():
		s.scalar(shape, v.readers)
	default:
		m := v.readers[0]
		if m.Write == model.AsSent && m.Type.Kind == api.List {
			s.block("if r.Present()", func() { s.linef("v.%s = %s{}", m.Field, goType(m.Type)) })
		}
		s.composite(shape, m, m.Type, "v."+m.Field, m.Pointer)
	}
}

func (s *source) members(shape *model.Shape, children []*visit) {
	if children == nil {
		s.linef("r.Skip()")
		return
	}
	s.block("for key := r.FirstKey(); key != nil; key = r.NextKey()", func() {
		s.block("switch string(key)", func() {
			for _, child := range children {
				s.linef("case %q:", child.key)
				s.visit(shape, child)
			}
			s.linef("default:\nr.Skip()")
		})
	})
}

// scalar reads one value into each of the members.
func (s *source) scalar(shape *model.Shape, readers []*model.Member) {
	kind := readers[0].Type.Innermost().Kind
	if readers[0].Equals != "" {
		kind = api.String
	}
	condition := ""
	if slices.ContainsFunc(readers, func(m *model.Member) bool { return m.Pointer }) {
		condition = "!r.Null()"
	}
	s.when(condition, func() {
		value := "r." + scalars[kind].method + "()"
		if len(readers) > 1 || readers[0].Limit > 0 {
			s.linef("value := %s", value)
			value = "value"
		}
		for _, m := range readers {
			s.assign(shape, m, converted(m, value))
		}
	})
}

func (s *source) assign(shape *model.Shape, m *model.Member, value string) {
	field := "v." + m.Field
	switch {
	case m.Type.Kind == api.List:
		s.limited(shape, m, "", func() { s.linef("%s = append(%[1]s, %s)", field, value) })
	case m.Pointer:
		s.linef("%s = new(%s)", field, value)
	case len(m.Sources) > 1:
		s.linef("%s = cmp.Or(%[1]s, %s)", field, value)
	case m.Sticky:
		s.linef("%s = %s || %[1]s", field, value)
	default:
		s.linef("%s = %s", field, value)
	}
}

// limited writes add, for as long as the member's list has room.
func (s *source) limited(shape *model.Shape, m *model.Member, skip string, add func()) {
	if m.Limit == 0 {
		add()
		return
	}
	s.linef("if len(v.%s) < %d {", m.Field, m.Limit)
	add()
	s.linef("} else {")
	s.linef("v.%s, v.%s = true, %q%s", shape.Member(model.Truncated).Field, shape.Member(model.Note).Field, m.Rest, skip)
	s.linef("}")
}

// converted applies a member's changes to the expression for its value.
func converted(m *model.Member, value string) string {
	if m.Enum {
		value = fmt.Sprintf("wire.Enum(%s)", value)
	}
	if m.TrimPrefix != "" {
		value = fmt.Sprintf("strings.TrimPrefix(%s, %q)", value, m.TrimPrefix)
	}
	value = translated(m.Table, value)
	if m.Equals != "" {
		value = fmt.Sprintf("%s == %q", value, m.Equals)
	}
	return value
}

func translated(table *model.Table, value string) string {
	switch {
	case table == nil:
		return value
	case table.Otherwise != "":
		return fmt.Sprintf("cmp.Or(%s[%s], %q)", table.GoName, value, table.Otherwise)
	}
	return fmt.Sprintf("wire.Translate(%s, %s)", table.GoName, value)
}

// composite reads a list, an object or a free-form value into target.
func (s *source) composite(shape *model.Shape, m *model.Member, t *model.Type, target string, pointer bool) {
	switch {
	case t.Kind == api.Object && pointer:
		s.block("if !r.Null()", func() { s.linef("wire.Fresh(&%s).Decode(r)", target) })
	case t.Kind == api.Object:
		s.linef("%s.Decode(r)", target)
	case t.Kind != api.List:
		s.linef("%s = r.Raw()", target)
	case t != m.Type:
		s.block(eachItem, func() { s.item(shape, m, t.Items, target) })
	default:
		s.block(eachItem, func() { s.limited(shape, m, "\nr.Skip()", func() { s.item(shape, m, t.Items, target) }) })
	}
}

// item reads one more item into a list.
func (s *source) item(shape *model.Shape, m *model.Member, t *model.Type, list string) {
	switch t.Kind {
	case api.Object:
		s.linef("wire.Extend(&%s).Decode(r)", list)
	case api.List:
		s.linef("inner := wire.Extend(&%s)", list)
		s.composite(shape, m, t, "*inner", false)
	default:
		s.linef("%s = append(%[1]s, %s)", list, converted(m, "r."+scalars[t.Kind].method+"()"))
	}
}
