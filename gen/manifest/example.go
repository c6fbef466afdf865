package manifest

import (
	"encoding/json"
	"strings"

	"github.com/invopop/jsonschema"
	"go.yaml.in/yaml/v4"

	"origin-mcp/gen/diag"
)

// An Example is a call that succeeds on the sandbox's demo data.
type Example struct {
	diag.Pos `json:"-"`
	With     Map[Value] `json:"with,omitzero" doc:"The arguments. The repository is acme/web unless they name another."`
	Returns  Map[Value] `json:"returns,omitzero" doc:"Part of the result. A list may have more items, ... stands for any text, and null for a member that is absent."`
}

// A Value is any JSON value, with the position of each part.
type Value struct {
	// Scalar's Type is also null, array or object here.
	Scalar
	Items   []Value
	Members Map[Value]
}

func (v *Value) decode(d *decoder, n *yaml.Node) {
	v.Pos = d.pos(n)
	switch {
	case n.Kind == yaml.SequenceNode:
		v.Type = "array"
		into(d, n, &v.Items)
	case n.Kind == yaml.MappingNode:
		v.Type = "object"
		into(d, n, &v.Members)
	case isNull(n):
		v.Type, v.Value = "null", "null"
	default:
		into(d, n, &v.Scalar)
	}
}

// Object returns the value that has these members.
func Object(members Map[Value]) Value {
	return Value{Scalar: Scalar{Type: "object"}, Members: members}
}

// JSON returns the value on one line, with its members in the order written.
func (v Value) JSON() string {
	var parts []string
	switch v.Type {
	case "array":
		for _, item := range v.Items {
			parts = append(parts, item.JSON())
		}
		return "[" + strings.Join(parts, ", ") + "]"
	case "object":
		for _, member := range v.Members {
			parts = append(parts, quote(member.Key.Value)+": "+member.Value.JSON())
		}
		return "{" + strings.Join(parts, ", ") + "}"
	case "string":
		return quote(v.Value)
	}
	return v.Value
}

func quote(text string) string {
	var out strings.Builder
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(text) // Text always encodes.
	return strings.TrimSpace(out.String())
}

// JSONSchema implements the reflector's hook.
func (Value) JSONSchema() *jsonschema.Schema { return new(jsonschema.Schema) }
