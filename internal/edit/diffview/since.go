package diffview

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"origin-mcp/internal/edit"
)

// contextLines is how many unchanged lines stand around a change, as in git.
const contextLines = 3

// A Pair is one file's change in two versions of a pull request, each against its
// own merge base. One of them is nil if that version leaves the file alone.
type Pair struct{ Then, Now *File }

// Pairs matches up the files of two versions, in the order of their paths.
func Pairs(then, now []File) []Pair {
	pairs := make([]Pair, len(now))
	for i := range now {
		pairs[i].Now = &now[i]
	}
	left := make([]*File, len(then))
	for i := range then {
		left[i] = &then[i]
	}
	for _, key := range []func(File) string{byPath, byOrigin} {
		free := map[string]*Pair{}
		for i := range pairs {
			if pairs[i].Then == nil {
				free[key(*pairs[i].Now)] = &pairs[i]
			}
		}
		delete(free, "")
		left = slices.DeleteFunc(left, func(file *File) bool {
			k := key(*file)
			pair := free[k]
			if pair != nil {
				pair.Then = file
				delete(free, k)
			}
			return pair != nil
		})
	}
	for _, file := range left {
		pairs = append(pairs, Pair{Then: file})
	}
	slices.SortStableFunc(pairs, func(a, b Pair) int { return strings.Compare(a.Path(), b.Path()) })
	return pairs
}

func byPath(file File) string { return file.Path }

// byOrigin finds a file that one version renames. One that is new in both has only
// its text to be known by.
func byOrigin(file File) string {
	switch file.Status {
	case Added:
		return file.Patch
	case Copied:
		return ""
	}
	return file.OldPath()
}

// Path returns the file's latest path.
func (p Pair) Path() string { return cmp.Or(p.Now, p.Then).Path }

// Unchanged reports whether the patches alone prove that the author has left the
// file as it was. Hunks that have only shifted prove nothing: the same lines can
// mean something else in another place.
func (p Pair) Unchanged() bool {
	return p.Then != nil && p.Now != nil && *p.Then == *p.Now && p.Now.Patch != "" && !p.Now.Cut()
}

// A Text is a file at one commit. The zero Text is a file that is not there.
type Text struct {
	// ID is the blob's SHA.
	ID      string
	Content string
	// Opaque is set if the file is binary, too large or a submodule, and so has no Content.
	Opaque bool
}

// Sides holds one value for each of the four commits that two versions span.
type Sides[T any] struct{ OldBase, OldHead, NewBase, NewHead T }

// Paths returns where the file is in each commit, or "" where it is known not to be.
// The pair must have a Then; without one, its Now is all that has changed.
func (p Pair) Paths() (paths Sides[string]) {
	paths.OldBase, paths.OldHead = p.Then.Paths()
	if p.Now == nil {
		paths.NewBase, paths.NewHead = p.Then.OldPath(), p.Then.OldPath()
	} else {
		paths.NewBase, paths.NewHead = p.Now.Paths()
	}
	return paths
}

// Paths returns where a file was and is, or "" for a side that lacks it.
func (f File) Paths() (before, after string) {
	switch f.Status {
	case Added:
		return "", f.Path
	case Removed:
		return f.Path, ""
	}
	return f.OldPath(), f.Path
}

// Since returns what the author has changed in a file, and whether that is
// anything. It carries the old version over to the new base and compares the new
// version with that, so that nothing which came from the base is shown.
func (p Pair) Since(t Sides[Text]) (File, bool) {
	paths := p.Paths()
	file := File{Path: cmp.Or(paths.NewHead, p.Path()), Status: Modified}
	expected := carry(t)
	switch {
	case expected == Text{} && t.NewHead == Text{}:
		return file, false
	case expected == Text{}:
		file.Status = Added
	case t.NewHead == Text{} && p.Now == nil && p.Then.Status != Added:
		file.Status, file.Note = Removed, goneFromBase
		return file, true
	case t.NewHead == Text{}:
		file.Status = Removed
	// If the old version kept the file's name, it is to have the one that the base now gives it.
	case paths.OldHead != paths.OldBase && paths.OldHead != "" && paths.OldHead != file.Path:
		file.Status, file.PreviousPath = Renamed, paths.OldHead
	case paths.OldHead == paths.OldBase && paths.NewBase != "" && paths.NewBase != file.Path:
		file.Status, file.PreviousPath = Renamed, paths.NewBase
	}
	if expected.Opaque || t.NewHead.Opaque {
		file.Note = "binary, or too large to compare"
		return file, file.Status != Modified || expected.ID != t.NewHead.ID
	}
	file.Patch = edit.Hunks(expected.Content, t.NewHead.Content, contextLines)
	file.Additions, file.Deletions = count(file.Patch)
	return file, file.Status != Modified || file.Patch != ""
}

const goneFromBase = "the base has removed or renamed it"

// Moves pairs each file that changed says has gone from the base with the file
// that the base seems to have made of it: one that only the new version changes,
// under the same name or in the same way.
func Moves(pairs []Pair, changed []File) (moves []Pair) {
	keys := func(file *File) []string {
		var edits strings.Builder
		for l := range lines(file.Patch) {
			if l.kind == addedLine || l.kind == removedLine {
				edits.WriteString(string(l.kind) + l.text + "\n")
			}
		}
		return []string{path.Base(file.Path) + "/" + edits.String(), edits.String(), path.Base(file.Path) + "/"}
	}
	gone := map[string]bool{}
	for _, file := range changed {
		gone[file.Path] = file.Note == goneFromBase
	}
	free, taken := map[string]*File{}, map[*File]bool{nil: true}
	for _, pair := range pairs {
		if pair.Then == nil && pair.Now.Status == Modified && pair.Now.Patch != "" {
			for _, key := range keys(pair.Now) {
				free[key] = pair.Now
			}
		}
	}
	for _, pair := range pairs {
		if pair.Now != nil || !gone[pair.Path()] {
			continue
		}
		for _, key := range keys(pair.Then) {
			if now := free[key]; !taken[now] {
				moves, taken[now] = append(moves, Pair{pair.Then, now}), true
				break
			}
		}
	}
	return moves
}

// Covers reports whether a file has the path of either side of the pair.
func (p Pair) Covers(file File) bool {
	return p.Then != nil && p.Then.Path == file.Path || p.Now != nil && p.Now.Path == file.Path
}

// carry returns the file that the old version would have had on the new base.
func carry(t Sides[Text]) Text {
	switch {
	case t.OldBase.ID == t.NewBase.ID, t.OldHead.ID == t.NewBase.ID:
		return t.OldHead
	case t.OldBase.ID == t.OldHead.ID:
		return t.NewBase
	case t.OldBase.Opaque, t.OldHead.Opaque, t.NewBase.Opaque:
		return Text{Opaque: true} // A conflict, which no new version matches.
	}
	return Text{Content: overlay(t.OldBase.Content, t.NewBase.Content, t.OldHead.Content)}
}
