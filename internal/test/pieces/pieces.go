// Package pieces joins the pieces of a cut result, as docs/results.md tells a
// program to.
package pieces

import (
	"encoding/json"
	"strings"
)

// A Whole is the pieces so far.
type Whole struct {
	// Value is what encoding/json would read from the uncut result.
	Value map[string]any
	// Next is the token of the next piece, or empty after the last.
	Next string
}

// Add joins the next piece on.
func (w *Whole) Add(text []byte) error {
	var label struct {
		NextPageToken string
		Piece         struct {
			Continues string
			LeftOut   []string
		}
	}
	var piece map[string]any
	if err := json.Unmarshal(text, &label); err != nil {
		return err
	}
	if err := json.Unmarshal(text, &piece); err != nil {
		return err
	}
	delete(piece, "piece")
	if w.Next = ""; label.Piece.LeftOut != nil {
		w.Next = label.NextPageToken
		delete(piece, "nextPageToken")
	}
	if w.Value == nil {
		w.Value = piece
	} else {
		join(w.Value, piece, strings.Split(strings.ReplaceAll(label.Piece.Continues, "[0]", ".0"), "."))
	}
	return nil
}

// join continues a value with its next piece, which starts inside it at path.
func join(before, next any, path []string) any {
	switch before := before.(type) {
	case string:
		return before + next.(string)
	case []any:
		items := next.([]any)
		if len(path) > 0 {
			before[len(before)-1], items = join(before[len(before)-1], items[0], path[1:]), items[1:]
		}
		return append(before, items...)
	}
	object := before.(map[string]any)
	delete(object, "truncated") // Only the last piece's is the tool's own.
	for name, value := range next.(map[string]any) {
		if len(path) > 0 && name == path[0] {
			value = join(object[name], value, path[1:])
		}
		object[name] = value
	}
	return object
}
