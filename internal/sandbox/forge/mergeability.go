package forge

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"origin-mcp/internal/sandbox/git"
	"origin-mcp/internal/sandbox/status"
)

const (
	maxStack           = 200
	maxConflictedPaths = 100
)

// Mergeability says whether a pull request, with those below it, can merge now.
type Mergeability struct {
	PullRequest PullRef   `json:"pullRequest"`
	Verdict     string    `json:"verdict"`
	Blockers    []Blocker `json:"blockers"`
	Evaluated   []PullRef `json:"evaluatedPullRequests"`
	HeadSHA     string    `json:"headSha"`
	BaseRef     string    `json:"baseRef"`
	BaseSHA     string    `json:"baseSha"`
	EvaluatedAt time.Time `json:"evaluatedAt"`
	rules       []activeRule
	tree        string // what the merge would commit
}

// Blocker is one reason why a merge cannot happen.
type Blocker struct {
	PullRequest PullRef           `json:"pullRequest"`
	Kind        string            `json:"kind"`
	Message     string            `json:"message"`
	Checks      *checksBlocker    `json:"requiredChecks,omitempty"`
	Approvals   *approvalsBlocker `json:"requiredApprovals,omitempty"`
	Conflict    *conflictBlocker  `json:"mergeConflict,omitempty"`
	StackShape  *stackBlocker     `json:"stackShape,omitempty"`
}

type approvalsBlocker struct {
	Required int `json:"requiredCount"`
	Approved int `json:"approvedCount"`
}

type conflictBlocker struct {
	Paths     []string `json:"conflictedPaths"`
	Truncated bool     `json:"truncated"`
	Inherited bool     `json:"inheritedFromDownstack"`
	Own       bool     `json:"conflictsBeyondDownstack"`
}

type stackBlocker struct {
	Reason string `json:"reason"`
}

// blockerKinds is the order in which one pull request's blockers are listed.
var blockerKinds = []string{
	"draft", "closed", "merged", "merge_conflict", "required_checks", "required_approvals",
	"behind_base", "needs_restack", "invalid_stack", "ruleset_error", "rule_failure",
}

// Mergeability judges a merge by the caller. It is refused if expectedHead is
// given and is not the head.
func (p *Pull) Mergeability(c *Caller, expectedHead string) (*Mergeability, error) {
	if err := optionalSHA("expectedHeadSha", expectedHead); err != nil {
		return nil, err
	}
	head, landing := p.Latest().HeadSHA, p.landing()
	if expectedHead != "" && !strings.EqualFold(expectedHead, head) {
		return nil, status.Aborted.Errorf("the head of #%d is %s, not expectedHeadSha", p.Number, head)
	}
	if len(landing) > maxStack {
		return nil, status.FailedPrecondition.Errorf("the stack has more than %d pull requests", maxStack)
	}
	base := landing[0].Base
	m := &Mergeability{
		PullRequest: p.Ref(), Verdict: "mergeable", Blockers: []Blocker{}, Evaluated: Map(landing, (*Pull).Ref),
		HeadSHA: head, BaseRef: base, BaseSHA: p.Repo.Git.Tip(base), EvaluatedAt: Now(),
		rules: p.Repo.activeRules(c, git.Heads+base, true),
	}
	var conflictsBelow []string
	for _, member := range landing {
		j := judgement{Mergeability: m, pull: member, conflicts: conflictsBelow}
		if err := j.judge(); err != nil {
			return nil, err
		}
		slices.SortStableFunc(j.found, func(a, b Blocker) int {
			return cmp.Compare(slices.Index(blockerKinds, a.Kind), slices.Index(blockerKinds, b.Kind))
		})
		m.Blockers, conflictsBelow = append(m.Blockers, j.found...), j.conflicts
	}
	if len(m.Blockers) > 0 {
		m.Verdict = "blocked"
	}
	return m, nil
}

// judgement collects the blockers of one member of a stack.
type judgement struct {
	*Mergeability
	pull      *Pull
	conflicts []string // at first those of the member below, then this one's
	found     []Blocker
}

// block adds a blocker, unless it is there, and returns it for its details.
func (j *judgement) block(kind, format string, args ...any) *Blocker {
	message := fmt.Sprintf(format, args...)
	i := slices.IndexFunc(j.found, func(b Blocker) bool { return b.Message == message })
	if i < 0 {
		i, j.found = len(j.found), append(j.found, Blocker{PullRequest: j.pull.Ref(), Kind: kind, Message: message})
	}
	return &j.found[i]
}

func (j *judgement) judge() error {
	p := j.pull
	switch {
	case p.Merged:
		j.block("merged", "The pull request is already merged.")
	case !p.IsOpen():
		j.block("closed", "The pull request is closed: reopen it.")
	case j.BaseSHA == "":
		j.block("invalid_stack", "The base branch %s no longer exists: change the base.", j.BaseRef).StackShape = &stackBlocker{"base_branch_missing"}
	}
	if len(j.found) > 0 {
		return nil
	}
	if p.Draft {
		j.block("draft", "The pull request is a draft: mark it ready for review.")
	}
	if p.Latest().mergeBase == "" {
		j.block("rule_failure", "%s shares no history with %s.", p.Head, p.Base)
	}
	for _, review := range p.Standing(RequestChanges) {
		j.block("rule_failure", "Review %s requests changes: get its author's approval, or dismiss it.", review.ID)
	}
	j.judgeRules()
	advice, err := p.restackAdvice(j.BaseSHA)
	if advice != "" {
		j.block("needs_restack", "%s", advice)
	}
	return cmp.Or(err, j.judgeConflicts())
}

func (j *judgement) judgeConflicts() (err error) {
	below := j.conflicts
	if j.tree, j.conflicts, err = j.pull.Repo.Git.Merge(j.BaseSHA, j.pull.Latest().HeadSHA); err != nil || j.tree != "" {
		return err
	}
	shown, own := j.conflicts[:min(len(j.conflicts), maxConflictedPaths)], without(j.conflicts, below...)
	j.block("merge_conflict", "The head conflicts with %s in %s: merge or rebase, and resolve the conflicts.", j.BaseRef, strings.Join(shown, ", ")).
		Conflict = &conflictBlocker{shown, len(shown) < len(j.conflicts), len(own) < len(j.conflicts), len(own) > 0}
	return nil
}

func (j *judgement) judgeRules() {
	p, approvals := j.pull, 0
	var checks []requiredCheck
	for _, rule := range j.rules {
		switch s := rule.settings; rule.Type {
		case "pull_request":
			approvals = max(approvals, s.RequiredApprovingReviewCount)
			if s.DismissStaleReviewsOnPush || s.RequireLastPushApproval || s.RequiredReviewThreadResolution {
				j.block("rule_failure", "Ruleset %q uses a pull_request parameter that Origin does not implement: turn it off.", rule.ruleset)
			}
			if s.RequireCodeOwnerReview {
				j.block("ruleset_error", "Ruleset %q requires code owners' reviews, which the sandbox cannot judge.", rule.ruleset)
			}
		case "require_status_checks":
			checks = append(checks, s.RequiredChecks...)
		case "require_branch_up_to_date":
			if p.Latest().BaseSHA != p.Repo.Git.Tip(p.Base) {
				j.block("behind_base", "The head is behind %s: merge or rebase, and push.", p.Base)
			}
		case "block_merges":
			j.block("rule_failure", "Ruleset %q forbids merging into %s.", rule.ruleset, j.BaseRef)
		}
	}
	if approved := len(p.Standing(Approve)); approved < approvals {
		j.block("required_approvals", "The pull request has %d of the %d approvals required.", approved, approvals).
			Approvals = &approvalsBlocker{approvals, approved}
	}
	j.judgeChecks(Unique(checks))
}
