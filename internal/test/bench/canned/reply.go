package canned

import (
	"bytes"
	"encoding/json"
	"slices"
	"strconv"
	"strings"
	"time"

	"origin-mcp/internal/test/bench/sample"
)

// A Scene says what Origin's replies hold. A member's path is its operation's
// name and then its keys, as in ListPullRequests.pullRequests.body.
type Scene struct {
	Seed   uint64
	Script sample.Script
	// Sizes gives, by path, a list's length, a text's bytes or an integer.
	Sizes map[string]int
	// Set gives strings by path.
	Set map[string]string
	// With names optional members to send.
	With []string
}

// A builder writes one reply.
type builder struct {
	*sample.Source
	spec  *Spec
	scene Scene
	out   bytes.Buffer
	// path is that of the member being written, and item its place in the
	// outermost list.
	path string
	item int
	// depth counts the lists around the member.
	depth int
}

// reply returns the body of an operation's answer.
func (s *Spec) reply(operation *Operation, scene Scene) []byte {
	b := &builder{Source: sample.New(scene.Seed, operation.Name, scene.Script), spec: s, scene: scene, path: operation.Name}
	switch {
	case operation == attachment:
		b.image()
	case operation.reply != nil:
		b.value(operation.reply, "", "")
	}
	return b.out.Bytes()
}

// size returns the scene's size for the current member, or else usual.
func (b *builder) size(usual int) int { return b.sizeAt(b.path, usual) }

func (b *builder) sizeAt(path string, usual int) int {
	if size, given := b.scene.Sizes[path]; given {
		return size
	}
	return usual
}

// value writes the member called name of the schema called parent.
func (b *builder) value(of *schema, parent, name string) {
	of, schemaName := b.spec.resolve(of)
	literal, fixed := lookUp(literals, parent, name)
	switch {
	case fixed:
		b.out.WriteString(literal)
	case of.Type == "object":
		b.object(of, schemaName)
	case of.Type == "array":
		b.list(of.Items, parent, name)
	case of.Type == "boolean":
		b.out.WriteString("false")
	case of.Type == "integer":
		b.out.WriteString(strconv.Itoa(b.size(1 + b.IntN(400))))
	default:
		b.quote(b.text(of, parent, name))
	}
}

func (b *builder) object(of *schema, schemaName string) {
	path, separator := b.path, ""
	b.out.WriteByte('{')
	for _, member := range of.Properties {
		if slices.Contains(optional, member.name) && !slices.Contains(b.scene.With, member.name) {
			continue
		}
		b.out.WriteString(separator + `"` + member.name + `":`)
		b.path, separator = path+"."+member.name, ","
		b.value(member.schema, schemaName, member.name)
	}
	b.out.WriteByte('}')
	b.path = path
}

func (b *builder) list(items *schema, parent, name string) {
	usual, listed := lookUp(lengths, parent, name)
	if !listed {
		usual = 1
	}
	b.depth++
	b.out.WriteByte('[')
	for i := range b.size(usual) {
		if i > 0 {
			b.out.WriteByte(',')
		}
		if b.depth == 1 {
			b.item = i
		}
		b.value(items, parent, name)
	}
	b.out.WriteByte(']')
	b.depth--
}

func (b *builder) text(of *schema, parent, name string) string {
	if text, set := b.scene.Set[b.path]; set {
		return text
	}
	if generate, listed := lookUp(texts, parent, name); listed {
		return generate(b)
	}
	switch lower := strings.ToLower(name); {
	case len(of.Enum) > 0:
		return of.Enum[b.IntN(len(of.Enum))]
	case of.Format == "date-time", name == "date":
		return time.Unix(1_790_000_000+b.Int64N(3_000_000), 0).UTC().Format(time.RFC3339)
	case strings.HasSuffix(lower, "sha"):
		return b.SHA()
	case strings.HasSuffix(lower, "id"):
		return b.ID()
	case strings.HasSuffix(lower, "url"):
		return "https://example.com/codebase/acme/web/pull/" + b.number()
	}
	return b.Slug()
}

// quote writes a string as Origin does, with no escapes for HTML.
func (b *builder) quote(text string) {
	encoder := json.NewEncoder(&b.out)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(text) // A string always encodes.
	b.out.Truncate(b.out.Len() - len("\n"))
}

// image writes what passes for a PNG: its signature, then noise.
func (b *builder) image() {
	b.out.WriteString("\x89PNG\r\n\x1a\n")
	for b.out.Len() < b.size(1000) {
		b.out.WriteByte(byte(b.Uint32()))
	}
}

// lookUp prefers a row for the member of one schema to a row for its bare name.
func lookUp[V any](table map[string]V, parent, name string) (V, bool) {
	if row, found := table[parent+"."+name]; found {
		return row, true
	}
	row, found := table[name]
	return row, found
}
