package forge

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"origin-mcp/internal/sandbox/git"
	"origin-mcp/internal/sandbox/status"
)

const (
	methodMerge  = "merge"
	methodSquash = "squash"
)

// MergeOptions say how to merge. What is empty has a default.
type MergeOptions struct {
	Method  string `json:"mergeMethod,omitempty"`
	Title   string `json:"commitTitle,omitempty"`
	Message string `json:"commitMessage,omitempty"`
}

// Merge lands p, and all that is open below it in its stack, as one commit on
// the bottom one's base. It returns what landed, or what a merge queue took,
// in which case p stays open.
func (p *Pull) Merge(c *Caller, expectedHead string, opts MergeOptions) ([]*Pull, error) {
	r := p.Repo
	if err := cmp.Or(optionalSHA("expectedHeadSha", expectedHead), r.writable()); err != nil || p.Merged {
		return nil, err
	}
	landing := p.landing()
	if late := find(landing, (*Pull).awaitsVersion); late != nil {
		return nil, status.Aborted.Errorf("the latest push to #%d is not yet a version: try again shortly", late.Number)
	}
	m, err := p.Mergeability(c, expectedHead)
	if err != nil {
		return nil, err
	}
	if len(m.Blockers) > 0 {
		reasons := Map(m.Blockers, func(b Blocker) string { return fmt.Sprintf("#%d: %s", b.PullRequest.Number, b.Message) })
		return nil, status.FailedPrecondition.Errorf("the merge is blocked. %s", strings.Join(reasons, " "))
	}
	if opts.Method, err = r.chooseMethod(opts.Method, m.rules); err != nil {
		return nil, err
	}
	if r.queueing {
		r.queue = append(r.queue, queuedMerge{p, c, m.HeadSHA, opts})
		return landing, nil
	}
	author, parents := c.Actor(), []string{m.BaseSHA, m.HeadSHA}
	if opts.Method == methodSquash {
		author, parents = p.Author, parents[:1]
	}
	sha, err := r.Git.CommitTree(m.tree, authorship(author, c.Actor(), mergeMessage(landing, opts)), Unique(parents)...)
	if err != nil {
		return nil, err
	}
	if err := r.Git.UpdateRefs(git.Update{Ref: git.Heads + m.BaseRef, New: sha}); err != nil {
		return nil, err
	}
	for _, member := range landing {
		if err := member.close(); err != nil {
			return nil, err
		}
		member.Merged, member.MergedAt, member.MergeCommitSHA = true, member.ClosedAt, sha
	}
	return landing, r.afterMerge(c, landing, m.BaseRef)
}

// afterMerge moves the next members of the stack onto base, and deletes the
// landed branches if the repository says so and its rules allow it.
func (r *Repo) afterMerge(c *Caller, landed []*Pull, base string) error {
	for _, child := range r.Pulls {
		if child.IsOpen() && slices.Contains(landed, child.Parent) && child.Base == child.Parent.Head {
			child.Base = base
			if err := child.addVersion(); err != nil {
				return err
			}
		}
	}
	if r.DeleteBranchOnMerge {
		for _, p := range landed {
			if err := r.moveBranch(c, p.Head, ""); err != nil && !refused(err) {
				return err
			}
		}
	}
	return r.refsMoved()
}

// chooseMethod returns the method wanted, or the default, if the repository
// and the rules allow it.
func (r *Repo) chooseMethod(wanted string, rules []activeRule) (string, error) {
	enabled := map[string]bool{methodMerge: r.AllowMergeCommit, methodSquash: r.AllowSquashMerge}
	allowed := Filter([]string{methodMerge, methodSquash}, func(method string) bool {
		return enabled[method] && !slices.ContainsFunc(rules, func(rule activeRule) bool { return rule.forbidsMethod(method) })
	})
	switch {
	case len(allowed) == 0:
		return "", status.FailedPrecondition.Errorf("the repository's settings and rules leave no merge method")
	case wanted != "" && !slices.Contains(allowed, wanted):
		return "", status.FailedPrecondition.Errorf("the merge method %s is not allowed here: use %s", wanted, allowed[0])
	}
	return cmp.Or(wanted, allowed[0]), nil
}

func (rule *Rule) forbidsMethod(method string) bool {
	if rule.Type == "required_linear_history" && method == methodMerge {
		return true
	}
	listed := rule.settings.AllowedMergeMethods
	return listed != nil && !slices.Contains(listed, method)
}

func mergeMessage(landing []*Pull, opts MergeOptions) string {
	p := landing[len(landing)-1]
	title, body := fmt.Sprintf("%s (#%d)", p.Title, p.Number), strings.ReplaceAll(p.Body, "\x00", "")
	if len(landing) > 1 {
		return title + "\n\n" + strings.Join(Map(landing, func(p *Pull) string { return fmt.Sprintf("* %s (#%d)", p.Title, p.Number) }), "\n")
	}
	return strings.TrimSuffix(cmp.Or(opts.Title, title)+"\n\n"+cmp.Or(opts.Message, body), "\n\n")
}
