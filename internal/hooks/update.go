package hooks

import (
	"context"
	"errors"
	"slices"

	"origin-mcp/generated/tools"
	"origin-mcp/internal/fault"
	"origin-mcp/internal/repo"
)

// UpdatePullRequest takes an empty body beside other changes for a filler.
func (*Hooks) UpdatePullRequest(ctx context.Context, origin tools.UpdatePullRequestCalls, args *tools.UpdatePullRequestArgs) (*tools.UpdatePullRequestResult, error) {
	changesState := args.State != "" || args.Draft != nil
	if args.Body != nil && *args.Body == "" && (changesState || args.Title != "") {
		args.Body = nil
	}
	if !changesState || args.Title == "" && args.Body == nil {
		return origin.Send(ctx, args)
	}
	current, err := pull{repo.Of(args), args.Number}.get(ctx, origin)
	if err != nil {
		return nil, err
	}
	if current.Merged {
		return nil, fault.New(fault.FailedPrecondition, "#%d is merged, so only its title and body can change; leave out state and draft", current.Number)
	}
	updated, err := origin.Send(ctx, args)
	return updated, inSteps(err, "the title and body before the state")
}

// UpdateRepository says when a refusal may have come after some settings changed.
func (*Hooks) UpdateRepository(ctx context.Context, origin tools.UpdateRepositoryCalls, args *tools.UpdateRepositoryArgs) (*tools.Repository, error) {
	settings := []bool{args.DefaultBranch != "", args.DeleteBranchOnMerge != nil, args.Visibility != "", args.AllowMergeCommit != nil}
	updated, err := origin.Send(ctx, args)
	if first := slices.Index(settings, true); slices.Contains(settings[first+1:], true) {
		err = inSteps(err, "one setting after another")
	}
	return updated, err
}

// inSteps corrects the error of an update that Origin applies in steps, and does
// not undo when it refuses a later one. order says what it changes first.
func inSteps(err error, order string) error {
	failure, ok := errors.AsType[*fault.Failure](err)
	if ok && failure.RequestID != "" && failure.Code != fault.Unauthenticated && failure.Code != fault.ResourceExhausted {
		failure.Message += ". Origin changes " + order + ", and undoes nothing"
		failure.MayHaveApplied = true
	}
	return err
}
