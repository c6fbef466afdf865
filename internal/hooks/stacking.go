package hooks

import (
	"context"
	"regexp"
	"slices"
	"strings"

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
	requirements, err := origin.GetRequirements(ctx, &tools.GetRequirementsRequest{Owner: p.Owner, Name: p.Name, Number: p.number})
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
func (*Hooks) UpdatePullRequestBase(ctx context.Context, origin tools.UpdatePullRequestBaseCalls, args *tools.UpdatePullRequestBaseArgs) (*tools.UpdatePullRequestBaseResult, error) {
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
		args.Unstack = new(true)
		updated, err := origin.Send(ctx, args)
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
	args.Base, args.ParentPullNumber = parent.Head.Ref, parent.Number
	updated, err := origin.Send(ctx, args)
	switch {
	case err == nil:
		updated.NeedsRestack = behind
	case child.Base.Ref != args.Base:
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

// checkNoCycle refuses a parent that is stacked on the child. The rebase that
// checkAncestry would advise puts the parent's commits on the child's branch.
func checkNoCycle(ctx context.Context, origin tools.ListPullRequestsCaller, r repo.Repo, child, parent *tools.PullRequestSummary) error {
	if parent.Number == child.Number {
		return fault.New(fault.InvalidArgument, "#%d cannot be stacked on itself", child.Number)
	}
	if child.Stack == nil || parentOf(parent) == 0 || parent.Stack.ID != child.Stack.ID || parentOf(child) == parent.Number {
		return nil
	}
	members, err := stackMembers(ctx, origin, r, *child)
	if err == nil && slices.ContainsFunc(lineages(members)(parent), func(p *tools.PullRequestSummary) bool { return p.Number == child.Number }) {
		return fault.New(fault.InvalidArgument, "#%d is stacked on #%d, so it cannot be its parent too; give #%[1]d another base first", parent.Number, child.Number)
	}
	return err
}

// checkAncestry refuses a closed parent, or a head that has none of its own
// commits, and reports whether the head lacks some of them.
func checkAncestry(ctx context.Context, origin tools.CompareCaller, r repo.Repo, parent *tools.PullRequestSummary, head tools.BranchTip) (behind bool, err error) {
	if isClosed(*parent) {
		return false, fault.New(fault.InvalidArgument, "#%d is merged or closed; give a base such as %s in place of parentPullNumber", parent.Number, parent.Base.Ref)
	}
	compare := func(base, head string) (*tools.CompareReply, error) {
		return origin.Compare(ctx, &tools.CompareRequest{Owner: r.Owner, Name: r.Name, Basehead: repo.Span(base, head)})
	}
	shared, err := compare(parent.Head.SHA, head.SHA)
	if err == nil && shared.BehindBy == 0 {
		return false, nil
	}
	var beyondBase *tools.CompareReply
	if err == nil {
		beyondBase, err = compare(parent.Base.SHA, shared.MergeBase)
	}
	switch {
	case err == nil && beyondBase.AheadBy > 0:
		return true, nil
	case err != nil && !fault.Is(err, fault.NotFound): // Both commits exist, so that means no common history.
		return false, err
	}
	onto, branch := shellWord("origin/"+parent.Head.Ref), shellWord(head.Ref)
	return false, fault.New(fault.InvalidArgument, "%s has none of the commits of #%d, so it cannot be stacked on it. "+
		"Use cherry_pick to put its commits on a new branch from %[5]s, or in a checkout run: "+
		"git fetch origin && git rebase %[3]s %[4]s && git push --force-with-lease origin %[4]s", head.Ref, parent.Number, onto, branch, parent.Head.Ref)
}

var plainWord = regexp.MustCompile(`^\w[\w./-]*$`)

// shellWord quotes a branch's name for a command that an agent may well run.
func shellWord(name string) string {
	if plainWord.MatchString(name) {
		return name
	}
	if strings.HasPrefix(name, "-") {
		name = repo.BranchPrefix + name
	}
	return "'" + strings.ReplaceAll(name, "'", `'\''`) + "'"
}
