package forge

import (
	"cmp"
	"strings"

	"origin-mcp/internal/sandbox/git"
	"origin-mcp/internal/sandbox/status"
)

// FullRef puts refs/ before a name that lacks it. HEAD stays as it is.
func FullRef(name string) string {
	if name == "HEAD" {
		return name
	}
	return "refs/" + strings.TrimPrefix(name, "refs/")
}

// RequireSHA refuses anything but a whole object id.
func RequireSHA(field, sha string) error {
	if !git.IsFullSHA(sha) {
		return status.Invalid(field, "must be a full SHA of 40 or 64 hex digits")
	}
	return nil
}

func optionalSHA(field, sha string) error {
	if sha == "" {
		return nil
	}
	return RequireSHA(field, sha)
}

// Commit returns the commit that a SHA or a ref names. The empty name is HEAD.
func (r *Repo) Commit(name string) (string, error) { return r.Resolve(name, "commit") }

// Resolve returns the commit or tree, as kind says, that a name leads to.
func (r *Repo) Resolve(name, kind string) (string, error) {
	name = cmp.Or(name, "HEAD")
	sha, err := r.Git.Resolve(name, kind)
	if err == nil && sha == "" {
		err = status.Missing("revision", name)
	}
	return sha, err
}

func (r *Repo) existingBranch(field, name string) (string, error) {
	branch := strings.TrimPrefix(name, git.Heads)
	if r.Git.Tip(branch) == "" {
		return "", status.Invalid(field, "branch %q does not exist", branch)
	}
	return branch, nil
}

func branchOfRef(ref string) (string, error) {
	branch, ok := strings.CutPrefix(FullRef(ref), git.Heads)
	if !ok || !git.ValidRefName(branch) {
		return "", status.Invalid("ref", "%q is not refs/heads/ followed by a valid branch name", ref)
	}
	return branch, nil
}

// CreateBranch starts a branch at a commit, unless it is there already.
func (r *Repo) CreateBranch(c *Caller, ref, sha string) (git.Ref, error) {
	branch, err := branchOfRef(ref)
	if err := cmp.Or(err, RequireSHA("sha", sha), r.writable()); err != nil {
		return git.Ref{}, err
	}
	if sha, err = r.Commit(sha); err != nil {
		return git.Ref{}, err
	}
	switch tip, clash := r.Git.Tip(branch), r.Git.Clash(git.Heads+branch); {
	case clash != "":
		err = status.AlreadyExists.Errorf("branch %q cannot exist beside %s", branch, clash)
	case tip == "":
		err = r.moveBranch(c, branch, sha)
	case tip != sha:
		err = status.AlreadyExists.Errorf("branch %q already exists, at %s", branch, tip)
	}
	created, _ := r.Git.Ref(git.Heads + branch)
	return created, err
}

// DeleteBranch removes a branch, which closes the pull requests from it and to it.
func (r *Repo) DeleteBranch(c *Caller, ref string) error {
	branch, err := branchOfRef(ref)
	if err != nil {
		return err
	}
	if r.Git.Tip(branch) == "" {
		return status.Missing("branch", branch)
	}
	return r.moveBranch(c, branch, "")
}

// moveBranch acts as a push of one branch does. An empty sha deletes it.
func (r *Repo) moveBranch(c *Caller, branch, sha string) error {
	update := git.Update{Ref: git.Heads + branch, Old: r.Git.Tip(branch), New: sha}
	if err := r.CheckPush(c, r.Git, update); err != nil {
		return err
	}
	if err := r.Git.UpdateRefs(update); err != nil {
		return err
	}
	return r.refsMoved()
}

// Pushed takes note of a push that git has applied.
func (r *Repo) Pushed() error {
	if err := r.Git.Reload(); err != nil {
		return err
	}
	if err := r.refsMoved(); err != nil {
		return err
	}
	return r.React()
}

// refsMoved makes open pull requests follow their branches.
func (r *Repo) refsMoved() error {
	r.PushedAt = Now()
	for _, p := range Filter(r.Pulls, (*Pull).IsOpen) {
		if r.Git.Tip(p.Head) == "" || r.Git.Tip(p.Base) == "" {
			if err := p.close(); err != nil {
				return err
			}
		}
	}
	if r.versionDelay > 0 {
		r.After(r.versionDelay, r.recordVersions)
		return nil
	}
	return r.recordVersions()
}
