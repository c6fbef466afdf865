package git

import (
	"context"
	"fmt"
	"strings"
)

const (
	// emptyTree is in every repository without being stored.
	emptyTree = "4b825dc642cb6eb9a060e54bf8d69288fbee4904"

	modeFile       = "100644"
	modeExecutable = "100755"
	modeLink       = "120000"
	modeFolder     = "040000"
)

// An entry is what a tree has at a path. The zero entry is nothing.
type entry struct{ mode, sha string }

func (e entry) exists() bool { return e != entry{} }
func (e entry) isFile() bool { return e.mode == modeFile || e.mode == modeExecutable }
func (e entry) isBlob() bool { return e.isFile() || e.mode == modeLink }

// A change is a path that differs between two commits.
type change struct {
	path          string
	before, after entry
}

func (c change) isAddition() bool { return !c.before.isBlob() && c.after.isBlob() }
func (c change) isDeletion() bool { return c.before.isBlob() && !c.after.isBlob() }

// blobs returns the SHAs of the versions that are blobs.
func (c change) blobs() (blobs []string) {
	for _, e := range []entry{c.before, c.after} {
		if e.isBlob() {
			blobs = append(blobs, e.sha)
		}
	}
	return blobs
}

// A span is two commits to compare.
type span struct{ from, to string }

// diff returns each span's changes, to folders too, within paths if any are
// given. It needs no blobs, and so finds no renames.
func (s *Scratch) diff(ctx context.Context, spans []span, paths ...string) ([][]change, error) {
	if len(spans) == 0 {
		return nil, nil
	}
	var input strings.Builder
	for _, span := range spans {
		input.WriteString(span.to + " " + span.from + "\n")
	}
	output, err := s.run(ctx, input.String(), append([]string{"diff-tree", "--stdin", "--always", "-r", "-t", "-z", "--"}, paths...)...)
	var diffs [][]change
	for fields := records(output); len(fields) > 0; fields = fields[1:] {
		description, isChange := strings.CutPrefix(fields[0], ":")
		if !isChange {
			diffs = append(diffs, nil)
			continue
		}
		words := strings.Fields(description)
		fields = fields[1:]
		last := &diffs[len(diffs)-1]
		*last = append(*last, change{fields[0], newEntry(words[0], words[2]), newEntry(words[1], words[3])})
	}
	return diffs, err
}

func newEntry(mode, sha string) entry {
	if mode == "000000" {
		return entry{}
	}
	return entry{mode, sha}
}

// records splits what git prints with -z.
func records(output string) []string {
	fields := strings.Split(output, "\x00")
	return fields[:len(fields)-1]
}

// lookUp returns what a commit or a tree has at path.
func (s *Scratch) lookUp(ctx context.Context, tree, path string) (entry, error) {
	output, err := s.run(ctx, "", "ls-tree", "-z", tree, "--", path)
	for _, record := range records(output) {
		if description, name, _ := strings.Cut(record, "\t"); name == path {
			words := strings.Fields(description)
			return entry{words[0], words[2]}, nil
		}
	}
	return entry{}, err
}

// editTree returns tree with entries put in, or taken out where they are zero.
func (s *Scratch) editTree(ctx context.Context, tree string, entries map[string]entry) (string, error) {
	if len(entries) == 0 {
		return tree, nil
	}
	var input strings.Builder
	for path, e := range entries {
		if !e.exists() {
			e = entry{"0", emptyTree} // mode 0 removes, whatever the SHA
		}
		fmt.Fprintf(&input, "%s %s\t%s\x00", e.mode, e.sha, path)
	}
	if _, err := s.run(ctx, "", "read-tree", tree); err != nil {
		return "", err
	}
	if _, err := s.run(ctx, input.String(), "update-index", "-z", "--index-info"); err != nil {
		return "", err
	}
	edited, err := s.run(ctx, "", "write-tree", "--missing-ok")
	return strings.TrimSpace(edited), err
}
