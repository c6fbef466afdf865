package rest

import (
	"cmp"
	"strings"

	"origin-mcp/internal/sandbox/forge"
	"origin-mcp/internal/sandbox/git"
	"origin-mcp/internal/sandbox/status"
)

type shaRef struct {
	SHA string `json:"sha"`
}

func parents(commit git.Commit) []shaRef {
	return forge.Map(commit.Parents, func(sha string) shaRef { return shaRef{sha} })
}

func commitDetail(commit git.Commit) object {
	return object{"author": commit.Author, "committer": commit.Committer, "message": commit.Message, "tree": shaRef{commit.Tree}}
}

func (c *call) commitView(commit git.Commit) object {
	return object{"sha": commit.SHA, "commit": commitDetail(commit), "parents": parents(commit), "webUrl": c.repo.WebURL() + "/commit/" + commit.SHA}
}

// commit reads the commit that the path names.
func (c *call) commit() (git.Commit, error) {
	sha, err := c.repo.Commit(c.path["sha"])
	if err != nil {
		return git.Commit{}, err
	}
	commits, err := c.repo.Git.Commits(sha)
	return commits[0], err
}

// commitFiles also returns what the commit changes from its first parent.
func (c *call) commitFiles() (git.Commit, []git.FileDiff, error) {
	commit, err := c.commit()
	if err != nil {
		return commit, nil, err
	}
	files, err := c.repo.Git.Diff(cmp.Or(commit.Parents...), commit.SHA)
	return commit, files, err
}

func getGitCommit(c *call) (reply, error) {
	commit, err := c.commit()
	return commitDetail(commit).with("sha", commit.SHA).with("parents", parents(commit)), err
}

func getCommit(c *call) (reply, error) {
	commit, files, err := c.commitFiles()
	c.etag(commit.SHA)
	additions, deletions := git.Totals(files)
	return c.commitView(commit).with("stats", object{"additions": additions, "deletions": deletions, "total": additions + deletions}), err
}

func listCommitFiles(c *call) (reply, error) {
	commit, files, err := c.commitFiles()
	if err != nil {
		return nil, err
	}
	c.etag(commit.SHA, c.query.Get("pageSize"), c.query.Get("pageToken"))
	return list(c, "files", files, asIs, commit.SHA)
}

func createCommit(c *call, in forge.NewCommit) (reply, error) {
	commit, err := c.repo.CommitFiles(c.caller, in)
	return object{"sha": commit.SHA, "treeSha": commit.Tree, "previousHeadSha": cmp.Or(commit.Parents...)}, err
}

// comparison resolves the path's {base}...{head}.
func (c *call) comparison() (base, head, mergeBase string, err error) {
	baseName, headName, _ := strings.Cut(c.path["basehead"], "...")
	if baseName == "" || headName == "" {
		return "", "", "", status.Invalid("basehead", "must be {base}...{head}")
	}
	base, baseErr := c.repo.Commit(baseName)
	head, headErr := c.repo.Commit(headName)
	if err := cmp.Or(baseErr, headErr); err != nil {
		return "", "", "", err
	}
	if mergeBase, err = c.repo.Git.MergeBase(base, head); mergeBase == "" && err == nil {
		err = status.NotFound.Errorf("%s and %s have no common ancestor", baseName, headName)
	}
	return base, head, mergeBase, err
}

func compareCommits(c *call) (reply, error) {
	base, head, mergeBase, err := c.comparison()
	if err != nil {
		return nil, err
	}
	ahead, behind, distanceErr := c.repo.Git.Distance(base, head)
	commits, err := c.repo.Git.Commits(base, head, mergeBase)
	relation := "diverged"
	switch {
	case base == head:
		relation = "identical"
	case behind == 0:
		relation = "ahead"
	case ahead == 0:
		relation = "behind"
	}
	return object{
		"status": relation, "aheadBy": ahead, "behindBy": behind,
		"baseCommit": c.commitView(commits[0]), "headCommit": c.commitView(commits[1]), "mergeBaseCommit": c.commitView(commits[2]),
	}, cmp.Or(distanceErr, err)
}

func listComparisonFiles(c *call) (reply, error) {
	base, head, mergeBase, err := c.comparison()
	if err != nil {
		return nil, err
	}
	files, err := c.repo.Git.Diff(mergeBase, head)
	if err != nil {
		return nil, err
	}
	c.etag(mergeBase, head, c.query.Get("pageSize"), c.query.Get("pageToken"))
	return list(c, "files", files, asIs, base, head)
}
