package clientconfig

import (
	"bytes"
	"errors"
	"fmt"
	"reflect"
	"slices"

	"github.com/pelletier/go-toml/v2"
	"github.com/pelletier/go-toml/v2/unstable"
)

// tomlFormat is Codex's.
var tomlFormat = format{decodeTOML, editTOML}

const tomlServers = "mcp_servers"

func decodeTOML(text []byte) (table, error) {
	t := table{}
	err := toml.Unmarshal(text, &t)
	if located, ok := errors.AsType[*toml.DecodeError](err); ok {
		line, _ := located.Position()
		return nil, fmt.Errorf("it is not TOML: line %d: %w", line, err)
	}
	return t, err
}

// editTOML takes out the lines of the entry's members that change, and puts the
// new ones under the entry's header.
func editTOML(text []byte, have, want table, newline string) ([]byte, error) {
	old, entry := asTable(asTable(have[tomlServers])[serverName]), asTable(asTable(want[tomlServers])[serverName])
	changes := func(key string) bool { return !reflect.DeepEqual(old[key], entry[key]) }
	changed := table{}
	for key, value := range entry {
		if changes(key) {
			changed[key] = value
		}
	}
	var encoded bytes.Buffer
	if err := toml.NewEncoder(&encoded).SetTablesInline(true).Encode(changed); err != nil {
		return nil, err
	}
	added := bytes.ReplaceAll(encoded.Bytes(), []byte("\n"), []byte(newline))

	if !bytes.HasSuffix(text, []byte("\n")) {
		text = slices.Concat(text, []byte(newline))
	}
	var out []byte
	done, found := 0, false
	for _, line := range tomlLines(text) {
		switch {
		case len(line.path) < 2 || line.path[0] != tomlServers || line.path[1] != serverName:
		case len(line.path) == 2 && line.header:
			out, done, found = slices.Concat(out, text[done:line.end], added), line.end, true
		case len(line.path) > 2 && changes(line.path[2]):
			out, done = slices.Concat(out, text[done:line.start], line.comment), line.end
		}
	}
	out = append(out, text[done:]...)
	if !found && len(changed) > 0 {
		out = fmt.Appendf(out, "%s[%s.%s]%[1]s%[4]s", newline, tomlServers, serverName, added)
	}
	return out, nil
}

// A tomlLine is a table's header, or a key with its value, which may span lines.
type tomlLine struct {
	path   []string
	header bool
	// start and end enclose whole lines, and comment is the end of the last.
	start, end int
	comment    []byte
}

// tomlLines reads valid TOML that ends with a line break.
func tomlLines(text []byte) (lines []tomlLine) {
	var parser unstable.Parser
	var table []string
	for parser.Reset(text); parser.NextExpression(); {
		node := parser.Expression()
		line, span := tomlLine{header: node.Kind != unstable.KeyValue}, node.Raw
		if !line.header {
			line.path = slices.Clone(table)
		}
		for key := node.Key(); key.Next(); {
			line.path = append(line.path, string(key.Node().Data))
			if line.header {
				table, span = line.path, key.Node().Raw
			}
		}
		after := int(span.Offset + span.Length)
		line.start = bytes.LastIndexByte(text[:span.Offset], '\n') + 1
		line.end = after + bytes.IndexByte(text[after:], '\n') + 1
		if i := bytes.IndexByte(text[after:line.end], '#'); i >= 0 {
			line.comment = text[after+i : line.end]
		}
		lines = append(lines, line)
	}
	return lines
}
