package hooks

import (
	"context"
	"strings"

	"origin-mcp/generated/tools"
	"origin-mcp/internal/fault"
	"origin-mcp/internal/origin/fanout"
	"origin-mcp/internal/repo"
)

func resolveCommit(ctx context.Context, origin tools.ResolvingCalls, args *tools.CommitReadArgs) (err error) {
	args.SHA, err = repo.Of(args).Revision(ctx, origin, args.SHA)
	return err
}

// CommitReadMetadata takes a ref with a slash too.
func (*Hooks) CommitReadMetadata(ctx context.Context, origin tools.CommitReadMetadataCalls, args *tools.CommitReadArgs) (*tools.CommitReadMetadataResult, error) {
	if err := resolveCommit(ctx, origin, args); err != nil {
		return nil, err
	}
	return origin.Send(ctx, args)
}

// CommitReadFiles lists the changed files, with a patch only for one that is
// asked for by path.
func (*Hooks) CommitReadFiles(ctx context.Context, origin tools.CommitReadFilesCalls, args *tools.CommitReadArgs) (*tools.PatchedFiles, error) {
	if err := resolveCommit(ctx, origin, args); err != nil {
		return nil, err
	}
	changes := origin.Pages(ctx, args)
	if args.Path != "" {
		return patches(ctx, changes, args.Path, args.StartLine, args.EndLine, args.StartByte)
	}
	page, err := changes.One()
	if err != nil {
		return nil, err
	}
	for i := range page.Files {
		page.Files[i].Patch = nil
	}
	return page, nil
}

// resolveComparison returns base and head in forms that fit one segment of a path.
func resolveComparison(ctx context.Context, origin tools.ResolvingCalls, args *tools.CompareCommitsArgs) (repo.Comparison, error) {
	sides := []struct{ param, ref string }{{"base", args.Base}, {"head", args.Head}}
	var problems fault.Arguments
	var slashed []int
	for i, side := range sides {
		// More dots would move the boundary between the two.
		if strings.Contains(side.ref, "..") || strings.Trim(side.ref, ".") != side.ref || strings.ContainsAny(side.ref, `:\`) {
			problems = append(problems, side.param+`: must be one branch, tag or SHA, which holds no "..", ":" or "\" and has no dot at either end`)
		}
		if strings.Contains(side.ref, "/") {
			slashed = append(slashed, i)
		}
	}
	if problems != nil {
		return repo.Comparison{}, problems
	}
	err := fanout.Each(len(slashed), func(i int) (err error) {
		side := &sides[slashed[i]]
		side.ref, err = repo.Of(args).Revision(ctx, origin, side.ref)
		return err
	})
	return repo.Comparison{Base: sides[0].ref, Head: sides[1].ref}, err
}

// CompareCommitsSummary takes refs with slashes too.
func (*Hooks) CompareCommitsSummary(ctx context.Context, origin tools.CompareCommitsSummaryCalls, args *tools.CompareCommitsArgs) (*tools.Distance, error) {
	sides, err := resolveComparison(ctx, origin, args)
	if err != nil {
		return nil, err
	}
	return repo.Of(args).Compare(ctx, origin, sides)
}

// CompareCommitsFiles returns the changed files with bounded patches.
func (*Hooks) CompareCommitsFiles(ctx context.Context, origin tools.CompareCommitsFilesCalls, args *tools.CompareCommitsArgs) (*tools.PatchedFiles, error) {
	sides, err := resolveComparison(ctx, origin, args)
	if err != nil {
		return nil, err
	}
	diff := repo.Of(args).Diff(ctx, origin, sides, args.PageToken)
	diff.Size = args.PageSize
	return patches(ctx, diff, args.Path, args.StartLine, args.EndLine, args.StartByte)
}
