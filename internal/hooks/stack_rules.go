package hooks

import (
	"context"
	"regexp"
	"slices"
	"strings"

	"origin-mcp/generated/tools"
	"origin-mcp/internal/fault"
	"origin-mcp/internal/repo"
)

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
	shared, err := r.Compare(ctx, origin, repo.Comparison{Base: parent.Head.SHA, Head: head.SHA})
	if err == nil && shared.BehindBy == 0 {
		return false, nil
	}
	var beyondBase *tools.Distance
	if err == nil {
		beyondBase, err = r.Compare(ctx, origin, repo.Comparison{Base: parent.Base.SHA, Head: shared.MergeBase})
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
