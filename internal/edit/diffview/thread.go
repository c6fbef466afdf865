package diffview

import (
	"fmt"
	"strings"

	"origin-mcp/internal/edit"
	"origin-mcp/internal/edit/chunk"
)

// An excerpt's bounds, which keep twenty threads' code within one result.
const (
	excerptLines = 12
	excerptWidth = 200
	// excerptContext is how many lines are shown on each side of a short range.
	excerptContext = 1
)

// A Range is the lines that a thread is about, counted from 1. Last is inclusive.
type Range struct{ First, Last int }

// Excerpt returns a range of a text's lines, each after its number and a colon.
// A neighbour has a space for the colon, and a long range loses its middle.
func (r Range) Excerpt(text string) string {
	var out strings.Builder
	first, last := r.First-excerptContext, r.Last+excerptContext
	skipFrom, skipTo := first+excerptLines/2, last-excerptLines/2
	n := 0
	for l := range strings.Lines(text) {
		switch n++; {
		case n > last:
			return out.String()
		case n == skipFrom && skipFrom < skipTo:
			out.WriteString("…\n")
		case n >= first && (n <= skipFrom || n > skipTo):
			sign := ' '
			if r.First <= n && n <= r.Last {
				sign = ':'
			}
			if l = strings.TrimRight(l, "\r\n"); len(l) > excerptWidth {
				l = chunk.Prefix(l, excerptWidth) + "…"
			}
			fmt.Fprintf(&out, "%d%c%s\n", n, sign, l)
		}
	}
	return out.String()
}

// A Mapping tells where the lines of one text went in another.
type Mapping []edit.Change

// Map compares two texts.
func Map(before, after string) Mapping { return edit.Compare(edit.Lines(before), edit.Lines(after)) }

// Follow returns where a range now starts. It reports false if one of its lines
// has changed, or if others have come between them.
func (m Mapping) Follow(r Range) (first int, intact bool) {
	shift, intact := edit.Shift(m, r.First-1, r.Last)
	return r.First + shift, intact
}
