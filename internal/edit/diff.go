package edit

import (
	"strings"

	"github.com/aymanbagabas/go-udiff/lcs"
	"github.com/bluekeyes/go-gitdiff/gitdiff"
)

// A Change replaces the old lines [Start, End) by the new lines
// [NewStart, NewEnd). Lines count from 0.
type Change struct {
	Start, End, NewStart, NewEnd int
}

// Compare returns the changes that turn one list of lines into another, in order.
func Compare(before, after []string) []Change {
	// The library gives up after a hundred differences. Like git, leave out the
	// lines that only one side has, which are most of them.
	old, oldAt := sharedLines(before, after)
	fresh, freshAt := sharedLines(after, before)

	var changes []Change
	var next Change
	keep := func(i, j int) {
		if next.End, next.NewEnd = i, j; next.Start < i || next.NewStart < j {
			changes = append(changes, next)
		}
		next = Change{Start: i + 1, NewStart: j + 1}
	}
	i, j := 0, 0
	retries := maxRetries
	for _, d := range append(differences(old, fresh, &retries), lcs.Diff{Start: len(old)}) {
		for ; i < d.Start; i, j = i+1, j+1 {
			keep(oldAt[i], freshAt[j])
		}
		i, j = d.End, d.ReplEnd
	}
	keep(len(before), len(after))
	return changes
}

// Shift returns how far changes move the old lines [start, end). It reports false
// if one of those has changed, or if others have come between them.
func Shift(changes []Change, start, end int) (shift int, intact bool) {
	for _, c := range changes {
		if c.End <= start {
			shift = c.NewEnd - c.End
		} else if c.Start < end {
			return 0, false
		}
	}
	return shift, true
}

// sharedLines returns those of lines that others has too, and their indexes.
func sharedLines(lines, others []string) (shared []string, indexes []int) {
	present := make(map[string]bool, len(others))
	for _, line := range others {
		present[line] = true
	}
	for i, line := range lines {
		if present[line] {
			shared, indexes = append(shared, line), append(indexes, i)
		}
	}
	return shared, indexes
}

// maxRetries bounds the work on two texts with thousands of moved lines, whose
// diff is then longer than it need be.
const maxRetries = 200

// differences compares again the middle that the library gave up on.
func differences(a, b []string, retries *int) []lcs.Diff {
	var all []lcs.Diff
	for _, d := range lcs.DiffLines(a, b) {
		oldSize, newSize := d.End-d.Start, d.ReplEnd-d.ReplStart
		if *retries == 0 || min(oldSize, newSize) < 4 || oldSize+newSize == len(a)+len(b) {
			all = append(all, d)
			continue
		}
		*retries--
		for _, inner := range differences(a[d.Start:d.End], b[d.ReplStart:d.ReplEnd], retries) {
			all = append(all, lcs.Diff{
				Start: d.Start + inner.Start, End: d.Start + inner.End,
				ReplStart: d.ReplStart + inner.ReplStart, ReplEnd: d.ReplStart + inner.ReplEnd,
			})
		}
	}
	return all
}

// Hunks returns the unified diff of two texts from its first "@@", with so many
// lines of context. It is empty if they are equal.
func Hunks(before, after string, context int) string {
	var out strings.Builder
	for _, fragment := range fragments(before, after, context) {
		out.WriteString(fragment.String())
	}
	return out.String()
}

// fragments groups the changes between two texts into hunks.
func fragments(before, after string, context int) []*gitdiff.TextFragment {
	old, fresh := Lines(before), Lines(after)
	var hunks []*gitdiff.TextFragment
	for changes := Compare(old, fresh); len(changes) > 0; {
		n := 1
		for n < len(changes) && changes[n].Start-changes[n-1].End <= 2*context {
			n++
		}
		hunks, changes = append(hunks, fragment(old, fresh, changes[:n], context)), changes[n:]
	}
	return hunks
}

func fragment(old, fresh []string, changes []Change, context int) *gitdiff.TextFragment {
	f := &gitdiff.TextFragment{}
	add := func(op gitdiff.LineOp, lines []string) int64 {
		for _, line := range lines {
			f.Lines = append(f.Lines, gitdiff.Line{Op: op, Line: line})
		}
		return int64(len(lines))
	}
	lead := min(context, changes[0].Start)
	at, kept := changes[0].Start-lead, int64(0)
	for _, c := range changes {
		kept += add(gitdiff.OpContext, old[at:c.Start])
		f.LinesDeleted += add(gitdiff.OpDelete, old[c.Start:c.End])
		f.LinesAdded += add(gitdiff.OpAdd, fresh[c.NewStart:c.NewEnd])
		at = c.End
	}
	kept += add(gitdiff.OpContext, old[at:min(at+context, len(old))])
	f.OldLines, f.NewLines = kept+f.LinesDeleted, kept+f.LinesAdded
	// An empty side is numbered by the line before it.
	f.OldPosition = int64(changes[0].Start-lead) + min(f.OldLines, 1)
	f.NewPosition = int64(changes[0].NewStart-lead) + min(f.NewLines, 1)
	return f
}
