package clientconfig

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"

	"github.com/tailscale/hujson"
)

// jsonFormat allows comments and trailing commas, as editors' settings do.
var jsonFormat = format{decodeJSON, editJSON}

func decodeJSON(text []byte) (t table, err error) {
	// The line break ends a comment on the last line.
	plain, err := hujson.Standardize(slices.Concat(text, []byte("\n")))
	if err != nil {
		return nil, fmt.Errorf("it is not JSON: %s", strings.TrimPrefix(err.Error(), "hujson: "))
	}
	if json.Unmarshal(plain, &t) != nil || t == nil {
		return nil, errors.New("it does not hold a JSON object")
	}
	return t, nil
}

func editJSON(text []byte, have, want table, newline string) ([]byte, error) {
	root, err := hujson.Parse(slices.Concat(text, []byte("\n")))
	if err != nil {
		return nil, err
	}
	e := jsonEditor{newline: newline, indent: "  "}
	if members := root.Value.(*hujson.Object).Members; len(members) > 0 {
		if before := string(members[0].Name.BeforeExtra); strings.Contains(before, "\n") {
			e.indent = before[len(strings.TrimRight(before, " \t")):]
		}
	}
	if err := e.change(&root, have, want, 0); err != nil {
		return nil, err
	}
	return bytes.TrimSuffix(root.Pack(), []byte("\n")), nil
}

// A jsonEditor lays out what it adds as the rest of the file is.
type jsonEditor struct{ newline, indent string }

// change makes a value that says have, and is nested depth levels, say want.
func (e jsonEditor) change(v *hujson.Value, have, want any, depth int) error {
	if reflect.DeepEqual(have, want) {
		return nil
	}
	if asTable(have) != nil && asTable(want) != nil {
		return e.changeObject(v, asTable(have), asTable(want), depth)
	}
	old, _ := have.([]any)
	list, _ := want.([]any)
	if n := len(old); n > 0 && n < len(list) && reflect.DeepEqual(old, list[:n]) {
		array := v.Value.(*hujson.Array)
		for _, item := range list[n:] {
			element := hujson.Value{BeforeExtra: e.openLine(&array.AfterExtra, depth), Value: e.value(item, depth+1)}
			array.Elements = append(array.Elements, element)
		}
		return nil
	}
	v.Value = e.value(want, depth)
	return nil
}

func (e jsonEditor) changeObject(v *hujson.Value, have, want table, depth int) error {
	object := v.Value.(*hujson.Object)
	if len(object.Members) != len(have) {
		return errors.New("an object in it has the same key twice: remove one")
	}
	for _, key := range slices.Sorted(maps.Keys(want)) {
		if old, ok := have[key]; ok {
			if err := e.change(v.Find(pointer(key)), old, want[key], depth+1); err != nil {
				return err
			}
			continue
		}
		object.Members = append(object.Members, hujson.ObjectMember{
			Name:  hujson.Value{BeforeExtra: e.openLine(&object.AfterExtra, depth), Value: hujson.String(key)},
			Value: hujson.Value{BeforeExtra: hujson.Extra(" "), Value: e.value(want[key], depth+1)},
		})
	}
	for key := range have {
		if _, kept := want[key]; !kept {
			if err := v.Patch(fmt.Appendf(nil, `[{"op":"remove","path":%s}]`, encode(pointer(key), ""))); err != nil {
				return err
			}
		}
	}
	return nil
}

// pointer returns the JSON pointer to an object's member.
func pointer(key string) string { return "/" + strings.NewReplacer("~", "~0", "/", "~1").Replace(key) }

// openLine makes room for a last member, after the comments that stood before the
// closing bracket. It returns what goes before that member.
func (e jsonEditor) openLine(beforeBracket *hujson.Extra, depth int) hujson.Extra {
	comments, margin := strings.TrimRight(string(*beforeBracket), " \t\r\n"), e.newline+strings.Repeat(e.indent, depth)
	*beforeBracket = hujson.Extra(margin)
	return hujson.Extra(comments + margin + e.indent)
}

// value returns a literal that holds any JSON: hujson writes it as it is.
func (e jsonEditor) value(value any, depth int) hujson.Literal {
	text := bytes.TrimSpace(encode(value, e.indent))
	return bytes.ReplaceAll(text, []byte("\n"), []byte(e.newline+strings.Repeat(e.indent, depth)))
}
