package diffview

import (
	"math"
	"strings"

	"origin-mcp/internal/edit"
)

// A branch is a text and the changes that made it from a common original.
type branch struct {
	lines   []string
	pending Mapping
	// shift is how far the changes passed so far have moved the lines after them.
	shift int
}

func newBranch(original, text string) *branch {
	return &branch{lines: edit.Lines(text), pending: Map(original, text)}
}

// overlay returns original with the changes of both base and head. Where they
// clash it has both between conflict markers, so that a diff against the result
// shows how the author settled it, as git's --remerge-diff does. It is only ever
// shown, never committed.
func overlay(original, base, head string) string {
	var out strings.Builder
	theirs, ours := newBranch(original, base), newBranch(original, head)
	common, done := edit.Lines(original), 0
	for len(theirs.pending)+len(ours.pending) > 0 {
		start := min(theirs.next(), ours.next())
		theirStart, ourStart := start+theirs.shift, start+ours.shift
		end := start
		for min(theirs.next(), ours.next()) <= end {
			end = ours.pass(theirs.pass(end))
		}
		was, their, our := join(common, start, end), join(theirs.lines, theirStart, end+theirs.shift), join(ours.lines, ourStart, end+ours.shift)
		out.WriteString(join(common, done, start))
		switch done = end; {
		case their == was, their == our:
			out.WriteString(our)
		case our == was:
			out.WriteString(their)
		default:
			out.WriteString("<<<<<<< the base (a conflict that the author settled; no commit has these markers)\n" + ended(their) + "=======\n" + ended(our) + ">>>>>>> the earlier version\n")
		}
	}
	return out.String() + join(common, done, len(common))
}

// next returns the original line at which the next change starts.
func (b *branch) next() int {
	if len(b.pending) == 0 {
		return math.MaxInt
	}
	return b.pending[0].Start
}

// pass takes the next change if it touches a stretch of the original that stops
// before the line end, and returns where the stretch then stops.
func (b *branch) pass(end int) int {
	if b.next() > end {
		return end
	}
	c := b.pending[0]
	b.shift, b.pending = c.NewEnd-c.End, b.pending[1:]
	return max(end, c.End)
}

// join returns the lines [start, end).
func join(lines []string, start, end int) string { return strings.Join(lines[start:end], "") }

func ended(text string) string {
	if text == "" || strings.HasSuffix(text, "\n") {
		return text
	}
	return text + "\n"
}
