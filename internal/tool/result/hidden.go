package result

import (
	"bytes"
	"fmt"
	"slices"
	"unicode/utf16"
	"unicode/utf8"

	fastutf8 "github.com/segmentio/asm/utf8"
)

const warning = "This result holds invisible characters (Unicode tags or direction overrides), shown here as escapes. " +
	"They can hide text from a person, or make code read differently from how it runs."

// Safe returns a JSON object as valid UTF-8 with its hidden characters made
// visible, and a warning if it had any.
func Safe(object []byte) []byte {
	object, revealed := safeText(object)
	if !revealed {
		return object
	}
	return slices.Concat([]byte(`{"warning":"`+warning+`",`), object[1:])
}

// safeText returns text as valid UTF-8, with its hidden characters spelled as
// \u escapes. In JSON these mean the same, so nothing is lost. Ordinary text is
// returned as it is, uncopied.
func safeText(text []byte) (safe []byte, revealed bool) {
	switch encoding := fastutf8.Validate(text); {
	case encoding.IsASCII():
		return text, false
	case !encoding.IsUTF8():
		text = bytes.ToValidUTF8(text, []byte("\uFFFD"))
	}
	text, overrides := spell(text, 0xE2, isOverride)
	text, tags := spell(text, 0xF3, isTag)
	return text, overrides || tags
}

func isOverride(r rune) bool { return 0x202A <= r && r <= 0x202E || 0x2066 <= r && r <= 0x2069 }

func isTag(r rune) bool { return 0xE0000 <= r && r <= 0xE007F }

// spell escapes the hidden characters, all of whose encodings start with lead.
// Searching for one byte passes over other scripts at the speed of memory.
func spell(text []byte, lead byte, hidden func(rune) bool) (spelled []byte, changed bool) {
	copied := 0
	for at := 0; ; {
		skipped := bytes.IndexByte(text[at:], lead)
		if skipped < 0 {
			break
		}
		at += skipped
		r, size := utf8.DecodeRune(text[at:])
		if !hidden(r) {
			at += size
			continue
		}
		if n := flagTags(text[:at], text[at:]); n > 0 {
			at += n
			continue
		}
		spelled = append(spelled, text[copied:at]...)
		for _, unit := range utf16.AppendRune(nil, r) {
			spelled = fmt.Appendf(spelled, `\u%04x`, unit)
		}
		at += size
		copied = at
	}
	if copied == 0 {
		return text, false
	}
	return append(spelled, text[copied:]...), true
}

// The flags of England, Scotland and Wales are a black flag followed by tags.
// They are the only emoji that are, so any other run of tags hides something.
const blackFlag = "\U0001F3F4"

var flags = [...]string{
	"\U000E0067\U000E0062\U000E0065\U000E006E\U000E0067\U000E007F",
	"\U000E0067\U000E0062\U000E0073\U000E0063\U000E0074\U000E007F",
	"\U000E0067\U000E0062\U000E0077\U000E006C\U000E0073\U000E007F",
}

// flagTags returns how many bytes at the start of rest complete a flag.
func flagTags(before, rest []byte) int {
	if bytes.HasSuffix(before, []byte(blackFlag)) {
		for _, tags := range flags {
			if bytes.HasPrefix(rest, []byte(tags)) {
				return len(tags)
			}
		}
	}
	return 0
}
