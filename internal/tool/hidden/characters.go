// Package hidden finds the characters that a model reads and a person does not
// see, and makes them plain in a tool's result.
package hidden

import (
	"bytes"
	"fmt"
	"iter"
	"slices"
	"unicode"
	"unicode/utf16"
	"unicode/utf8"
)

// isInvisible reports whether a character takes no room. Most such have a
// use, one or two at a time, in some script or emoji.
func isInvisible(r rune) bool {
	switch r >> 8 {
	case 0x20: // zero-width space, joiners, direction controls, invisible operators
		return 0x200B <= r && r <= 0x200F || 0x202A <= r && r <= 0x202E || 0x2060 <= r && r <= 0x206F
	case 0xFE: // selectors, byte order mark
		return isSelector(r) || r == 0xFEFF
	case 0x18: // Mongolian selectors
		return 0x180B <= r && r <= 0x180F
	case 0x11, 0x31, 0xFF: // Hangul fillers
		return r == 0x115F || r == 0x1160 || r == 0x3164 || r == 0xFFA0
	case 0x00, 0x03, 0x06: // soft hyphen, grapheme joiner, Arabic letter mark
		return r == 0x00AD || r == 0x034F || r == 0x061C
	}
	return 0xE0000 <= r && r <= 0xE0FFF // tags, more selectors
}

func isOverride(r rune) bool { return 0x202A <= r && r <= 0x202E || 0x2066 <= r && r <= 0x2069 }

func isSelector(r rune) bool { return 0xFE00 <= r && r <= 0xFE0F }

func isIdeographSelector(r rune) bool { return 0xE0100 <= r && r <= 0xE01EF }

// The flags of England, Scotland and Wales are a black flag followed by tags.
// They are the only emoji that are, so any other run of tags hides something.
const blackFlag = '\U0001F3F4'

var flags = []string{
	"\U000E0067\U000E0062\U000E0065\U000E006E\U000E0067\U000E007F",
	"\U000E0067\U000E0062\U000E0073\U000E0063\U000E0074\U000E007F",
	"\U000E0067\U000E0062\U000E0077\U000E006C\U000E0073\U000E007F",
}

// ordinary reports whether a run of invisible characters is one that scripts and
// emoji have after base.
func ordinary(base rune, run []byte) bool {
	first, size := utf8.DecodeRune(run)
	second, secondSize := utf8.DecodeRune(run[size:])
	switch {
	case base == blackFlag && slices.Contains(flags, string(run)):
		return true
	case isIdeographSelector(first):
		return size == len(run) && unicode.Is(unicode.Han, base)
	case size+secondSize < len(run), isOverride(first), isOverride(second), max(first, second) > 0xFFFF, isSelector(second):
		return false
	case base >= utf8.RuneSelf:
		return true
	case isSelector(first): // A keycap.
		return size == len(run) && (unicode.IsDigit(base) || base == '#' || base == '*')
	}
	return size == len(run)
}

// runAround returns the bounds of the run of invisible characters at text[at],
// and whether it hides something.
func runAround(text []byte, at int) (start, end int, hides bool) {
	before := bytes.TrimRightFunc(text[:at], isInvisible)
	start, end = len(before), len(text)-len(bytes.TrimLeftFunc(text[at:], isInvisible))
	base := ' '
	if start > 0 {
		base, _ = utf8.DecodeLastRune(before)
	}
	return start, end, !ordinary(base, text[start:end])
}

// leads start the encodings of all the invisible characters. Where a first byte is
// common in some script, its lead is longer.
var leads = bytes.Fields([]byte("\xE2 \xEF \xF3 \u00AD \u034F \u061C \u3164 \xE1\x85 \xE1\xA0"))

// In reports whether UTF-8 text hides anything. Searching for the leads passes over
// other text many times faster than decoding it.
func In(text []byte) bool {
	for _, lead := range leads {
		for at := 0; ; {
			skipped := bytes.Index(text[at:], lead)
			if skipped < 0 {
				break
			}
			at += skipped
			r, size := utf8.DecodeRune(text[at:])
			if !isInvisible(r) {
				at += size
				continue
			}
			_, end, hides := runAround(text, at)
			if hides {
				return true
			}
			at = end
		}
	}
	return false
}

// runs yields the bounds of each run that hides something, in order.
func runs(text []byte) iter.Seq2[int, int] {
	return func(yield func(start, end int) bool) {
		for at := 0; ; {
			skipped := bytes.IndexFunc(text[at:], isInvisible)
			if skipped < 0 {
				return
			}
			start, end, hides := runAround(text, at+skipped)
			if hides && !yield(start, end) {
				return
			}
			at = end
		}
	}
}

// replace returns text with each hidden character written by write.
func replace(text []byte, write func([]byte, rune) []byte) (out []byte) {
	copied := 0
	for start, end := range runs(text) {
		out = append(out, text[copied:start]...)
		for _, r := range string(text[start:end]) {
			out = write(out, r)
		}
		copied = end
	}
	return append(out, text[copied:]...)
}

// Spell returns text with each hidden character as its number, such as <U+202E>.
func Spell(text []byte) []byte {
	return replace(text, func(out []byte, r rune) []byte { return fmt.Appendf(out, "<U+%04X>", r) })
}

// escape returns JSON with its hidden characters as escapes, which mean the same.
func escape(json []byte) []byte {
	return replace(json, func(out []byte, r rune) []byte {
		for _, unit := range utf16.AppendRune(nil, r) {
			out = fmt.Appendf(out, `\u%04x`, unit)
		}
		return out
	})
}
