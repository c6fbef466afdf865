package manifest

import (
	"reflect"
	"slices"

	"go.yaml.in/yaml/v4"

	"origin-mcp/gen/diag"
	"origin-mcp/internal/fault/suggest"
)

// Limits that stop anchors from expanding without end. Both are far above what
// a manifest for every operation needs.
const (
	maxDepth = 200
	maxNodes = 2_000_000
)

// Parse reads a manifest that messages call name. It returns all that it could
// read, so that package resolve can report its mistakes too; or nil if the text is
// not YAML.
func Parse(name string, data []byte, problems, warnings *diag.List) *Manifest {
	file, root := diag.ParseYAML(name, data, problems)
	if root == nil {
		return nil
	}
	d := &decoder{file: file, problems: problems, warnings: warnings}
	m := new(Manifest)
	into(d, root, m)
	if d.exhausted {
		return nil
	}
	return m
}

// A decoder fills the manifest's types from YAML nodes. The YAML library's own
// would lose the positions, and would not suggest the key that was meant.
type decoder struct {
	file               *diag.File
	problems, warnings *diag.List
	depth, nodes       int
	exhausted          bool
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
	if n.Kind != yaml.MappingNode {
		d.expect(n, false, "a mapping")
		return
	}
	if pos := target.FieldByName("Pos"); pos.IsValid() {
		pos.Set(reflect.ValueOf(d.pos(n)))
	}
	keys := keysOf(target.Type())
	pairs := d.pairs(n)
	var written Written
	for _, pair := range pairs {
		key := d.key(pair.key, keys, pairs)
		if key == nil || written.Has(key.Name) {
			continue
		}
		written = append(written, Text{pair.key.Pos, key.Name})
		if key.filled && pair.value.Kind != yaml.ScalarNode && len(pair.value.Content) == 0 {
			d.problems.Addf(d.pos(pair.value), "%s is empty; fill it or leave it out", key.Name)
		} else {
			d.fill(pair.value, target.FieldByIndex(key.index))
		}
	}
	for _, key := range keys {
		if key.Required && !written.Has(key.Name) {
			d.problems.Addf(d.pos(n), "the key %q is missing", key.Name)
		}
	}
	if field := target.FieldByName("Keys"); field.IsValid() {
		field.Set(reflect.ValueOf(written))
	}
}

// key returns the key with that name. A slip of the finger is reported and then
// read as it was meant, or all that depends on it would be reported too.
func (d *decoder) key(name Text, keys []Key, siblings []pair) *Key {
	names := make([]string, len(keys))
	for i, key := range keys {
		names[i] = key.Name
	}
	meant := name.Value
	if !slices.Contains(names, meant) {
		d.problems.Unknown(name.Pos, "key", name.Value, names)
		if meant = suggest.Closest(name.Value, names); meant == "" || hasKey(siblings, meant) {
			return nil
		}
	}
	return &keys[slices.Index(names, meant)]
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
	for entry := range slices.Chunk(d.withoutSplitText(n), 2) {
		key, value := unalias(entry[0]), unalias(entry[1])
		d.checkComment(key, value)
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

func (d *decoder) pos(n *yaml.Node) diag.Pos { return d.file.At(n) }

func unalias(n *yaml.Node) *yaml.Node {
	if n.Kind == yaml.AliasNode {
		return n.Alias
	}
	return n
}

func isNull(n *yaml.Node) bool { return n.ShortTag() == "!!null" }
