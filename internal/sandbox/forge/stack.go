package forge

import (
	"cmp"
	"fmt"
	"slices"

	"origin-mcp/internal/sandbox/status"
)

// ParentSelector picks a pull request's parent in a stack, or clears it.
type ParentSelector struct {
	Number, ID *string
	Clear      *bool
}

// selectParent returns the parent that s picks for p, or nil if it clears.
func (p *Pull) selectParent(s ParentSelector) (parent *Pull, err error) {
	const field = "parentPullRequest"
	switch {
	case !ExactlyOne(s.Number != nil, s.ID != nil, s.Clear != nil), s.Clear != nil && !*s.Clear:
		return nil, status.Invalid(field, "give exactly one of number, id and clear: true")
	case s.Clear != nil:
		return nil, nil
	case s.Number != nil:
		parent, err = p.Repo.Pull(*s.Number)
	default:
		parent, err = lookup(p.Repo.Pulls, "pull request", *s.ID, func(o *Pull) bool { return o.ID == *s.ID })
	}
	if err != nil {
		return nil, err
	}
	return parent, cmp.Or(parent.requireOpen(), p.checkParent(field, parent))
}

func (p *Pull) checkParent(field string, parent *Pull) error {
	for below := parent; below != nil; below = below.Parent {
		if below == p {
			return status.Invalid(field, "stacking #%d on #%d would make a cycle", p.Number, parent.Number)
		}
	}
	return nil
}

// StackID returns the id of the stack that p is in, or "".
func (p *Pull) StackID() string {
	if p.Parent == nil && !slices.ContainsFunc(p.Repo.Pulls, func(o *Pull) bool { return o.Parent == p }) {
		return ""
	}
	for p.Parent != nil {
		p = p.Parent
	}
	return p.stackID
}

// landing returns what merging p would land, from the bottom of its stack up to p.
func (p *Pull) landing() []*Pull {
	pulls := []*Pull{p}
	for below := p.Parent; below != nil && !below.Merged; below = below.Parent {
		pulls = append(pulls, below)
	}
	slices.Reverse(pulls)
	return pulls
}

// restackAdvice says how p must be restacked before it can land on the commit
// target, or returns "" if it need not be.
func (p *Pull) restackAdvice(target string) (string, error) {
	g, parent := p.Repo.Git, p.Parent
	if parent == nil || parent.Merged {
		owner := find(p.Repo.Pulls, func(o *Pull) bool {
			return o.Head == p.Base && (o.IsOpen() || o.Merged && o.Latest().HeadSHA == target)
		})
		if owner != nil && p.Base != g.Head() {
			return fmt.Sprintf("The base %s is the head of #%d: stack on that pull request while it is open, or change the base.", p.Base, owner.Number), nil
		}
	}
	if parent == nil {
		return "", nil
	}
	parentHead := parent.Latest().HeadSHA
	built, err := g.Reaches(p.Latest().HeadSHA, parentHead)
	switch {
	case err != nil:
		return "", err
	case parent.Merged:
		landed, err := g.Reaches(target, parentHead)
		if err != nil || landed || !built {
			return "", err
		}
		return fmt.Sprintf("#%d was squashed: run git rebase --onto %s %s %s.", parent.Number, p.Base, parentHead, p.Head), nil
	case p.Base != parent.Head:
		return fmt.Sprintf("The base must be %s, the head of the parent #%d.", parent.Head, parent.Number), nil
	case !built:
		return fmt.Sprintf("The parent #%d has moved: rebase %s onto %s.", parent.Number, p.Head, parent.Head), nil
	}
	return "", nil
}
