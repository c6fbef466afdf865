package hooks

import (
	"cmp"
	"context"
	"encoding/base64"
	"fmt"
	"path"
	"strings"
	"sync/atomic"

	"origin-mcp/generated/tools"
	"origin-mcp/internal/fault"
	"origin-mcp/internal/origin/fanout"
	"origin-mcp/internal/repo"
	"origin-mcp/internal/wire"
)

const (
	// maxEditedFiles bounds the reads behind one commit, each of which costs a point.
	maxEditedFiles = 100
	// maxCommitBytes is the most content that Origin takes in one commit.
	maxCommitBytes = 32 << 20
)

// CommitFiles turns edits into the whole files that Origin takes, keeping their
// modes, and keeps commits off the default branch.
func (h *Hooks) CommitFiles(ctx context.Context, origin tools.CommitFilesCalls, args *tools.CommitFilesArgs) (*tools.CommitFilesResult, error) {
	problems := prepareFiles(args.Files)
	if author := h.defaultAuthor(ctx); args.Author == nil && author != nil {
		args.Author = &tools.AuthorArg{Name: author.Name, Email: author.Email}
	}
	if args.Author == nil {
		problems = append(problems, "author: is required (an object with name and email), since "+authorAdvice)
	}
	if problems != nil {
		return nil, problems
	}

	var (
		r      = repo.Of(args)
		branch = repo.BranchName(args.Branch)
		modes  map[string]string
	)
	err := fanout.Together(
		func() error { return h.checkBranch(ctx, origin, r, branch) },
		func() (err error) {
			args.Changes, err = changes(ctx, origin, r, args.ExpectedHeadSHA, args.Files)
			return err
		},
		func() (err error) {
			modes, err = findModes(ctx, origin, r, args.ExpectedHeadSHA, args.Files)
			return err
		},
	)
	if err != nil {
		return nil, err
	}
	for i, file := range args.Files {
		if !file.Delete {
			args.Changes[i].Mode = wire.NonZero(cmp.Or(file.Mode, modes[file.Path]))
		}
	}
	// In full, so that Origin cannot read it as another branch than was checked.
	args.Branch = repo.BranchPrefix + branch
	return origin.Send(ctx, args)
}

func (h *Hooks) checkBranch(ctx context.Context, origin tools.GetRepositoryCaller, r repo.Repo, branch string) error {
	if h.commitToDefaultBranch {
		return nil
	}
	repository, err := origin.GetRepository(ctx, &tools.GetRepositoryRequest{Owner: r.Owner, Name: r.Name})
	switch {
	case err != nil:
		return err
	case repository.DefaultBranch == "":
		return fault.New(fault.Unknown, "Origin did not say which branch is the default, so the commit cannot be kept off it")
	case branch == strings.TrimPrefix(repository.DefaultBranch, repo.BranchPrefix):
		return fault.New(fault.PermissionDenied, "%s is the default branch, which this server commits to only with --commit-to-default-branch; "+
			"use create_branch, commit there and open a pull request", branch)
	}
	return nil
}

// prepareFiles checks what needs no request, and decodes base64 content in place.
func prepareFiles(files []tools.FileArg) (problems fault.Arguments) {
	first := map[string]int{}
	edited := 0
	for i, file := range files {
		refuse := func(member, format string, values ...any) {
			problems = append(problems, fmt.Sprintf("files[%d]%s: %s", i, member, fmt.Sprintf(format, values...)))
		}
		if earlier, twice := first[file.Path]; twice {
			refuse(".path", "is also that of files[%d]; give each file once", earlier)
		}
		first[file.Path] = i
		// Another spelling of a path would miss the file's mode.
		if path.Clean("/"+file.Path) != "/"+file.Path {
			refuse(".path", `must lead from the repository's root, with no empty, "." or ".." segment`)
		}

		edits := len(file.Replacements) > 0
		if edits {
			edited++
		}
		switch content := wire.Value(file.Content); {
		case edits && file.Delete, content != "" && (edits || file.Delete):
			refuse("", "give only one of content, replacements and delete")
		case file.Content == nil && !edits && !file.Delete:
			refuse("", "give one of content, replacements and delete")
		case file.Encoding == repo.EncodingBase64 && edits:
			refuse(".encoding", "applies only to content; replacements are text")
		case file.Encoding == repo.EncodingBase64:
			data, err := repo.DecodeBase64(content)
			if err != nil {
				refuse(".content", "is not base64: %v", err)
			}
			files[i].Content = &data
		}
	}
	if edited > maxEditedFiles {
		problems = append(problems, fmt.Sprintf("files: at most %d may have replacements, not %d; make several commits", maxEditedFiles, edited))
	}
	return problems
}

// changes returns what to send for each file, bar its mode.
func changes(ctx context.Context, origin tools.ReadingCalls, r repo.Repo, sha string, files []tools.FileArg) ([]tools.CommitFileChangeInput, error) {
	changes := make([]tools.CommitFileChangeInput, len(files))
	var edited []int
	for i, file := range files {
		switch changes[i].Path = file.Path; {
		case file.Delete:
			changes[i].Delete = new(true)
		case len(file.Replacements) > 0:
			edited = append(edited, i)
		default:
			setContent(&changes[i], *file.Content)
		}
	}
	var size byteBudget
	return changes, fanout.Each(len(edited), func(n int) error {
		i := edited[n]
		data, err := editFile(ctx, origin, r, sha, files[i])
		if err == nil {
			err = size.spend(len(data))
		}
		if err != nil {
			return fault.Prefix(err, fmt.Sprintf("nothing was committed: files[%d] (%.200s)", i, files[i].Path))
		}
		setContent(&changes[i], data)
		return nil
	})
}

func editFile(ctx context.Context, origin tools.ReadingCalls, r repo.Repo, sha string, file tools.FileArg) (string, error) {
	old, err := r.Read(ctx, origin, file.Path, sha)
	if err != nil {
		return "", err
	}
	if old.Type == repo.TypeDirectory {
		return "", fault.New(fault.InvalidArgument, "it is a directory")
	}
	return replaceAll(*old.Content, file.Replacements)
}

func setContent(change *tools.CommitFileChangeInput, data string) {
	if !repo.IsText(data) {
		data, change.Encoding = base64.StdEncoding.EncodeToString([]byte(data)), new(repo.EncodingBase64)
	}
	change.Content = &data
}

// A byteBudget stops a few small edits to large files from filling memory.
type byteBudget struct{ spent atomic.Int64 }

func (b *byteBudget) spend(n int) error {
	if b.spent.Add(int64(n)) > maxCommitBytes {
		return fault.New(fault.InvalidArgument, "the edited files exceed the %d MiB that one commit takes; make several commits", maxCommitBytes>>20)
	}
	return nil
}
