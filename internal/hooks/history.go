package hooks

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"origin-mcp/generated/tools"
	"origin-mcp/internal/fault"
	"origin-mcp/internal/git"
	"origin-mcp/internal/origin/fanout"
	"origin-mcp/internal/repo"
)

// maxMatchedCommits bounds the search for a range's pull requests, at a point a hundred.
const maxMatchedCommits = 5000

// historyCalls are those of a hook that reads history with git.
type historyCalls interface {
	tools.SourceCaller
	tools.ResolvingCalls
}

// readHistory runs read on a scratch repository, with the SHAs of refs.
func (h *Hooks) readHistory(ctx context.Context, origin historyCalls, r repo.Repo, refs []string, read func(*git.Scratch, []string) error) error {
	source, err := origin.Source(r.Owner, r.Name)
	if err := cmp.Or(h.needGit(), err); err != nil {
		return err
	}
	scratch, err := h.git.Open(ctx, source)
	if err != nil {
		return err
	}
	defer scratch.Close()
	shas := make([]string, len(refs))
	if err := fanout.Each(len(refs), func(i int) (err error) { shas[i], err = commitSHA(ctx, origin, r, refs[i]); return err }); err != nil {
		return err
	}
	return read(scratch, shas)
}

// gitPath drops the empty and "." segments that Origin ignores in a path.
func gitPath(given string) string {
	return strings.Join(slices.DeleteFunc(strings.Split(given, "/"), func(name string) bool { return name == "" || name == "." }), "/")
}

// Blame gives each run of lines its commit, and describes each commit once.
func (h *Hooks) Blame(ctx context.Context, origin tools.BlameCalls, args *tools.BlameArgs) (*tools.BlameResult, error) {
	if _, err := lineRange(args.StartLine, args.EndLine, 0); err != nil {
		return nil, err
	}
	var runs []git.Lines
	path := gitPath(args.Path)
	err := h.readHistory(ctx, origin, repo.Of(args), []string{args.Ref}, func(scratch *git.Scratch, shas []string) (err error) {
		runs, err = scratch.Blame(ctx, shas[0], path, int(args.StartLine), int(args.EndLine))
		return err
	})
	if err != nil {
		return nil, err
	}
	result, described := new(tools.BlameResult), map[string]bool{}
	for _, run := range runs {
		result.Ranges = append(result.Ranges, tools.BlamedRange{StartLine: int64(run.Start), EndLine: int64(run.End), SHA: run.SHA[:shortSHA]})
		if described[run.SHA] {
			continue
		}
		described[run.SHA] = true
		commit := tools.BlamedCommit{SHA: run.SHA, Author: run.Author.Name, Date: run.Author.Date.Format(time.RFC3339), Subject: firstLine(run.Message)}
		if run.Path != path {
			commit.Path = run.Path
		}
		result.Commits = append(result.Commits, commit)
	}
	return result, nil
}

// CompareCommitsCommits lists a range, which REST cannot, and what was merged in it.
func (h *Hooks) CompareCommitsCommits(ctx context.Context, origin tools.CompareCommitsCommitsCalls, args *tools.CompareCommitsArgs) (*tools.CompareCommitsCommitsResult, error) {
	var commits []*git.Commit
	err := h.readHistory(ctx, origin, repo.Of(args), []string{args.Head, args.Base}, func(scratch *git.Scratch, shas []string) (err error) {
		commits, err = scratch.Range(ctx, shas[0], shas[1])
		return err
	})
	if err != nil {
		return nil, err
	}
	result := &tools.CompareCommitsCommitsResult{AheadBy: int64(len(commits))}
	shas := make([]string, len(commits))
	for i, c := range commits {
		shas[i] = c.SHA
		result.Commits = append(result.Commits, tools.SignedLine{SHA: c.SHA[:shortSHA], Author: c.Author.Name, Date: c.Author.Date.Format(time.DateOnly), Subject: firstLine(c.Message)})
	}
	var complete bool
	result.PullRequests, complete, err = mergedAs(ctx, origin, repo.Of(args), shas)
	switch {
	case fault.Is(err, fault.PermissionDenied):
		result.Note = "Pull requests are left out: " + err.Error()
	case err != nil:
		return nil, err
	case !complete:
		result.Note = fmt.Sprintf("Pull requests are listed for at most the latest %d commits; compare a shorter range for the rest.", maxMatchedCommits)
	}
	return result, nil
}

// mergedAs returns the pull requests whose merge commits are among shas, in their order.
func mergedAs(ctx context.Context, origin tools.ListPullRequestsCaller, r repo.Repo, shas []string) (merged []tools.MergedPullRequest, complete bool, err error) {
	batches := slices.Collect(slices.Chunk(shas[:min(len(shas), maxMatchedCommits)], fanout.FullPage))
	found, whole := make([][]tools.PullRequestSummary, len(batches)), make([]bool, len(batches))
	err = fanout.Each(len(batches), func(i int) (err error) {
		found[i], whole[i], err = origin.ListPullRequestsPages(ctx, &tools.ListPullRequestsRequest{
			Owner: r.Owner, Name: r.Name, State: "merged", MergeCommitSHAs: batches[i],
		}).All(maxStackPages)
		return err
	})
	if err != nil {
		return nil, false, err
	}
	for i, batch := range batches {
		slices.SortFunc(found[i], func(a, b tools.PullRequestSummary) int { return cmp.Compare(b.Number, a.Number) })
		for _, sha := range batch {
			for _, p := range found[i] {
				if p.MergeCommitSHA != sha {
					continue
				}
				pull := tools.MergedPullRequest{Number: p.Number, Title: p.Title, MergeCommitSHA: sha[:shortSHA]}
				if p.Author != nil {
					pull.Author = cmp.Or(p.Author.DisplayName, p.Author.Email, p.Author.ID)
				}
				merged = append(merged, pull)
			}
		}
	}
	return merged, len(shas) <= maxMatchedCommits && !slices.Contains(whole, false), nil
}
