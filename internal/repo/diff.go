package repo

import (
	"origin-mcp/generated/tools"
	"origin-mcp/internal/fault"
	"origin-mcp/internal/origin/fanout"
)

// maxFilePages bounds the search for one file to 150 of a user's 600 points.
const maxFilePages = 30

// A Diff is the changed files of a commit, a comparison or a pull request.
type Diff = fanout.Pager[tools.PatchedFiles, tools.PatchedFile]

// ChangedFiles returns the page of the diff that was asked for or, if path is not
// empty, that one file.
func ChangedFiles(diff Diff, path string) (*tools.PatchedFiles, error) {
	if path == "" {
		return diff.One()
	}
	// A renamed file answers to its old path, unless another file now has that.
	var found, renamed []tools.PatchedFile
	rest, err := diff.Walk(maxFilePages, func(_ *tools.PatchedFiles, files []tools.PatchedFile) bool {
		for _, file := range files {
			if file.Path == path {
				found = []tools.PatchedFile{file}
			} else if file.PreviousFilename == path && renamed == nil {
				renamed = []tools.PatchedFile{file}
			}
		}
		return found == nil
	})
	switch {
	case err != nil:
		return nil, err
	case found != nil:
		return &tools.PatchedFiles{Files: found}, nil
	case rest != "":
		return &tools.PatchedFiles{NextPageToken: rest, Note: "The path is not among the first 3000 files searched. Ask again with this pageToken to search on."}, nil
	case renamed != nil:
		return &tools.PatchedFiles{Files: renamed}, nil
	}
	return nil, fault.New(fault.NotFound, "%.500q is not among the changed files", path)
}
