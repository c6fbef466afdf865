package edit

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/bluekeyes/go-gitdiff/gitdiff"
)

// What Origin takes in one commit.
const (
	maxPaths  = 1000
	maxFile   = 8 << 20
	maxCommit = 32 << 20
)

var errTooLarge = fmt.Errorf("the file would be over %d MiB, the most that a commit takes", maxFile>>20)

func checkPaths(n int) error {
	if n > maxPaths {
		return fmt.Errorf("this changes %d paths, a moved file counting twice, and one commit takes %d; make several commits", n, maxPaths)
	}
	return nil
}

// A Commit is the outcome of a plan.
type Commit struct{ changes []fileChange }

// A version is one side of a change. Its mode is zero if there is no file.
type version struct {
	path, content string
	mode          Mode
}

type fileChange struct {
	old, fresh version
	// copied says that the old file also lives on elsewhere.
	copied bool
	// unread says that the old content is not known.
	unread bool
	// folder is the edit of a folder that this change is no more than a part of.
	folder *folderEdit
}

// Commit carries out the plan, given the content of what [Plan.Reads] names, by path.
func (p *Plan) Commit(contents map[string]string) (*Commit, error) {
	c := &Commit{}
	change := func(source string) fileChange {
		content, read := contents[source]
		return fileChange{old: version{source, content, p.head[source].Mode}, unread: source != "" && !read}
	}
	renamed, size := map[string]bool{}, 0
	for _, name := range p.touched() {
		file := p.files[name]
		ch := change(file.source)
		content, err := file.run(ch.old.content)
		if err != nil {
			return nil, err
		}
		if err := checkLink(name, content); file.mode == Symlink && err != nil {
			return nil, fmt.Errorf("%.200s: %w", name, err)
		}
		if ch.fresh = (version{name, content, file.mode}); ch.fresh == ch.old && !ch.unread {
			continue
		}
		if size += len(content); size > maxCommit {
			return nil, fmt.Errorf("the changed files exceed the %d MiB that one commit takes; make several commits", maxCommit>>20)
		}
		if file.source != "" && file.source != name {
			stays := p.files[file.source] != nil && p.files[file.source].source == file.source
			ch.copied, renamed[file.source] = stays || renamed[file.source], true
		}
		if content == ch.old.content && file.mode == ch.old.mode {
			ch.folder = file.moved
		}
		c.changes = append(c.changes, ch)
	}
	for _, file := range p.checked {
		if old, read := contents[file.source]; read {
			if _, err := file.run(old); err != nil {
				return nil, err
			}
		}
	}
	var deletions []fileChange
	for _, name := range p.dropped() {
		ch := change(name)
		ch.folder = p.deleted[name]
		deletions = append(deletions, ch)
	}
	c.changes = append(deletions, c.changes...)
	slices.SortStableFunc(c.changes, func(a, b fileChange) int { return strings.Compare(a.path(), b.path()) })

	switch {
	case !p.matched:
		return nil, errors.New("replaceEverywhere: oldText is in none of the files searched. " + Unsearched)
	case len(c.changes) == 0:
		return nil, ErrNoChange
	}
	return c, checkPaths(len(c.Writes()))
}

// ErrNoChange is the error for a request that leaves the tree as it is.
var ErrNoChange = errors.New("the files already are as asked (text keeps a file's line endings and byte order mark; base64 is exact)")

func (f *plannedFile) run(content string) (string, error) {
	for _, step := range f.steps {
		var err error
		if content, err = step.apply(content); err == nil && len(content) > maxFile {
			err = errTooLarge
		}
		if err != nil {
			return "", fmt.Errorf("%s: %w", step.label, err)
		}
	}
	return content, nil
}

func (c fileChange) path() string { return cmp.Or(c.fresh.path, c.old.path) }

// A Write gives a path its whole content and its mode, or with no mode deletes it.
type Write struct {
	Path, Content string
	Mode          Mode
}

// Writes returns what makes the commit's tree of its parent's: each path once, deletions first.
func (c *Commit) Writes() []Write {
	var deletions, writes []Write
	written := map[string]bool{"": true}
	for _, change := range c.changes {
		if fresh := change.fresh; fresh.mode != 0 {
			writes, written[fresh.path] = append(writes, Write{fresh.path, fresh.content, fresh.mode}), true
		}
	}
	for _, change := range c.changes {
		if !change.copied && !written[change.old.path] {
			deletions = append(deletions, Write{Path: change.old.path})
		}
	}
	return append(deletions, writes...)
}

// A Stat sums up what happens to a file, or to the files that only go with a folder.
type Stat struct {
	Path, From string
	// Status is added, modified, removed, renamed or copied.
	Status string
	// Mode is the new mode, if it is not the old one or a new plain file's.
	Mode Mode
	// Files is 0 unless Path is a folder.
	Files int
	// Counted is false if the file is binary, or was not read.
	Counted        bool
	Added, Removed int
}

// Stats returns a line for each file, or one for a whole folder that is moved or deleted.
func (c *Commit) Stats() []Stat {
	var stats []Stat
	folders := map[*folderEdit]int{}
	for _, change := range c.changes {
		if change.folder == nil {
			stats = append(stats, change.stat())
			continue
		}
		if _, seen := folders[change.folder]; !seen {
			folders[change.folder] = len(stats)
			stats = append(stats, Stat{Path: change.folder.path, From: change.folder.from, Status: change.status()})
		}
		stats[folders[change.folder]].Files++
	}
	return stats
}

func (c fileChange) status() string {
	switch {
	case c.old.mode == 0:
		return "added"
	case c.fresh.mode == 0:
		return "removed"
	case c.copied:
		return "copied"
	case c.old.path != c.fresh.path:
		return "renamed"
	}
	return "modified"
}

func (c fileChange) stat() Stat {
	s := Stat{Path: c.path(), Status: c.status()}
	if c.old.path != s.Path {
		s.From = c.old.path
	}
	if c.fresh.mode != cmp.Or(c.old.mode, Regular) {
		s.Mode = c.fresh.mode
	}
	before, after, ok := c.texts()
	if s.Counted = ok; ok {
		for _, change := range Compare(Lines(before), Lines(after)) {
			s.Added, s.Removed = s.Added+change.NewEnd-change.NewStart, s.Removed+change.End-change.Start
		}
	}
	return s
}

// texts returns both sides as text, if they are that.
func (c fileChange) texts() (before, after string, ok bool) {
	before, _, oldErr := decode(c.old.content)
	after, _, newErr := decode(c.fresh.content)
	return before, after, oldErr == nil && newErr == nil && !c.unread
}

// Diff returns the commit as git would show it. A file that is deleted with its
// folder is only named.
func (c *Commit) Diff() string {
	var out strings.Builder
	for _, change := range c.changes {
		if change.old.path == change.fresh.path && (change.old.mode == Symlink) != (change.fresh.mode == Symlink) {
			// To git this is another file of the same name.
			out.WriteString(fileChange{old: change.old, unread: change.unread}.diff())
			change = fileChange{fresh: change.fresh}
		}
		out.WriteString(change.diff())
	}
	return strings.ToValidUTF8(out.String(), "\ufffd")
}

func (c fileChange) diff() string {
	status := c.status()
	file := gitdiff.File{
		OldName: c.old.path, NewName: c.fresh.path,
		IsNew: status == "added", IsDelete: status == "removed", IsCopy: status == "copied", IsRename: status == "renamed",
	}
	if c.old.mode != c.fresh.mode {
		file.OldMode, file.NewMode = os.FileMode(c.old.mode), os.FileMode(c.fresh.mode)
	}
	if before, after, ok := c.texts(); ok {
		file.TextFragments = fragments(before, after, 3)
	} else {
		file.IsBinary = c.old.content != c.fresh.content
	}
	return file.String()
}
