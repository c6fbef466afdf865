package hooks

import (
	"fmt"
	"slices"
	"strings"

	"origin-mcp/internal/edit/chunk"
)

// notes are what a result says beside its data, each once.
type notes []string

func (n *notes) note(format string, values ...any) {
	if note := fmt.Sprintf(format, values...); !slices.Contains(*n, note) {
		*n = append(*n, note)
	}
}

// sentences joins the parts of a note, of which any may be empty.
func sentences(parts ...string) string {
	return strings.Join(slices.DeleteFunc(slices.Clone(parts), func(part string) bool { return part == "" }), " ")
}

// brief cuts a text to limit bytes, and marks the cut.
func brief(text string, limit int) string {
	if len(text) <= limit {
		return text
	}
	return chunk.Prefix(text, limit) + "…"
}
