package manifest

import (
	"maps"
	"reflect"

	"github.com/invopop/jsonschema"
)

// Choices are the names that an editor can complete.
type Choices struct {
	// Operations maps each operation's name to its description.
	Operations []Entry[string]
	// The others are the values of the keys scopes, type and write.
	Scopes, Types, Writes []string
}

// Schema describes the manifest to editors.
func Schema(choices Choices) *jsonschema.Schema {
	reflector := &jsonschema.Reflector{
		Anonymous: true,
		LookupComment: func(t reflect.Type, name string) string {
			if name == "" {
				return ""
			}
			field, _ := t.FieldByName(name)
			return field.Tag.Get("doc")
		},
	}
	schema := reflector.Reflect(Manifest{})
	maps.Copy(schema.Definitions, reflector.Reflect(ParamOptions{}).Definitions)
	maps.Copy(schema.Definitions, reflector.Reflect(MemberOptions{}).Definitions)

	operation := &jsonschema.Schema{Type: "string", AnyOf: []*jsonschema.Schema{{Pattern: "^[A-Za-z]+Service_"}}}
	for _, o := range choices.Operations {
		operation.AnyOf = append(operation.AnyOf, &jsonschema.Schema{Const: o.Key.Value, Description: o.Value})
	}
	schema.Definitions["Operation"] = operation
	for _, name := range []string{"Tool", "View", "Call"} {
		schema.Definitions[name].Properties.Value("operation").Ref = ref("Operation").Ref
	}
	schema.Definitions["Tool"].Properties.Value("scopes").Items = oneOf(choices.Scopes)
	for _, name := range []string{"ParamOptions", "MemberOptions"} {
		schema.Definitions[name].Properties.Value("type").Enum = oneOf(choices.Types).Enum
	}
	schema.Definitions["MemberOptions"].Properties.Value("write").Enum = oneOf(choices.Writes).Enum
	return schema
}

func oneOf(names []string) *jsonschema.Schema {
	schema := typed("string")
	for _, name := range names {
		schema.Enum = append(schema.Enum, name)
	}
	return schema
}

func ref(name string) *jsonschema.Schema { return &jsonschema.Schema{Ref: "#/$defs/" + name} }

func anyOf(choices ...*jsonschema.Schema) *jsonschema.Schema {
	return &jsonschema.Schema{AnyOf: choices}
}

func typed(name string) *jsonschema.Schema { return &jsonschema.Schema{Type: name} }

func listOf(item *jsonschema.Schema) *jsonschema.Schema {
	return &jsonschema.Schema{Type: "array", Items: item}
}

// named describes an item that is a name, or one name with one of the values.
func named(values ...*jsonschema.Schema) *jsonschema.Schema {
	return anyOf(typed("string"), &jsonschema.Schema{
		Type:                 "object",
		MinProperties:        new(uint64(1)),
		MaxProperties:        new(uint64(1)),
		AdditionalProperties: anyOf(append(values, typed("string"), typed("null"))...),
	})
}

// JSONSchema implements the reflector's hook.
func (Text) JSONSchema() *jsonschema.Schema { return typed("string") }

// JSONSchema implements the reflector's hook.
func (Flag) JSONSchema() *jsonschema.Schema { return typed("boolean") }

// JSONSchema implements the reflector's hook.
func (Int) JSONSchema() *jsonschema.Schema { return typed("integer") }

// JSONSchema implements the reflector's hook.
func (Scalar) JSONSchema() *jsonschema.Schema {
	return anyOf(typed("string"), typed("number"), typed("boolean"))
}

// JSONSchema implements the reflector's hook.
func (OneOrMore) JSONSchema() *jsonschema.Schema {
	return anyOf(typed("string"), listOf(typed("string")))
}

// JSONSchema implements the reflector's hook.
func (Param) JSONSchema() *jsonschema.Schema { return named(ref("ParamOptions")) }

// JSONSchema implements the reflector's hook.
func (Member) JSONSchema() *jsonschema.Schema { return named(ref("MemberOptions"), ref("Members")) }

// JSONSchema implements the reflector's hook.
func (Shape) JSONSchema() *jsonschema.Schema { return anyOf(typed("string"), ref("Members")) }

// JSONSchemaAlias implements the reflector's hook, whose signature this is.
func (Map[T]) JSONSchemaAlias() any { return map[string]T{} }
