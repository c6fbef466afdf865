package repo

import (
	"cmp"
	"context"
	"slices"

	"origin-mcp/generated/tools"
	"origin-mcp/internal/edit/diffview"
	"origin-mcp/internal/fault"
	"origin-mcp/internal/origin/fanout"
	"origin-mcp/internal/wire"
)

const (
	// maxChangePages bounds one stretch of a diff to 40 points, and maxChangeBytes
	// to what a reader will take some time over.
	maxChangePages = 8
	maxChangeBytes = 1 << 20
	// maxVersionPages bounds two versions' diffs to 150 points.
	maxVersionPages = 15
	// pairsAtOnce is how many files' texts are held together.
	pairsAtOnce = 2 * batchPaths
)

// A Comparison is a head against its merge base with a base. If both are full SHAs,
// what is read of it never changes, and is cached.
type Comparison struct{ Base, Head string }

// Diff returns a comparison's changed files, from a page's token on.
func (r Repo) Diff(ctx context.Context, origin tools.ListComparedFilesCaller, c Comparison, token string) Diff {
	return origin.ListComparedFilesPages(ctx, &tools.ListComparedFilesRequest{Owner: r.Owner, Name: r.Name, Basehead: Span(c.Base, c.Head), PageToken: token})
}

// Compare returns how far a comparison's sides are apart, and their merge base.
func (r Repo) Compare(ctx context.Context, origin tools.CompareCaller, c Comparison) (*tools.Distance, error) {
	return origin.Compare(ctx, &tools.CompareRequest{Owner: r.Owner, Name: r.Name, Basehead: Span(c.Base, c.Head)})
}

// FileOf returns a changed file as package diffview takes it.
func FileOf(f tools.PatchedFile) diffview.File {
	return diffview.File{Path: f.Path, PreviousPath: f.PreviousFilename, Status: f.Status, Additions: f.Additions, Deletions: f.Deletions, Patch: wire.Value(f.Patch)}
}

// Changes returns a stretch of a diff's files that pass a filter, and the token of the rest.
func Changes(diff Diff, filter diffview.Filter) (files []diffview.File, rest string, err error) {
	size := 0
	_, err = diff.Walk(maxChangePages, func(page *tools.PatchedFiles, items []tools.PatchedFile) bool {
		for _, item := range items {
			if file := FileOf(item); filter.Keeps(file) {
				files, size = append(files, file), size+len(file.Patch)
			}
		}
		rest = page.NextPageToken
		return size < maxChangeBytes
	})
	return files, rest, err
}

// ChangesSince returns what a pull request's author has changed from one version to
// another, leaving out what a rebase or a merge of the base brought. It also reports
// whether the filter passed any file of either version, changed since or not.
func (r Repo) ChangesSince(ctx context.Context, origin tools.RevisingCalls, then, now Comparison, filter diffview.Filter) (changed []diffview.File, matched bool, err error) {
	var (
		before, after []diffview.File
		commits       = diffview.Sides[string]{OldHead: then.Head, NewHead: now.Head}
	)
	err = fanout.Together(
		func() (err error) { before, err = r.allChanges(ctx, origin, then); return err },
		func() (err error) { after, err = r.allChanges(ctx, origin, now); return err },
		func() (err error) { commits.OldBase, err = r.MergeBase(ctx, origin, then); return err },
		func() (err error) { commits.NewBase, err = r.MergeBase(ctx, origin, now); return err },
	)
	if err != nil {
		return nil, false, err
	}
	pairs := slices.DeleteFunc(diffview.Pairs(before, after), func(p diffview.Pair) bool { return !filter.Keeps(*cmp.Or(p.Now, p.Then)) })
	var modes modeChanges
	err = fanout.Together(
		func() (err error) { changed, err = r.changesIn(ctx, origin, commits, pairs); return err },
		func() (err error) { modes, err = r.modesSince(ctx, origin, commits, pairs); return err },
	)
	if err != nil {
		return nil, false, err
	}
	// Only now is it known which files the base may have renamed.
	moves := diffview.Moves(pairs, changed)
	moved, err := r.changesIn(ctx, origin, commits, moves)
	if err != nil {
		return nil, false, err
	}
	for _, move := range moves {
		changed = slices.DeleteFunc(changed, move.Covers)
	}
	changed = withModes(append(changed, moved...), modes)
	slices.SortStableFunc(changed, func(a, b diffview.File) int { return cmp.Compare(a.Path, b.Path) })
	return changed, len(pairs) > 0, nil
}

// changesIn reads the contents of just those pairs that their patches leave in doubt.
func (r Repo) changesIn(ctx context.Context, origin tools.ComparingCalls, commits diffview.Sides[string], pairs []diffview.Pair) (changed []diffview.File, err error) {
	var doubtful []diffview.Pair
	for _, pair := range pairs {
		if pair.Then == nil {
			changed = append(changed, *pair.Now)
		} else if !pair.Unchanged() {
			doubtful = append(doubtful, pair)
		}
	}
	for some := range slices.Chunk(doubtful, pairsAtOnce) {
		files, err := r.compareTexts(ctx, origin, commits, some)
		if err != nil {
			return nil, err
		}
		changed = append(changed, files...)
	}
	return changed, nil
}

func (r Repo) allChanges(ctx context.Context, origin tools.ListComparedFilesCaller, c Comparison) ([]diffview.File, error) {
	items, complete, err := r.Diff(ctx, origin, c, "").All(maxVersionPages)
	if err == nil && !complete {
		err = fault.New(fault.FailedPrecondition, "versions that change over %d files cannot be compared; read the whole diff, or parts of it with includes", len(items))
	}
	files := make([]diffview.File, len(items))
	for i, item := range items {
		files[i] = FileOf(item)
	}
	return files, err
}

// MergeBase returns the commit that a comparison's diff starts from.
func (r Repo) MergeBase(ctx context.Context, origin tools.CompareCaller, c Comparison) (string, error) {
	reply, err := r.Compare(ctx, origin, c)
	if err != nil {
		return "", err
	}
	return reply.MergeBase, nil
}

// compareTexts settles by their contents what has changed in files whose patches differ.
func (r Repo) compareTexts(ctx context.Context, origin tools.ComparingCalls, commits diffview.Sides[string], pairs []diffview.Pair) (changed []diffview.File, err error) {
	var wanted []FileAt
	for _, pair := range pairs {
		paths := pair.Paths()
		wanted = append(wanted, FileAt{commits.OldBase, paths.OldBase}, FileAt{commits.OldHead, paths.OldHead},
			FileAt{commits.NewBase, paths.NewBase}, FileAt{commits.NewHead, paths.NewHead})
	}
	texts, err := r.Texts(ctx, origin, wanted)
	if err != nil {
		return nil, err
	}
	for i, pair := range pairs {
		at := wanted[4*i:]
		if file, differs := pair.Since(diffview.Sides[diffview.Text]{OldBase: texts[at[0]], OldHead: texts[at[1]], NewBase: texts[at[2]], NewHead: texts[at[3]]}); differs {
			changed = append(changed, file)
		}
	}
	return changed, nil
}
