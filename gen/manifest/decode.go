package manifest

import (
	"bytes"
	"errors"
	"io"
	"reflect"
	"slices"
	"strings"

	"go.yaml.in/yaml/v4"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"origin-mcp/gen/diag"
)

// Limits that stop anchors from expanding without end. Both are far above what
// a manifest for every operation needs.
const (
	maxDepth = 200
	maxNodes = 2_000_000
)

// Parse reads a manifest that messages call name. It returns all that it could
// read, so that the model can report its mistakes too; or nil if the text is
// not YAML.
func Parse(name string, data []byte, problems *diag.List) *Manifest {
	data, _, _ = transform.Bytes(unicode.BOMOverride(transform.Nop), data) // These replace what they cannot decode.
	d := &decoder{file: diag.NewFile(name, string(data)), problems: problems}
	start := diag.Pos{File: d.file, Line: 1, Column: 1}

	var document, second yaml.Node
	stream := yaml.NewDecoder(bytes.NewReader(data))
	err := stream.Decode(&document)
	if err == nil {
		if err = stream.Decode(&second); err == nil && !isNull(second.Content[0]) {
			problems.Addf(d.pos(&second), "a second YAML document starts here; the manifest is one document")
		}
	}
	switch syntax, ok := errors.AsType[*yaml.LoadError](err); {
	case ok:
		problems.Addf(diag.Pos{File: d.file, Line: max(syntax.Mark.Line, 1), Column: max(syntax.Mark.Column, 1)}, "not valid YAML: %s", syntax.Message)
		return nil
	case err != nil && !errors.Is(err, io.EOF):
		problems.Addf(start, "not valid YAML: %v", err)
		return nil
	case len(document.Content) == 0:
		problems.Addf(start, "the manifest is empty; it needs a tools list")
		return nil
	}

	m := new(Manifest)
	into(d, document.Content[0], m)
	if d.exhausted {
		return nil
	}
	return m
}

// A decoder fills the manifest's types from YAML nodes. The YAML library's own
// would lose the positions, and would not suggest the key that was meant.
type decoder struct {
	file         *diag.File
	problems     *diag.List
	depth, nodes int
	exhausted    bool
}

// A custom type reads itself from a node that is not an alias.
type custom interface {
	decode(*decoder, *yaml.Node)
}

func into[T any](d *decoder, n *yaml.Node, target *T) {
	d.fill(n, reflect.ValueOf(target).Elem())
}

func (d *decoder) fill(n *yaml.Node, target reflect.Value) {
	if !d.enter(n) {
		return
	}
	defer d.leave()
	n = unalias(n)
	if c, ok := target.Addr().Interface().(custom); ok {
		c.decode(d, n)
		return
	}
	if target.Kind() == reflect.Struct {
		d.fillStruct(n, target)
		return
	}
	if d.expect(n, n.Kind == yaml.SequenceNode, "a list") {
		target.Set(reflect.MakeSlice(target.Type(), len(n.Content), len(n.Content)))
		for i, item := range n.Content {
			d.fill(item, target.Index(i))
		}
	}
}

func (d *decoder) enter(n *yaml.Node) bool {
	if d.nodes++; !d.exhausted && (d.depth == maxDepth || d.nodes > maxNodes) {
		d.exhausted = true
		d.problems.Addf(d.pos(n), "the manifest nests or repeats too much here; does an anchor contain itself?")
	}
	if !d.exhausted {
		d.depth++
	}
	return !d.exhausted
}

func (d *decoder) leave() { d.depth-- }

func (d *decoder) fillStruct(n *yaml.Node, target reflect.Value) {
	if pos := target.FieldByName("Pos"); pos.IsValid() {
		pos.Set(reflect.ValueOf(d.pos(n)))
	}
	keys := keysOf(target.Type())
	pairs := d.pairs(n)
	for _, pair := range pairs {
		if i := slices.IndexFunc(keys, func(k Key) bool { return k.Name == pair.key.Value }); i >= 0 {
			d.fill(pair.value, target.FieldByIndex(keys[i].index))
			continue
		}
		var names []string
		for _, k := range keys {
			names = append(names, k.Name)
		}
		d.problems.Unknown(pair.key.Pos, "key", pair.key.Value, names)
	}
	for _, k := range keys {
		if k.Required && n.Kind == yaml.MappingNode && !hasKey(pairs, k.Name) {
			d.problems.Addf(d.pos(n), "the key %q is missing", k.Name)
		}
	}
}

// A Key is one key of a mapping in the manifest.
type Key struct {
	Name, Doc string
	Required  bool
	index     []int
}

// KeysOf lists the keys of one of this package's struct types.
func KeysOf[T any]() []Key { return keysOf(reflect.TypeFor[T]()) }

func keysOf(t reflect.Type) (keys []Key) {
	for _, field := range reflect.VisibleFields(t) {
		if doc := field.Tag.Get("doc"); doc != "" {
			name, optional := strings.CutSuffix(field.Tag.Get("json"), ",omitzero")
			keys = append(keys, Key{name, doc, !optional, field.Index})
		}
	}
	return keys
}

type pair struct {
	key   Text
	value *yaml.Node
}

func hasKey(pairs []pair, key string) bool {
	return slices.ContainsFunc(pairs, func(p pair) bool { return p.key.Value == key })
}

// pairs lists a mapping's entries, those merged in with << among them.
func (d *decoder) pairs(n *yaml.Node) (own []pair) {
	if !d.expect(n, n.Kind == yaml.MappingNode, "a mapping") || !d.enter(n) {
		return nil
	}
	defer d.leave()
	var merged []pair
	seen := map[string]bool{}
	for entry := range slices.Chunk(n.Content, 2) {
		key, value := unalias(entry[0]), unalias(entry[1])
		switch {
		case key.ShortTag() == "!!merge" && value.Kind == yaml.SequenceNode:
			for _, source := range value.Content {
				merged = append(merged, d.pairs(unalias(source))...)
			}
		case key.ShortTag() == "!!merge":
			merged = append(merged, d.pairs(value)...)
		case !d.expect(key, key.Kind == yaml.ScalarNode, "a plain key"):
		case seen[key.Value]:
			d.problems.Addf(d.pos(key), "the key %q is given twice", key.Value)
		default:
			seen[key.Value] = true
			own = append(own, pair{Text{d.pos(key), key.Value}, value})
		}
	}
	for _, p := range merged {
		if !seen[p.key.Value] {
			seen[p.key.Value] = true
			own = append(own, p)
		}
	}
	return own
}

// item reads a list's item that is a name, or a mapping of one name to a value.
// It returns the value, or nil if there is none.
func (d *decoder) item(n *yaml.Node, name *Text) *yaml.Node {
	if n.Kind != yaml.MappingNode {
		into(d, n, name)
		return nil
	}
	pairs := d.pairs(n)
	if len(pairs) != 1 {
		d.problems.Addf(d.pos(n), "want one name and its options, not %d names; start each with a dash, and indent options under their name", len(pairs))
		return nil
	}
	if *name = pairs[0].key; isNull(pairs[0].value) {
		return nil
	}
	return pairs[0].value
}

// expect reports a node that is not what its place wants, and returns ok.
func (d *decoder) expect(n *yaml.Node, ok bool, want string) bool {
	switch {
	case ok:
	case isNull(n):
		d.problems.Addf(d.pos(n), "want %s, not nothing", want)
	case n.Kind == yaml.ScalarNode:
		d.problems.Addf(d.pos(n), "want %s, not the value %.40q", want, n.Value)
	case n.Kind == yaml.SequenceNode:
		d.problems.Addf(d.pos(n), "want %s, not a list", want)
	default:
		d.problems.Addf(d.pos(n), "want %s, not a mapping", want)
	}
	return ok
}

func (d *decoder) pos(n *yaml.Node) diag.Pos {
	return diag.Pos{File: d.file, Line: n.Line, Column: n.Column}
}

func unalias(n *yaml.Node) *yaml.Node {
	if n.Kind == yaml.AliasNode {
		return n.Alias
	}
	return n
}

func isNull(n *yaml.Node) bool { return n.ShortTag() == "!!null" }
