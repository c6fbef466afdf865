// Package edit changes files as a person would expect, knowing nothing of Origin
// or MCP: replacements, overwriting, patches, diffs, and the plan of a commit.
// A file's content is a string of any bytes. An error is the caller's mistake,
// worded for the caller.
package edit

import (
	"errors"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/encoding/unicode/utf32"
)

const bom = "\ufeff"

// wideEncodings are those that a file declares by its first bytes. UTF-32's
// mark starts with UTF-16's, so it comes first.
var wideEncodings = []struct {
	mark string
	encoding.Encoding
}{
	{"\xff\xfe\x00\x00", utf32.UTF32(utf32.LittleEndian, utf32.IgnoreBOM)},
	{"\x00\x00\xfe\xff", utf32.UTF32(utf32.BigEndian, utf32.IgnoreBOM)},
	{"\xff\xfe", unicode.UTF16(unicode.LittleEndian, unicode.IgnoreBOM)},
	{"\xfe\xff", unicode.UTF16(unicode.BigEndian, unicode.IgnoreBOM)},
}

var (
	errBinary = errors.New("the file is binary, or in an encoding such as UTF-16 that no byte order mark declares, " +
		"so an edit could corrupt it; write it whole, in base64")
	errNotASCII = errors.New("the file is not UTF-8 and does not declare its encoding, so only ASCII can be matched in it or added to it; " +
		"write it whole, in base64")
)

// A format is how a file stores its text.
type format struct {
	wide encoding.Encoding // nil unless UTF-16 or UTF-32
	// undeclared means that some bytes are not UTF-8, and nothing says what they are.
	undeclared bool
	bom        bool
}

// decode returns a file's text, with any byte order mark: UTF-8, or the file's
// own bytes if its encoding is undeclared.
func decode(data string) (string, format, error) {
	for _, wide := range wideEncodings {
		if !strings.HasPrefix(data, wide.mark) {
			continue
		}
		f := format{wide: wide.Encoding, bom: true}
		text, _ := wide.NewDecoder().String(data) // What is invalid does not survive the round trip.
		if again, err := f.encode(text); err != nil || again != data {
			return "", format{}, errBinary
		}
		return text, f, nil
	}
	if strings.IndexByte(data, 0) >= 0 {
		return "", format{}, errBinary
	}
	return data, format{undeclared: !utf8.ValidString(data), bom: strings.HasPrefix(data, bom)}, nil
}

// encode undoes decode. A file that had a byte order mark keeps exactly one.
func (f format) encode(text string) (string, error) {
	if f.bom {
		text = bom + strings.TrimLeft(text, bom)
	}
	if f.wide == nil {
		return text, nil
	}
	return f.wide.NewEncoder().String(text)
}

// accept refuses a caller's text if it would be a second encoding in the file.
func (f format) accept(text string) error {
	if f.undeclared && strings.ContainsFunc(text, func(r rune) bool { return r >= utf8.RuneSelf }) {
		return errNotASCII
	}
	return nil
}

// Overwrite returns text as the new content of a file, with the encoding, byte
// order mark and line endings of its old content. A binary file has none to keep.
func Overwrite(old, text string) (string, error) {
	oldText, f, err := decode(old)
	if errors.Is(err, errBinary) {
		return text, nil
	}
	if err := f.accept(text); err != nil {
		return "", err
	}
	if !strings.Contains(oldText, "\n") {
		return f.encode(text)
	}
	return f.encode(keepEndings(oldText, toLF(text), endingAt(oldText, 0)))
}

// isUTF8Text reports whether content can stand in a result as it is.
func isUTF8Text(data string) bool { return strings.IndexByte(data, 0) < 0 && utf8.ValidString(data) }
