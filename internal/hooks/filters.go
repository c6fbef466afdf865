package hooks

import (
	"context"
	"errors"
	"strings"

	"origin-mcp/generated/tools"
	"origin-mcp/internal/fault"
	"origin-mcp/internal/origin/fanout"
	"origin-mcp/internal/repo"
)

// ListPullRequests resolves @me, and does not let a filter that can match nothing
// pass for an answer: Origin gives an empty list for each.
func (*Hooks) ListPullRequests(ctx context.Context, origin tools.ListPullRequestsCalls, args *tools.ListPullRequestsArgs) (*tools.ListPullRequestsResult, error) {
	request := *args
	if strings.EqualFold(args.Author, "@me") {
		me, err := ownID(ctx, origin, repo.Of(args))
		if err != nil {
			return nil, err
		}
		if request.Author = me; me == "" {
			return &tools.ListPullRequestsResult{Note: "Origin's search knows no pull request of yours here. It lags writes, so give your email as author to find a new one."}, nil
		}
	} else if strings.HasPrefix(args.Author, "@") {
		return nil, fault.Argument("author: must be an id, an email or @me; for a handle, use search_pull_requests with author:%.100s", args.Author[1:])
	}
	request.Head, request.Base = repo.BranchName(args.Head), repo.BranchName(args.Base)
	result, err := origin.Send(ctx, &request)
	if err != nil || len(result.PullRequests) > 0 || args.PageToken != "" || result.NextPageToken != "" {
		return result, err
	}
	return explainEmpty(ctx, origin, &request)
}

// ownID returns the caller's id, or "" if they have opened nothing in a repository.
// Origin has no call that says who the caller is, but its search knows.
func ownID(ctx context.Context, origin tools.FindPullRequestsCaller, r repo.Repo) (string, error) {
	mine, err := origin.FindPullRequests(ctx, &tools.FindPullRequestsRequest{Query: "author:@me", Scope: r.FullName(), PageSize: 1})
	if err != nil {
		return "", fault.Prefix(err, "give author as an id or an email, since @me needs Origin's search")
	}
	if len(mine.PullRequests) == 0 || mine.PullRequests[0].Author == nil {
		return "", nil
	}
	return mine.PullRequests[0].Author.ID, nil
}

// explainEmpty tries each filter by itself, on pull requests in any state.
func explainEmpty(ctx context.Context, origin tools.ListPullRequestsCalls, args *tools.ListPullRequestsArgs) (*tools.ListPullRequestsResult, error) {
	unused := func(filter tools.ListPullRequestsArgs) (bool, error) {
		if filter.Head+filter.Base+filter.Author+filter.StackID == "" {
			return false, nil
		}
		filter.Owner, filter.Name, filter.State, filter.PageSize = args.Owner, args.Name, "all", 1
		page, err := origin.Send(ctx, &filter)
		return err == nil && len(page.PullRequests) == 0 && page.NextPageToken == "", err
	}
	checkBranch := func(param, branch string, filter tools.ListPullRequestsArgs) error {
		if branch == "" {
			return nil
		}
		// A branch that has been deleted still names the pull requests that it had.
		_, err := origin.GetRef(ctx, &tools.GetRefRequest{Owner: args.Owner, Name: args.Name, Ref: "heads/" + branch})
		if _, malformed := errors.AsType[fault.Arguments](err); !malformed && !fault.Is(err, fault.InvalidArgument) && !fault.Is(err, fault.NotFound) {
			return nil // It is there, or cannot be looked for.
		}
		if never, err := unused(filter); !never {
			return err
		}
		return fault.New(fault.NotFound, "%s: there is no branch %.200q, and no pull request ever had it; list_branches gives the names", param, branch)
	}
	result := new(tools.ListPullRequestsResult)
	return result, fanout.Together(
		func() error { return checkBranch("head", args.Head, tools.ListPullRequestsArgs{Head: args.Head}) },
		func() error { return checkBranch("base", args.Base, tools.ListPullRequestsArgs{Base: args.Base}) },
		func() error {
			if never, err := unused(tools.ListPullRequestsArgs{StackID: args.StackID}); !never {
				return err
			}
			return fault.New(fault.NotFound, "stackId: this repository has no stack %.200q", args.StackID)
		},
		func() error {
			never, err := unused(tools.ListPullRequestsArgs{Author: args.Author})
			if never {
				result.Note = "No pull request here, in any state, has that author. Check the id or email: Origin does not say whether it knows one."
			}
			return err
		},
	)
}
