package wire

import (
	"bytes"
	"encoding/hex"
	"fmt"
	"slices"

	"github.com/go-faster/jx"
	"github.com/segmentio/asm/ascii"
)

// maxDepth bounds the nesting of a value that is skipped.
const maxDepth = 1000

// A scanner finds the tokens of a JSON text, and checks even those that it skips.
type scanner struct {
	data []byte
	at   int
	err  error
	// escapes reads the few strings that have any, into scratch.
	escapes jx.Decoder
	scratch []byte
}

// fail notes the first mistake, and ends the text there.
func (s *scanner) fail(want string) {
	if s.err == nil {
		s.err = fmt.Errorf("want %s at byte %d", want, s.at)
	}
	s.data, s.at = nil, 0
}

// peek returns the first byte of the next token, or 0 at the end.
func (s *scanner) peek() byte {
	for ; s.at < len(s.data); s.at++ {
		if c := s.data[s.at]; c > ' ' || c != ' ' && c != '\n' && c != '\r' && c != '\t' {
			return c
		}
	}
	return 0
}

// take consumes the next token if it is c.
func (s *scanner) take(c byte) bool {
	if s.peek() != c {
		return false
	}
	s.at++
	return true
}

// quoted consumes a string, and returns it as it is spelled, without its quotes.
func (s *scanner) quoted() (spelling []byte, escaped bool) {
	if !s.take('"') {
		s.fail("a string")
		return nil, false
	}
	rest := s.data[s.at:]
	for end := plainStart(rest); end < len(rest); end += plainPrefix(rest[end:]) {
		if rest[end] == '"' {
			s.at += end + 1
			return rest[:end], escaped
		}
		size := escapeSize(rest[end:])
		if size == 0 {
			break
		}
		end, escaped = end+size, true
	}
	s.fail("a valid string")
	return nil, false
}

// plainStart is [plainPrefix] for the start of a string, which may be a whole file
// in base64. The libraries pass over that several times as fast.
func plainStart(text []byte) int {
	const long = 512
	if n := plainPrefix(text[:min(len(text), long)]); n < long {
		return n
	}
	if whole, _, _ := bytes.Cut(text, []byte(`"`)); bytes.IndexByte(whole, '\\') < 0 && ascii.ValidPrint(whole) {
		return len(whole)
	}
	return plainPrefix(text)
}

// escapeSize returns the length of the escape that starts text, or 0 if none does.
func escapeSize(text []byte) int {
	if len(text) < 2 || text[0] != '\\' {
		return 0
	}
	switch text[1] {
	case '"', '\\', '/', 'b', 'f', 'n', 'r', 't':
		return 2
	case 'u':
		var code [2]byte
		if n, _ := hex.Decode(code[:], text[2:min(len(text), 6)]); n == len(code) {
			return 6
		}
	}
	return 0
}

// text consumes a string, and returns what it says, which is valid until the next call.
func (s *scanner) text() []byte {
	start := s.at
	spelling, escaped := s.quoted()
	if !escaped {
		return spelling
	}
	var err error
	s.escapes.ResetBytes(s.data[start:])
	if s.scratch, err = s.escapes.StrAppend(s.scratch[:0]); err != nil {
		s.fail("valid escapes")
	}
	return s.scratch
}

// ClosingQuote returns where a JSON string ends in the text after its opening
// quote, or -1.
func ClosingQuote(text []byte) int {
	for end := 0; ; end++ {
		skipped := bytes.IndexByte(text[end:], '"')
		if skipped < 0 {
			return -1
		}
		end += skipped
		escaped := false
		for i := end; i > 0 && text[i-1] == '\\'; i-- {
			escaped = !escaped
		}
		if !escaped {
			return end
		}
	}
}

// word consumes a number, true, false or null, and returns it.
func (s *scanner) word() []byte {
	s.peek()
	start := s.at
	for ; s.at < len(s.data); s.at++ {
		if c := s.data[s.at]; (c < '0' || c > '9') && (c < 'a' || c > 'z') && c != '-' && c != '+' && c != '.' && c != 'E' {
			break
		}
	}
	return s.data[start:s.at]
}

// number consumes one, and returns it.
func (s *scanner) number() []byte {
	word := s.word()
	isWhole := len(word) > 0 && word[0] != '0' && !slices.ContainsFunc(word, func(c byte) bool { return c < '0' || c > '9' })
	if !isWhole && !jx.Valid(word) {
		s.fail("a number")
	}
	return word
}

// more moves to the next item of an array or object that ends with closer, and
// reports whether there is one.
func (s *scanner) more(closer byte, first bool) bool {
	switch c := s.peek(); {
	case c == closer:
		s.at++
		return false
	case first && c != 0:
		return true
	case c == ',':
		s.at++
		return true
	}
	s.fail("a comma or " + string(closer))
	return false
}

// member moves to the value of an object's next member, and returns its name, or
// nil if there is none.
func (s *scanner) member(first bool) (name []byte) {
	if !first && s.at < len(s.data) && s.data[s.at] == ',' { // As more would find.
		s.at++
	} else if !s.more('}', first) {
		return nil
	}
	// Names are so short that a loop finds their end sooner than a call does.
	if rest := s.data[s.at:]; len(rest) > 0 && rest[0] == '"' {
		end := 1
		for end < len(rest) && rest[end] > '"' && rest[end] != '\\' {
			end++
		}
		if end+1 < len(rest) && rest[end] == '"' && rest[end+1] == ':' {
			s.at += end + len(`":`)
			return rest[1:end]
		}
	}
	if name = s.text(); !s.take(':') {
		s.fail("a colon")
		return nil
	}
	return name
}

// skip consumes any value.
func (s *scanner) skip(depth int) {
	switch c := s.peek(); {
	case c == '"':
		s.quoted()
	case depth > maxDepth:
		s.fail("less nesting")
	case c == '{':
		s.at++
		for first := true; s.member(first) != nil; first = false {
			s.skip(depth + 1)
		}
	case c == '[':
		s.at++
		for first := true; s.more(']', first); first = false {
			s.skip(depth + 1)
		}
	case c == '-' || c >= '0' && c <= '9':
		s.number()
	default:
		if word := string(s.word()); word != "true" && word != "false" && word != "null" {
			s.fail("a value")
		}
	}
}
