package cli

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"strings"
	"unicode/utf8"

	"origin-mcp/internal/mcp"
	"origin-mcp/internal/tool"
)

// A parameter is as much of a tool's input schema as tells lists from the rest.
type parameter struct {
	Type       string
	Properties map[string]parameter
}

// readArguments returns the JSON object that the command line's words stand for.
// Values stay strings, which tools take for numbers, booleans and JSON too.
func readArguments(words []string, t *tool.Tool, stdin io.Reader) ([]byte, error) {
	if len(words) == 1 && words[0] == "-" {
		return readObject(stdin)
	}
	if len(words) == 1 && strings.HasPrefix(words[0], "{") {
		return readObject(strings.NewReader(words[0]))
	}
	var definition struct{ InputSchema parameter }
	if err := json.Unmarshal([]byte(t.Definition), &definition); err != nil {
		return nil, err
	}
	arguments := map[string]any{}
	for _, word := range words {
		key, value, ok := strings.Cut(word, "=")
		switch {
		case !ok || key == "":
			return nil, fmt.Errorf("%.40q is not an argument: write key=value", word)
		case !utf8.ValidString(word):
			return nil, fmt.Errorf("the value of %q is not valid UTF-8", key)
		case !assign(arguments, definition.InputSchema, key, value):
			return nil, fmt.Errorf("%s is given twice", key)
		}
	}
	return json.Marshal(arguments)
}

// assign sets the member that a dotted key names, unless it is set already.
func assign(object map[string]any, schema parameter, key, value string) bool {
	name, rest, nested := strings.Cut(key, ".")
	schema = schema.Properties[name]
	existing, taken := object[name]
	switch {
	case nested:
		if !taken {
			existing = map[string]any{}
			object[name] = existing
		}
		inner, ok := existing.(map[string]any)
		return ok && assign(inner, schema, rest, value)
	case schema.Type == "array" && !isJSONList(value):
		items, ok := existing.([]string)
		object[name] = append(items, value)
		return ok || !taken
	}
	object[name] = value
	return !taken
}

func isJSONList(value string) bool { return strings.HasPrefix(value, "[") && json.Valid([]byte(value)) }

func readObject(r io.Reader) ([]byte, error) {
	data, err := io.ReadAll(io.LimitReader(r, mcp.MaxPacket+1))
	text := bytes.TrimPrefix(data, []byte("\uFEFF"))
	switch {
	case err != nil:
		return nil, err
	case len(data) > mcp.MaxPacket:
		return nil, fmt.Errorf("the arguments are larger than %d MiB", mcp.MaxPacket>>20)
	case !utf8.Valid(text):
		return nil, errors.New("the arguments are not in UTF-8")
	}
	var object json.RawMessage
	if syntax, bad := errors.AsType[*json.SyntaxError](json.Unmarshal(text, &object)); bad {
		line := 1 + bytes.Count(text[:max(syntax.Offset-1, 0)], []byte("\n"))
		return nil, fmt.Errorf("the arguments are not JSON: line %d: %w", line, syntax)
	}
	if !bytes.HasPrefix(object, []byte("{")) {
		return nil, errors.New("the arguments must be one JSON object")
	}
	return object, nil
}
