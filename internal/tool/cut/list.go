package cut

import (
	"errors"
	"slices"

	"github.com/go-faster/jx"
)

func (c *cutter) list(v []byte, from Position, end int, path string) (rest Position, err error) {
	var items [][]byte
	_ = jx.DecodeBytes(v).Arr(func(d *jx.Decoder) error { // The server wrote it.
		item, err := d.Raw()
		items = append(items, item)
		return err
	})
	first, inside := c.resume(from, path)
	if len(from) > 0 && (first.n >= len(items) || identity(items[first.n]) != first.check) {
		// Items have come or gone before it.
		if first.n = slices.IndexFunc(items, func(item []byte) bool { return identity(item) == first.check }); first.n < 0 {
			return nil, errChanged
		}
	}
	c.out = append(c.out, '[')
	end -= len("]")
	for n := first.n; n < len(items) && rest == nil; n++ {
		start := len(c.out)
		c.separate()
		// Only the first item of a piece is divided, so none is without need.
		var inner Position
		if err = errNoRoom; !c.advanced || len(c.out)+len(items[n]) <= end {
			inner, err = c.value(items[n], inside, end, path+"[0]")
		}
		switch {
		case errors.Is(err, errNoRoom) && n > first.n:
			c.out, rest = c.out[:start], Position{{n, identity(items[n])}}
			c.leftOut = append(c.leftOut, path)
		case err != nil:
			return nil, err
		case inner != nil:
			rest = append(Position{{n, identity(items[n])}}, inner...)
		}
		inside = nil
	}
	if len(c.out) > end {
		return nil, errNoRoom
	}
	c.out = append(c.out, ']')
	return rest, nil
}
