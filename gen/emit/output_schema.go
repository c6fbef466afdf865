package emit

import (
	"reflect"
	"slices"

	"github.com/invopop/jsonschema"

	"origin-mcp/gen/api"
	"origin-mcp/gen/model"
	"origin-mcp/internal/tool/cut"
)

// Output schemas have no enums or formats, so that a value which Origin adds
// does not make a client reject the result.

// outputSchema covers failures too, since some clients validate those.
func outputSchema(t *model.Tool) *jsonschema.Schema {
	success := shapeSchema(t.Views[0].Result, nil)
	for _, v := range t.Views[1:] {
		merge(success, shapeSchema(v.Result, nil))
	}
	success.Properties.Set(model.Warning, &jsonschema.Schema{Type: string(api.String)})
	// A piece of a result lacks some of what the whole has.
	piece := objectSchema()
	piece.Required = []string{cut.Member}
	piece.Properties.Set(cut.Member, &jsonschema.Schema{Type: string(api.Object)})
	return &jsonschema.Schema{Type: string(api.Object), AnyOf: []*jsonschema.Schema{success, failureSchema(), piece}}
}

// merge widens schema so that it also describes another view's result.
func merge(schema, view *jsonschema.Schema) {
	schema.Required = slices.DeleteFunc(schema.Required, func(name string) bool { return !slices.Contains(view.Required, name) })
	for name, property := range view.Properties.FromOldest() {
		switch earlier := schema.Properties.Value(name); {
		case earlier == nil:
			schema.Properties.Set(name, property)
		case earlier.AnyOf != nil:
			earlier.AnyOf = append(earlier.AnyOf, property)
		case earlier.Properties != nil && property.Properties != nil:
			merge(earlier, property)
		case listsObjects(earlier) && listsObjects(property):
			merge(earlier.Items, property.Items)
		case !reflect.DeepEqual(earlier, property):
			schema.Properties.Set(name, &jsonschema.Schema{AnyOf: []*jsonschema.Schema{earlier, property}})
		}
	}
}

func listsObjects(s *jsonschema.Schema) bool { return s.Items != nil && s.Items.Properties != nil }

// shapeSchema describes shape, which lies within the outer ones.
func shapeSchema(shape *model.Shape, outer []*model.Shape) *jsonschema.Schema {
	schema := objectSchema()
	if slices.Contains(outer, shape) {
		return schema
	}
	for _, m := range shape.Members {
		if m.Write != model.Never {
			schema.Properties.Set(m.Name, memberSchema(m.Type, append(outer, shape)))
		}
		if m.Write == model.Always {
			schema.Required = append(schema.Required, m.Name)
		}
	}
	return schema
}

func memberSchema(t *model.Type, outer []*model.Shape) *jsonschema.Schema {
	switch t.Kind {
	case api.List:
		return &jsonschema.Schema{Type: string(t.Kind), Items: memberSchema(t.Items, outer)}
	case api.Object:
		return shapeSchema(t.Shape, outer)
	case api.FreeForm:
		return &jsonschema.Schema{Type: string(api.Object)}
	case api.Anything:
		// Without a keyword it would be written as true, which some clients refuse.
		return &jsonschema.Schema{Description: "Any value."}
	}
	return &jsonschema.Schema{Type: string(t.Kind)}
}

func failureSchema() *jsonschema.Schema {
	data := objectSchema()
	data.Required = []string{"category", "message", "requestId"}
	for _, name := range data.Required {
		data.Properties.Set(name, &jsonschema.Schema{Type: string(api.String)})
	}
	data.Properties.Set("retryAfterSeconds", &jsonschema.Schema{Type: string(api.Number)})
	data.Properties.Set("rateLimit", &jsonschema.Schema{Type: string(api.Object)})

	failure := objectSchema()
	failure.Required = []string{"data"}
	failure.Properties.Set("data", data)
	return failure
}
