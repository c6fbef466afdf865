package manifest

import (
	"math"
	"slices"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v4"

	"origin-mcp/gen/diag"
)

// Text is a string and its position.
type Text struct {
	diag.Pos
	Value string
}

func (t *Text) decode(d *decoder, n *yaml.Node) {
	if d.expect(n, n.Kind == yaml.ScalarNode && !isNull(n), "text") {
		*t = Text{d.pos(n), n.Value}
	}
}

// Values returns the texts without their positions.
func Values(texts []Text) []string {
	var values []string
	for _, t := range texts {
		values = append(values, t.Value)
	}
	return values
}

// Flag is a boolean and its position.
type Flag struct {
	diag.Pos
	Value bool
}

func (f *Flag) decode(d *decoder, n *yaml.Node) {
	d.expect(n, n.ShortTag() == "!!bool" && n.Decode(new(bool)) == nil, "true or false")
	// A mistake is read as it was meant, so that it causes no others.
	*f = Flag{d.pos(n), !slices.Contains([]string{"false", "no", "off", "0"}, strings.ToLower(n.Value))}
}

// Or returns the flag's value, or fallback if it was not written.
func (f Flag) Or(fallback bool) bool {
	if f.IsSet() {
		return f.Value
	}
	return fallback
}

// Int is an integer and its position.
type Int struct {
	diag.Pos
	Value int64
}

func (i *Int) decode(d *decoder, n *yaml.Node) {
	if d.expect(n, n.ShortTag() == "!!int" && n.Decode(&i.Value) == nil, "an integer") {
		i.Pos = d.pos(n)
	}
}

// Scalar is a value whose type package resolve must check. A number or a boolean is
// spelled in the way that both Go and JSON read.
type Scalar struct {
	Text
	// Type is string, integer, number or boolean.
	Type string
}

func (s *Scalar) decode(d *decoder, n *yaml.Node) {
	if !d.expect(n, n.Kind == yaml.ScalarNode && !isNull(n), "a single value") {
		return
	}
	var (
		integer int64
		number  float64
		flag    bool
	)
	switch tag := n.ShortTag(); {
	case tag == "!!int" && n.Decode(&integer) == nil:
		*s = Scalar{Text{d.pos(n), strconv.FormatInt(integer, 10)}, "integer"}
	case tag == "!!float" && n.Decode(&number) == nil && !math.IsInf(number, 0) && !math.IsNaN(number):
		*s = Scalar{Text{d.pos(n), strconv.FormatFloat(number, 'g', -1, 64)}, "number"}
	case tag == "!!bool" && n.Decode(&flag) == nil:
		*s = Scalar{Text{d.pos(n), strconv.FormatBool(flag)}, "boolean"}
	case d.expect(n, tag != "!!int" && tag != "!!float" && tag != "!!bool", "a number that fits in 64 bits"):
		*s = Scalar{Text{d.pos(n), n.Value}, "string"}
	}
}

// OneOrMore is a text or a list of them.
type OneOrMore []Text

func (o *OneOrMore) decode(d *decoder, n *yaml.Node) {
	if n.Kind == yaml.SequenceNode {
		into(d, n, (*[]Text)(o))
		return
	}
	*o = make(OneOrMore, 1)
	into(d, n, &(*o)[0])
}

// An Entry is a key and its value.
type Entry[T any] struct {
	Key   Text
	Value T
}

// A Map is a mapping in the order written.
type Map[T any] []Entry[T]

func (m *Map[T]) decode(d *decoder, n *yaml.Node) {
	for _, pair := range d.pairs(n) {
		entry := Entry[T]{Key: pair.key}
		into(d, pair.value, &entry.Value)
		*m = append(*m, entry)
	}
}

// Keys returns the keys in order.
func (m Map[T]) Keys() []string {
	var keys []string
	for _, e := range m {
		keys = append(keys, e.Key.Value)
	}
	return keys
}

// Get returns the value of key, and whether there is one.
func (m Map[T]) Get(key string) (value T, ok bool) {
	for _, e := range m {
		if e.Key.Value == key {
			return e.Value, true
		}
	}
	return value, false
}

// Params is a list of parameters, and nil if its key was not written.
type Params []Param

// A Param is written as `name`, `name: target` or `name: {options}`.
type Param struct {
	Name Text
	ParamOptions
}

func (p *Param) decode(d *decoder, n *yaml.Node) {
	switch value := d.item(n, &p.Name); {
	case value == nil:
	case value.Kind == yaml.ScalarNode:
		p.Keys = Written{{d.pos(value), "to"}}
		into(d, value, &p.To)
	default:
		into(d, value, &p.ParamOptions)
	}
}

// Members is a list of a result's members.
type Members []Member

// A Member is written as `name`, `name: path`, `name: [members]`,
// `name: {options}` or `...shape`.
type Member struct {
	Name Text
	MemberOptions
}

func (m *Member) decode(d *decoder, n *yaml.Node) {
	switch value := d.item(n, &m.Name); {
	case value == nil:
	case value.Kind == yaml.ScalarNode:
		m.Keys = Written{{d.pos(value), "from"}}
		into(d, value, &m.From)
	case value.Kind == yaml.SequenceNode:
		m.Keys = Written{{d.pos(value), "shape"}}
		into(d, value, &m.Shape)
	default:
		into(d, value, &m.MemberOptions)
	}
}

// A Shape is the name of a shape, or its members written in place.
type Shape struct {
	diag.Pos
	Name    string
	Members Members
}

func (s *Shape) decode(d *decoder, n *yaml.Node) {
	switch {
	case n.Kind == yaml.SequenceNode:
		s.Pos = d.pos(n)
		into(d, n, &s.Members)
	case d.expect(n, n.Kind == yaml.ScalarNode && !isNull(n) && n.Value != "", "a shape's name or a list of members"):
		s.Pos, s.Name = d.pos(n), n.Value
	}
}
