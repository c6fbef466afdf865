package forge

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
	"time"

	"origin-mcp/internal/sandbox/status"
)

const (
	maxTitle = 256
	maxBody  = 65536
)

// Pull is a pull request.
type Pull struct {
	ID             string    `json:"id"`
	Number         int       `json:"number,string"`
	State          string    `json:"state"`
	Draft          bool      `json:"draft"`
	Merged         bool      `json:"merged"`
	Title          string    `json:"title"`
	Body           string    `json:"body"`
	Author         Actor     `json:"author"`
	CreatedAt      time.Time `json:"createdAt"`
	UpdatedAt      time.Time `json:"updatedAt"`
	ClosedAt       time.Time `json:"closedAt,omitzero"`
	MergedAt       time.Time `json:"mergedAt,omitzero"`
	MergeCommitSHA string    `json:"mergeCommitSha"`

	Repo      *Repo      `json:"-"`
	Head      string     `json:"-"`
	Base      string     `json:"-"`
	Parent    *Pull      `json:"-"`
	Versions  []*Version `json:"-"`
	AutoMerge *AutoMerge `json:"-"`
	Reviews   []*Review  `json:"-"`
	Comments  []*Comment `json:"-"`
	Requested Reviewers  `json:"-"`
	labels    []*Label
	stackID   string // of the stack that this is the root of, if any
}

// PullRef identifies a pull request inside another resource.
type PullRef struct {
	ID         string  `json:"id"`
	Number     int     `json:"number,string"`
	Repository RepoRef `json:"repository"`
}

// Ref returns the pull request's reference.
func (p *Pull) Ref() PullRef { return PullRef{p.ID, p.Number, p.Repo.Ref()} }

// IsOpen reports whether it is neither closed nor merged.
func (p *Pull) IsOpen() bool { return p.State == "open" }

func (p *Pull) touch() { p.UpdatedAt = Now() }

func (p *Pull) close() error {
	p.touch()
	p.State, p.ClosedAt, p.AutoMerge = "closed", p.UpdatedAt, nil
	return p.setMergeRefs("")
}

// Pull finds a pull request by its number, in decimal.
func (r *Repo) Pull(number string) (*Pull, error) {
	n, err := strconv.Atoi(number)
	if err != nil || n < 1 {
		return nil, status.Invalid("pullNumber", "must be a positive integer")
	}
	if n > len(r.Pulls) {
		return nil, status.Missing("pull request", number)
	}
	return r.Pulls[n-1], nil
}

// NewPull asks for a pull request.
type NewPull struct {
	Title, Body, Head, Base string
	Draft                   bool
	ParentPullRequest       *ParentSelector
}

// CreatePull opens a pull request.
func (r *Repo) CreatePull(c *Caller, in NewPull) (*Pull, error) {
	head, err := r.existingBranch("head", in.Head)
	if err := cmp.Or(checkText(in.Title, in.Body), err); err != nil {
		return nil, err
	}
	p := &Pull{
		ID: NewID("pr"), Number: len(r.Pulls) + 1, State: "open", Draft: in.Draft, Title: in.Title, Body: in.Body,
		Author: c.Actor(), CreatedAt: Now(), Repo: r, Head: head, stackID: NewID("stk"),
	}
	if p.Base, err = p.checkBase(in.Base); err != nil {
		return nil, err
	}
	if in.ParentPullRequest != nil {
		if p.Parent, err = p.selectParent(*in.ParentPullRequest); err != nil {
			return nil, err
		}
		if p.Parent == nil {
			return nil, status.Invalid("parentPullRequest.clear", "a new pull request has no parent to clear")
		}
	}
	if err := p.addVersion(); err != nil {
		return nil, err
	}
	r.Pulls = append(r.Pulls, p)
	return p, nil
}

func checkText(title, body string) error {
	return cmp.Or(checkMessage("title", title), status.MaxLength("title", title, maxTitle), status.MaxLength("body", body, maxBody))
}

// checkBase returns the branch that name stands for, if p can be proposed to it.
func (p *Pull) checkBase(name string) (string, error) {
	r := p.Repo
	base, err := r.existingBranch("base", name)
	if err != nil {
		return "", err
	}
	if base == p.Head {
		return "", status.Invalid("base", "must differ from the head")
	}
	if twin := find(r.Pulls, func(o *Pull) bool { return o != p && o.IsOpen() && o.Head == p.Head && o.Base == base }); twin != nil {
		return "", status.AlreadyExists.Errorf("pull request #%d already proposes %s to %s", twin.Number, p.Head, base)
	}
	shared, err := r.Git.MergeBase(r.Git.Tip(base), r.Git.Tip(p.Head))
	if err == nil && shared == "" {
		err = status.Invalid("base", "%s shares no history with %s", base, p.Head)
	}
	return base, err
}

// PullUpdate holds the fields to change.
type PullUpdate struct {
	Title, Body, Base *string
	State             string
	Draft             *bool
	ParentPullRequest *ParentSelector
}

// Update edits a pull request in Origin's order. A failure keeps the earlier steps.
func (p *Pull) Update(in PullUpdate) error {
	title, body := *cmp.Or(in.Title, &p.Title), *cmp.Or(in.Body, &p.Body)
	if !slices.Contains([]string{"", "open", "closed"}, in.State) {
		return status.Invalid("state", "must be open or closed")
	}
	if err := checkText(title, body); err != nil {
		return err
	}
	p.Title, p.Body = title, body
	p.touch()
	onlyText := in == PullUpdate{Title: in.Title, Body: in.Body}
	if p.Merged && !onlyText {
		return p.requireOpen()
	}
	if in.State == "open" || in.State == "" && in.Draft != nil {
		if err := p.reopen(); err != nil {
			return err
		}
		p.Draft = in.Draft != nil && *in.Draft
	}
	if in.Base != nil {
		if err := p.changeBase(*in.Base); err != nil {
			return err
		}
	}
	if in.ParentPullRequest != nil {
		parent, err := p.selectParent(*in.ParentPullRequest)
		if err != nil {
			return err
		}
		p.Parent = parent
	}
	if in.State == "closed" && p.IsOpen() {
		return p.close()
	}
	return nil
}

func (p *Pull) requireOpen() error {
	switch {
	case p.Merged:
		return status.FailedPrecondition.Errorf("pull request #%d is merged", p.Number)
	case !p.IsOpen():
		return status.FailedPrecondition.Errorf("pull request #%d is closed", p.Number)
	}
	return nil
}

func (p *Pull) reopen() error {
	if p.IsOpen() {
		return nil
	}
	for _, branch := range []string{p.Head, p.Base} {
		if p.Repo.Git.Tip(branch) == "" {
			return status.FailedPrecondition.Errorf("cannot reopen: branch %q no longer exists", branch)
		}
	}
	if _, err := p.checkBase(p.Base); err != nil {
		return err
	}
	p.State, p.ClosedAt = "open", time.Time{}
	if p.awaitsVersion() {
		return p.addVersion()
	}
	return p.tryMerge(p.Latest())
}

// changeBase also stacks p on the pull request whose head the base is, and
// unstacks it when the base is the default branch.
func (p *Pull) changeBase(name string) error {
	if err := p.requireOpen(); err != nil {
		return err
	}
	base, err := p.checkBase(name)
	if err != nil {
		return err
	}
	below := find(p.Repo.Pulls, func(o *Pull) bool { return o.IsOpen() && o.Head == base })
	switch {
	case base == p.Repo.Git.Head():
		p.Parent = nil
	case below != nil:
		if err := p.checkParent("base", below); err != nil {
			return err
		}
		p.Parent = below
	case base != p.Base && p.Parent != nil && p.Parent.Merged:
		p.Parent = nil
	}
	if base == p.Base {
		return nil
	}
	p.Base = base
	return p.addVersion()
}

// HadHead reports whether any version had the commit as its head.
func (p *Pull) HadHead(sha string) bool {
	return slices.ContainsFunc(p.Versions, func(v *Version) bool { return strings.EqualFold(v.HeadSHA, sha) })
}

// HasLabel reports whether the pull request carries the label with exactly this name.
func (p *Pull) HasLabel(name string) bool {
	return slices.ContainsFunc(p.Labels(), func(l *Label) bool { return l.Name == name })
}
