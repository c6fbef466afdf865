package emit

import (
	"encoding/json"
	"math"
	"slices"
	"strconv"

	"github.com/invopop/jsonschema"

	"origin-mcp/gen/api"
	"origin-mcp/gen/model"
)

// Input schemas use only what every common client and model takes: no
// references, no unions, properties on every object and items on every array.

func objectSchema() *jsonschema.Schema {
	return &jsonschema.Schema{Type: string(api.Object), Properties: jsonschema.NewProperties()}
}

// inputSchema describes in, which lies within the outer objects.
func inputSchema(in *model.Input, outer []*model.Input) *jsonschema.Schema {
	schema := objectSchema()
	if slices.Contains(outer, in) {
		schema.Description = "An object like the one that holds it."
		return schema
	}
	for _, p := range in.Offered() {
		schema.Properties.Set(p.Name, paramSchema(p, append(outer, in)))
		if p.Required {
			schema.Required = append(schema.Required, p.Name)
		}
	}
	return schema
}

func paramSchema(p *model.Param, outer []*model.Input) *jsonschema.Schema {
	schema := valueSchema(p, p.Type, outer)
	schema.MinItems, schema.MaxItems = positive(p.MinItems), positive(p.MaxItems)
	if p.Description != "" {
		schema.Description = p.Description
	}
	if p.Default != nil {
		schema.Default = json.RawMessage(p.Default.Value)
		if p.Type.Kind == api.String {
			schema.Default = p.Default.Value
		}
	}
	return schema
}

// valueSchema leaves out the bounds that no model would cross unprompted, since
// it pays for every byte. The server checks them all the same.
func valueSchema(p *model.Param, t *model.Type, outer []*model.Input) *jsonschema.Schema {
	schema := &jsonschema.Schema{Type: string(t.Kind)}
	switch t.Kind {
	case api.List:
		schema.Items = valueSchema(p, t.Items, outer)
	case api.Object:
		return inputSchema(t.Input, outer)
	case api.FreeForm:
		return freeFormSchema(t.Schema)
	case api.String:
		for _, value := range p.Enum {
			schema.Enum = append(schema.Enum, value)
		}
		schema.MaxLength, schema.Pattern = positive(p.MaxLength), p.Pattern
		if p.MinLength > 1 {
			schema.MinLength = positive(p.MinLength)
		}
		if p.Format == "date-time" {
			schema.Format = p.Format
		}
	case api.Integer:
		obvious := p.Min == nil || *p.Min == 0 || *p.Min == 1
		if !obvious && *p.Min > math.MinInt32 {
			schema.Minimum = json.Number(strconv.FormatInt(*p.Min, 10))
		}
		if p.Max != nil && *p.Max < math.MaxInt32 {
			schema.Maximum = json.Number(strconv.FormatInt(*p.Max, 10))
		}
	}
	return schema
}

// freeFormSchema describes an object that is passed on unread, one level deep.
func freeFormSchema(s *api.Schema) *jsonschema.Schema {
	schema := objectSchema()
	schema.AdditionalProperties = jsonschema.TrueSchema
	if s == nil {
		return schema
	}
	if s.Items != nil && s.Items.Kind.IsScalar() {
		schema.AdditionalProperties = asSent(s.Items)
	}
	for _, f := range s.Fields {
		if f.Schema.Kind.IsScalar() && !f.ReadOnly {
			schema.Properties.Set(f.Name, asSent(f.Schema))
		}
	}
	return schema
}

// asSent describes a single value in the form in which it travels.
func asSent(s *api.Schema) *jsonschema.Schema {
	if s.Quoted {
		return &jsonschema.Schema{Type: string(api.String)}
	}
	return &jsonschema.Schema{Type: string(s.Kind)}
}

func positive(n int64) *uint64 {
	if n <= 0 {
		return nil
	}
	return new(uint64(n))
}
