package resolve

import (
	"cmp"

	"origin-mcp/gen/api"
	"origin-mcp/gen/model"
)

// wholeShape returns the shape that holds all of an object's members.
func (r *resolver) wholeShape(schema *api.Schema, fallbackName string) *model.Shape {
	if s := r.wholeShapes[schema]; s != nil {
		return s
	}
	s := &model.Shape{GoName: r.globals.take("Origin" + model.Exported(cmp.Or(schema.Name, fallbackName))), Decoded: true}
	r.wholeShapes[schema] = s
	r.Shapes = append(r.Shapes, s)
	for _, f := range schema.Fields {
		m := &model.Member{Name: f.Name, Sources: []model.Source{{Steps: []model.Step{{Key: f.Name}}}}}
		m.Type = r.resultType(f.Schema, func(object *api.Schema) *model.Shape { return r.wholeShape(object, s.GoName+model.Exported(f.Name)) })
		// The spec does not say which absent numbers and flags mean zero.
		write := model.AsSent
		if m.Type.Kind == api.String || m.Type.Kind == api.List {
			write = ""
		}
		setWrite(m, write)
		addMember(s, m)
	}
	return s
}

// resultType returns the type of a value in a reply. It is nil if shapeOf returns nil.
func (r *resolver) resultType(s *api.Schema, shapeOf func(*api.Schema) *model.Shape) *model.Type {
	t := &model.Type{Kind: s.Kind}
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
