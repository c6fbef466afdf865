package cut

import "unicode/utf8"

// minText is the least of a text that is worth starting on, in a piece that has
// something else.
const minText = 1000

func (c *cutter) text(v []byte, from Position, end int, path string) (rest Position, err error) {
	// All of it is checked, or the pieces could be of two versions.
	text, check := v[1:len(v)-1], checksum(v)
	first, _ := c.resume(from, path)
	if len(from) > 0 && (first.check != check || first.n > len(text) || prefix(text, first.n).character != first.n) {
		return nil, errChanged
	}
	text = text[first.n:]
	if room := end - len(c.out) - len(`""`); len(text) > room {
		ends := prefix(text, room)
		if ends.character == 0 || c.advanced && room < minText {
			return nil, errNoRoom
		}
		if text = text[:ends.character]; ends.line > room/2 {
			text = text[:ends.line]
		}
		rest, c.leftOut = Position{{first.n + len(text), check}}, append(c.leftOut, path)
	}
	c.out, c.advanced = append(append(append(c.out, '"'), text...), '"'), true
	return rest, nil
}

// ends are where the last whole character and the last whole line of a prefix end.
type ends struct {
	character, line int
}

// prefix looks at the first room bytes of the inside of a JSON string.
func prefix(text []byte, room int) (e ends) {
	for e.character < len(text) {
		rest := text[e.character:]
		size := spellingSize(rest)
		if e.character+size > room {
			break
		}
		if e.character += size; string(rest[:size]) == `\n` {
			e.line = e.character
		}
	}
	return e
}

// spellingSize returns how many bytes spell the first character of text.
func spellingSize(text []byte) int {
	const escape = len(`\u0000`)
	switch {
	case text[0] != '\\':
		_, size := utf8.DecodeRune(text)
		return size
	case text[1] != 'u':
		return len(`\n`)
	case text[2] == 'd' && text[3] >= '8' && len(text) >= 2*escape && string(text[escape:escape+2]) == `\u`:
		return 2 * escape // A surrogate pair.
	}
	return escape
}
