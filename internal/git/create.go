package git

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"origin-mcp/internal/fault"
	"origin-mcp/internal/git/remote"
)

// Tag pushes a new tag on a commit, and returns the SHA that its ref holds. With
// a message the tag is annotated. It fetches nothing, and never moves a tag.
func (w *Writer) Tag(ctx context.Context, name, commit, message string, tagger Person) (string, error) {
	if err := checkSHA(commit); err != nil {
		return "", err
	}
	update := remote.Update{Ref: tagPrefix + name, New: commit}
	if message == "" {
		return commit, w.push(ctx, []remote.Update{update}, "")
	}
	header, badTagger := tagger.header("tagger")
	message, badMessage := checkMessage(message)
	err := cmp.Or(badTagger, badMessage)
	if err == nil {
		update.New, err = w.write(ctx, "tag", fmt.Sprintf("object %s\ntype commit\ntag %s\n%s\n%s", commit, name, header, message))
	}
	if err != nil {
		return "", err
	}
	return update.New, w.push(ctx, []remote.Update{update}, update.New+"\n")
}

// A File is one of a first commit.
type File struct {
	Path string
	// Mode is git's: 100644 (the default), 100755 or 120000.
	Mode    string
	Content string
}

// FirstCommit pushes a commit with no parent to a repository with no branch.
func (w *Writer) FirstCommit(ctx context.Context, branch string, draft Draft, files []File) (*Commit, error) {
	ad, err := w.receivePack()
	if err != nil {
		return nil, err
	}
	for ref := range ad.Refs {
		if strings.HasPrefix(ref, branchPrefix) {
			return nil, fault.New(fault.Aborted, "the repository is no longer empty, so nothing was committed; look at its branches, and call again")
		}
	}
	tree, err := w.writeTree(ctx, files)
	if err != nil {
		return nil, err
	}
	commit, err := w.commit(ctx, Commit{Draft: draft}, draft.Committer, tree)
	if err != nil {
		return nil, err
	}
	return commit, w.Push(ctx, Move{Branch: branch, To: commit.SHA})
}

func (s *Scratch) writeTree(ctx context.Context, files []File) (string, error) {
	names := make([]string, len(files))
	for i, file := range files {
		names[i] = fmt.Sprint("content-", i)
		if err := writeFile(s.dir, names[i], file.Content); err != nil {
			return "", err
		}
	}
	blobs, err := s.words(ctx, lines(names), "hash-object", "-w", "--no-filters", "--stdin-paths")
	if err != nil {
		return "", err
	}
	entries := map[string]entry{}
	for i, file := range files {
		e := entry{cmp.Or(file.Mode, modeFile), blobs[i]}
		if !e.isBlob() || entries[file.Path].exists() || file.Path == "" || strings.Contains(file.Path, "\x00") {
			return "", fault.Argument("files[%d] repeats a path, or has a path or a mode that git does not allow", i)
		}
		entries[file.Path] = e
	}
	tree, err := s.editTree(ctx, emptyTree, entries)
	if err != nil {
		return "", err
	}
	// git drops, without failing, a path that it forbids or that clashes.
	listed, err := s.run(ctx, "", "ls-tree", "-r", "-z", "--name-only", tree)
	kept := unique(records(listed))
	for i, file := range files {
		if _, found := slices.BinarySearch(kept, file.Path); err == nil && !found {
			return "", fault.Argument("files[%d].path %q is not one that git allows, or is both a file and a folder", i, file.Path)
		}
	}
	return tree, err
}
