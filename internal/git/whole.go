package git

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"origin-mcp/internal/edit"
)

// Whoever resolves a conflict sees only its hunks, and can read only the two
// sides. So content that is meant as the whole merged file easily is not.

// checkWhole refuses content that would lose what is outside the hunks by accident.
func (s *Scratch) checkWhole(ctx context.Context, c *Conflict, text markedText, content string, readLimit int) error {
	if text.isExcerpt(content) {
		return errors.New("content starts or ends as a hunk does, not as the file does; use replacements, with the hunk as oldText")
	}
	if edit.MayBeCutRead(text.take(Ours), content, readLimit) {
		return errors.New("the file is more than one read returns, and content is not, so it may lack the file's end; use replacements or take")
	}
	if text.isMarked() && text.losesMost(content) {
		return errors.New("content lacks most of what is outside the conflicts, and stands for the whole file; use replacements, with the hunk as oldText")
	}
	if !text.isMarked() || !c.ours.isFile() || !c.theirs.isFile() {
		return nil
	}
	versions, err := s.readBlobs(ctx, c.ours.sha, c.theirs.sha)
	if err != nil {
		return err
	}
	for i, side := range []string{Ours, Theirs} {
		if passesOver(content, versions[i], text.take(side)) {
			return fmt.Errorf("content is an edit of %s that lacks the other side's changes outside the hunks; use replacements, which keep them", side)
		}
	}
	return nil
}

// isExcerpt reports whether content has a hunk's context at an edge where the
// file goes on.
func (t markedText) isExcerpt(content string) bool {
	given, file := bareLines(content), bareLines(t.String())
	for _, hunk := range t.hunks() {
		shown := bareLines(hunk.Text)
		if len(given) < contextLines || len(shown) < contextLines {
			continue
		}
		for _, edge := range []func([]string) []string{
			func(lines []string) []string { return lines[:contextLines] },
			func(lines []string) []string { return lines[len(lines)-contextLines:] },
		} {
			if slices.Equal(edge(given), edge(shown)) && !slices.Equal(edge(given), edge(file)) {
				return true
			}
		}
	}
	return false
}

// losesMost reports whether content is shorter than the file and lacks most of its
// lines that are in no conflict, as does the answer to one conflict alone.
func (t markedText) losesMost(content string) bool {
	given := bareLines(content)
	outside := bareLines(t.join(func(line markedLine) bool { return line.within == "" }))
	lost := 0
	for _, change := range edit.Compare(outside, given) {
		lost += change.End - change.Start
	}
	return len(given) < len(t) && lost > 1 && 2*lost >= len(outside)
}

// passesOver reports whether content was made from one side's version, and has
// none of the changes that lead from there to the merged file.
func passesOver(content, version, merged string) bool {
	given, side, both := bareLines(content), bareLines(version), bareLines(merged)
	edited, clean := distance(side, given), distance(side, both)
	// Content that has little in common with the side is a new file, and meant so.
	return clean > 0 && edited < (len(side)+len(given))/2 && distance(both, given) >= edited+clean
}

// distance returns how many lines are removed and added between two texts.
func distance(a, b []string) (lines int) {
	for _, change := range edit.Compare(a, b) {
		lines += change.End - change.Start + change.NewEnd - change.NewStart
	}
	return lines
}

// bareLines splits text into lines without their endings.
func bareLines(text string) (lines []string) {
	for line := range strings.Lines(strings.TrimPrefix(text, bom)) {
		lines = append(lines, strings.TrimRight(line, "\r\n"))
	}
	return lines
}
