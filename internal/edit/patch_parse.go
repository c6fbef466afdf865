package edit

import (
	"errors"
	"fmt"
	"regexp"
	"strings"

	"github.com/bluekeyes/go-gitdiff/gitdiff"
)

// maxParts is how often one file may come up in a patch. Each time costs a pass over it.
const maxParts = 50

// A Patch is a unified diff of any number of files.
type Patch struct{ files []*gitdiff.File }

// ParsePatch reads a diff as git writes it, or as a model does: with wrong counts
// or none, with no "diff --git" lines, or with prose or a code fence around it.
func ParsePatch(text string) (*Patch, error) {
	repaired, err := repair(text)
	if err != nil {
		return nil, err
	}
	files, _, err := gitdiff.Parse(strings.NewReader(repaired))
	if err != nil {
		return nil, fmt.Errorf("is not a unified diff: %s", libraryPlace.ReplaceAllString(err.Error(), ""))
	}
	if len(files) == 0 {
		return nil, errors.New(`is not a unified diff: each file needs the lines "--- a/PATH" and "+++ b/PATH", then hunks that start with "@@"`)
	}
	parts := map[string]int{}
	for _, file := range files {
		if parts[file.OldName]++; parts[file.OldName] > maxParts && file.OldName != "" && !file.IsCopy {
			return nil, fmt.Errorf("has over %d headers for %.200s; put a file's hunks under one", maxParts, file.OldName)
		}
		for _, name := range patchedPaths(file) {
			if err := CheckPath(name); err != nil {
				return nil, fmt.Errorf("the path %.200q %w", name, err)
			}
			if name != strings.TrimSpace(name) {
				return nil, fmt.Errorf("the path %.200q starts or ends with a space; if that is meant, give it in files", name)
			}
		}
	}
	return &Patch{files}, nil
}

func patchedPaths(file *gitdiff.File) []string {
	switch {
	case file.IsNew:
		return []string{file.NewName}
	case file.IsDelete:
		return []string{file.OldName}
	}
	return []string{file.OldName, file.NewName}
}

// libraryPlace is a line of the repaired text, which the caller has not seen.
var libraryPlace = regexp.MustCompile(`^gitdiff: line -?\d+: `)
