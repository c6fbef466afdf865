package hooks

import (
	"cmp"
	"context"
	"strings"

	"origin-mcp/generated/tools"
	"origin-mcp/internal/edit"
	"origin-mcp/internal/fault"
	"origin-mcp/internal/git"
	"origin-mcp/internal/origin/fanout"
	"origin-mcp/internal/repo"
	"origin-mcp/internal/tool"
	"origin-mcp/internal/wire"
)

// What became of a branch.
const (
	statusPushed    = "pushed"
	statusUnchanged = "unchanged"
	statusConflict  = "conflict"
)

// anonymous commits when neither the caller nor the server has an identity.
var anonymous = git.Person{Name: "origin-mcp", Email: "origin-mcp@noreply.invalid"}

func (h *Hooks) committer(ctx context.Context) git.Person {
	if author := h.defaultAuthor(ctx); author != nil {
		return git.Person{Name: author.Name, Email: author.Email}
	}
	return anonymous
}

// needGit is for the views and parameters that are offered even without git.
func (h *Hooks) needGit() error {
	if h.git == nil {
		return fault.New(fault.FailedPrecondition, "this needs the git program, and on the server, %v", h.noGit)
	}
	return nil
}

func (h *Hooks) openWriter(ctx context.Context, origin tools.DestinationCaller, r repo.Repo) (*git.Writer, error) {
	destination, err := origin.Destination(r.Owner, r.Name)
	if err := cmp.Or(h.needGit(), err); err != nil {
		return nil, err
	}
	return h.git.OpenWriter(ctx, destination)
}

// guardDefault keeps commits off the default branch, unless the server allows them.
func (h *Hooks) guardDefault(repository *tools.GetRepositoryReply, branch string) error {
	switch {
	case h.commitToDefaultBranch:
		return nil
	case repository.DefaultBranch == "":
		return fault.New(fault.Unknown, "Origin did not say which branch is the default, so the commit cannot be kept off it")
	case branch == strings.TrimPrefix(repository.DefaultBranch, repo.BranchPrefix):
		return fault.New(fault.PermissionDenied, "%s is the default branch, which this server commits to only with --commit-to-default-branch; "+
			"commit to another branch and open a pull request", branch)
	}
	return nil
}

// A push is one call's way to change a repository's refs.
type push struct {
	*git.Writer
	hooks      *Hooks
	repository *tools.GetRepositoryReply
}

// beginPush returns a push, which the caller must close. Its own first requests
// go out together with the caller's lookups.
func (h *Hooks) beginPush(ctx context.Context, origin tools.PushingCalls, r repo.Repo, lookups ...func() error) (*push, error) {
	writer, err := h.openWriter(ctx, origin, r)
	if err != nil {
		return nil, err
	}
	p := &push{Writer: writer, hooks: h}
	check := func() (err error) {
		p.repository, err = origin.GetRepository(ctx, &tools.GetRepositoryRequest{Owner: r.Owner, Name: r.Name})
		if err == nil && p.repository.IsMirror {
			return fault.New(fault.FailedPrecondition, "%s is a mirror, and a push would go to its source; make the change there", r.FullName())
		}
		return err
	}
	begun := false
	defer func() {
		if !begun { // by an error or a panic
			writer.Close()
		}
	}()
	if err := fanout.Together(append([]func() error{check}, lookups...)...); err != nil {
		return nil, err
	}
	begun = true
	return p, nil
}

// branch returns a branch that exists, as it is now.
func (p *push) branch(name string) (git.Side, error) {
	sha, err := p.Head(name)
	if err == nil && sha == "" {
		err = fault.New(fault.NotFound, "there is no branch %.200q", name)
	}
	return git.Side{Name: name, SHA: sha}, err
}

// target is [push.branch] for one that the call will move.
func (p *push) target(name string) (git.Side, error) {
	if err := p.hooks.guardDefault(p.repository, name); err != nil {
		return git.Side{}, err
	}
	return p.branch(name)
}

// finish pushes an outcome's heads to the branches that they were made from,
// unless it stopped at conflicts. A branch with no SHA is created.
func (p *push) finish(ctx context.Context, outcome *git.Outcome, branches ...git.Side) (*tools.BranchUpdate, error) {
	if stop := outcome.Stop; stop != nil {
		return describeStop(branches[stop.Branch], stop), nil
	}
	result := &tools.BranchUpdate{Status: statusUnchanged, Branch: branches[0].Name, SHA: branches[0].SHA}
	var moves []git.Move
	for i, head := range outcome.Heads {
		branch := branches[i]
		if head == branch.SHA {
			continue
		}
		if moves = append(moves, git.Move{Branch: branch.Name, From: branch.SHA, To: head}); i == 0 {
			result.SHA, result.PreviousHeadSHA = head, branch.SHA
		} else {
			result.Restacked = append(result.Restacked, tools.BranchMove{Branch: branch.Name, SHA: head, PreviousHeadSHA: branch.SHA})
		}
		result.Status = statusPushed
	}
	for _, commit := range outcome.Skipped {
		result.Skipped = append(result.Skipped, commitLine(commit))
	}
	return result, p.Push(ctx, moves...)
}

func describeStop(branch git.Side, stop *git.Stop) *tools.BranchUpdate {
	result := &tools.BranchUpdate{Status: statusConflict, Branch: branch.Name, SHA: branch.SHA, Ours: stop.Ours, Theirs: stop.Theirs}
	result.Note = "Nothing was pushed. Call again with resolutions, keeping any earlier ones: each conflict's path and id, with replacements " +
		"in the marked text, the whole content, take (a side, for just the hunks if it has any) or delete."
	if stop.Commit != nil {
		result.StoppedAt = new(commitLine(stop.Commit))
	}
	for _, c := range stop.Conflicts {
		conflict := tools.Conflict{Path: c.Path, ID: c.ID, Note: strings.Join(c.Notes, " ")}
		for _, hunk := range c.Hunks {
			conflict.Hunks = append(conflict.Hunks, tools.ConflictHunk{StartLine: int64(hunk.Line), Content: hunk.Text})
		}
		result.Conflicts = append(result.Conflicts, conflict)
	}
	return result
}

func commitLine(commit *git.Commit) tools.CommitLine {
	return tools.CommitLine{SHA: commit.SHA, Subject: firstLine(commit.Message)}
}

func resolutions(ctx context.Context, given []tools.ResolutionArg) []git.Resolution {
	converted := make([]git.Resolution, len(given))
	for i, r := range given {
		converted[i] = git.Resolution{Path: r.Path, ID: r.ID, Content: r.Content, Take: r.Take, Delete: r.Delete, ReadLimit: tool.CallerOf(ctx).Room()}
		if wire.Value(r.Content) == "" && (r.Take != "" || r.Delete || len(r.Replacements) > 0) { // A filler.
			converted[i].Content = nil
		}
		for _, replacement := range r.Replacements {
			converted[i].Replacements = append(converted[i].Replacements, edit.Replacement{Old: replacement.OldText, New: replacement.NewText})
		}
	}
	return converted
}
