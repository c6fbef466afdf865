package hooks

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"origin-mcp/generated/tools"
	"origin-mcp/internal/fault"
	"origin-mcp/internal/git"
	"origin-mcp/internal/origin/fanout"
	"origin-mcp/internal/repo"
)

// CherryPick applies commits, or what a pull request merged, to a branch.
func (h *Hooks) CherryPick(ctx context.Context, origin tools.CherryPickCalls, args *tools.CherryPickArgs) (*tools.BranchUpdate, error) {
	return h.pick(ctx, origin, args, (*git.Scratch).CherryPick)
}

// Revert undoes commits, or what a pull request merged, on a branch.
func (h *Hooks) Revert(ctx context.Context, origin tools.RevertCalls, args *tools.RevertArgs) (*tools.BranchUpdate, error) {
	return h.pick(ctx, origin, (*tools.CherryPickArgs)(args), (*git.Scratch).Revert)
}

type picker func(*git.Scratch, context.Context, git.Side, []git.Pick, git.Person, []git.Resolution) (*git.Outcome, error)

func (h *Hooks) pick(ctx context.Context, origin tools.CherryPickCalls, args *tools.CherryPickArgs, apply picker) (*tools.BranchUpdate, error) {
	name, err := namedBranch(args.Branch)
	if err != nil {
		return nil, err
	}
	var (
		r     = repo.Of(args)
		start = git.Side{Name: args.Base}
		picks []git.Pick
	)
	p, err := h.beginPush(ctx, origin, r,
		func() (err error) { picks, err = findPicks(ctx, origin, args); return err },
		func() (err error) {
			if args.Base != "" {
				start.SHA, err = commitSHA(ctx, origin, r, args.Base)
			}
			return fault.Prefix(err, "base")
		},
	)
	if err != nil {
		return nil, err
	}
	defer p.Close()
	branch, err := p.target(name)
	switch absent := fault.Is(err, fault.NotFound); {
	case absent && args.Base == "":
		return nil, fault.Prefix(err, "give base to create the branch")
	case err != nil && !absent:
		return nil, err
	case args.Base == "":
		start = branch
	case !absent && branch.SHA != start.SHA:
		return nil, fault.New(fault.AlreadyExists, "the branch %s exists; leave out base to add to it, or choose another name", branch.Name)
	}
	outcome, err := apply(p.Scratch, ctx, start, picks, h.committer(ctx), resolutions(ctx, args.Resolutions))
	if err != nil {
		return nil, err
	}
	if slices.Equal(outcome.Heads, []string{start.SHA}) {
		outcome.Heads = nil // Nothing changed, so no branch is made for it.
	}
	return p.finish(ctx, outcome, branch)
}

// commitSHA resolves a ref to a SHA as git spells it.
func commitSHA(ctx context.Context, origin tools.ResolvingCalls, r repo.Repo, ref string) (string, error) {
	sha, err := r.CommitSHA(ctx, origin, ref)
	return strings.ToLower(sha), err
}

func findPicks(ctx context.Context, origin tools.CherryPickCalls, args *tools.CherryPickArgs) ([]git.Pick, error) {
	r := repo.Of(args)
	if args.Number != 0 {
		pick, err := pull{r, args.Number}.merged(ctx, origin)
		return []git.Pick{pick}, err
	}
	// An empty ref would stand for the default branch.
	if len(args.Commits) == 0 || slices.ContainsFunc(args.Commits, func(ref string) bool { return strings.TrimSpace(ref) == "" || strings.Contains(ref, "..") }) {
		return nil, fault.Argument("commits: must name each commit, with no range; compare_commits, view commits, lists a range's")
	}
	picks := make([]git.Pick, len(args.Commits))
	return picks, fanout.Each(len(picks), func(i int) (err error) {
		picks[i].SHA, err = commitSHA(ctx, origin, r, args.Commits[i])
		return fault.Prefix(err, fmt.Sprintf("commits[%d]", i))
	})
}

// merged returns the change that a pull request merged.
func (p pull) merged(ctx context.Context, origin tools.CherryPickCalls) (git.Pick, error) {
	self, err := p.get(ctx, origin)
	switch {
	case err != nil:
		return git.Pick{}, err
	case !self.Merged || self.MergeCommitSHA == "":
		return git.Pick{}, fault.New(fault.FailedPrecondition, "#%d is not merged; give its commits in place of number", p.number)
	case self.Stack == nil || self.Stack.ID == "":
		return git.Pick{SHA: self.MergeCommitSHA}, nil
	}
	members, err := stackMembers(ctx, origin, p.Repo, *self)
	if slices.ContainsFunc(members, func(m tools.PullRequestSummary) bool {
		return m.Number != self.Number && m.MergeCommitSHA == self.MergeCommitSHA
	}) {
		// Its merge commit landed others of its stack too.
		return git.Pick{SHA: self.Head.SHA, Since: self.Base.SHA, Message: fmt.Sprintf("%s (#%d)", self.Title, self.Number)}, nil
	}
	return git.Pick{SHA: self.MergeCommitSHA}, err
}
