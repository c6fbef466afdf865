package hooks

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"origin-mcp/generated/tools"
	"origin-mcp/internal/fault"
	"origin-mcp/internal/git"
	"origin-mcp/internal/repo"
)

// UpdatePullRequestBranch merges the base branch, as it is now, into the head.
func (h *Hooks) UpdatePullRequestBranch(ctx context.Context, origin tools.UpdatePullRequestBranchCalls, args *tools.UpdatePullRequestBranchArgs) (*tools.BranchUpdate, error) {
	var self *tools.PullRequestSummary
	p, err := h.beginPush(ctx, origin, repo.Of(args), func() (err error) {
		self, err = pull{repo.Of(args), args.Number}.getOpen(ctx, origin)
		return err
	})
	if err != nil {
		return nil, err
	}
	defer p.Close()
	head, badHead := p.target(self.Head.Ref)
	base, badBase := p.branch(self.Base.Ref)
	if err := cmp.Or(badHead, badBase); err != nil {
		return nil, err
	}
	me := h.committer(ctx)
	draft := git.Draft{Message: fmt.Sprintf("Merge branch '%s' into %s", base.Name, head.Name), Author: me, Committer: me}
	outcome, err := p.Merge(ctx, head, base, draft, resolutions(ctx, args.Resolutions))
	if err != nil {
		return nil, err
	}
	return p.finish(ctx, outcome, head)
}

func (p pull) getOpen(ctx context.Context, origin tools.GetPullRequestCaller) (*tools.PullRequestSummary, error) {
	self, err := p.get(ctx, origin)
	if err == nil && self.State != "open" {
		return nil, fault.New(fault.FailedPrecondition, "#%d is merged or closed, so its branch was left as it is", p.number)
	}
	return self, err
}

// RebasePullRequest rebases a pull request and the open ones above it, in one push.
func (h *Hooks) RebasePullRequest(ctx context.Context, origin tools.RebasePullRequestCalls, args *tools.RebasePullRequestArgs) (*tools.BranchUpdate, error) {
	var (
		r       = repo.Of(args)
		self    *tools.PullRequestSummary
		members []tools.PullRequestSummary
	)
	p, err := h.beginPush(ctx, origin, r, func() (err error) {
		if self, err = (pull{r, args.Number}).getOpen(ctx, origin); err == nil && self.Stack != nil && self.Stack.ID != "" {
			members, err = stackMembers(ctx, origin, r, *self)
		}
		return err
	})
	if err != nil {
		return nil, err
	}
	defer p.Close()
	base, err := p.branch(self.Base.Ref)
	if err != nil {
		return nil, err
	}
	stack := restack(self, members)
	heads := make([]git.Side, len(stack))
	for i := range stack {
		if heads[i], err = p.target(stack[i].Name); err != nil {
			return nil, err
		}
		stack[i].Side = heads[i]
	}
	outcome, err := p.Rebase(ctx, base, stack, h.committer(ctx), resolutions(ctx, args.Resolutions))
	if err != nil {
		return nil, err
	}
	return p.finish(ctx, outcome, heads...)
}

// restack lists, parents first, the branches of self and of the open pull
// requests that are based on it, however indirectly.
func restack(self *tools.PullRequestSummary, members []tools.PullRequestSummary) (stack []git.Branch) {
	lineage := lineages(members)
	for queue := []*tools.PullRequestSummary{self}; len(queue) > 0; queue = queue[1:] {
		next := queue[0]
		// That ends a cycle, too.
		if slices.ContainsFunc(stack, func(b git.Branch) bool { return b.Name == next.Head.Ref }) {
			continue
		}
		branch := git.Branch{Side: git.Side{Name: next.Head.Ref}}
		if next != self {
			branch.Parent = next.Base.Ref
		}
		for _, below := range lineage(next) {
			if below.Merged {
				branch.Inherited = append(branch.Inherited, below.Head.SHA)
			} else if below.Number == parentOf(next) && below.Head.Ref == next.Base.Ref {
				// Where the parent was at the last push, in case it has been rewritten.
				branch.Inherited = append(branch.Inherited, next.Base.SHA)
			}
		}
		branch.Inherited = slices.DeleteFunc(branch.Inherited, func(sha string) bool { return sha == "" })
		stack = append(stack, branch)
		for i := range members {
			if child := &members[i]; child.State == "open" && parentOf(child) == next.Number && child.Base.Ref == next.Head.Ref {
				queue = append(queue, child)
			}
		}
	}
	return stack
}
