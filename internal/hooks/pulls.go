package hooks

import (
	"context"

	"origin-mcp/generated/tools"
	"origin-mcp/internal/fault"
	"origin-mcp/internal/origin/fanout"
	"origin-mcp/internal/repo"
)

// A pull names a pull request.
type pull struct {
	repo.Repo
	number int64
}

func pullOf(args *tools.PullRequestReadArgs) pull {
	return pull{repo.Of(args), args.Number}
}

func (p pull) get(ctx context.Context, origin tools.GetPullRequestCaller) (*tools.PullRequestSummary, error) {
	return origin.GetPullRequest(ctx, &tools.GetPullRequestRequest{Owner: p.Owner, Name: p.Name, Number: p.number})
}

func (p pull) reviewers(ctx context.Context, origin tools.ListReviewersCaller) (*tools.Reviewers, error) {
	return origin.ListReviewers(ctx, &tools.ListReviewersRequest{Owner: p.Owner, Name: p.Name, Number: p.number})
}

func (p pull) reviews(ctx context.Context, origin tools.ListReviewsCaller) fanout.Pager[tools.Reviews, tools.Review] {
	return origin.ListReviewsPages(ctx, &tools.ListReviewsRequest{Owner: p.Owner, Name: p.Name, Number: p.number})
}

func (p pull) comments(ctx context.Context, origin tools.ListCommentsCaller) fanout.Pager[tools.Comments, tools.Comment] {
	return origin.ListCommentsPages(ctx, &tools.ListCommentsRequest{Owner: p.Owner, Name: p.Name, Number: p.number})
}

func (p pull) requirements(ctx context.Context, origin tools.GetRequirementsCaller) (*tools.Requirements, error) {
	return origin.GetRequirements(ctx, &tools.GetRequirementsRequest{Owner: p.Owner, Name: p.Name, Number: p.number})
}

// PullRequestReadSummary adds the requested reviewers, if the caller may see them.
func (*Hooks) PullRequestReadSummary(ctx context.Context, origin tools.PullRequestReadSummaryCalls, args *tools.PullRequestReadArgs) (*tools.PullRequestDetails, error) {
	var (
		details   *tools.PullRequestDetails
		reviewers *tools.Reviewers
		unread    error
	)
	err := fanout.Together(
		func() (err error) { details, err = origin.Send(ctx, args); return err },
		func() error { reviewers, unread = pullOf(args).reviewers(ctx, origin); return nil },
	)
	switch {
	case err != nil:
		return nil, err
	case fault.Is(unread, fault.PermissionDenied):
		details.Note = "requestedReviewers could not be read: " + unread.Error()
	case unread != nil:
		return nil, unread
	}
	details.RequestedReviewers = reviewers
	return details, nil
}

// PullRequestReadFiles returns the changed files with bounded patches.
func (*Hooks) PullRequestReadFiles(ctx context.Context, origin tools.PullRequestReadFilesCalls, args *tools.PullRequestReadArgs) (*tools.PatchedFiles, error) {
	diff := origin.Pages(ctx, args)
	if p := pullOf(args); args.Path != "" {
		latest, err := p.latest(ctx, origin)
		if err != nil {
			return nil, err
		}
		diff = p.diff(ctx, origin, comparisonOf(latest.Version), args.PageToken)
	}
	return patches(ctx, diff, args.Path, args.StartLine, args.EndLine, args.StartByte)
}

// diff returns a version's changed files. It compares the version's commits, since
// that is cached. The pull request's own list serves a caller who lacks the scope
// for contents, or who has a token of that list.
func (p pull) diff(ctx context.Context, origin tools.PullDiffingCalls, version repo.Comparison, token string) repo.Diff {
	compared := p.Diff(ctx, origin, version, token)
	own := origin.ListPullFilesPages(ctx, &tools.ListPullFilesRequest{Owner: p.Owner, Name: p.Name, Number: p.number})
	return repo.Diff{Token: token, Read: func(size int64, token string) (*tools.PatchedFiles, []tools.PatchedFile, string, error) {
		page, files, next, err := compared.Read(size, token)
		if fault.Is(err, fault.PermissionDenied) || token != "" && fault.Is(err, fault.InvalidArgument) {
			return own.Read(size, token)
		}
		return page, files, next, err
	}}
}

// PullRequestReadCommits warns that Origin ends a long list without saying so.
func (*Hooks) PullRequestReadCommits(ctx context.Context, origin tools.PullRequestReadCommitsCalls, args *tools.PullRequestReadArgs) (*tools.PullRequestReadCommitsResult, error) {
	page, err := origin.Send(ctx, args)
	if err == nil && args.PageToken != "" && page.NextPageToken == "" {
		page.Note = "Origin lists at most 250 of a pull request's commits. If you have had that many, list_commits with the head SHA gives the rest."
	}
	return page, err
}
