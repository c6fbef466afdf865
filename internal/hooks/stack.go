package hooks

import (
	"cmp"
	"context"
	"slices"

	"origin-mcp/generated/tools"
	"origin-mcp/internal/fault"
	"origin-mcp/internal/repo"
)

// maxStackPages is well above the 200 pull requests that Origin can merge.
const maxStackPages = 5

// PullRequestReadStack works out a pull request's place from its stack's members.
func (*Hooks) PullRequestReadStack(ctx context.Context, origin tools.PullRequestReadStackCalls, args *tools.PullRequestReadArgs) (*tools.PullRequestReadStackResult, error) {
	pullRequest, err := pullOf(args).get(ctx, origin)
	if err != nil {
		return nil, err
	}
	self, result := *pullRequest, new(tools.PullRequestReadStackResult)
	members := []tools.PullRequestSummary{self}
	if self.Stack != nil && self.Stack.ID != "" {
		result.StackID, result.Parent = self.Stack.ID, self.Stack.Parent
		if members, err = stackMembers(ctx, origin, repo.Of(args), self); err != nil {
			return nil, err
		}
	}

	lineage := lineages(members)
	for _, p := range slices.Backward(lineage(&self)) {
		if !p.Merged {
			result.MergePrefix = append(result.MergePrefix, p.Number)
		}
	}
	depths := map[int64]int{}
	for i := range members {
		depths[members[i].Number] = len(lineage(&members[i]))
	}
	slices.SortFunc(members, func(a, b tools.PullRequestSummary) int {
		return cmp.Or(cmp.Compare(depths[a.Number], depths[b.Number]), cmp.Compare(a.Number, b.Number))
	})
	for i := range members {
		if parentOf(&members[i]) == self.Number {
			result.Children = append(result.Children, members[i].Number)
		}
	}
	result.Members = members
	return result, nil
}

// lineages returns a function that lists a member and those below it.
func lineages(members []tools.PullRequestSummary) func(*tools.PullRequestSummary) []*tools.PullRequestSummary {
	byNumber := map[int64]*tools.PullRequestSummary{}
	for i := range members {
		byNumber[members[i].Number] = &members[i]
	}
	return func(p *tools.PullRequestSummary) (line []*tools.PullRequestSummary) {
		// The bound ends a cycle.
		for ; p != nil && len(line) < len(members); p = byNumber[parentOf(p)] {
			line = append(line, p)
		}
		return line
	}
}

func stackMembers(ctx context.Context, origin tools.ListPullRequestsCaller, r repo.Repo, self tools.PullRequestSummary) ([]tools.PullRequestSummary, error) {
	members, complete, err := origin.ListPullRequestsPages(ctx, &tools.ListPullRequestsRequest{
		Owner: r.Owner, Name: r.Name, StackID: self.Stack.ID, State: "all",
	}).All(maxStackPages)
	switch {
	case err != nil:
		return nil, err
	case !complete:
		return nil, fault.New(fault.FailedPrecondition, "the stack has more than %d members; page through list_pull_requests with stackId %s and state all",
			len(members), self.Stack.ID)
	case !slices.ContainsFunc(members, func(p tools.PullRequestSummary) bool { return p.Number == self.Number }):
		members = append(members, self)
	}
	return members, nil
}

func parentOf(p *tools.PullRequestSummary) int64 {
	if p.Stack == nil {
		return 0
	}
	return p.Stack.Parent
}
