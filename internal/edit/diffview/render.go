package diffview

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
)

// A View says how to show a diff.
type View struct {
	// Folds holds, by path, why a file is reduced to its heading.
	Folds map[string]string
	// NewNumbersOnly leaves removed lines unnumbered, for a diff whose old side
	// is not one that a comment can be made on.
	NewNumbersOnly bool
}

// Render returns files as one text. Each has a heading, and each line starts with
// its number and its sign: the old number if it was removed, and otherwise the new.
//
//	## src/cart.js (modified +1 -1)
//	@@ function total(items) {
//	7 let sum = 0
//	8-return sum
//	8+return round(sum)
//
// Nothing parts the number from the sign, and neither side is padded: a second
// column would cost a tenth of the whole.
func (v View) Render(files []File) string {
	var out []byte
	for _, file := range files {
		out = fmt.Appendf(out, "## %s (%s)\n", quote(file.Path), v.describe(file))
		if v.Folds[file.Path] == "" {
			out = v.appendPatch(out, file.Patch)
		}
	}
	return string(out)
}

// FoldNote says how to read what is folded, and warns of what nothing but the
// change itself vouches for.
func (v View) FoldNote(files []File) string {
	if len(v.Folds) == 0 {
		return ""
	}
	note := "Name a folded file in includes to read it."
	if slices.ContainsFunc(files, func(f File) bool { return f.Status == Added && v.Folds[f.Path] != "" }) {
		note += " An added file is folded only for the name or mark that its author gave it, and may hold anything."
	}
	return note
}

func (v View) describe(file File) string {
	text := file.Status
	if file.PreviousPath != "" {
		text += " from " + quote(file.PreviousPath)
	}
	if file.Additions+file.Deletions > 0 {
		text += fmt.Sprintf(" +%d -%d", file.Additions, file.Deletions)
	}
	text += file.describeMode()
	switch {
	case v.Folds[file.Path] != "":
		return text + "; folded: " + v.Folds[file.Path]
	case file.Note != "":
		return text + "; " + file.Note
	case file.Cut():
		return text + "; Origin left lines out, so read the file itself"
	case file.Patch != "":
		return text
	case file.Status == Added || file.Status == Removed:
		return text + "; binary or empty"
	case file.Status == Modified && file.Mode == "":
		return text + "; binary, or only its mode"
	case file.Status == Modified && file.Mode == file.OldMode:
		return text + "; binary"
	}
	return text + "; same text, or binary"
}

const executable = "100755"

var modeNames = map[string]string{executable: "executable", "120000": "a symbolic link", "160000": "a submodule"}

// describeMode tells what the lines do not show: that the mode has changed, that a
// new file can be run, or that the text is only a link's target.
func (f File) describeMode() string {
	name := func(mode string) string { return cmp.Or(modeNames[mode], "a plain file") }
	switch mode := cmp.Or(f.Mode, f.OldMode); {
	case f.OldMode != "" && name(f.OldMode) != name(mode):
		return "; was " + name(f.OldMode) + ", now " + name(mode)
	case modeNames[mode] == "", mode == executable && f.Status != Added:
		return ""
	default:
		return "; " + name(mode)
	}
}

func (v View) appendPatch(out []byte, patch string) []byte {
	first := true
	for l := range lines(patch) {
		switch {
		case l.kind == hunkLine && first && l.text == "":
			continue // The heading marks the place already.
		case l.kind == hunkLine:
			out = append(out, hunkLine)
		case l.kind == addedLine, l.kind == contextLine:
			out = strconv.AppendInt(out, int64(l.new), 10)
		case l.kind == removedLine && !v.NewNumbersOnly:
			out = strconv.AppendInt(out, int64(l.old), 10)
		}
		out, first = append(append(append(out, l.kind), l.text...), '\n'), false
	}
	return out
}
