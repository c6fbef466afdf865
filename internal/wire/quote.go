package wire

import (
	"encoding/binary"
	"fmt"
	"math/bits"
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
	wordSize = 8
	// span is how much text is escaped at a time: one bit of a word for each byte.
	span = 64
	// spanRoom is a power of two that holds a span's longest spelling, so that an
	// index modulo it needs no bounds check.
	spanRoom = 512
)

// AppendQuoted appends s as a JSON string, escaping only what JSON requires.
func AppendQuoted(dst []byte, s string) []byte {
	return AppendQuotedBytes(dst, unsafe.Slice(unsafe.StringData(s), len(s))) // Only read.
}

// AppendQuotedBytes is [AppendQuoted] for text that is in a buffer, which must
// not be dst's spare capacity.
//
// Every result passes through here twice, as source code and then as JSON
// inside a text block. Both have an escape every few bytes, where the JSON
// libraries' scan-and-copy loops spend their time on mispredicted branches.
func AppendQuotedBytes(dst, text []byte) []byte {
	dst = append(slices.Grow(dst, len(text)+len(text)/8+2), '"')
	for ; len(text) >= 2*span; text = text[span:] {
		dst = slices.Grow(dst, spanRoom+span)
		n := quoteSpan((*[spanRoom + span]byte)(dst[len(dst):cap(dst)]), (*[2 * span]byte)(text))
		dst = dst[:len(dst)+n]
	}
	for {
		plain := plainPrefix(text)
		if dst = append(dst, text[:plain]...); plain == len(text) {
			return append(dst, '"')
		}
		spelling := spellings[text[plain]]
		dst = binary.LittleEndian.AppendUint64(dst, spelling)[:len(dst)+int(spelling>>56)]
		text = text[plain+1:]
	}
}

// quoteSpan spells the first span of text in room, and returns how much of the
// room that took. Its one unpredictable branch is the end of its loop: it copies
// a whole span each time, and advances by as much as counts.
func quoteSpan(room *[spanRoom + span]byte, text *[2 * span]byte) int {
	marks := marksOf(text[0:]) | marksOf(text[8:])<<8 | marksOf(text[16:])<<16 | marksOf(text[24:])<<24 |
		marksOf(text[32:])<<32 | marksOf(text[40:])<<40 | marksOf(text[48:])<<48 | marksOf(text[56:])<<56
	var from, n uint
	for ; marks != 0; marks &= marks - 1 {
		at := uint(bits.TrailingZeros64(marks)) % span
		copySpan((*[span]byte)(room[n%spanRoom:]), (*[span]byte)(text[from%span:]))
		n += at - from
		spelling := spellings[text[at]]
		binary.LittleEndian.PutUint64(room[n%spanRoom:], spelling)
		from, n = at+1, n+uint(spelling>>56)
	}
	copySpan((*[span]byte)(room[n%spanRoom:]), (*[span]byte)(text[from%span:]))
	return int(n + span - from)
}

// marksOf returns a bit for each suspect in the word that starts text. The
// product gathers the bytes' top bits in its highest byte.
func marksOf(text []byte) uint64 {
	return suspects(binary.LittleEndian.Uint64(text)) * 0x0002040810204081 >> 56
}

// copySpan copies in parts that the compiler moves without a call.
func copySpan(to, from *[span]byte) {
	*(*[16]byte)(to[0:]) = [16]byte(from[0:])
	*(*[16]byte)(to[16:]) = [16]byte(from[16:])
	*(*[16]byte)(to[32:]) = [16]byte(from[32:])
	*(*[16]byte)(to[48:]) = [16]byte(from[48:])
}

// plainPrefix returns how many bytes at the start of text need no escape.
func plainPrefix(text []byte) (n int) {
	for ; len(text)-n >= wordSize; n += wordSize {
		if marks := suspects(binary.LittleEndian.Uint64(text[n:])); marks != 0 {
			return n + bits.TrailingZeros64(marks)/8
		}
	}
	for n < len(text) && spellings[text[n]]>>56 == 1 {
		n++
	}
	return n
}

// suspects sets the top bit of each byte that needs an escape. A borrow may mark
// the next byte too, which is harmless: its spelling is itself.
func suspects(word uint64) uint64 {
	const ones = 0x0101010101010101
	control, quote, backslash := word-ones*' ', (word^ones*'"')-ones, (word^ones*'\\')-ones
	return (control | quote | backslash) &^ word & (ones * 0x80)
}
