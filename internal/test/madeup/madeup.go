// Package madeup makes values that fit schemas, for tests that must work on
// whatever the spec and the manifest hold.
package madeup

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/getkin/kin-openapi/openapi3"
)

// A Source makes up values, different ones wherever it can.
type Source struct {
	// All asks for optional members too, bar those in Without.
	All     bool
	Without []string
	// OuterItems is the length of a list that lies in no other. Default: 2.
	OuterItems uint64
	// Text makes a string that has no format or enum. n counts the values so far.
	Text func(schema *openapi3.Schema, n int) string

	count int
	outer []*openapi3.Schema
}

// Success returns an operation's first successful status, and a JSON body for
// it, or none if it has none.
func (s *Source) Success(operation *openapi3.Operation) (status int, body string) {
	responses := operation.Responses.Map()
	first := slices.Min(slices.Collect(maps.Keys(responses)))
	status, _ = strconv.Atoi(strings.ReplaceAll(first, "X", "0"))
	if media := responses[first].Value.Content.Get("application/json"); media != nil {
		data, _ := json.Marshal(s.Value(media.Schema.Value)) // Value makes only what encodes.
		body = string(data)
	}
	return status, body
}

// Value returns what encoding/json would read from a value of the schema, or
// nil where a schema would lie within itself for the second time.
func (s *Source) Value(schema *openapi3.Schema) any {
	if i := slices.Index(s.outer, schema); i >= 0 && slices.Contains(s.outer[i+1:], schema) {
		return nil
	}
	s.count, s.outer = s.count+1, append(s.outer, schema)
	defer func() { s.outer = s.outer[:len(s.outer)-1] }()
	switch {
	case len(schema.Enum) > 0:
		return schema.Enum[s.count%len(schema.Enum)]
	case len(schema.AllOf) == 1 && schema.Properties == nil:
		return s.Value(schema.AllOf[0].Value)
	case schema.Type.Includes("array"):
		return s.list(schema)
	case schema.Type.Includes("boolean"):
		return s.count%2 == 0
	case schema.Type.Includes("integer"):
		return s.integer(schema)
	case schema.Type.Includes("number"):
		return float64(s.count) + 0.5
	case schema.Format == "int64":
		return strconv.Itoa(1<<62 + s.count)
	case schema.Format == "date-time":
		return fmt.Sprintf("2026-01-02T03:04:%02dZ", s.count%60)
	case schema.Type.Includes("string"):
		return s.Text(schema, s.count)
	}
	return s.object(schema)
}

func (s *Source) integer(schema *openapi3.Schema) int {
	n := 1 + s.count%9
	if schema.Min != nil {
		n = max(n, int(*schema.Min))
	}
	if schema.Max != nil && float64(n) > *schema.Max {
		n = int(*schema.Max)
	}
	return n
}

func (s *Source) list(schema *openapi3.Schema) []any {
	length := max(2, schema.MinItems)
	isList := func(outer *openapi3.Schema) bool { return outer.Type.Includes("array") }
	if !slices.ContainsFunc(s.outer[:len(s.outer)-1], isList) {
		length = max(length, s.OuterItems)
	}
	if schema.MaxItems != nil {
		length = min(length, *schema.MaxItems)
	}
	items := []any{}
	for range length {
		if item := s.Value(schema.Items.Value); item != nil {
			items = append(items, item)
		}
	}
	return items
}

func (s *Source) object(schema *openapi3.Schema) any {
	// An input schema ends a recursion so, and does not say what is required.
	if strings.HasPrefix(schema.Description, "An object like") {
		return nil
	}
	object := map[string]any{}
	for _, part := range schema.AllOf {
		members, _ := s.Value(part.Value).(map[string]any)
		maps.Copy(object, members)
	}
	for _, name := range slices.Sorted(maps.Keys(schema.Properties)) {
		if s.All && !slices.Contains(s.Without, name) || slices.Contains(schema.Required, name) {
			if member := s.Value(schema.Properties[name].Value); member != nil {
				object[name] = member
			}
		}
	}
	if extra := schema.AdditionalProperties.Schema; extra != nil {
		object["key"] = s.Value(extra.Value)
	}
	return object
}
