package forge

import (
	"cmp"
	"encoding/base64"
	"fmt"
	"path"
	"slices"
	"strings"

	"origin-mcp/internal/sandbox/git"
	"origin-mcp/internal/sandbox/status"
)

const (
	maxPathBytes    = 4096
	maxCommitFiles  = 1000
	maxFileBytes    = 8 << 20
	maxChangesBytes = 32 << 20
)

// CleanPath drops a path's empty and "." segments, and refuses "..".
func CleanPath(field, name string) (string, error) {
	segments := without(strings.Split(name, "/"), "", ".")
	if slices.Contains(segments, "..") || strings.ContainsRune(name, 0) {
		return "", status.Invalid(field, `must not hold a ".." segment or a NUL`)
	}
	return strings.Join(segments, "/"), status.MaxBytes(field, name, maxPathBytes)
}

// NewCommit asks for a commit on top of a branch.
type NewCommit struct {
	TargetBranch, ExpectedHeadSHA, Message string
	Author                                 Identity
	Committer                              *Identity
	Files                                  []FileChange
}

// Identity is a commit's author or committer.
type Identity struct{ Name, Email string }

func (id Identity) signature(field string) (git.Signature, error) {
	err := cmp.Or(status.Required(field+".name", id.Name), status.Required(field+".email", id.Email))
	if strings.ContainsAny(id.Name+id.Email, "<>\n\x00") {
		err = status.Invalid(field, "must not hold angle brackets or line breaks")
	}
	return git.Signature{Name: id.Name, Email: id.Email, Date: Now()}, err
}

// FileChange writes or deletes one file.
type FileChange struct {
	Path, Encoding, Mode string
	Content              *string
	Delete               *bool
}

var fileModes = map[string]string{"": git.ModeFile, "file": git.ModeFile, "executable": git.ModeExecutable, "symlink": git.ModeSymlink}

func (f FileChange) change(field string) (git.Change, error) {
	clean, err := CleanPath(field+".path", f.Path)
	switch {
	case err != nil:
		return git.Change{}, err
	case clean == "" || clean != f.Path || slices.Contains(strings.Split(strings.ToLower(clean), "/"), ".git"):
		return git.Change{}, status.Invalid(field+".path", "%q is not a plain path from the repository's root", f.Path)
	case (f.Content == nil) == (f.Delete == nil) || f.Delete != nil && !*f.Delete:
		return git.Change{}, status.Invalid(field, "give either content or delete: true")
	case f.Delete != nil:
		return git.Change{Path: clean}, nil
	case fileModes[f.Mode] == "":
		return git.Change{}, status.Invalid(field+".mode", "must be file, executable or symlink")
	}
	content := *f.Content
	switch f.Encoding {
	case "", "utf-8":
	case "base64":
		decoded, err := base64.StdEncoding.DecodeString(content)
		if err != nil {
			return git.Change{}, status.Invalid(field+".content", "%v", err)
		}
		content = string(decoded)
	default:
		return git.Change{}, status.Invalid(field+".encoding", "must be utf-8 or base64")
	}
	return git.Change{Path: clean, Mode: fileModes[f.Mode], Content: content}, status.MaxBytes(field+".content", content, maxFileBytes)
}

func (in NewCommit) changes() ([]git.Change, error) {
	if err := status.Count("files", len(in.Files), 1, maxCommitFiles); err != nil {
		return nil, err
	}
	var changes []git.Change
	named, total := map[string]bool{}, 0
	for i, file := range in.Files {
		change, err := file.change(fmt.Sprintf("files[%d]", i))
		if err != nil {
			return nil, err
		}
		if named[change.Path] {
			return nil, status.Invalid("files", "%q is named twice", change.Path)
		}
		if total += len(change.Content); total > maxChangesBytes {
			return nil, status.Invalid("files", "must hold at most %d bytes in all", maxChangesBytes)
		}
		named[change.Path] = true
		changes = append(changes, change)
	}
	return changes, nil
}

// CommitFiles commits changes to a branch, and returns the commit.
func (r *Repo) CommitFiles(c *Caller, in NewCommit) (git.Commit, error) {
	author, authorErr := in.Author.signature("author")
	committer, committerErr := cmp.Or(in.Committer, &in.Author).signature("committer")
	changes, changesErr := in.changes()
	if err := cmp.Or(RequireSHA("expectedHeadSha", in.ExpectedHeadSHA), checkMessage("message", in.Message), authorErr, committerErr, changesErr, r.writable()); err != nil {
		return git.Commit{}, err
	}
	branch, qualified := strings.CutPrefix(FullRef(in.TargetBranch), git.Heads)
	if !qualified {
		branch = in.TargetBranch
	}
	tip := r.Git.Tip(branch)
	if tip == "" {
		return git.Commit{}, status.FailedPrecondition.Errorf("branch %q does not exist", branch)
	}
	if !strings.EqualFold(tip, in.ExpectedHeadSHA) {
		return git.Commit{}, status.FailedPrecondition.Errorf("branch %q is at %s, not at expectedHeadSha", branch, tip)
	}
	if err := r.checkChangesFit(tip, changes); err != nil {
		return git.Commit{}, err
	}
	sha, err := r.Git.CommitChanges(tip, git.Authorship{Author: author, Committer: committer, Message: in.Message}, changes)
	if err != nil {
		return git.Commit{}, err
	}
	commits, err := r.Git.Commits(sha, tip)
	if err != nil {
		return git.Commit{}, err
	}
	if commits[0].Tree == commits[1].Tree {
		return git.Commit{}, status.FailedPrecondition.Errorf("the changes leave the tree as it was")
	}
	return commits[0], r.moveBranch(c, branch, sha)
}

func checkMessage(field, message string) error {
	if strings.ContainsRune(message, 0) {
		return status.Invalid(field, "must not hold a NUL")
	}
	return status.Required(field, message)
}

// checkChangesFit refuses to delete a file that is not there, and to make one
// path both a file and a directory.
func (r *Repo) checkChangesFit(commit string, changes []git.Change) error {
	entries, err := r.Git.Tree(commit, true)
	if err != nil {
		return err
	}
	files := map[string]bool{}
	for _, e := range entries {
		files[e.Path] = e.Type != "tree"
	}
	for _, change := range changes {
		if change.Mode == "" && !files[change.Path] {
			return status.FailedPrecondition.Errorf("cannot delete %q: there is no such file", change.Path)
		}
		files[change.Path] = change.Mode != ""
	}
	for name, isFile := range files {
		for dir := path.Dir(name); isFile && dir != "."; dir = path.Dir(dir) {
			if files[dir] {
				return status.FailedPrecondition.Errorf("%q cannot be both a file and a directory", dir)
			}
		}
	}
	return nil
}
