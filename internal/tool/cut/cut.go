// Package cut divides a result that is too large for a model into pieces, such
// that following them gives every item and every byte once. It works on JSON, and
// so serves every tool alike.
//
// An object's short values, such as its id, frame each piece that holds some of
// it. Its parts, which are its lists and long texts, are given once, the smallest
// first. A list ends between items, and a text at the end of a line, if it can.
package cut

import (
	"errors"
	"hash/crc32"

	"origin-mcp/internal/fault"
	"origin-mcp/internal/wire"
)

// MinLimit is the least size of a piece.
const MinLimit = 4000

// The members that a piece gains.
const (
	Member        = "piece"
	NextPageToken = "nextPageToken"
	truncated     = "truncated"
)

// firstReserve is room for those members, unless they turn out to need more.
const firstReserve = 400

var (
	errChanged = errors.New("changed")
	errNoRoom  = errors.New("no room")
)

// Piece returns as much of result, a compact JSON object, as fits in limit bytes,
// from the cursor's position on. Unless that is all of the rest, it says what is
// left out, and if resumable gives a cursor for it.
func Piece(result []byte, at Cursor, limit int, resumable bool) ([]byte, error) {
	for reserve := firstReserve; reserve < limit; {
		c := new(cutter)
		rest, err := c.object(result, at.From, limit-reserve, "")
		if errors.Is(err, errChanged) {
			return nil, fault.New(fault.Aborted, "the result has changed since its last piece, or the arguments differ; start again without pageToken")
		} else if err != nil {
			break
		}
		next := at
		next.From = rest
		piece := c.label(next, resumable)
		if len(piece) <= limit {
			return piece, nil
		}
		reserve += max(len(piece)-limit, firstReserve)
	}
	return nil, fault.New(fault.Unknown, "the result cannot be cut into pieces of %d bytes (--max-result); ask for less", limit)
}

// A cutter writes one piece.
type cutter struct {
	out []byte
	// advanced says that the piece holds something that no earlier one did.
	advanced bool
	// continues is the path of the value that the piece starts inside, and leftOut
	// those of the value that it ends inside, and of the parts that it lacks.
	continues string
	leftOut   []string
}

// maxLeftOut bounds the paths that a piece lists.
const maxLeftOut = 12

// label adds to the piece the members that say what it is.
func (c *cutter) label(next Cursor, resumable bool) []byte {
	w := wire.Writer{Buf: c.out[:len(c.out)-len("}")]}
	w.Key(Member).BeginObject()
	if c.continues != "" {
		w.Key("continues").String(c.continues)
	}
	if next.From != nil {
		w.Key("leftOut").BeginArray()
		for _, path := range c.leftOut[:min(len(c.leftOut), maxLeftOut)] {
			w.String(path)
		}
		w.EndArray()
	}
	if next.From != nil && !resumable {
		w.Key("note").String("The write succeeded; do not repeat it. Read the rest with the tool that reads what it wrote.")
	}
	w.EndObject()
	if next.From != nil && resumable {
		w.Key(NextPageToken).String(next.String())
	}
	w.EndObject()
	return w.Buf
}

// value writes v from a position on, within the piece's first end bytes, and
// returns the position of the rest, or nil if there is none. With errNoRoom,
// the caller must take back what was written.
func (c *cutter) value(v []byte, from Position, end int, path string) (rest Position, err error) {
	switch {
	case len(from) == 0 && len(c.out)+len(v) <= end:
		c.out, c.advanced = append(c.out, v...), true
		return nil, nil
	case v[0] == '{':
		return c.object(v, from, end, path)
	case v[0] == '[':
		return c.list(v, from, end, path)
	case v[0] == '"':
		return c.text(v, from, end, path)
	case len(from) > 0:
		return nil, errChanged
	}
	return nil, errNoRoom
}

// resume splits a position into its first step and the others. It notes the path
// of the value in which the position ends.
func (c *cutter) resume(from Position, path string) (first step, inside Position) {
	if len(from) == 0 {
		return step{}, nil
	}
	c.continues = path
	return from[0], from[1:]
}

// separate writes a comma, unless an object or a list has only begun.
func (c *cutter) separate() {
	if last := c.out[len(c.out)-1]; last != '{' && last != '[' {
		c.out = append(c.out, ',')
	}
}

func checksum(data []byte) uint32 { return crc32.ChecksumIEEE(data) }
