package hooks

import (
	"context"
	"maps"
	"slices"
	"strings"
	"sync"

	"origin-mcp/generated/tools"
	"origin-mcp/internal/fault"
	"origin-mcp/internal/origin/fanout"
	"origin-mcp/internal/repo"
)

// maxTreeReads bounds the walk through a repository too large to list at once.
const maxTreeReads = 200

// specialModes maps git's modes to Origin's names. A plain file needs none.
var specialModes = map[string]string{"100755": "executable", "120000": "symlink"}

// findModes returns the mode of each file that is written and is not a plain one
// now. Origin resets a mode that a commit does not repeat.
func findModes(ctx context.Context, origin tools.GetTreeCaller, r repo.Repo, sha string, files []tools.FileArg) (map[string]string, error) {
	f := &modeFinder{Repo: r, origin: origin, wanted: map[string]bool{}, folders: map[string]bool{}, modes: map[string]string{}}
	for _, file := range files {
		if file.Delete || file.Mode != "" {
			continue
		}
		f.wanted[file.Path] = true
		for folder := file.Path; strings.Contains(folder, "/"); {
			folder = folder[:strings.LastIndex(folder, "/")]
			f.folders[folder] = true
		}
	}
	if len(f.wanted) == 0 {
		return nil, nil
	}

	if len(f.folders) > 0 {
		tree, err := origin.GetTree(ctx, &tools.GetTreeRequest{Owner: r.Owner, Name: r.Name, SHA: sha, Recursive: new(true)})
		if err != nil {
			return nil, err
		}
		if !tree.Truncated {
			f.note("", tree)
			return f.modes, nil
		}
	}
	return f.modes, f.descend(ctx, sha)
}

type modeFinder struct {
	repo.Repo
	origin tools.GetTreeCaller
	// wanted holds the files' paths, and folders every folder above one.
	wanted, folders map[string]bool

	mu    sync.Mutex
	modes map[string]string
	// below maps the folders that were just found, with a final slash, to their SHAs.
	below map[string]string
}

// note takes what is wanted from the tree of the folder at prefix.
func (f *modeFinder) note(prefix string, tree *tools.GetTreeReply) {
	f.mu.Lock()
	defer f.mu.Unlock()
	for _, entry := range tree.Entries {
		switch path := prefix + entry.Path; {
		case f.wanted[path]:
			f.modes[path] = specialModes[entry.Mode]
		case f.folders[path] && entry.Type == "tree" && f.below != nil:
			f.below[path+"/"] = entry.SHA
		}
	}
}

// descend reads just the folders that lead to the files, a level at a time.
func (f *modeFinder) descend(ctx context.Context, sha string) error {
	reads := 0
	for level := map[string]string{"": sha}; len(level) > 0; level = f.below {
		if reads += len(level); reads > maxTreeReads {
			return fault.New(fault.InvalidArgument, "the files are in more than %d folders of a very large repository; give each its mode, or make several commits", maxTreeReads)
		}
		f.below = map[string]string{}
		prefixes := slices.Sorted(maps.Keys(level))
		err := fanout.Each(len(prefixes), func(i int) error {
			tree, err := f.origin.GetTree(ctx, &tools.GetTreeRequest{Owner: f.Owner, Name: f.Name, SHA: level[prefixes[i]]})
			if err == nil {
				f.note(prefixes[i], tree)
			}
			return err
		})
		if err != nil {
			return err
		}
	}
	return nil
}
