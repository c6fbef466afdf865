package rest

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"origin-mcp/internal/sandbox/forge"
	"origin-mcp/internal/sandbox/git"
	"origin-mcp/internal/sandbox/search"
	"origin-mcp/internal/sandbox/status"
)

const (
	maxLabelFilters = 10
	maxMergeCommits = 100
	maxExactTotal   = 10_000
)

var (
	actorID = regexp.MustCompile(`^(user|app|sa)_\w+$`)
	stackID = regexp.MustCompile(`^stk_[0-9a-z]{26}$`)
)

func listPulls(c *call) (reply, error) {
	sortBy, sortErr := c.oneOf("sortBy", "created", "updated")
	direction, directionErr := c.oneOf("direction", "desc", "asc")
	inState, stateErr := c.stateFilter()
	byAuthor, authorErr := c.authorFilter()
	matches, err := c.pullFilter()
	if err := cmp.Or(sortErr, directionErr, stateErr, authorErr, err); err != nil {
		return nil, err
	}
	pulls := forge.Filter(c.repo.Pulls, func(p *forge.Pull) bool { return inState(p) && byAuthor(p) && matches(p) })
	search.Order{By: sortBy, Ascending: direction == "asc"}.Sort(pulls)
	return list(c, "pullRequests", pulls, c.pullView)
}

// stateFilter reads state, and the filters that only merged pull requests pass.
func (c *call) stateFilter() (func(*forge.Pull) bool, error) {
	state, stateErr := c.oneOf("state", "open", "closed", "merged", "all")
	merged, err := parsePeriod(c.query, "mergedSince", "mergedUntil")
	commits := forge.Map(c.filters()["mergeCommitShas"], strings.ToLower)
	err = cmp.Or(stateErr, err, status.Count("mergeCommitShas", len(commits), 0, maxMergeCommits))
	onlyMerged := len(commits) > 0 || merged != period{}
	if err == nil && onlyMerged && state != "merged" && state != "all" {
		err = status.Invalid("state", "must be merged or all with mergeCommitShas, mergedSince or mergedUntil")
	}
	return func(p *forge.Pull) bool {
		if onlyMerged || state == "merged" {
			return p.Merged && merged.holds(p.MergedAt) && (len(commits) == 0 || slices.Contains(commits, p.MergeCommitSHA))
		}
		return state == "all" || state == p.State
	}, err
}

func (c *call) authorFilter() (_ func(*forge.Pull) bool, err error) {
	author := c.query.Get("author")
	switch {
	case strings.Contains(author, "@"):
		err = c.caller.Need(forge.ScopeMembersRead)
		if user := c.forge.User(author); user != nil {
			author = user.ID
		}
	case author != "" && !actorID.MatchString(author):
		err = status.Invalid("author", "must be an email, or an id that starts with user_, app_ or sa_")
	}
	return func(p *forge.Pull) bool { return author == "" || p.Author.ID() == author }, err
}

func (c *call) pullFilter() (func(*forge.Pull) bool, error) {
	created, err := parsePeriod(c.query, "since", "until")
	head, base := strings.TrimPrefix(c.query.Get("head"), git.Heads), strings.TrimPrefix(c.query.Get("base"), git.Heads)
	headSHA, stack := c.query.Get("headSha"), c.query.Get("stackId")
	if stack != "" && !stackID.MatchString(stack) {
		err = status.Invalid("stackId", "is not a stack's id")
	}
	labels := forge.Filter(forge.Unique(forge.Map(c.query["labels"], strings.TrimSpace)), func(name string) bool { return name != "" })
	return func(p *forge.Pull) bool {
		switch {
		case head != "" && p.Head != head,
			base != "" && p.Base != base,
			headSHA != "" && !p.HadHead(headSHA),
			stack != "" && p.StackID() != stack,
			len(labels) > maxLabelFilters,
			len(forge.Filter(labels, p.HasLabel)) < len(labels):
			return false
		}
		return created.holds(p.CreatedAt)
	}, err
}

func searchPulls(c *call) (reply, error) {
	var order *search.Order
	if by := c.query.Get("sort"); by != "" {
		direction, err := c.oneOf("order", "desc", "asc")
		if order = (&search.Order{By: by, Ascending: direction == "asc"}); !order.Valid() {
			err = status.Invalid("sort", "%q is not supported", by)
		}
		if err != nil {
			return nil, err
		}
	}
	pulls, err := search.Pulls(c.forge, c.caller, c.query.Get("q"), c.query.Get("repo"), order)
	if err != nil {
		return nil, err
	}
	out, err := list(c, "pullRequests", pulls, c.pullView)
	return out.with("totalCount", min(len(pulls), maxExactTotal)).with("totalCountIsLowerBound", len(pulls) > maxExactTotal), err
}
