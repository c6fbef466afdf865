package hooks

import (
	"context"

	"origin-mcp/generated/tools"
	"origin-mcp/internal/fault"
)

// A pull names a pull request.
type pull struct {
	repo
	number int64
}

func pullOf(args *tools.PullRequestReadArgs) pull {
	return pull{repo{args.Owner, args.Name}, args.Number}
}

func (p pull) get(ctx context.Context, origin tools.GetPullRequestCaller) (*tools.PullRequestSummary, error) {
	return origin.GetPullRequest(ctx, &tools.GetPullRequestRequest{Owner: p.owner, Name: p.name, Number: p.number})
}

func (p pull) reviewers(ctx context.Context, origin tools.ListReviewersCaller) (*tools.Reviewers, error) {
	return origin.ListReviewers(ctx, &tools.ListReviewersRequest{Owner: p.owner, Name: p.name, Number: p.number})
}

// reviews returns those in the first maxPages, and whether they are all.
func (p pull) reviews(ctx context.Context, origin tools.ListReviewsCaller, maxPages int) ([]tools.Review, bool, error) {
	return gather(maxPages, func(token string) ([]tools.Review, string, error) {
		page, err := origin.ListReviews(ctx, &tools.ListReviewsRequest{Owner: p.owner, Name: p.name, Number: p.number, PageSize: fullPage, PageToken: token})
		if err != nil {
			return nil, "", err
		}
		return page.Reviews, page.NextPageToken, nil
	})
}

// comments returns those in the first maxPages, and whether they are all.
func (p pull) comments(ctx context.Context, origin tools.ListCommentsCaller, maxPages int) ([]tools.Comment, bool, error) {
	return gather(maxPages, func(token string) ([]tools.Comment, string, error) {
		page, err := origin.ListComments(ctx, &tools.ListCommentsRequest{Owner: p.owner, Name: p.name, Number: p.number, PageSize: fullPage, PageToken: token})
		if err != nil {
			return nil, "", err
		}
		p.spelled(page.Owner, page.Name).link(page.Comments)
		return page.Comments, page.NextPageToken, nil
	})
}

// PullRequestReadSummary adds the requested reviewers, if the caller may see them.
func (*Hooks) PullRequestReadSummary(ctx context.Context, origin tools.PullRequestReadSummaryCalls, args *tools.PullRequestReadArgs) (*tools.PullRequestDetails, error) {
	var (
		details   *tools.PullRequestDetails
		reviewers *tools.Reviewers
		unread    error
	)
	err := together(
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
	return diff{args.Path, args.PageSize, args.PageToken, func(size int64, token string) (*tools.PatchedFiles, error) {
		args.PageSize, args.PageToken = size, token
		return origin.Send(ctx, args)
	}}.patches(args.StartLine, args.EndLine, args.StartByte)
}

// PullRequestReadCommits warns that Origin ends a long list without saying so.
func (*Hooks) PullRequestReadCommits(ctx context.Context, origin tools.PullRequestReadCommitsCalls, args *tools.PullRequestReadArgs) (*tools.PullRequestReadCommitsResult, error) {
	page, err := origin.Send(ctx, args)
	if err == nil && args.PageToken != "" && page.NextPageToken == "" {
		page.Note = "Origin lists at most 250 of a pull request's commits. If you have had that many, list_commits with the head SHA gives the rest."
	}
	return page, err
}
