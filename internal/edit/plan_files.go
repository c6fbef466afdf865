package edit

import (
	"cmp"
	"encoding/base64"
	"errors"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"origin-mcp/internal/edit/chunk"
)

func fileLabel(i int, name string) string { return labelled(fmt.Sprintf("files[%d]", i), name) }

// planMoves takes away all that is moved or deleted, and only then puts down
// what is moved, so that two files can swap names.
func (p *Plan) planMoves(r *Request) error {
	// leaving has, by path, the index of the edit that takes it away.
	leaving := map[string]int{}
	for i, e := range r.Files {
		if e.From == "" && !e.Delete {
			continue
		}
		name := cmp.Or(e.From, e.Path)
		switch other, twice := leaving[name]; {
		case twice && e.Delete: // Deleting what is moved says the same again.
		case twice && !r.Files[other].Delete:
			return fmt.Errorf("%s: files[%d] moves it too", fileLabel(i, name), other)
		default:
			leaving[name] = i
		}
		if _, err := p.file(name); err != nil && p.head[name].Mode != Folder {
			return fmt.Errorf("%s: %w", fileLabel(i, name), err)
		}
	}

	var arrivals []arrival
	folders := map[int]*folderEdit{}
	for _, name := range slices.Sorted(maps.Keys(p.files)) {
		// The nearest edit wins, so that one file of a folder can go elsewhere.
		named := name
		i, ok := leaving[named]
		for ; !ok && named != ""; i, ok = leaving[named] {
			named = Parent(named)
		}
		if !ok {
			continue
		}
		e, file := r.Files[i], p.files[name]
		delete(p.files, name)
		if named != name && folders[i] == nil {
			folders[i] = &folderEdit{e.Path, e.From}
		}
		if e.Delete {
			p.deleted[name] = folders[i]
		} else {
			file.moved = folders[i]
			arrivals = append(arrivals, arrival{i, e.Path + name[len(named):], file})
		}
	}
	return p.putDown(r, arrivals)
}

// An arrival is a file that the edit of some index moves to a path.
type arrival struct {
	edit int
	path string
	file *plannedFile
}

func (p *Plan) putDown(r *Request, arrivals []arrival) error {
	if len(arrivals) == 0 {
		return nil
	}
	folders := map[string]bool{}
	for name := range p.files {
		for folder := range Ancestors(name) {
			folders[folder] = true
		}
	}
	arrived := map[string]int{}
	for _, a := range arrivals {
		other, taken := arrived[a.path]
		switch e := r.Files[a.edit]; {
		case taken: // Overwrite is meant for what was there before.
			return fmt.Errorf("%s: files[%d] also moves a file to %.200s; delete one of the two", fileLabel(a.edit, e.Path), other, a.path)
		case e.Overwrite:
		case folders[e.Path]: // git mv would move into it.
			return fmt.Errorf("%s: that folder exists, and path is the whole new name; give %.200q, or set overwrite to merge two folders",
				fileLabel(a.edit, e.Path), path.Join(e.Path, path.Base(e.From)))
		case p.files[a.path] != nil:
			return fmt.Errorf("%s: %.200s exists; set overwrite to replace it", fileLabel(a.edit, e.Path), a.path)
		}
		p.files[a.path], arrived[a.path] = a.file, a.edit
	}
	return nil
}

func (p *Plan) planEdits(r *Request) error {
	for i, e := range r.Files {
		if e.Delete || e.Content == nil && len(e.Replacements) == 0 && e.Mode == 0 {
			continue
		}
		label := fileLabel(i, e.Path)
		if err := p.planEdit(r, e, label); err != nil {
			return fmt.Errorf("%s: %w", label, err)
		}
	}
	return nil
}

func (p *Plan) planEdit(r *Request, e FileEdit, label string) error {
	if e.From != "" && p.head[e.From].Mode == Folder {
		return errors.New("from is a directory, which takes no content, replacements or mode; give its files entries of their own, by their new paths")
	}
	if e.Content != nil && p.files[e.Path] == nil {
		p.files[e.Path] = &plannedFile{mode: Regular}
	}
	file, err := p.file(e.Path)
	if err != nil {
		return err
	}
	switch {
	case e.Content != nil:
		if err := p.planContent(r, e, file, label); err != nil {
			return err
		}
	case file.mode == Submodule:
		return errors.New("it is a submodule, whose files are in another repository")
	case len(e.Replacements) > 0:
		file.add(label, func(data string) (string, error) { return Replace(data, e.Replacements) })
	}
	file.mode, file.optional = cmp.Or(e.Mode, file.mode), false
	return nil
}

func (p *Plan) planContent(r *Request, e FileEdit, file *plannedFile, label string) error {
	content, size, was := *e.Content, p.head[file.source].Size, file.mode
	switch {
	case was == Submodule && e.Mode == 0:
		return errors.New("it is a submodule, whose files are in another repository; give mode to put a file in its place")
	case was == Symlink && e.Mode == 0:
		file.add(label, func(target string) (string, error) {
			return "", fmt.Errorf("it is a symbolic link to %.200q; edit that file, or give mode: symlink for a new target, file to replace the link", target)
		})
		return nil
	case file.source != "" && !r.Pinned:
		return errors.New("content would overwrite this file, so give expectedHeadSha, the head at which you read it; replacements and patch need none")
	case content == "" && size > 0 && e.Mode != 0 && (e.Mode != Regular || was != Regular) && !e.Overwrite:
		return errors.New("content is empty; leave it out to change only the mode, or set overwrite to empty the file")
	case was == Submodule:
		file.source = ""
	}
	file.rewritten = len(file.steps) == 0
	file.add(label, func(old string) (string, error) {
		if !e.Overwrite && mayBeCutRead(old, size, content, r.ReadLimit) {
			return "", fmt.Errorf("the file has %d bytes, more than one read returns, and content has %d, so it may lack the file's end; "+
				"use replacements, or set overwrite if this is the whole file", size, len(content))
		}
		if e.Exact || was == Symlink || e.Mode == Symlink {
			return content, nil
		}
		return Overwrite(old, content)
	})
	return nil
}

// MayBeCutRead reports whether content could be the first piece of a read of
// old, edited, where one read returns at most room bytes.
func MayBeCutRead(old, content string, room int) bool {
	return mayBeCutRead(old, int64(len(old)), content, room)
}

// mayBeCutRead also takes an empty old for a file of that size that is too large to fetch.
func mayBeCutRead(old string, size int64, content string, room int) bool {
	if room == 0 || max(readSize(old), int(size)) <= room {
		return false
	}
	lines := Lines(strings.TrimSpace(toLF(old)))
	ending := strings.Join(lines[max(len(lines)-3, 0):], "")
	// An edit can take a piece just past the limit.
	return readSize(content) <= room || readSize(content) <= room+room/4 && !strings.Contains(toLF(content), ending)
}

// readSize returns about how much of a result a file takes, in JSON.
func readSize(data string) int {
	if !isUTF8Text(data) {
		return base64.StdEncoding.EncodedLen(len(data))
	}
	return chunk.Size(data)
}
