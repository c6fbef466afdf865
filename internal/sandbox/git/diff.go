package git

import (
	"cmp"
	"fmt"
	"regexp"
	"strings"
)

// FileDiff is the change to one file.
type FileDiff struct {
	Path         string `json:"filename"`
	Status       string `json:"status"`
	Additions    int    `json:"additions"`
	Deletions    int    `json:"deletions"`
	Changes      int    `json:"changes"`
	Patch        string `json:"patch"` // from the first @@; empty for a binary file
	PreviousPath string `json:"previousFilename"`
}

type diffKey struct{ dir, from, to string }

var statuses = map[byte]string{'A': "added", 'D': "removed", 'M': "modified", 'T': "modified", 'R': "renamed"}

// Diff returns the changes between two commits. An empty from is the empty
// tree. The result is shared and must not be changed.
func (r *Repo) Diff(from, to string) (files []FileDiff, err error) {
	key := diffKey{r.dir, from, to}
	if files, ok := r.store.diffs.Get(key); ok {
		return files, nil
	}
	if from == "" {
		if from, err = r.run("", "hash-object", "-t", "tree", "--stdin"); err != nil {
			return nil, err
		}
	}
	out, err := r.run("", "diff-tree", "-r", "-z", "--find-renames", "--raw", "--patch", from, to, "--")
	if err != nil {
		return nil, err
	}
	if files, err = parseDiff(out); err == nil {
		r.store.diffs.Add(key, files)
	}
	return files, err
}

// parseDiff reads one raw record for each file, then the patches in that order.
func parseDiff(out string) ([]FileDiff, error) {
	next := func() (field string) {
		field, out, _ = strings.Cut(out, "\x00")
		return field
	}
	var files []FileDiff
	var owners []int // the file that each patch belongs to
	for strings.HasPrefix(out, ":") {
		letter := strings.Fields(next())[4][0]
		file := FileDiff{Status: statuses[letter], Path: next()}
		switch letter {
		case 'R':
			file.PreviousPath, file.Path = file.Path, next()
		case 'T': // a change of type prints as a removal and an addition
			owners = append(owners, len(files))
		}
		owners = append(owners, len(files))
		files = append(files, file)
	}
	next()
	patches := strings.Split("\n"+out, "\ndiff --git ")[1:]
	if len(patches) != len(owners) {
		return nil, fmt.Errorf("git diff-tree: got %d patches, want %d", len(patches), len(owners))
	}
	for i, patch := range patches {
		if start := strings.Index(patch, "\n@@ "); start >= 0 {
			file := &files[owners[i]]
			file.Patch += hunkRanges.ReplaceAllStringFunc(patch[start+1:], spellRanges) + "\n"
			file.Additions = strings.Count(file.Patch, "\n+")
			file.Deletions = strings.Count(file.Patch, "\n-")
			file.Changes = file.Additions + file.Deletions
		}
	}
	return files, nil
}

var hunkRanges = regexp.MustCompile(`(?m)^@@ -(\d+)(,\d+)? \+(\d+)(,\d+)? @@`)

// spellRanges rewrites git's hunk header as Origin's, which gives a count even
// of one line, and starts an added file at line 1.
func spellRanges(header string) string {
	m := hunkRanges.FindStringSubmatch(header)
	if m[1] == "0" {
		m[1] = "1"
	}
	return fmt.Sprintf("@@ -%s%s +%s%s @@", m[1], cmp.Or(m[2], ",1"), m[3], cmp.Or(m[4], ",1"))
}

// Totals adds up the lines that files gain and lose.
func Totals(files []FileDiff) (additions, deletions int) {
	for _, file := range files {
		additions += file.Additions
		deletions += file.Deletions
	}
	return additions, deletions
}
