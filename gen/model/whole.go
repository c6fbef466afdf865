package model

import (
	"cmp"

	"origin-mcp/gen/api"
)

// wholeShape returns the shape that holds all of an object's members.
func (r *resolver) wholeShape(schema *api.Schema, fallbackName string) *Shape {
	if s := r.wholeShapes[schema]; s != nil {
		return s
	}
	s := &Shape{GoName: r.globals.take("Origin" + Exported(cmp.Or(schema.Name, fallbackName))), Decoded: true}
	r.wholeShapes[schema] = s
	r.Shapes = append(r.Shapes, s)
	for _, f := range schema.Fields {
		m := &Member{Name: f.Name, Sources: []Source{{Steps: []Step{{Key: f.Name}}}}}
		m.Type = r.resultType(f.Schema, func(object *api.Schema) *Shape { return r.wholeShape(object, s.GoName+Exported(f.Name)) })
		// The spec does not say which absent numbers and flags mean zero.
		write := AsSent
		if m.Type.Kind == api.String || m.Type.Kind == api.List {
			write = ""
		}
		m.setWrite(write)
		s.add(m)
	}
	return s
}

// resultType returns the type of a value in a reply. It is nil if shapeOf is.
func (r *resolver) resultType(s *api.Schema, shapeOf func(*api.Schema) *Shape) *Type {
	t := &Type{Kind: s.Kind}
	switch s.Kind {
	case api.List:
		if t.Items = r.resultType(s.Items, shapeOf); t.Items == nil {
			return nil
		}
	case api.Object:
		if t.Shape = shapeOf(s); t.Shape == nil {
			return nil
		}
	}
	return t
}
