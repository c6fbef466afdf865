package repo

import (
	"context"
	"maps"
	"path"
	"slices"
	"strconv"
	"strings"
	"sync"

	"origin-mcp/generated/tools"
	"origin-mcp/internal/edit"
	"origin-mcp/internal/fault"
	"origin-mcp/internal/origin/fanout"
	"origin-mcp/internal/wire"
)

const (
	// maxPrefetched is how many files are read before their sizes are known.
	maxPrefetched = 60
	// maxSingleFolders is how many folders are listed one by one, at a point each.
	// For more, one listing of all below them costs less, though it may be long.
	maxSingleFolders = 32
)

// A treeView is as much of one commit as an edit needs. Only trees give modes,
// and Origin finds a tree only by its SHA, so a walk from the root would take a
// round trip for each level. One batch read gives the SHAs of all the levels.
type treeView struct {
	Repo
	origin tools.ListingCalls
	commit string

	mu   sync.Mutex
	tree edit.Tree
	// located has the SHAs of folders by path, for each commit that a batch was read at.
	located map[string]map[string]string
	// blobs has contents by SHA.
	blobs map[string]string
}

func newTreeView(r Repo, origin tools.ListingCalls) *treeView {
	return &treeView{Repo: r, origin: origin, tree: edit.Tree{}, located: map[string]map[string]string{}, blobs: map[string]string{}}
}

// load reads what is needed of a commit. It starts at ref, which may be a name,
// and asks for the commit's SHA only when it must. That is "" if there is none.
func (v *treeView) load(ctx context.Context, ref string, commit func() (string, error), needs edit.Needs) error {
	folders := parents(needs.Paths)
	if len(folders) > maxSingleFolders {
		folders = []string{commonFolder(folders)}
	}
	for _, folder := range folders {
		folders = slices.AppendSeq(folders, edit.Ancestors(folder))
	}
	subtrees := sortedSet(needs.Subtrees)
	files := slices.DeleteFunc(sortedSet(needs.Contents), func(name string) bool { _, is := slices.BinarySearch(subtrees, name); return is })
	files = files[:min(len(files), maxPrefetched)]
	folders = slices.DeleteFunc(sortedSet(append(folders, subtrees[:min(len(subtrees), batchPaths)]...)), func(name string) bool { return name == "" })
	if len(folders)+len(files) <= batchPaths { // One request costs a point less than two.
		folders, files = append(folders, files...), nil
	}
	return fanout.Together(
		func() error {
			if err := v.prefetch(ctx, ref, folders); err != nil {
				return err
			}
			sha, err := commit()
			if err != nil || sha == "" {
				return err
			}
			return v.list(ctx, sha, needs)
		},
		func() error { return v.prefetch(ctx, ref, files) },
	)
}

// list fills the tree with what is needed of a commit.
func (v *treeView) list(ctx context.Context, commit string, needs edit.Needs) error {
	v.commit = commit
	v.plant()
	defer delete(v.tree, "")

	// whole has the folders that are listed with all below them.
	folders, whole := parents(needs.Paths), map[string]bool{}
	if len(folders) > maxSingleFolders {
		above := v.nearest(commonFolder(folders))
		complete, err := v.fetch(ctx, above, v.tree[above].SHA, true)
		if err != nil {
			return err
		}
		whole[above] = complete
	}
	// Each round gets at least a level further.
	for {
		deep := v.unlisted(folders, needs.Subtrees, whole)
		if len(deep) == 0 {
			return nil
		}
		round, shas := slices.Sorted(maps.Keys(deep)), map[string]string{}
		for _, folder := range round {
			shas[folder], whole[folder] = v.tree[folder].SHA, deep[folder]
		}
		err := fanout.Each(len(round), func(i int) error {
			complete, err := v.fetch(ctx, round[i], shas[round[i]], deep[round[i]])
			if err == nil && !complete {
				err = fault.New(fault.InvalidArgument, "%.200s/ has more files than Origin lists, or one commit takes", round[i])
			}
			return err
		})
		if err != nil {
			return err
		}
	}
}

// plant starts the tree with its root, and the folders whose SHAs are known.
func (v *treeView) plant() {
	v.mu.Lock()
	defer v.mu.Unlock()
	located := v.located[v.commit]
	for folder, sha := range located {
		for above := range edit.Ancestors(folder) {
			v.tree[above] = edit.Entry{Mode: edit.Folder, SHA: located[above]}
		}
		v.tree[folder] = edit.Entry{Mode: edit.Folder, SHA: sha}
	}
	v.tree[""] = edit.Entry{Mode: edit.Folder, SHA: v.commit}
}

// unlisted returns the folders to list next, each with whether all below it is wanted too.
func (v *treeView) unlisted(folders, subtrees []string, whole map[string]bool) map[string]bool {
	deep := map[string]bool{}
	for _, folder := range folders {
		if near := v.nearest(folder); !v.tree[near].Listed {
			deep[near] = false
		}
	}
	for _, folder := range subtrees {
		covered := whole[""] || whole[folder] || slices.ContainsFunc(slices.Collect(edit.Ancestors(folder)), func(above string) bool { return whole[above] })
		if !covered && v.nearest(folder) == folder {
			deep[folder] = true
		}
	}
	return deep
}

// nearest returns the deepest folder that is known to exist on the way to a path.
func (v *treeView) nearest(path string) string {
	for v.tree[path].Mode != edit.Folder || v.tree[path].SHA == "" {
		path = edit.Parent(path)
	}
	return path
}

// fetch adds a folder's entries to the tree, unless Origin cuts their list short.
func (v *treeView) fetch(ctx context.Context, folder, sha string, deep bool) (complete bool, err error) {
	reply, err := v.origin.GetTree(ctx, &tools.GetTreeRequest{Owner: v.Owner, Name: v.Name, SHA: sha, Recursive: wire.NonZero(deep)})
	if err != nil || reply.Truncated {
		return false, err
	}
	v.mu.Lock()
	defer v.mu.Unlock()
	for _, e := range reply.Entries {
		name := path.Join(folder, e.Path)
		mode, err := strconv.ParseUint(e.Mode, 8, 32)
		if err != nil || e.SHA == "" || name == folder {
			return false, fault.New(fault.Unknown, "Origin's tree lacks the name, the mode or the SHA of %.200q", name)
		}
		v.tree[name] = edit.Entry{Mode: edit.Mode(mode), SHA: e.SHA, Size: wire.Value(e.Size), Listed: deep || v.tree[name].Listed}
	}
	v.tree[folder] = edit.Entry{Mode: edit.Folder, SHA: sha, Listed: true}
	return true, nil
}

// parents returns the folders that paths are in, in order.
func parents(paths []string) []string {
	folders := make([]string, len(paths))
	for i, name := range paths {
		folders[i] = edit.Parent(name)
	}
	return sortedSet(folders)
}

// commonFolder returns the deepest folder that is, or holds, each of some folders.
func commonFolder(folders []string) string {
	common := folders[0]
	for _, folder := range folders {
		for common != "" && !strings.HasPrefix(folder+"/", common+"/") {
			common = edit.Parent(common)
		}
	}
	return common
}

func sortedSet(list []string) []string { return slices.Compact(slices.Sorted(slices.Values(list))) }
