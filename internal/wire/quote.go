package wire

import (
	"encoding/binary"
	"fmt"
	"slices"
	"unsafe"
)

// spellings holds, for each byte, its spelling in a JSON string in the low
// bytes and that spelling's length in the highest.
var spellings = func() (table [256]uint64) {
	short := map[int]string{'"': `\"`, '\\': `\\`, '\n': `\n`, '\r': `\r`, '\t': `\t`}
	for c := range table {
		var entry [8]byte
		switch {
		case short[c] != "":
			entry[7] = byte(copy(entry[:], short[c]))
		case c < ' ':
			entry[7] = byte(copy(entry[:], fmt.Sprintf(`\u%04x`, c)))
		default:
			entry[0], entry[7] = byte(c), 1
		}
		table[c] = binary.LittleEndian.Uint64(entry[:])
	}
	return table
}()

const (
	// quoteBlock is how much text is escaped between two checks for room.
	quoteBlock = 256
	// quoteRoom is a power of two that holds a block's longest spelling.
	quoteRoom = 2048
)

// AppendQuoted appends s as a JSON string, escaping only what JSON requires.
//
// Every result passes through here twice, as source code and then as JSON
// inside a text block. Both have an escape every few bytes, where the usual
// scan-and-copy loop spends its time on mispredicted branches. This loop has
// no branch: it stores eight bytes and advances by as many as count.
func AppendQuoted(dst []byte, s string) []byte {
	dst = append(slices.Grow(dst, len(s)+len(s)/8+2), '"')
	for len(s) > 0 {
		block := s[:min(len(s), quoteBlock)]
		s = s[len(block):]
		dst = slices.Grow(dst, quoteRoom+8)
		room := (*[quoteRoom + 8]byte)(dst[len(dst) : len(dst)+quoteRoom+8])
		var n uint64
		for i := range len(block) {
			spelling := spellings[block[i]]
			binary.LittleEndian.PutUint64(room[n%quoteRoom:], spelling)
			n += spelling >> 56
		}
		dst = dst[:len(dst)+int(n)]
	}
	return append(dst, '"')
}

// AppendQuotedBytes is [AppendQuoted] for text that is in a buffer, which must
// not be dst's spare capacity.
func AppendQuotedBytes(dst, text []byte) []byte {
	return AppendQuoted(dst, unsafe.String(unsafe.SliceData(text), len(text)))
}
