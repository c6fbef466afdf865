package repo

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"origin-mcp/generated/tools"
	"origin-mcp/internal/edit/diffview"
)

const (
	// worthFolding is the size of patch for which a request may save more than it costs.
	worthFolding = 4000
	// maxIncludes is the most globs in a search.
	maxIncludes = 20
)

// Attributes returns a commit's rules for folding. A search finds them at every
// depth in one request, which need not wait for the diff.
func (r Repo) Attributes(ctx context.Context, origin tools.FindLinesCaller, sha string) (diffview.Attributes, error) {
	found, err := r.findLines(ctx, origin, sha, diffview.AttributeLines, diffview.AttributesFile)
	return diffview.ParseAttributes(found), err
}

// Folds returns, by path, why files of a diff from a base need not be read. With
// an error, it still returns what could be told without Origin.
func (r Repo) Folds(ctx context.Context, origin tools.FindLinesCaller, base string, attributes diffview.Attributes, files []diffview.File) (folds map[string]string, err error) {
	evidence := diffview.Evidence{Attributes: attributes}
	// A generator's mark is at the top of a file, which a patch seldom shows.
	unknown := slices.DeleteFunc(slices.Clone(files), func(f diffview.File) bool {
		whole := f.Status == diffview.Added || f.Status == diffview.Removed
		return whole || len(f.Patch) < worthFolding || strings.ContainsAny(f.OldPath(), `\*?[]{}!`) || evidence.Fold(f) != ""
	})
	slices.SortStableFunc(unknown, func(a, b diffview.File) int { return cmp.Compare(len(b.Patch), len(a.Patch)) })
	var largest []string
	for _, file := range unknown[:min(len(unknown), maxIncludes)] {
		largest = append(largest, file.OldPath())
	}
	if largest != nil {
		evidence.Marks, err = r.findLines(ctx, origin, base, diffview.MarkLines, largest...)
	}

	folds = map[string]string{}
	for _, file := range files {
		if why := evidence.Fold(file); why != "" {
			folds[file.Path] = why
		}
	}
	return folds, err
}

func (r Repo) findLines(ctx context.Context, origin tools.FindLinesCaller, sha, query string, includes ...string) (found []diffview.Line, err error) {
	reply, err := origin.FindLines(ctx, &tools.FindLinesRequest{Owner: r.Owner, Name: r.Name, Ref: &sha, Query: query, Includes: includes})
	if err != nil {
		return nil, err
	}
	for _, match := range reply.Matches {
		found = append(found, diffview.Line{Path: match.Path, Number: match.LineNumber, Text: match.Line})
	}
	return found, nil
}
