package chunk

import (
	"math"
	"unicode"
	"unicode/utf8"
)

// maxGrowth is the most bytes of a result that one byte of text can take.
const maxGrowth = len(`\u0000`)

// Size returns the most bytes that text can take of a result, as JSON with its
// hidden characters spelled out.
func Size(text string) int {
	_, size := measure(text, math.MaxInt)
	return size
}

// Fit returns as much of the start of text as has a [Size] of at most room.
func Fit(text string, room int) string {
	if len(text) <= room/maxGrowth {
		return text
	}
	end, _ := measure(text, room)
	return text[:end]
}

func measure(text string, room int) (end, size int) {
	for i, r := range text {
		more := sizeOf(r)
		if size+more > room {
			return i, size
		}
		size += more
	}
	return len(text), size
}

func sizeOf(r rune) int {
	switch {
	case r == '"' || r == '\\' || r == '\n' || r == '\r' || r == '\t':
		return len(`\n`)
	case r < ' ':
		return maxGrowth
	case r < unicode.MaxASCII:
		return 1
	case unicode.In(r, unicode.Cc, unicode.Cf, unicode.Variation_Selector, unicode.Other_Default_Ignorable_Code_Point):
		return 2 * maxGrowth // As a surrogate pair, or by its name.
	}
	return utf8.RuneLen(r)
}
