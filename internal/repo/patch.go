package repo

import (
	"cmp"
	"context"
	"fmt"
	"strings"

	"origin-mcp/generated/tools"
	"origin-mcp/internal/edit"
	"origin-mcp/internal/edit/diffview"
	"origin-mcp/internal/fault"
	"origin-mcp/internal/origin/fanout"
)

// A Step is a commit and its first parent, which a root commit lacks.
type Step struct{ Parent, SHA string }

// StepTo returns the commit that a ref names, with its first parent.
func (r Repo) StepTo(ctx context.Context, origin tools.ListHistoryCaller, ref string) (Step, error) {
	history, err := origin.ListHistory(ctx, &tools.ListHistoryRequest{Owner: r.Owner, Name: r.Name, SHA: ref, PageSize: 1})
	if err != nil {
		return Step{}, err
	}
	if len(history.Commits) == 0 {
		return Step{}, fault.New(fault.NotFound, "there is no commit at %.200q", ref)
	}
	commit := history.Commits[0]
	return Step{cmp.Or(commit.Parents...), commit.SHA}, nil
}

// GitPatch returns some of a commit's changed files as git apply takes them. The
// modes come from the trees, since Origin's diffs have none.
func (r Repo) GitPatch(ctx context.Context, origin tools.ListingCalls, step Step, changed []tools.PatchedFile) (string, error) {
	var (
		oldPaths, newPaths []string
		before, after      edit.Tree
	)
	for _, file := range changed {
		if file.Status != diffview.Added {
			oldPaths = append(oldPaths, FileOf(file).OldPath())
		}
		if file.Status != diffview.Removed {
			newPaths = append(newPaths, file.Path)
		}
	}
	err := fanout.Together(
		func() (err error) { before, err = r.entries(ctx, origin, step.Parent, oldPaths); return err },
		func() (err error) { after, err = r.entries(ctx, origin, step.SHA, newPaths); return err },
	)
	if err != nil {
		return "", err
	}
	var patch strings.Builder
	for _, item := range changed {
		file := FileOf(item)
		var was, is diffview.Object
		if file.Status != diffview.Added {
			was = objectOf(before[file.OldPath()])
		}
		if file.Status != diffview.Removed {
			is = objectOf(after[file.Path])
		}
		patch.WriteString(file.GitPatch(was, is))
	}
	return patch.String(), nil
}

// entries returns as much of a commit's tree as holds some paths.
func (r Repo) entries(ctx context.Context, origin tools.ListingCalls, commit string, paths []string) (edit.Tree, error) {
	if commit == "" || paths == nil {
		return nil, nil
	}
	view := newTreeView(r, origin)
	return view.tree, view.load(ctx, commit, func() (string, error) { return commit, nil }, edit.Needs{Paths: paths})
}

func objectOf(entry edit.Entry) diffview.Object {
	// A tree that lacks what its diff names tells nothing, and most files are plain.
	return diffview.Object{Mode: fmt.Sprintf("%o", cmp.Or(entry.Mode, 0o100644)), ID: entry.SHA, Empty: entry.Size == 0}
}
