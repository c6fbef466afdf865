package forge

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"origin-mcp/internal/sandbox/git"
	"origin-mcp/internal/sandbox/status"
)

// Repo is a repository and all that hangs from it.
type Repo struct {
	ID                  string    `json:"id"`
	Name                string    `json:"name"`
	CreatedAt           time.Time `json:"createdAt,omitzero"`
	UpdatedAt           time.Time `json:"updatedAt,omitzero"`
	PushedAt            time.Time `json:"pushedAt,omitzero"`
	Visibility          string    `json:"visibility"`
	AllowMergeCommit    bool      `json:"allowMergeCommit"`
	AllowSquashMerge    bool      `json:"allowSquashMerge"`
	DeleteBranchOnMerge bool      `json:"deleteBranchOnMerge"`

	Namespace *Namespace `json:"-"`
	Git       *git.Repo  `json:"-"`
	Source    *git.Repo  `json:"-"` // what a mirror follows
	Grants    Grants     `json:"-"`
	Labels    []*Label   `json:"-"` // in name order
	Rulesets  []*Ruleset `json:"-"`
	Pulls     []*Pull    `json:"-"` // in number order
	// Watch, if set, is called by [Repo.React], to act as an app or a person would.
	Watch func() error `json:"-"`

	suites       []*CheckSuite
	versionDelay time.Duration
	queueing     bool
	queue        []queuedMerge
}

// RepoRef identifies a repository inside another resource.
type RepoRef struct {
	ID    string `json:"id"`
	Name  string `json:"name"`
	Owner Owner  `json:"owner"`
}

// Ref returns the repository's reference.
func (r *Repo) Ref() RepoRef { return RepoRef{r.ID, r.Name, r.Namespace.Owner} }

// FullName returns owner/name.
func (r *Repo) FullName() string { return r.Namespace.Slug + "/" + r.Name }

// WebURL returns a link in the form of Origin's. No page is behind it.
func (r *Repo) WebURL() string { return r.Namespace.forge.URL + "/codebase/" + r.FullName() }

// CloneURL returns the address for git.
func (r *Repo) CloneURL() string { return r.Namespace.forge.URL + "/" + r.FullName() + ".git" }

// IsMirror reports whether the repository follows another.
func (r *Repo) IsMirror() bool { return r.Source != nil }

// IsEmpty reports whether the repository has no refs.
func (r *Repo) IsEmpty() bool { return len(r.Git.Refs("")) == 0 }

// Has reports whether a repository's name is taken.
func (n *Namespace) Has(name string) bool {
	return slices.ContainsFunc(n.Repos, func(r *Repo) bool { return strings.EqualFold(r.Name, name) })
}

// CreateRepo makes an empty repository.
func (n *Namespace) CreateRepo(name, defaultBranch string) (*Repo, error) {
	defaultBranch = cmp.Or(strings.TrimSpace(defaultBranch), "main")
	if !git.ValidRefName(defaultBranch) {
		return nil, status.Invalid("defaultBranch", "%q is not a valid branch name", defaultBranch)
	}
	return n.addRepo(name, n.forge.Store.Init, defaultBranch)
}

// ImportRepo makes a repository from a copy of the one at path.
func (n *Namespace) ImportRepo(name, path string) (*Repo, error) {
	return n.addRepo(name, n.forge.Store.Clone, path)
}

func (n *Namespace) checkFree(name string) error {
	if n.Has(name) {
		return status.AlreadyExists.Errorf("repository %s/%s already exists", n.Slug, name)
	}
	return checkName("name", name)
}

func (n *Namespace) addRepo(name string, create func(string) (*git.Repo, error), from string) (*Repo, error) {
	if err := n.checkFree(name); err != nil {
		return nil, err
	}
	contents, err := create(from)
	if err != nil {
		return nil, err
	}
	now := Now()
	r := &Repo{
		ID: NewID("r"), Name: name, CreatedAt: now, UpdatedAt: now, Visibility: "private",
		AllowMergeCommit: true, AllowSquashMerge: true, Namespace: n, Git: contents, versionDelay: n.forge.VersionDelay,
	}
	if n.Type == "team" {
		r.Visibility = "internal"
	}
	n.Repos = append(n.Repos, r)
	n.named(r)
	return r, nil
}

// named takes note of r's new name, which stops being another's former one.
func (n *Namespace) named(r *Repo) {
	delete(n.formerNames, strings.ToLower(r.Name))
	slices.SortFunc(n.Repos, func(a, b *Repo) int { return compareFold(a.Name, b.Name) })
}

// Rename changes the repository's name. The old one leads to it until it is taken.
func (r *Repo) Rename(name string) error {
	n := r.Namespace
	if err := n.checkFree(name); err != nil {
		return err
	}
	n.formerNames[strings.ToLower(r.Name)] = r
	r.Name, r.UpdatedAt = name, Now()
	n.named(r)
	return nil
}

// MovedFrom reports whether name is a former name of the repository.
func (r *Repo) MovedFrom(name string) bool {
	return r.Namespace.formerNames[strings.ToLower(name)] == r
}

// RepoUpdate holds the settings to change.
type RepoUpdate struct {
	DefaultBranch, Visibility                               *string
	AllowMergeCommit, AllowSquashMerge, DeleteBranchOnMerge *bool
}

// Update changes settings in Origin's order. A failure keeps the earlier steps.
func (r *Repo) Update(in RepoUpdate) error {
	switch {
	case in == RepoUpdate{}:
		return status.Invalid("body", "give at least one setting")
	case (in.AllowMergeCommit == nil) != (in.AllowSquashMerge == nil):
		return status.Invalid("allowMergeCommit", "allowMergeCommit and allowSquashMerge must be sent together")
	case in.AllowMergeCommit != nil && !*in.AllowMergeCommit && !*in.AllowSquashMerge:
		return status.Invalid("allowMergeCommit", "at least one merge method must be allowed")
	case r.IsMirror() && (in.DefaultBranch != nil || in.DeleteBranchOnMerge != nil):
		return r.writable()
	}
	if in.DefaultBranch != nil {
		branch, err := r.existingBranch("defaultBranch", *in.DefaultBranch)
		if err != nil {
			return err
		}
		if err := r.Git.SetHead(branch); err != nil {
			return err
		}
	}
	assign(&r.DeleteBranchOnMerge, in.DeleteBranchOnMerge)
	assign(&r.Visibility, in.Visibility)
	assign(&r.AllowMergeCommit, in.AllowMergeCommit)
	assign(&r.AllowSquashMerge, in.AllowSquashMerge)
	r.UpdatedAt = Now()
	return nil
}

func (r *Repo) writable() error {
	if r.IsMirror() {
		return status.FailedPrecondition.Errorf("%s is a read-only mirror", r.FullName())
	}
	return nil
}

// Sync fetches a ref into a mirror, and reports whether it then reaches sha,
// if one is given.
func (r *Repo) Sync(ref, sha string) (reached bool, err error) {
	if !strings.HasPrefix(ref, "refs/") || !git.ValidRefName(ref) {
		return false, status.Invalid("ref", "must be a full ref, such as refs/heads/main")
	}
	if err := optionalSHA("sha", sha); err != nil {
		return false, err
	}
	if !r.IsMirror() {
		return false, status.FailedPrecondition.Errorf("%s is not a mirror", r.FullName())
	}
	found, err := r.Git.Fetch(r.Source, ref)
	if err != nil {
		return false, err
	}
	if !found {
		return false, status.Missing("upstream ref", ref)
	}
	if err := r.refsMoved(); err != nil || sha == "" {
		return err == nil, err
	}
	return r.RefReaches(ref, sha)
}

// RefReaches reports whether sha is a commit in the history of a full ref.
func (r *Repo) RefReaches(ref, sha string) (bool, error) {
	tip, tipErr := r.Git.Resolve(ref, "commit")
	commit, commitErr := r.Git.Resolve(sha, "commit")
	if tip == "" || commit == "" {
		return false, cmp.Or(tipErr, commitErr)
	}
	return r.Git.Reaches(tip, commit)
}
