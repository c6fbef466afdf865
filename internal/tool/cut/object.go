package cut

import (
	"bytes"
	"cmp"
	"errors"
	"hash/crc32"
	"slices"
	"strings"

	"github.com/go-faster/jx"

	"origin-mcp/internal/wire"
)

// maxShort is the size of the longest value that every piece repeats.
const maxShort = 300

type member struct {
	name  string
	value []byte
}

func membersOf(object []byte) (members []member) {
	_ = jx.DecodeBytes(object).ObjBytes(func(d *jx.Decoder, name []byte) error { // The server wrote it.
		key := string(name)
		value, err := d.Raw()
		members = append(members, member{key, value})
		return err
	})
	return members
}

// isShort reports whether a value can be repeated without repeating any item.
func isShort(value []byte) bool {
	switch {
	case len(value) > maxShort:
		return false
	case value[0] == '{':
		return !slices.ContainsFunc(membersOf(value), func(m member) bool { return !isShort(m.value) })
	}
	return value[0] != '[' || len(value) == len("[]")
}

// An anatomy is an object's members, by what becomes of them.
type anatomy struct {
	frame, parts []member
	// closing holds what is true only once the parts have all been given: whether
	// the tool itself cut something, and where that goes on.
	closing []member
}

// maxFrame keeps an object with very many short members from filling a piece.
const maxFrame = MinLimit / 4

func dissect(object []byte) (a anatomy) {
	size := 0
	for _, m := range membersOf(object) {
		switch {
		case m.name == truncated || m.name == NextPageToken || strings.HasPrefix(m.name, "nextStart"):
			a.closing = append(a.closing, m)
		case isShort(m.value) && size+len(m.name)+len(m.value) <= maxFrame:
			a.frame, size = append(a.frame, m), size+len(m.name)+len(m.value)
		default:
			a.parts = append(a.parts, m)
		}
	}
	slices.SortStableFunc(a.parts, func(x, y member) int { return cmp.Compare(len(x.value), len(y.value)) })
	return a
}

// step returns the step to the nth part, which holds while the order up to it does.
func (a anatomy) step(n int) step {
	s := step{n: n}
	for _, m := range a.parts[:n+1] {
		s.check = crc32.Update(s.check, crc32.IEEETable, []byte(m.name))
	}
	return s
}

var cutShort = []member{{truncated, []byte("true")}}

func (c *cutter) object(v []byte, from Position, end int, path string) (rest Position, err error) {
	a := dissect(v)
	first, inside := c.resume(from, path)
	if len(from) > 0 && (first.n >= len(a.parts) || a.step(first.n) != first) {
		return nil, errChanged
	}
	c.out = append(c.out, '{')
	c.members(a.frame)
	end -= max(sizeOf(a.closing), sizeOf(cutShort)) + len("}")

	closing, wrote := a.closing, false
	for n := first.n; n < len(a.parts) && rest == nil; n++ {
		start := len(c.out)
		c.key(a.parts[n].name)
		inner, err := c.value(a.parts[n].value, inside, end, join(path, a.parts[n].name))
		switch {
		case errors.Is(err, errNoRoom) && wrote:
			c.out, rest = c.out[:start], Position{a.step(n)}
			c.leaveOut(path, a.parts[n:])
		case err != nil:
			return nil, err
		case inner != nil:
			rest = append(Position{a.step(n)}, inner...)
			c.leaveOut(path, a.parts[n+1:])
		}
		inside, wrote = nil, true
	}
	if len(c.out) > end {
		return nil, errNoRoom
	}
	if rest != nil {
		closing = cutShort
	}
	c.members(closing)
	c.out = append(c.out, '}')
	return rest, nil
}

func (c *cutter) key(name string) {
	c.separate()
	c.out = append(wire.AppendQuoted(c.out, name), ':')
}

func (c *cutter) members(members []member) {
	for _, m := range members {
		c.key(m.name)
		c.out = append(c.out, m.value...)
	}
}

func sizeOf(members []member) (size int) {
	for _, m := range members {
		size += len(m.name) + len(m.value) + len(`,"":`)
	}
	return size
}

func (c *cutter) leaveOut(path string, parts []member) {
	for _, m := range parts[:min(len(parts), maxLeftOut)] {
		c.leftOut = append(c.leftOut, join(path, m.name))
	}
}

func join(path, name string) string { return strings.TrimPrefix(path+"."+name, ".") }

// identity tells an item from the others in its list, even after it has changed:
// an object's first two members are such as its id and its name.
func identity(item []byte) uint32 {
	if item[0] != '{' {
		return checksum(item)
	}
	var values [][]byte
	d := jx.DecodeBytes(item)
	for members, _ := d.ObjIter(); len(values) < 2 && members.Next(); { // The server wrote it.
		value, _ := d.Raw()
		values = append(values, value)
	}
	return checksum(bytes.Join(values, nil))
}
