// Package api reduces an OpenAPI document to what tools are made of: operations,
// and schemas with every reference and allOf resolved.
package api

import (
	"strings"

	"github.com/getkin/kin-openapi/openapi3"
)

// An API is a loaded spec.
type API struct {
	// Operations are in order of path, then method.
	Operations []*Operation
	// Scopes lists every scope that an operation names, sorted.
	Scopes []string
	byName map[string]*Operation

	document *openapi3.T
	source   *source
	actions  []Action
	// published returns the document without the overlay, as JSON values.
	published func() any
}

// Operation finds an operation by its ID, with or without the service prefix.
func (a *API) Operation(name string) *Operation {
	return a.byName[name]
}

// ShortName returns an operationId without its service prefix.
func ShortName(id string) string { return servicePrefix.ReplaceAllString(id, "") }

// Names lists the operations' names.
func (a *API) Names() []string {
	names := make([]string, len(a.Operations))
	for i, o := range a.Operations {
		names[i] = o.Name
	}
	return names
}

// An Operation is one method on one path.
type Operation struct {
	// Name is the operationId without its service prefix.
	Name         string
	Method, Path string
	Description  string
	At           Location

	// TokenKinds is nil if the spec does not say.
	TokenKinds []string
	Scopes     []string
	// Ambient says that every accepted credential has the scopes.
	Ambient bool

	// Points is what it costs of the rate limit, or zero if the spec does not say.
	Points int
	// Revision names the parameter that alone decides the reply if it is a full SHA.
	Revision string

	// PathParams are in the path's order.
	PathParams, QueryParams []*Field
	// Body is nil if the operation takes none.
	Body *Schema
	// Reply is an object, or nil if the operation never answers with a body.
	Reply *Schema
	// NoContent says that a success may come without a body.
	NoContent bool

	// Obstacles are the reasons why the operation cannot be a tool.
	Obstacles []Obstacle
}

// An Obstacle is something in the spec that the compiler cannot handle.
type Obstacle struct {
	At     Location
	Reason string
}

// A Field is a parameter, or a member of an object.
type Field struct {
	Name, Description  string
	Schema             *Schema
	Required, ReadOnly bool
	// PathValue is a path parameter's x-path-value: segments, prefix, text or empty.
	PathValue string
	// Style and Explode say how a query parameter is serialised.
	Style   string
	Explode *bool
}

// A Kind is the sort of value that a schema describes.
type Kind string

// The kinds. Those that JSON Schema has bear its names.
const (
	String  Kind = "string"
	Integer Kind = "integer"
	Number  Kind = "number"
	Boolean Kind = "boolean"
	List    Kind = "array"
	Object  Kind = "object"
	// FreeForm is an object whose members cannot be listed, such as a map.
	FreeForm Kind = "free-form object"
	// Anything is a value of more than one possible type.
	Anything Kind = "value of any type"
)

// IsScalar reports whether k is a string, a number or a boolean.
func (k Kind) IsScalar() bool {
	return k == String || k == Integer || k == Number || k == Boolean
}

// A Schema describes a value. Schemas may refer to themselves.
type Schema struct {
	// Name is set for a schema among the document's components.
	Name string
	At   Location
	Kind Kind
	// Quoted marks an integer that travels as a string.
	Quoted bool
	Format string
	Limits Limits
	// Fields of an Object, required ones first and otherwise by name. A FreeForm
	// may have some too.
	Fields []*Field
	// Items of a List, or the values of a FreeForm that is a map.
	Items *Schema
	// BareArray names the field that an array in place of this object stands for.
	BareArray string

	// flaw says why the schema is not valid OpenAPI, if it is not.
	flaw string
}

// Limits narrow the values of a type. A zero length or count is no limit.
type Limits struct {
	Enum                 []string
	Min, Max             *int64
	MinLength, MaxLength int64
	MinItems, MaxItems   int64
	Pattern              string
}

// Field returns the named field, or nil. A nil schema has none.
func (s *Schema) Field(name string) *Field {
	if s != nil {
		for _, f := range s.Fields {
			if f.Name == name {
				return f
			}
		}
	}
	return nil
}

// Innermost returns the schema inside any number of lists.
func (s *Schema) Innermost() *Schema {
	for s.Kind == List {
		s = s.Items
	}
	return s
}

// FieldNames lists the fields' names.
func FieldNames(fields []*Field) []string {
	names := make([]string, len(fields))
	for i, f := range fields {
		names[i] = f.Name
	}
	return names
}

// Summary returns the sentences at the start of a description that fit in about
// limit bytes, and always the first.
func Summary(description string, limit int) string {
	text := strings.Join(strings.Fields(description), " ")
	end := 0
	for sentence := range strings.SplitAfterSeq(text, ". ") {
		if end > 0 && end+len(sentence) > limit {
			break
		}
		end += len(sentence)
	}
	return strings.TrimSpace(text[:end])
}
