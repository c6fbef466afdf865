package hidden

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
	"strconv"

	"github.com/go-faster/jx"

	"origin-mcp/internal/wire"
)

// prose names the members that people write for each other to read. Every other
// string, such as a file's text, a path or a ref, may be sent back in a later
// call, and so stays exact.
var prose = []string{
	"title", "body", "description", "message", "subject", "log", "summary", "text", "rawDetails",
	"author", "displayName", "display", "note", "notes", "reason",
}

// Reveal returns a result, which is a compact JSON object, with a warning, and
// with hidden characters spelled out in its prose. Those in its other strings
// become escapes, which a client that parses the JSON undoes, so the warning says
// where they are. firstLine is the line of a file at which the result starts.
func Reveal(result []byte, firstLine int) []byte {
	r := new(revealer)
	r.value(result, site{firstLine: firstLine})
	return slices.Concat(wire.AppendQuoted([]byte(`{"warning":`), r.warning()), []byte(","), r.out[1:])
}

// A revealer copies a result.
type revealer struct {
	out     []byte
	spelled bool
	// exact lists the places where hidden characters were left as they are.
	exact []place
}

// A site is where a value is, and what the objects around it say of it.
type site struct {
	// member is the value's name, and at its path, such as files[2].content.
	member, at string
	file       string
	firstLine  int
}

func (r *revealer) value(value jx.Raw, s site) {
	switch {
	case !In(value):
		r.out = append(r.out, value...)
	case value.Type() == jx.Object:
		r.object(value, s)
	case value.Type() == jx.Array:
		r.list(value, s)
	case slices.Contains(prose, s.member):
		r.out, r.spelled = append(r.out, Spell(value)...), true
	default:
		text, _ := wire.Unquote(value)
		r.out, r.exact = append(r.out, escape(value)...), append(r.exact, s.placesIn(text)...)
	}
}

func (r *revealer) object(object jx.Raw, outer site) {
	var says struct {
		Path                  string
		StartLine, LineNumber int
	}
	_ = json.Unmarshal(object, &says) // A member of another type says nothing.
	outer.file, outer.firstLine = cmp.Or(says.Path, outer.file), cmp.Or(says.LineNumber, says.StartLine, outer.firstLine)
	if outer.at != "" {
		outer.at += "."
	}
	separator := byte('{')
	_ = jx.DecodeBytes(object).Obj(func(d *jx.Decoder, name string) error { // The server wrote it.
		key := wire.AppendQuoted(nil, name)
		if In(key) {
			r.exact = append(r.exact, place{in: outer.at + name})
		}
		r.out, separator = append(append(append(r.out, separator), escape(key)...), ':'), ','
		value, err := d.Raw()
		r.value(value, site{name, outer.at + name, outer.file, outer.firstLine})
		return err
	})
	r.out = append(r.out, '}')
}

func (r *revealer) list(list jx.Raw, outer site) {
	separator, index := byte('['), 0
	_ = jx.DecodeBytes(list).Arr(func(d *jx.Decoder) error { // The server wrote it.
		r.out = append(r.out, separator)
		item, err := d.Raw()
		r.value(item, site{outer.member, outer.at + "[" + strconv.Itoa(index) + "]", outer.file, outer.firstLine})
		separator, index = ',', index+1
		return err
	})
	r.out = append(r.out, ']')
}

// Warning starts what is said of a result or a failure that hides something.
const Warning = "Invisible characters here may mislead a person who reads this."

// maxWarning keeps the warning among the short values, which every piece of a cut
// result repeats.
const maxWarning = 270

func (r *revealer) warning() string {
	text := Warning
	if r.spelled {
		text += " In prose they are spelled as <U+XXXX>."
	}
	for i, p := range r.exact {
		var next string
		switch {
		case i == 0:
			next = " They are left as they are in " + p.String()
		case p.in == r.exact[i-1].in && p.line != "":
			next = ", " + p.line
		default:
			next = "; " + p.String()
		}
		if i > 0 && len(text)+len(next) > maxWarning {
			return fmt.Sprintf("%s and %d more.", text, len(r.exact)-i)
		}
		text += next
	}
	if r.exact != nil {
		text += "."
	}
	return text
}
