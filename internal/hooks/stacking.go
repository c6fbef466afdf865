package hooks

import (
	"context"
	"regexp"
	"slices"
	"strings"

	"origin-mcp/generated/tools"
	"origin-mcp/internal/fault"
)

// CreatePullRequest stacks on a parent only a head that builds on it.
func (*Hooks) CreatePullRequest(ctx context.Context, origin tools.CreatePullRequestCalls, args *tools.CreatePullRequestArgs) (*tools.CreatePullRequestResult, error) {
	if args.ParentPullNumber == 0 {
		return origin.Send(ctx, args)
	}
	var (
		r      = repo{args.Owner, args.Name}
		parent *tools.PullRequestSummary
		head   = tools.BranchTip{Ref: branchName(args.Head)}
	)
	err := together(
		func() (err error) { parent, err = pull{r, args.ParentPullNumber}.get(ctx, origin); return err },
		func() (err error) { head.SHA, err = r.commitSHA(ctx, origin, branchPrefix+head.Ref); return err },
	)
	if err != nil {
		return nil, err
	}
	if args.Base != "" && branchName(args.Base) != parent.Head.Ref {
		return nil, fault.New(fault.InvalidArgument, "stacked on #%d, the base is its head branch %s, not %.200s; leave base out",
			parent.Number, parent.Head.Ref, args.Base)
	}
	behind, err := r.checkAncestry(ctx, origin, parent, head)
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

// UpdatePullRequestBase changes base and stack parent together, so that the two
// never disagree.
func (*Hooks) UpdatePullRequestBase(ctx context.Context, origin tools.UpdatePullRequestBaseCalls, args *tools.UpdatePullRequestBaseArgs) (*tools.UpdatePullRequestBaseResult, error) {
	var (
		r             = repo{args.Owner, args.Name}
		child, parent *tools.PullRequestSummary
		behind        bool
	)
	err := together(
		func() (err error) { child, err = pull{r, args.Number}.get(ctx, origin); return err },
		func() (err error) { parent, err = newParent(ctx, origin, args); return err },
	)
	switch {
	case err != nil:
		return nil, err
	case parent == nil:
		args.Unstack = new(true)
	case parent.Number == child.Number:
		return nil, fault.New(fault.InvalidArgument, "#%d cannot be stacked on itself", child.Number)
	default:
		if err := r.checkNoCycle(ctx, origin, child, parent); err != nil {
			return nil, err
		}
		if behind, err = r.checkAncestry(ctx, origin, parent, child.Head); err != nil {
			return nil, err
		}
		args.Base, args.ParentPullNumber = parent.Head.Ref, parent.Number
	}
	updated, err := origin.Send(ctx, args)
	if err == nil {
		updated.NeedsRestack = behind
	}
	return updated, err
}

// newParent returns the pull request that the arguments stack on, or nil.
func newParent(ctx context.Context, origin tools.UpdatePullRequestBaseCalls, args *tools.UpdatePullRequestBaseArgs) (*tools.PullRequestSummary, error) {
	if args.ParentPullNumber != 0 {
		return pull{repo{args.Owner, args.Name}, args.ParentPullNumber}.get(ctx, origin)
	}
	branch := branchName(args.Base)
	page, err := origin.ListPullRequests(ctx, &tools.ListPullRequestsRequest{Owner: args.Owner, Name: args.Name, State: "open", Head: branch, PageSize: fullPage})
	if err != nil {
		return nil, err
	}
	switch open := slices.DeleteFunc(page.PullRequests, func(p tools.PullRequestSummary) bool { return p.Head.Ref != branch }); len(open) {
	case 0:
		return nil, nil
	case 1:
		return &open[0], nil
	default:
		return nil, fault.New(fault.InvalidArgument, "%s is the head of both #%d and #%d; give parentPullNumber in place of base",
			branch, open[0].Number, open[1].Number)
	}
}

// checkNoCycle refuses a parent that is stacked on the child. The rebase that
// checkAncestry would advise puts the parent's commits on the child's branch.
func (r repo) checkNoCycle(ctx context.Context, origin tools.ListPullRequestsCaller, child, parent *tools.PullRequestSummary) error {
	if child.Stack == nil || parentOf(parent) == 0 || parent.Stack.ID != child.Stack.ID || parentOf(child) == parent.Number {
		return nil
	}
	members, err := r.stackMembers(ctx, origin, *child)
	if err == nil && slices.ContainsFunc(lineages(members)(parent), func(p *tools.PullRequestSummary) bool { return p.Number == child.Number }) {
		return fault.New(fault.InvalidArgument, "#%d is stacked on #%d, so it cannot be its parent too; give #%[1]d another base first", parent.Number, child.Number)
	}
	return err
}

// checkAncestry refuses a head that has none of the parent's own commits, and
// reports whether the head lacks some of them.
func (r repo) checkAncestry(ctx context.Context, origin tools.CompareCaller, parent *tools.PullRequestSummary, head tools.BranchTip) (behind bool, err error) {
	compare := func(base, head string) (*tools.CompareReply, error) {
		return origin.Compare(ctx, &tools.CompareRequest{Owner: r.owner, Name: r.name, Basehead: span(base, head)})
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
	case parent.State == "closed":
		return false, fault.New(fault.InvalidArgument, "#%d is merged or closed, and %s has none of its commits; give a base such as %s in place of parentPullNumber",
			parent.Number, head.Ref, parent.Base.Ref)
	}
	onto, branch := shellWord("origin/"+parent.Head.Ref), shellWord(head.Ref)
	return false, fault.New(fault.InvalidArgument, "%s has none of the commits of #%d, so it cannot be stacked on it. "+
		"Rebase it first: git fetch origin && git rebase %s %s && git push --force-with-lease origin %[4]s", head.Ref, parent.Number, onto, branch)
}

var plainWord = regexp.MustCompile(`^\w[\w./-]*$`)

// shellWord quotes a branch's name for a command that an agent may well run.
func shellWord(name string) string {
	if plainWord.MatchString(name) {
		return name
	}
	if strings.HasPrefix(name, "-") {
		name = branchPrefix + name
	}
	return "'" + strings.ReplaceAll(name, "'", `'\''`) + "'"
}
