package api

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"slices"
	"strconv"

	"github.com/getkin/kin-openapi/openapi3"
)

// A converter makes one Schema for each of kin-openapi's, which is what ends
// the walk through a recursive one.
type converter struct {
	done map[*openapi3.Schema]*Schema
}

func newConverter() *converter { return &converter{map[*openapi3.Schema]*Schema{}} }

// A part is a schema and where it is written.
type part struct {
	*openapi3.Schema
	at Location
}

func locate(ref *openapi3.SchemaRef, at Location) part {
	if ref.Ref != "" {
		at = refLocation(ref.Ref)
	}
	return part{ref.Value, at}
}

func (c *converter) schema(ref *openapi3.SchemaRef, at Location) *Schema {
	p := unwrap(locate(ref, at))
	if s := c.done[p.Schema]; s != nil {
		return s
	}
	s := &Schema{At: p.at, Kind: Anything}
	c.done[p.Schema] = s
	if len(p.at) == 3 && p.at[0] == "components" {
		s.Name = p.at[2]
	}

	parts := flatten(p, nil)
	for _, p := range parts {
		s.absorb(p.Schema)
	}
	switch s.Kind {
	case List:
		c.items(s, parts)
	case Object:
		c.fields(s, parts)
	case String:
		if s.Format == "int64" || s.Format == "uint64" {
			s.Kind, s.Quoted = Integer, true
		}
	}
	if s.Kind == Integer {
		s.boundByFormat()
	}
	return s
}

// unwrap returns the schema that p stands for, if p only adds a description to
// it or lets it be null. Any limits that p adds are left to Origin.
func unwrap(p part) part {
	for seen := map[*openapi3.Schema]bool{}; !seen[p.Schema] && len(p.Properties) == 0 && len(p.Required) == 0; {
		seen[p.Schema] = true
		inner := slices.DeleteFunc(slices.Concat(p.AllOf, p.AnyOf, p.OneOf), func(r *openapi3.SchemaRef) bool {
			return r.Value.Type.Is(openapi3.TypeNull)
		})
		if len(inner) == 1 {
			p = locate(inner[0], p.at)
		}
	}
	return p
}

// flatten adds p and all that its allOf includes to parts.
func flatten(p part, parts []part) []part {
	if slices.ContainsFunc(parts, func(seen part) bool { return seen.Schema == p.Schema }) {
		return parts
	}
	parts = append(parts, p)
	for i, ref := range p.AllOf {
		parts = flatten(locate(ref, p.at.to("allOf", strconv.Itoa(i))), parts)
	}
	return parts
}

// absorb takes the type and limits of one part.
func (s *Schema) absorb(p *openapi3.Schema) {
	switch kind := kindOf(p); {
	case kind.IsScalar() || kind == List || kind == Object:
		s.Kind = kind
	case kind != Anything:
		s.flaw = fmt.Sprintf("%q is not a type in OpenAPI", kind)
	}
	s.Format = cmp.Or(s.Format, p.Format)
	if name, ok := p.Extensions["x-bare-array"].(string); ok {
		s.BareArray = name
	}

	l := &s.Limits
	for _, value := range append(slices.Clone(p.Enum), p.Const) {
		if text, ok := value.(string); ok {
			l.Enum = append(l.Enum, text)
		}
	}
	if p.Min != nil && *p.Min > math.MinInt64 {
		l.Min = new(int64(math.Ceil(*p.Min)))
	}
	if bound := exclusive(p.ExclusiveMin, p.Min); bound != nil && math.Abs(*bound) < math.MaxInt64 {
		l.Min = new(int64(math.Floor(*bound)) + 1)
	}
	if p.Max != nil && *p.Max < math.MaxInt64 {
		l.Max = new(int64(math.Floor(*p.Max)))
	}
	if bound := exclusive(p.ExclusiveMax, p.Max); bound != nil && math.Abs(*bound) < math.MaxInt64 {
		l.Max = new(int64(math.Ceil(*bound)) - 1)
	}
	l.MinLength, l.MinItems = max(l.MinLength, int64(p.MinLength)), max(l.MinItems, int64(p.MinItems))
	if p.MaxLength != nil {
		l.MaxLength = int64(*p.MaxLength)
	}
	if p.MaxItems != nil {
		l.MaxItems = int64(*p.MaxItems)
	}
	l.Pattern = cmp.Or(l.Pattern, p.Pattern)
}

// exclusive returns an exclusive bound, as either OpenAPI 3.0 or 3.1 writes it.
func exclusive(bound openapi3.ExclusiveBound, inclusive *float64) *float64 {
	if bound.IsTrue() {
		return inclusive
	}
	return bound.Value
}

func kindOf(p *openapi3.Schema) Kind {
	types := slices.DeleteFunc(slices.Clone(p.Type.Slice()), func(t string) bool { return t == openapi3.TypeNull })
	branches := slices.Concat(p.AnyOf, p.OneOf)
	notObject := func(r *openapi3.SchemaRef) bool {
		return !r.Value.Type.Is(openapi3.TypeObject) && len(r.Value.Properties) == 0
	}
	unionOfObjects := len(branches) > 0 && !slices.ContainsFunc(branches, notObject)
	switch {
	case len(types) == 1:
		return Kind(types[0])
	case len(types) == 0 && (len(p.Properties) > 0 || unionOfObjects):
		return Object
	}
	return Anything
}

func (s *Schema) boundByFormat() {
	l := &s.Limits
	switch s.Format {
	case "int32":
		l.Min, l.Max = cmp.Or(l.Min, new(int64(math.MinInt32))), cmp.Or(l.Max, new(int64(math.MaxInt32)))
	case "uint32":
		l.Min, l.Max = cmp.Or(l.Min, new(int64(0))), cmp.Or(l.Max, new(int64(math.MaxUint32)))
	case "uint64":
		l.Min = cmp.Or(l.Min, new(int64(0)))
	}
}

func (c *converter) items(s *Schema, parts []part) {
	s.Items = &Schema{At: s.At, Kind: Anything}
	for _, p := range parts {
		if p.Items == nil {
			continue
		}
		// A list of nothing but itself has no Go type; its items stay untyped.
		if items := c.schema(p.Items, p.at.to("items")); items.Innermost() != s.Items {
			s.Items = items
		}
	}
}

func (c *converter) fields(s *Schema, parts []part) {
	fields := map[string]*Field{}
	var required []string
	for _, p := range parts {
		required = append(required, p.Required...)
		for _, name := range slices.Sorted(maps.Keys(p.Properties)) {
			ref := p.Properties[name]
			fields[name] = &Field{
				Name:        name,
				Description: ref.Value.Description,
				ReadOnly:    ref.Value.ReadOnly,
				Schema:      c.schema(ref, p.at.to("properties", name)),
			}
		}
		extra := p.AdditionalProperties
		if extra.Schema != nil {
			s.Items = c.schema(extra.Schema, p.at.to("additionalProperties"))
		}
		open := extra.Schema != nil || extra.Has != nil && *extra.Has
		union := len(p.AnyOf)+len(p.OneOf) > 0
		if open || union {
			s.Kind = FreeForm
		}
	}
	if len(fields) == 0 && parts[0].Properties == nil {
		s.Kind = FreeForm
	}

	var optional []*Field
	for _, name := range slices.Sorted(maps.Keys(fields)) {
		f := fields[name]
		if f.Required = slices.Contains(required, name); f.Required {
			s.Fields = append(s.Fields, f)
		} else {
			optional = append(optional, f)
		}
	}
	s.Fields = append(s.Fields, optional...)
}
