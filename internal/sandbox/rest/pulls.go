package rest

import (
	"fmt"
	"strconv"
	"time"

	"origin-mcp/internal/sandbox/forge"
)

const maxPullCommits = 250

type pullView struct {
	*forge.Pull
	forge.DiffSize
	Author    forge.Actor     `json:"author"`
	ClosedAt  time.Time       `json:"closedAt,omitzero"`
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

func (c *call) pullView(p *forge.Pull) pullView {
	v := p.Latest()
	view := pullView{
		Pull: p, DiffSize: v.Size, Author: c.actor(p.Author), Head: pullSide{p.Head, v.HeadSHA}, Base: pullSide{p.Base, v.BaseSHA},
		Labels: p.Labels(), Stack: stackView{ID: p.StackID()}, WebURL: fmt.Sprintf("%s/pull/%d", p.Repo.WebURL(), p.Number), Version: v,
	}
	if !p.Merged {
		view.ClosedAt = p.ClosedAt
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
	if err != nil {
		return nil, err
	}
	// Origin answers before it has tried the merge.
	view, untried := c.pullView(pull), *pull.Latest()
	untried.Trial, view.Version = forge.TrialMerge{State: "unknown"}, &untried
	return view, nil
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
	out, err := list(c, "files", files, asIs, v.BaseSHA, v.HeadSHA)
	return out.with("narrowedToOwnChanges", false), err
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
	taken, err := c.pull.Merge(c.caller, in.ExpectedHeadSHA, forge.MergeOptions{Method: in.MergeMethod})
	merged, queued := forge.Map(taken, func(p *forge.Pull) string { return strconv.Itoa(p.Number) }), []string{}
	if !c.pull.Merged {
		merged, queued = queued, merged
	}
	return object{
		"mergeCommitSha":    c.pull.MergeCommitSHA,
		"mergedPullNumbers": merged,
		"queuedPullNumbers": queued,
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
