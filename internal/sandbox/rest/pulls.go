package rest

import (
	"fmt"
	"strconv"

	"origin-mcp/internal/sandbox/forge"
)

const maxPullCommits = 250

type pullView struct {
	*forge.Pull
	forge.DiffSize
	Author    forge.Actor     `json:"author"`
	Head      pullSide        `json:"head"`
	Base      pullSide        `json:"base"`
	Labels    []*forge.Label  `json:"labels"`
	Stack     stackView       `json:"stack,omitzero"`
	WebURL    string          `json:"webUrl"`
	AutoMerge forge.AutoMerge `json:"autoMerge,omitzero"`
	Version   *forge.Version  `json:"version"`
}

type pullSide struct {
	Ref string `json:"ref"`
	SHA string `json:"sha"`
}

type stackView struct {
	ID     string        `json:"id"`
	Parent forge.PullRef `json:"parentPullRequest,omitzero"`
}

func (c *call) pullView(p *forge.Pull) reply {
	v := p.Latest()
	view := pullView{
		Pull: p, DiffSize: v.Size, Author: c.actor(p.Author), Head: pullSide{p.Head, v.HeadSHA}, Base: pullSide{p.Base, v.BaseSHA},
		Labels: p.Labels(), Stack: stackView{ID: p.StackID()}, WebURL: fmt.Sprintf("%s/pull/%d", p.Repo.WebURL(), p.Number), Version: v,
	}
	if p.Parent != nil {
		view.Stack.Parent = p.Parent.Ref()
	}
	if p.AutoMerge != nil {
		view.AutoMerge = *p.AutoMerge
		view.AutoMerge.EnabledBy = c.actor(p.AutoMerge.EnabledBy)
	}
	return view
}

func getPull(c *call) (reply, error) { return c.pullView(c.pull), nil }

func createPull(c *call, in forge.NewPull) (reply, error) {
	pull, err := c.repo.CreatePull(c.caller, in)
	return show(c.pullView, pull, err)
}

func updatePull(c *call, in forge.PullUpdate) (reply, error) {
	return show(c.pullView, c.pull, c.pull.Update(in))
}

func listPullFiles(c *call) (reply, error) {
	v := c.pull.Latest()
	files, err := c.pull.Files(v)
	if err != nil {
		return nil, err
	}
	return list(c, "files", files, asIs, v.BaseSHA, v.HeadSHA)
}

func listPullCommits(c *call) (reply, error) {
	v := c.pull.Latest()
	shas, err := c.repo.Git.Between(v.BaseSHA, v.HeadSHA)
	if err != nil {
		return nil, err
	}
	commits, err := c.repo.Git.Commits(shas[:min(len(shas), maxPullCommits)]...)
	if err != nil {
		return nil, err
	}
	return list(c, "commits", commits, c.commitView, v.BaseSHA, v.HeadSHA)
}

func getMergeability(c *call) (reply, error) {
	return c.pull.Mergeability(c.caller, c.query.Get("expectedHeadSha"))
}

func mergePull(c *call, in struct{ ExpectedHeadSHA, MergeMethod string }) (reply, error) {
	landed, err := c.pull.Merge(c.caller, in.ExpectedHeadSHA, forge.MergeOptions{Method: in.MergeMethod})
	return object{
		"mergeCommitSha":    c.pull.MergeCommitSHA,
		"mergedPullNumbers": forge.Map(landed, func(p *forge.Pull) string { return strconv.Itoa(p.Number) }),
		"pullRequest":       c.pullView(c.pull),
	}, err
}

func enableAutoMerge(c *call, in forge.MergeOptions) (reply, error) {
	return show(c.pullView, c.pull, c.pull.EnableAutoMerge(c.caller, in))
}

func disableAutoMerge(c *call) (reply, error) {
	c.pull.AutoMerge = nil
	return getPull(c)
}
