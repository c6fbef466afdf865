// Package diffview turns patches into what a reviewer reads: a diff with line
// numbers, the code that a thread is about, and what changed between two versions
// of a pull request. It only computes; the caller fetches.
package diffview

import (
	"cmp"
	"iter"
	"regexp"
	"strconv"
	"strings"
)

// The statuses of a [File], as Origin spells them.
const (
	Added    = "added"
	Removed  = "removed"
	Modified = "modified"
	Renamed  = "renamed"
	Copied   = "copied"
)

// A File is one file's part of a diff.
type File struct {
	Path string
	// PreviousPath is set if the file was renamed or copied.
	PreviousPath string
	Status       string
	// Additions and Deletions count lines, even those that Patch lacks.
	Additions, Deletions int64
	// Patch starts at its first @@. It is empty if no line of text changed.
	Patch string
	// Note says why there is no patch, where the status does not.
	Note string
	// OldMode and Mode are git's, such as 100644. Each is empty if the file is not
	// on that side, or if it is unknown, since Origin's diffs have none.
	OldMode, Mode string
}

// OldPath returns the file's path before the change.
func (f File) OldPath() string { return cmp.Or(f.PreviousPath, f.Path) }

// Cut reports whether the patch has fewer changed lines than are counted, which
// is the only sign that Origin shortened it.
func (f File) Cut() bool {
	additions, deletions := count(f.Patch)
	return additions+deletions < f.Additions+f.Deletions
}

func count(patch string) (additions, deletions int64) {
	return int64(strings.Count(patch, "\n+")), int64(strings.Count(patch, "\n-"))
}

// The kinds of a patch's lines, by their first byte.
const (
	hunkLine    = '@'
	contextLine = ' '
	addedLine   = '+'
	removedLine = '-'
	remarkLine  = '\\'
)

// A line is one line of a patch.
type line struct {
	kind byte
	// text is what follows the kind, or a hunk's ranges, without the newline.
	text string
	// old and new number the line on each side; on a side that lacks it, they
	// number the line that follows.
	old, new int
}

var hunkHeader = regexp.MustCompile(`^@@ -(\d{1,9})(,\d+)? \+(\d{1,9})(,\d+)? @@`)

// lines yields a patch's lines with their numbers.
func lines(patch string) iter.Seq[line] {
	return func(yield func(line) bool) {
		var at line
		for text := range strings.Lines(patch) {
			// Some tools strip the space from an empty line of context.
			text = cmp.Or(strings.TrimSuffix(text, "\n"), " ")
			at.kind, at.text = text[0], text[1:]
			if at.kind != contextLine && at.kind != addedLine && at.kind != removedLine {
				at.kind, at.text = remarkLine, strings.TrimPrefix(text, `\`)
				if header := hunkHeader.FindStringSubmatch(text); header != nil {
					at = line{hunkLine, text[len(header[0]):], firstLine(header[1], header[2]), firstLine(header[3], header[4])}
				}
			}
			if !yield(at) {
				return
			}
			if at.kind == contextLine || at.kind == removedLine {
				at.old++
			}
			if at.kind == contextLine || at.kind == addedLine {
				at.new++
			}
		}
	}
}

// firstLine reads one side of a hunk's header, in which an empty range is
// numbered by the line before it.
func firstLine(start, length string) int {
	n, _ := strconv.Atoi(start) // hunkHeader takes only digits that fit.
	if length == ",0" {
		n++
	}
	return n
}

var gitEscapes = strings.NewReplacer(`\`, `\\`, `"`, `\"`, "\n", `\n`, "\r", `\r`, "\t", `\t`)

// quote writes a path as git does, so that a file's name cannot pass for lines
// of a diff.
func quote(path string) string {
	if escaped := gitEscapes.Replace(path); escaped != path {
		return `"` + escaped + `"`
	}
	return path
}
