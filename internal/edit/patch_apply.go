package edit

import (
	"cmp"
	"errors"
	"fmt"
	"index/suffixarray"
	"slices"
	"strings"

	"github.com/bluekeyes/go-gitdiff/gitdiff"
)

// applyPatch returns a file's content with its part of a patch applied.
// FromGit says that git made the patch from this very content.
func applyPatch(data string, patch *gitdiff.File, fromGit bool) (string, error) {
	switch {
	case patch.IsBinary:
		return applyBinary(data, patch)
	case len(patch.TextFragments) == 0:
		return data, nil
	}
	text, f, err := decode(data)
	if err != nil {
		return "", err
	}
	// Only git's patch says what becomes of a byte order mark, which a model may not see.
	if fromGit && slices.ContainsFunc(patch.TextFragments, showsBOM) {
		f.bom = false
	} else if f.bom {
		text = strings.TrimPrefix(text, bom)
		hideBOM(patch)
	}

	target := patchTarget{lines: Lines(text), format: f, fromGit: fromGit}
	target.misnumbered = slices.ContainsFunc(patch.TextFragments, func(hunk *gitdiff.TextFragment) bool {
		return hunk.OldPosition > 0 && !target.holds(oldLines(hunk), statedPlace(hunk))
	})
	var splices []splice
	for i, hunk := range patch.TextFragments {
		more, err := target.splices(hunk)
		if err != nil {
			return "", fmt.Errorf("hunk %d %w", i+1, err)
		}
		splices = append(splices, more...)
	}
	if text, err = applySplices(target.lines, splices); err != nil {
		return "", err
	}
	return f.encode(text)
}

func showsBOM(hunk *gitdiff.TextFragment) bool {
	return slices.ContainsFunc(hunk.Lines, func(line gitdiff.Line) bool { return line.Old() && strings.HasPrefix(line.Line, bom) })
}

func hideBOM(patch *gitdiff.File) {
	for _, hunk := range patch.TextFragments {
		for i, line := range hunk.Lines {
			hunk.Lines[i].Line = strings.TrimPrefix(line.Line, bom)
		}
	}
}

func applyBinary(data string, patch *gitdiff.File) (string, error) {
	if patch.BinaryFragment == nil {
		return "", errors.New("the patch has none of this binary file's data; give the file as content in base64, or use git diff --binary")
	}
	var out boundedBuilder
	if patch.BinaryFragment.Size > maxFile {
		return "", errTooLarge
	}
	if err := gitdiff.Apply(&out, strings.NewReader(data), patch); err != nil {
		return "", fmt.Errorf("the binary patch does not apply: %w", err)
	}
	return out.text.String(), nil
}

// A boundedBuilder stops a small binary patch from filling memory.
type boundedBuilder struct{ text strings.Builder }

func (b *boundedBuilder) Write(p []byte) (int, error) {
	if b.text.Len()+len(p) > maxFile {
		return 0, errTooLarge
	}
	return b.text.Write(p)
}

// A splice puts lines in place of the lines [start, end).
type splice struct {
	start, end int
	lines      []string
}

func applySplices(lines []string, splices []splice) (string, error) {
	slices.SortStableFunc(splices, func(a, b splice) int { return cmp.Or(a.start-b.start, a.end-b.end) })
	var result []string
	kept := 0
	for i, s := range splices {
		if s.start < kept || i > 0 && s.end == splices[i-1].start {
			return "", fmt.Errorf("two hunks change line %d", s.start+1)
		}
		result, kept = append(append(result, lines[kept:s.start]...), s.lines...), s.end
	}
	result = append(result, lines[kept:]...)
	for i, line := range result {
		if i < len(result)-1 && !strings.HasSuffix(line, "\n") { // It was the last, and is no longer.
			result[i] += endingNear(result, i)
		}
	}
	return strings.Join(result, ""), nil
}

// A patchTarget is a file in which hunks are being placed.
type patchTarget struct {
	lines   []string
	format  format
	fromGit bool
	// misnumbered is set if some hunk is not where it says. Then another may be so only by chance.
	misnumbered bool
	// index is of the lines, and starts has their offsets in it, once a hunk has had to be looked for.
	index  *suffixarray.Index
	starts []int
}

// splices returns a hunk's changes. If its old lines have the file's endings,
// its new ones are taken as they are, as git would; otherwise they take the file's.
func (t *patchTarget) splices(hunk *gitdiff.TextFragment) ([]splice, error) {
	for _, line := range hunk.Lines {
		if err := t.format.accept(line.Line); err != nil && !line.Old() {
			return nil, fmt.Errorf("cannot be applied: %w", err)
		}
	}
	old := oldLines(hunk)
	at, err := t.place(hunk, old)
	if err != nil {
		return nil, err
	}
	exact := slices.Equal(old, t.lines[at:at+len(old)]) && (t.fromGit || len(t.lines) == 0 || len(old) > 0 && strings.HasSuffix(old[0], "\n"))

	var splices []splice
	for i, line := range hunk.Lines {
		if line.Op != gitdiff.OpContext && (i == 0 || hunk.Lines[i-1].Op == gitdiff.OpContext) {
			splices = append(splices, splice{start: at, end: at})
		}
		if line.Old() {
			at++
		}
		switch last := len(splices) - 1; {
		case line.Op == gitdiff.OpDelete:
			splices[last].end = at
		case line.Op == gitdiff.OpAdd && exact:
			splices[last].lines = append(splices[last].lines, line.Line)
		case line.Op == gitdiff.OpAdd:
			splices[last].lines = append(splices[last].lines, withEnding(line.Line, endingNear(t.lines, splices[last].start)))
		}
	}
	return splices, nil
}

func oldLines(hunk *gitdiff.TextFragment) (old []string) {
	for _, line := range hunk.Lines {
		if line.Old() {
			old = append(old, line.Line)
		}
	}
	return old
}

// statedPlace returns the index that a hunk's header gives. An empty side is numbered by the line before it.
func statedPlace(hunk *gitdiff.TextFragment) int {
	return int(hunk.OldPosition - min(hunk.OldLines, 1))
}

// place returns the index of a hunk's first old line: where a sound header says,
// if the lines are there, or else the one place where they are.
func (t *patchTarget) place(hunk *gitdiff.TextFragment, old []string) (int, error) {
	stated := statedPlace(hunk)
	sound := hunk.Comment != miscounted && !t.misnumbered && t.holds(old, stated)
	switch {
	case len(old) == 0 && len(t.lines) == 0:
		return 0, nil
	case len(old) == 0 && (!sound || !t.fromGit):
		return 0, errors.New("has no context to show where it goes; add the lines around it")
	case sound:
		return stated, nil
	}
	switch matches := t.search(old); len(matches) {
	case 0:
		return 0, fmt.Errorf("does not match the file%s", nearest(toLF(strings.Join(t.lines, "")), toLF(strings.Join(old, ""))))
	case 1:
		return matches[0], nil
	default:
		return 0, fmt.Errorf("matches more than once, first on lines %d and %d, and its header does not settle which; add context", matches[0]+1, matches[1]+1)
	}
}

// holds reports whether the file has these lines at an index, whatever their endings.
func (t *patchTarget) holds(lines []string, at int) bool {
	return at >= 0 && at+len(lines) <= len(t.lines) &&
		slices.EqualFunc(lines, t.lines[at:at+len(lines)], func(a, b string) bool { return lineBody(a) == lineBody(b) })
}

// search returns the places that hold some lines, in order. With an index, a
// file of few distinct lines takes no longer than another.
func (t *patchTarget) search(lines []string) []int {
	if t.index == nil {
		text, starts := searchable(t.lines)
		t.index, t.starts = suffixarray.New(text), starts
	}
	wanted, _ := searchable(lines)
	matches := t.index.Lookup(wanted, -1)
	for i, offset := range matches {
		matches[i], _ = slices.BinarySearch(t.starts, offset)
	}
	slices.Sort(matches)
	return matches
}

// searchable returns lines with a bare newline on either side of each, and the offsets of those before.
func searchable(lines []string) (text []byte, starts []int) {
	for _, line := range lines {
		starts = append(starts, len(text))
		text = append(append(text, '\n'), lineBody(line)...)
	}
	return append(text, '\n'), starts
}

func lineBody(line string) string {
	body, _ := cutEnding(line)
	return body
}
