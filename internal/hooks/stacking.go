package hooks

import (
	"context"
	"slices"

	"origin-mcp/generated/tools"
	"origin-mcp/internal/fault"
	"origin-mcp/internal/origin/fanout"
	"origin-mcp/internal/repo"
)

// CreatePullRequest defaults the base, and stacks on a parent only a head that builds on it.
func (*Hooks) CreatePullRequest(ctx context.Context, origin tools.CreatePullRequestCalls, args *tools.CreatePullRequestArgs) (*tools.CreatePullRequestResult, error) {
	if args.ParentPullNumber == 0 {
		if args.Base == "" {
			repository, err := origin.GetRepository(ctx, &tools.GetRepositoryRequest{Owner: args.Owner, Name: args.Name})
			if err != nil {
				return nil, err
			}
			args.Base = repository.DefaultBranch
		}
		return createUnstacked(ctx, origin, args)
	}
	var (
		r      = repo.Of(args)
		parent *tools.PullRequestSummary
		head   = tools.BranchTip{Ref: repo.BranchName(args.Head)}
	)
	err := fanout.Together(
		func() (err error) { parent, err = pull{r, args.ParentPullNumber}.get(ctx, origin); return err },
		func() (err error) { head.SHA, err = r.CommitSHA(ctx, origin, repo.BranchPrefix+head.Ref); return err },
	)
	if err != nil {
		return nil, err
	}
	if args.Base != "" && repo.BranchName(args.Base) != parent.Head.Ref {
		return nil, fault.New(fault.InvalidArgument, "stacked on #%d, the base is its head branch %s, not %.200s; leave base out",
			parent.Number, parent.Head.Ref, args.Base)
	}
	behind, err := checkAncestry(ctx, origin, r, parent, head)
	if err != nil {
		return nil, err
	}
	args.Base, args.Head = parent.Head.Ref, head.Ref // The branches that were checked.
	created, err := origin.Send(ctx, args)
	if err == nil {
		created.NeedsRestack = behind
	}
	return created, err
}

// createUnstacked opens a pull request with no parent, which Origin will not
// merge if its base is another's head.
func createUnstacked(ctx context.Context, origin tools.CreatePullRequestCalls, args *tools.CreatePullRequestArgs) (*tools.CreatePullRequestResult, error) {
	var (
		r       = repo.Of(args)
		created *tools.CreatePullRequestResult
		below   []tools.PullRequestSummary
	)
	err := fanout.Together(
		func() (err error) { created, err = origin.Send(ctx, args); return err },
		// Its failure must not hide the new pull request.
		func() error { below, _ = proposing(ctx, origin, r, args.Base); return nil },
	)
	if err != nil {
		return nil, err
	}
	if len(below) > 0 {
		created.NeedsRestack, created.Note = pull{r, created.Number}.restacking(ctx, origin)
	}
	return created, nil
}

// proposing returns the open and merged pull requests whose head is a branch.
func proposing(ctx context.Context, origin tools.ListPullRequestsCaller, r repo.Repo, branch string) ([]tools.PullRequestSummary, error) {
	branch = repo.BranchName(branch)
	page, err := origin.ListPullRequests(ctx, &tools.ListPullRequestsRequest{Owner: r.Owner, Name: r.Name, State: "all", Head: branch, PageSize: fanout.FullPage})
	if err != nil {
		return nil, err
	}
	return slices.DeleteFunc(page.PullRequests, func(p tools.PullRequestSummary) bool { return p.Head.Ref != branch || isClosed(p) && !p.Merged }), nil
}

func isClosed(p tools.PullRequestSummary) bool { return p.State == "closed" }

// restacking asks Origin whether p needs a restack, and gives its reason.
func (p pull) restacking(ctx context.Context, origin tools.GetRequirementsCaller) (needed bool, note string) {
	requirements, err := p.requirements(ctx, origin)
	if err != nil {
		return false, "The base is another pull request's head, so it may need a restack; get_pull_request_requirements tells."
	}
	for _, blocker := range requirements.Blockers {
		if blocker.Kind == "needs_restack" {
			return true, blocker.Message + " " + blocker.Fix
		}
	}
	return false, ""
}

// UpdatePullRequestBase changes base and stack parent together, so that the two
// never disagree. Origin changes the base first, so all that could make it refuse
// the parent is checked beforehand.
func (*Hooks) UpdatePullRequestBase(ctx context.Context, origin tools.UpdatePullRequestBaseCalls, args *tools.UpdatePullRequestBaseArgs) (*tools.NewBase, error) {
	var (
		r             = repo.Of(args)
		child, parent *tools.PullRequestSummary
		onMerged      bool
	)
	err := fanout.Together(
		func() (err error) { child, err = pull{r, args.Number}.get(ctx, origin); return err },
		func() (err error) { parent, onMerged, err = newParent(ctx, origin, args); return err },
	)
	switch {
	case err != nil:
		return nil, err
	case isClosed(*child):
		return nil, fault.New(fault.FailedPrecondition, "#%d is merged or closed, so its base cannot change", child.Number)
	case parent == nil:
		updated, err := origin.SetBase(ctx, &tools.SetBaseRequest{Owner: r.Owner, Name: r.Name, Number: args.Number, Base: &args.Base, Unstack: new(true)})
		if err == nil && onMerged {
			updated.NeedsRestack, updated.Note = pull{r, child.Number}.restacking(ctx, origin)
		}
		return updated, err
	}
	if err := checkNoCycle(ctx, origin, r, child, parent); err != nil {
		return nil, err
	}
	behind, err := checkAncestry(ctx, origin, r, parent, child.Head)
	if err != nil {
		return nil, err
	}
	updated, err := origin.SetBase(ctx, &tools.SetBaseRequest{Owner: r.Owner, Name: r.Name, Number: args.Number, Base: &parent.Head.Ref, Parent: &parent.Number})
	switch {
	case err == nil:
		updated.NeedsRestack = behind
	case child.Base.Ref != parent.Head.Ref:
		err = inSteps(err, "the base before the parent")
	}
	return updated, err
}

// newParent returns the pull request that the arguments stack on. If there is
// none, it reports whether the base is the head of a merged one.
func newParent(ctx context.Context, origin tools.UpdatePullRequestBaseCalls, args *tools.UpdatePullRequestBaseArgs) (_ *tools.PullRequestSummary, merged bool, _ error) {
	if args.ParentPullNumber != 0 {
		parent, err := pull{repo.Of(args), args.ParentPullNumber}.get(ctx, origin)
		return parent, false, err
	}
	below, err := proposing(ctx, origin, repo.Of(args), args.Base)
	switch open := slices.DeleteFunc(slices.Clone(below), isClosed); len(open) {
	case 0:
		return nil, len(below) > 0, err
	case 1:
		return &open[0], false, nil
	default:
		return nil, false, fault.New(fault.InvalidArgument, "%s is the head of both #%d and #%d; give parentPullNumber in place of base",
			open[0].Head.Ref, open[0].Number, open[1].Number)
	}
}
