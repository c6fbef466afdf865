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
	return patches(ctx, origin.Pages(ctx, args), args.Path, args.StartLine, args.EndLine, args.StartByte)
}

// PullRequestReadCommits warns that Origin ends a long list without saying so.
func (*Hooks) PullRequestReadCommits(ctx context.Context, origin tools.PullRequestReadCommitsCalls, args *tools.PullRequestReadArgs) (*tools.PullRequestReadCommitsResult, error) {
	page, err := origin.Send(ctx, args)
	if err == nil && args.PageToken != "" && page.NextPageToken == "" {
		page.Note = "Origin lists at most 250 of a pull request's commits. If you have had that many, list_commits with the head SHA gives the rest."
	}
	return page, err
}
