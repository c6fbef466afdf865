package hooks

import (
	"cmp"
	"context"
	"fmt"

	"origin-mcp/generated/tools"
	"origin-mcp/internal/edit"
	"origin-mcp/internal/fault"
	"origin-mcp/internal/git"
	"origin-mcp/internal/origin/fanout"
	"origin-mcp/internal/repo"
	"origin-mcp/internal/tool"
)

// CommitFiles turns edits into the whole files that Origin takes, and keeps
// commits off the default branch.
func (h *Hooks) CommitFiles(ctx context.Context, origin tools.CommitFilesCalls, args *tools.CommitFilesArgs) (*tools.CommitFilesResult, error) {
	branch, err := namedBranch(args.Branch)
	if err != nil {
		return nil, err
	}
	edits, problems := editsOf(args)
	edits.ReadLimit = tool.CallerOf(ctx).Room()
	author := h.authorOf(ctx, args.Author)
	if author == nil && !args.DryRun {
		problems = append(problems, "author: is required (an object with name and email), since "+authorAdvice)
	}
	if problems != nil {
		return nil, problems
	}

	r := repo.Of(args)
	draft, err := h.draft(ctx, origin, r, repo.Target{Branch: branch, Base: args.Base, Expected: args.ExpectedHeadSHA}, edits)
	if err != nil {
		return nil, fault.Prefix(err, "nothing was committed")
	}
	result := &tools.CommitFilesResult{PreviousHeadSHA: draft.Parent, Files: changedFiles(draft.Stats())}
	if edits.Everywhere != nil {
		result.Note = edit.Unsearched
	}
	switch {
	case args.DryRun:
		result.Diff = draft.Diff()
	case draft.Parent == "":
		made, defaultBranch, err := h.firstCommit(ctx, origin, r, draft, args.Message, *author)
		if err != nil {
			return nil, err
		}
		result.SHA, result.TreeSHA = made.SHA, made.Tree
		if defaultBranch != "" && defaultBranch != draft.Branch {
			result.Note = fmt.Sprintf("The default branch, %s, does not exist yet; make it with create_branch, from this commit.", defaultBranch)
		}
	default:
		made, err := r.Commit(ctx, origin, draft, args.Message, *author)
		if err != nil {
			return nil, err
		}
		result.SHA, result.TreeSHA = made.SHA, made.TreeSHA
	}
	return result, nil
}

func (h *Hooks) authorOf(ctx context.Context, named *tools.AuthorArg) *tool.Identity {
	if named == nil {
		return h.defaultAuthor(ctx)
	}
	return &tool.Identity{Name: named.Name, Email: named.Email}
}

// draft works out a commit, and refuses one that would go on the default branch.
// A first commit may: no pull request could bring it there.
func (h *Hooks) draft(ctx context.Context, origin tools.CommitFilesCalls, r repo.Repo, target repo.Target, edits repo.Edits) (*repo.Draft, error) {
	if h.commitToDefaultBranch {
		return r.Draft(ctx, origin, target, edits)
	}
	var (
		repository *tools.GetRepositoryReply
		draft      *repo.Draft
		refused    error
	)
	err := fanout.Together(
		func() (err error) {
			repository, err = origin.GetRepository(ctx, &tools.GetRepositoryRequest{Owner: r.Owner, Name: r.Name})
			return err
		},
		func() error { draft, refused = r.Draft(ctx, origin, target, edits); return nil },
	)
	if err == nil && (draft == nil || draft.Parent != "") {
		err = h.guardDefault(repository, target.Branch)
	}
	return draft, cmp.Or(err, refused)
}

// firstCommit goes through git, since REST cannot commit to an empty repository.
func (h *Hooks) firstCommit(ctx context.Context, origin tools.PushingCalls, r repo.Repo, draft *repo.Draft, message string, author tool.Identity) (made *git.Commit, defaultBranch string, err error) {
	push, err := h.beginPush(ctx, origin, r)
	if err != nil {
		return nil, "", fault.Prefix(err, "the first commit of an empty repository is a push")
	}
	defer push.Close()
	var files []git.File
	for _, write := range draft.Writes() {
		files = append(files, git.File{Path: write.Path, Mode: fmt.Sprintf("%o", uint32(write.Mode)), Content: write.Content})
	}
	person := git.Person{Name: author.Name, Email: author.Email}
	made, err = push.FirstCommit(ctx, draft.Branch, git.Draft{Message: message, Author: person, Committer: person}, files)
	return made, repo.BranchName(push.repository.DefaultBranch), err
}

func changedFiles(stats []edit.Stat) []tools.CommitFilesFile {
	files := make([]tools.CommitFilesFile, len(stats))
	for i, s := range stats {
		files[i] = tools.CommitFilesFile{Path: s.Path, Status: s.Status, From: s.From, Mode: repo.ModeNames[s.Mode], FileCount: int64(s.Files)}
		if s.Counted {
			files[i].Additions, files[i].Deletions = new(int64(s.Added)), new(int64(s.Removed))
		}
	}
	return files
}
