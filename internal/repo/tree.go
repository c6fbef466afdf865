package repo

import (
	"context"
	"errors"
	"maps"
	"path"
	"slices"
	"strings"
	"sync"

	"origin-mcp/generated/tools"
	"origin-mcp/internal/fault"
	"origin-mcp/internal/origin"
	"origin-mcp/internal/origin/fanout"
)

// Git's modes for what is not a plain file. Origin's contents call all three files.
const (
	ModeExecutable = "100755"
	ModeSymlink    = "120000"
	ModeSubmodule  = "160000"
)

const typeTree = "tree"

// A Walk visits what a tree holds, at any depth. Where Origin cannot list a folder
// in one reply, each folder in it is listed by itself.
type Walk struct {
	// Wants reports whether a folder is worth a request.
	Wants func(folder string) bool
	// Visit gets everything but folders, with its whole path, one at a time and in
	// no order. It may get entries of folders that were not wanted.
	Visit func(tools.TreeEntry)
}

// Walk walks the tree of a [Repo.Revision]. It returns, sorted, the folders that
// the call's budget left unread.
func (r Repo) Walk(ctx context.Context, calls tools.GetTreeCaller, revision string, walk Walk) (unread []string, err error) {
	var mu sync.Mutex
	var read func(folder, sha string) error
	read = func(folder, sha string) error {
		tree, whole, err := r.listTree(ctx, calls, sha)
		if err != nil && (folder == "" || !errors.Is(err, origin.ErrBudget)) {
			return err
		}
		var below []tools.TreeEntry
		mu.Lock()
		if err != nil {
			unread = append(unread, folder)
		}
		for _, entry := range tree {
			if entry.Path = path.Join(folder, entry.Path); entry.Type != typeTree {
				walk.Visit(entry)
			} else if !whole && walk.Wants(entry.Path) {
				below = append(below, entry)
			}
		}
		mu.Unlock()
		return fanout.Each(len(below), func(i int) error { return read(below[i].Path, below[i].SHA) })
	}
	err = read("", revision)
	slices.Sort(unread)
	return unread, err
}

// listTree returns a tree's entries at every depth, or if that is too much, at the first.
func (r Repo) listTree(ctx context.Context, calls tools.GetTreeCaller, sha string) (entries []tools.TreeEntry, whole bool, err error) {
	tree, err := calls.GetTree(ctx, &tools.GetTreeRequest{Owner: r.Owner, Name: r.Name, SHA: sha, Recursive: new(true)})
	if whole = err == nil && !tree.Truncated; err == nil && !whole {
		// By its own SHA, since a branch may have moved.
		tree, err = calls.GetTree(ctx, &tools.GetTreeRequest{Owner: r.Owner, Name: r.Name, SHA: tree.SHA})
	}
	if err != nil {
		return nil, false, err
	}
	return tree.Entries, whole, nil
}

// Modes maps the paths of executables, links and submodules to git's modes.
type Modes map[string]string

// ModesOf returns the modes that [Repo.Read] leaves out: those of each directory's
// entries, and of each file that looks like a link, a submodule or a program.
// Looking up every file's would triple what a read costs.
func (r Repo) ModesOf(ctx context.Context, calls tools.BrowsingCalls, ref string, read ...*tools.Contents) (Modes, error) {
	shas := map[string]string{} // By folder, and empty where it is unknown.
	for _, file := range read {
		if parent := strings.TrimPrefix(path.Dir("/"+file.Path), "/"); file.Type == TypeDirectory {
			shas[file.Path] = file.SHA
		} else if _, known := shas[parent]; !known && mayBeSpecial(file) {
			shas[parent] = ""
		}
	}
	if len(shas) == 0 {
		return nil, nil
	}
	folders := slices.Collect(maps.Keys(shas))
	trees := make([]*tools.GetTreeReply, len(folders))
	err := fanout.Each(len(folders), func(i int) (err error) {
		sha := shas[folders[i]]
		if sha == "" {
			listing, err := calls.ListDirectory(ctx, &tools.ListDirectoryRequest{Owner: r.Owner, Name: r.Name, Path: folders[i], Ref: ref})
			if err != nil {
				return err
			}
			if sha = listing.SHA; sha == "" {
				return fault.New(fault.Unknown, "Origin's reply for the directory %q has no SHA", folders[i])
			}
		}
		trees[i], err = calls.GetTree(ctx, &tools.GetTreeRequest{Owner: r.Owner, Name: r.Name, SHA: sha})
		return err
	})
	if err != nil {
		return nil, err
	}
	modes := Modes{}
	for i, tree := range trees {
		for _, entry := range tree.Entries {
			if entry.Mode == ModeExecutable || entry.Mode == ModeSymlink || entry.Mode == ModeSubmodule {
				modes[path.Join(folders[i], entry.Path)] = entry.Mode
			}
		}
	}
	return modes, nil
}

// maxTarget is the length of the longest link that a file system holds.
const maxTarget = 4096

var programExtensions = []string{"", ".sh", ".bash", ".bat", ".cmd", ".ps1", ".exe"}

// mayBeSpecial goes by looks. Origin gives a link as its target, and a submodule as empty.
func mayBeSpecial(file *tools.Contents) bool {
	data := *file.Content
	return len(data) <= maxTarget && !strings.ContainsAny(data, "\n\x00") ||
		strings.HasPrefix(data, "#!") || slices.Contains(programExtensions, path.Ext(file.Path))
}
