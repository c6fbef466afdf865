package cut

import (
	"encoding/base64"
	"encoding/binary"
	"strings"

	"origin-mcp/internal/fault"
)

// Prefix starts every cursor, and tells it from Origin's page tokens.
const Prefix = "cut."

// A Cursor is the nextPageToken of a result that was cut. It holds all that any
// replica needs to make that result again, and the place to go on from.
type Cursor struct {
	// PageToken, PageSize and View are the JSON of those arguments, in the call
	// that made the result. Each is empty if it was not given.
	PageToken, PageSize, View string
	// Copy is the checksum of the result, which names it in the cache of the replica that made it.
	Copy uint32
	From Position
}

// A Position leads from a result down to the place where a piece ends.
type Position []step

// A step goes to the nth part of an object, item of a list or byte of a text.
type step struct {
	n int
	// check tells whether that is still the same place.
	check uint32
}

// String returns the cursor as a token.
func (c Cursor) String() string {
	data := binary.AppendUvarint(nil, uint64(c.Copy))
	for _, text := range []string{c.PageToken, c.PageSize, c.View} {
		data = append(binary.AppendUvarint(data, uint64(len(text))), text...)
	}
	for _, s := range c.From {
		data = binary.AppendUvarint(binary.AppendUvarint(data, uint64(s.n)), uint64(s.check))
	}
	// Models copy tokens by hand, and a slip must not pass for another place.
	return Prefix + base64.RawURLEncoding.EncodeToString(binary.BigEndian.AppendUint32(data, checksum(data)))
}

// ErrToken returns the failure for a pageToken that this call did not give.
func ErrToken() error {
	return fault.New(fault.InvalidArgument, "pageToken is not a nextPageToken of this call; copy it exactly, and give the other arguments as before")
}

// ParseCursor reads what [Cursor.String] wrote.
func ParseCursor(token string) (c Cursor, err error) {
	data, err := base64.RawURLEncoding.DecodeString(strings.TrimPrefix(token, Prefix))
	end := len(data) - 4
	if err != nil || end < 0 || binary.BigEndian.Uint32(data[end:]) != checksum(data[:end]) {
		return Cursor{}, ErrToken()
	}
	data, sound := data[:end], true
	number := func(most int64) int64 {
		n, size := binary.Uvarint(data)
		if size <= 0 || n > uint64(most) {
			data, sound = nil, false
			return 0
		}
		data = data[size:]
		return int64(n)
	}
	const maxUint32, maxInt32 = 1<<32 - 1, 1<<31 - 1
	c.Copy = uint32(number(maxUint32))
	for _, text := range []*string{&c.PageToken, &c.PageSize, &c.View} {
		size := min(int(number(maxInt32)), len(data))
		*text, data = string(data[:size]), data[size:]
	}
	for len(data) > 0 {
		c.From = append(c.From, step{int(number(maxInt32)), uint32(number(maxUint32))})
	}
	if !sound || c.From == nil {
		return Cursor{}, ErrToken()
	}
	return c, nil
}
