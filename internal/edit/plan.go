package edit

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
)

// ErrNoFile is in the error for a path that is not in the tree.
var ErrNoFile = errors.New("there is no such file")

// A Plan knows where each file of a commit comes from and what is to be done to
// it, but has read no content. [Plan.Reads] says what it needs to become a [Commit].
type Plan struct {
	head Tree
	// files has all that is no folder, as the commit leaves it.
	files map[string]*plannedFile
	// deleted has the folder that each file went with, if it was not named itself.
	deleted map[string]*folderEdit
	// checked has deleted files whose steps must succeed all the same.
	checked []*plannedFile
	// matched is false while a replacement everywhere has found nothing.
	matched bool
}

type plannedFile struct {
	// source is the file's path at the head, or "" if it is new.
	source string
	mode   Mode
	steps  []step
	// rewritten says that the steps can do without the old content.
	rewritten bool
	// optional says that the steps may well change nothing.
	optional bool
	// moved is the move of a folder that the file came with.
	moved *folderEdit
}

// A folderEdit moves a folder to path, or with no from deletes it.
type folderEdit struct{ path, from string }

// A step changes a file's content. Its label says where in the request it is.
type step struct {
	label string
	apply func(data string) (string, error)
}

// NewPlan works out a request's effect on the names and modes of a tree, which
// holds what [Request.Needs] asks for.
func NewPlan(r *Request, head Tree) (*Plan, error) {
	p := &Plan{head: head, files: map[string]*plannedFile{}, deleted: map[string]*folderEdit{}, matched: r.Everywhere == nil}
	for name, entry := range head {
		if entry.Mode != Folder {
			p.files[name] = &plannedFile{source: name, mode: entry.Mode}
		}
	}
	for _, part := range []func(*Request) error{p.planEverywhere, p.planSuggestions, p.planPatch, p.planMoves, p.planEdits} {
		if err := part(r); err != nil {
			return nil, err
		}
	}
	for _, name := range p.touched() {
		switch file := p.files[name]; {
		case file.mode == Submodule:
			return nil, fmt.Errorf("%.200s is a submodule, which can be deleted here but not moved or changed", file.source)
		case file.mode != Symlink && p.head[file.source].Mode == Symlink && len(file.steps) == 0:
			return nil, fmt.Errorf("%.200s is a symbolic link, and that mode would make a file of its target's name; leave mode out, or give content too", file.source)
		}
	}
	return p, cmp.Or(checkPaths(p.size()), p.checkNames())
}

// touched returns the paths of the files that may differ from the head's, in order.
func (p *Plan) touched() []string {
	var names []string
	for name, file := range p.files {
		if file.source != name || len(file.steps) > 0 || file.mode != p.head[name].Mode {
			names = append(names, name)
		}
	}
	slices.Sort(names)
	return names
}

// dropped returns the paths of the head's files that live on nowhere, in order.
func (p *Plan) dropped() []string {
	gone := maps.Clone(p.head)
	for _, file := range p.files {
		delete(gone, file.source)
	}
	maps.DeleteFunc(gone, func(_ string, entry Entry) bool { return entry.Mode == Folder })
	return slices.Sorted(maps.Keys(gone))
}

// Reads returns the paths at the head whose content is needed, and those whose
// content would only make the result better.
func (p *Plan) Reads() (needed, useful []string) {
	for _, name := range p.touched() {
		switch file := p.files[name]; {
		case file.source == "":
		case file.rewritten:
			useful = append(useful, file.source)
		default:
			needed = append(needed, file.source)
		}
	}
	for _, name := range p.dropped() {
		if p.deleted[name] == nil && p.head[name].Mode != Submodule {
			useful = append(useful, name)
		}
	}
	return needed, useful
}

// size returns how many paths the commit is all but sure to write or delete.
func (p *Plan) size() int {
	size := 0
	for _, name := range p.touched() {
		if file := p.files[name]; !file.optional || file.source != name {
			size++
		}
	}
	for name, entry := range p.head {
		if entry.Mode != Folder && p.files[name] == nil {
			size++
		}
	}
	return size
}

// file returns what is at a path now.
func (p *Plan) file(name string) (*plannedFile, error) {
	switch file := p.files[name]; {
	case file != nil:
		return file, nil
	case p.head[name].Mode == Folder:
		return nil, errors.New("it is a directory")
	case p.head[name].Mode != 0:
		return nil, fmt.Errorf("%w once this commit has moved or deleted it", ErrNoFile)
	}
	for other := range p.head {
		if Parent(other) == Parent(name) && foldName(other) == foldName(name) {
			return nil, fmt.Errorf("%w; did you mean %q?", ErrNoFile, other)
		}
	}
	return nil, ErrNoFile
}

func (f *plannedFile) add(label string, apply func(string) (string, error)) {
	f.steps, f.optional = append(f.steps, step{label, apply}), false
}

// labelled names a part of the request and the path that it is about.
func labelled(part, path string) string { return fmt.Sprintf("%s (%.200s)", part, path) }

// Unsearched tells the caller of a replacement everywhere what it leaves out.
const Unsearched = "replaceEverywhere did not search symbolic links, or binary or UTF-16 files; for a link or UTF-16, give replacements"

// binaryProbe is how far into a file git looks for a NUL, to call it binary.
const binaryProbe = 8000

func (p *Plan) planEverywhere(r *Request) error {
	for _, name := range r.Candidates {
		file, err := p.file(name)
		if err != nil {
			return fmt.Errorf("%s: %w", labelled("replaceEverywhere", name), err)
		}
		if file.mode == Symlink || file.mode == Submodule {
			continue
		}
		file.add(labelled("replaceEverywhere", name), func(data string) (string, error) {
			if strings.IndexByte(data[:min(len(data), binaryProbe)], 0) >= 0 { // A search skips these too.
				return data, nil
			}
			text, f, err := decode(data)
			if err != nil && strings.Contains(toLF(data), toLF(r.Everywhere.Old)) {
				return "", fmt.Errorf("%w, or leave it out with excludes", err)
			} else if err != nil {
				return data, nil //nolint:nilerr // A candidate need not match.
			}
			text, found, err := r.Everywhere.apply(text, f)
			if err != nil || !found {
				return data, err
			}
			p.matched = true
			return f.encode(text)
		})
		file.optional = true
	}
	return nil
}

func (p *Plan) planSuggestions(r *Request) error {
	for i, suggestion := range r.Suggestions {
		label := labelled(fmt.Sprintf("suggestions[%d]", i), suggestion.Path)
		file, err := p.file(suggestion.Path)
		if err != nil {
			return fmt.Errorf("%s: %w", label, err)
		}
		file.add(label, suggestion.apply)
	}
	return nil
}
