package diag

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"regexp"
	"strings"

	"go.yaml.in/yaml/v4"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// ParseYAML reads a file of one YAML document, which messages call name. The
// node is nil if a problem leaves nothing to read.
func ParseYAML(name string, data []byte, problems *List) (*File, *yaml.Node) {
	before := len(*problems)
	file, root := ParseOptionalYAML(name, data, problems)
	if root == nil && len(*problems) == before {
		problems.Addf(file.Start(), "the file is empty")
	}
	return file, root
}

// ParseOptionalYAML is [ParseYAML] for a file that may be empty.
func ParseOptionalYAML(name string, data []byte, problems *List) (*File, *yaml.Node) {
	data, _, _ = transform.Bytes(unicode.BOMOverride(transform.Nop), data) // These replace what they cannot decode.
	file := newFile(name, string(data))

	var document, second yaml.Node
	stream := yaml.NewDecoder(bytes.NewReader(data))
	err := stream.Decode(&document)
	if err == nil {
		if err = stream.Decode(&second); err == nil && second.Content[0].ShortTag() != "!!null" {
			problems.Addf(file.At(&second), "a second YAML document starts here, and the file must hold one")
		}
	}
	switch {
	case err != nil && !errors.Is(err, io.EOF):
		problems.NotYAML(file, err)
	case len(document.Content) > 0 && document.Content[0].ShortTag() != "!!null":
		return file, document.Content[0]
	}
	return file, nil
}

var hidesBracket = regexp.MustCompile(`\s#.*[\]}]`)

// NotYAML records an error from the YAML library.
func (l *List) NotYAML(file *File, err error) {
	syntax, ok := errors.AsType[*yaml.LoadError](err)
	if !ok {
		l.Addf(file.Start(), "not valid YAML: %v", err)
		return
	}
	pos := Pos{file, max(syntax.Mark.Line, 1), max(syntax.Mark.Column, 1)}
	advice := ""
	switch opened := syntax.ContextMark.Line; {
	case strings.HasPrefix(strings.TrimLeft(pos.text(), " "), "\t"):
		advice = "; indent with spaces, not tabs"
	case strings.Contains(Pos{file, pos.Line - 1, 1}.text()+pos.text(), ":\u00a0"):
		advice = "; a colon on this line or the one above has a no-break space after it"
	case strings.HasPrefix(syntax.Message, "mapping values are not allowed"):
		advice = "; check the indentation, and put text that holds a colon in quotes"
	case strings.Contains(syntax.ContextMsg, "flow") && hidesBracket.MatchString(Pos{file, opened, 1}.text()):
		pos = Pos{file, opened, syntax.ContextMark.Column}
		advice = "; a # after a space starts a comment, which hides the rest of this line, so put text that holds one in quotes"
	case opened > 0 && opened != pos.Line:
		// An unclosed quote or bracket is noticed far from where it was opened.
		advice = fmt.Sprintf(", %s that starts on line %d", syntax.ContextMsg, opened)
	}
	l.Addf(pos, "not valid YAML: %s%s", syntax.Message, advice)
}

// At returns the place of a node that was read from f.
func (f *File) At(n *yaml.Node) Pos { return Pos{f, n.Line, n.Column} }

// Start returns the place for a problem with f as a whole.
func (f *File) Start() Pos { return Pos{f, 1, 1} }
