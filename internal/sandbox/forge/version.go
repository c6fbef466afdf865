package forge

import (
	"cmp"
	"fmt"
	"strconv"
	"time"

	"origin-mcp/internal/sandbox/git"
	"origin-mcp/internal/sandbox/status"
)

// VersionRef identifies one revision of a pull request.
type VersionRef struct {
	Number  int    `json:"number,string"`
	HeadSHA string `json:"headSha"`
	BaseSHA string `json:"baseSha"`
}

// Version is a pull request as one push, or one change of base, left it.
type Version struct {
	VersionRef
	CreatedAt time.Time  `json:"createdAt"`
	Trial     TrialMerge `json:"potentialMergeCommit"`
	Size      DiffSize   `json:"-"`
	mergeBase string     // "" after a push of unrelated history
}

// DiffSize is how much a version changes.
type DiffSize struct {
	Additions    int `json:"additions"`
	Deletions    int `json:"deletions"`
	ChangedFiles int `json:"changedFiles"`
}

// TrialMerge is the outcome of merging a version into its base, for show.
type TrialMerge struct {
	State   string `json:"state"`
	SHA     string `json:"sha,omitempty"`
	BaseSHA string `json:"baseSha,omitempty"`
}

// Latest returns the newest version.
func (p *Pull) Latest() *Version { return p.Versions[len(p.Versions)-1] }

// version finds a version by its number, in decimal. None, or 0, is the latest.
func (p *Pull) version(number string) (*Version, error) {
	n, err := strconv.Atoi(cmp.Or(number, "0"))
	switch {
	case err != nil || n < 0:
		return nil, status.Invalid("versionNumber", "must be a positive integer")
	case n == 0:
		return p.Latest(), nil
	case n > len(p.Versions):
		return nil, status.Missing("version", number)
	}
	return p.Versions[n-1], nil
}

// Files returns what a version changes, from its merge base.
func (p *Pull) Files(v *Version) ([]git.FileDiff, error) {
	return p.Repo.Git.Diff(v.mergeBase, v.HeadSHA)
}

// addVersion records the present tips of the head and the base.
func (p *Pull) addVersion() (err error) {
	g := p.Repo.Git
	v := &Version{VersionRef: VersionRef{len(p.Versions) + 1, g.Tip(p.Head), g.Tip(p.Base)}, CreatedAt: Now()}
	if v.mergeBase, err = g.MergeBase(v.BaseSHA, v.HeadSHA); err != nil {
		return err
	}
	files, err := p.Files(v)
	if err != nil {
		return err
	}
	v.Size.Additions, v.Size.Deletions = git.Totals(files)
	v.Size.ChangedFiles = len(files)
	if err := p.tryMerge(v); err != nil {
		return err
	}
	p.Versions = append(p.Versions, v)
	p.touch()
	return nil
}

// tryMerge makes v's trial merge and points the pull request's refs at it.
func (p *Pull) tryMerge(v *Version) error {
	g := p.Repo.Git
	v.Trial = TrialMerge{State: "merge_conflict", BaseSHA: g.Tip(p.Base)}
	tree, _, err := g.Merge(v.Trial.BaseSHA, v.HeadSHA)
	if err != nil {
		return err
	}
	if tree != "" {
		by := authorship(p.Author, p.Author, fmt.Sprintf("Merge %s into %s", v.HeadSHA, v.Trial.BaseSHA))
		if v.Trial.SHA, err = g.CommitTree(tree, by, v.Trial.BaseSHA, v.HeadSHA); err != nil {
			return err
		}
		v.Trial.State = "prepared"
	}
	return p.setMergeRefs(v.Trial.SHA)
}

// setMergeRefs points the pull request's refs at a commit, or deletes them.
// Origin has no ref for its head.
func (p *Pull) setMergeRefs(sha string) error {
	suffix := fmt.Sprintf("/%d/merge", p.Number)
	return p.Repo.Git.UpdateRefs(git.Update{Ref: "refs/pull" + suffix, New: sha}, git.Update{Ref: "refs/changes" + suffix, New: sha})
}

func authorship(author, committer Actor, message string) git.Authorship {
	return git.Authorship{Author: author.Signature(), Committer: committer.Signature(), Message: message}
}
