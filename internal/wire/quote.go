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
	// quoteBlock is how much text is escaped between two checks for room.
	quoteBlock = 256
	// quoteRoom is a power of two that holds a block's longest spelling, so that
	// an index modulo it needs no bounds check.
	quoteRoom = 2048
	wordSize  = 8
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
// libraries' scan-and-copy loops are at their slowest. This one works a word at
// a time: it stores all eight bytes, and advances by as many as count.
func AppendQuotedBytes(dst, text []byte) []byte {
	dst = append(slices.Grow(dst, len(text)+len(text)/8+2), '"')
	for len(text) >= wordSize {
		block := text[:min(len(text), quoteBlock)&^(wordSize-1)]
		text = text[len(block):]
		dst = slices.Grow(dst, quoteRoom+wordSize)
		n := quoteWords((*[quoteRoom + wordSize]byte)(dst[len(dst):cap(dst)]), block)
		dst = dst[:len(dst)+n]
	}
	for _, c := range text {
		dst = binary.LittleEndian.AppendUint64(dst, spellings[c])[:len(dst)+int(spellings[c]>>56)]
	}
	return append(dst, '"')
}

// quoteWords spells whole words in room, and returns how much of it they took.
func quoteWords(room *[quoteRoom + wordSize]byte, block []byte) int {
	var n uint64
	for ; len(block) >= wordSize; block = block[wordSize:] {
		word, left := binary.LittleEndian.Uint64(block), uint64(wordSize)
		for marks := suspects(word); marks != 0; {
			plainBits := uint64(bits.TrailingZeros64(marks)) & 56
			binary.LittleEndian.PutUint64(room[n%quoteRoom:], word)
			n += plainBits / 8

			spelling := spellings[byte(word>>plainBits)]
			binary.LittleEndian.PutUint64(room[n%quoteRoom:], spelling)
			n += spelling >> 56
			word, marks, left = word>>plainBits>>8, marks>>plainBits>>8, left-plainBits/8-1
		}
		binary.LittleEndian.PutUint64(room[n%quoteRoom:], word)
		n += left
	}
	return int(n)
}

// suspects sets the top bit of each byte that needs an escape. A borrow may mark
// the next byte too, which is harmless: its spelling is itself.
func suspects(word uint64) uint64 {
	const ones = 0x0101010101010101
	control, quote, backslash := word-ones*' ', (word^ones*'"')-ones, (word^ones*'\\')-ones
	return (control | quote | backslash) &^ word & (ones * 0x80)
}
