package repo

import (
	"cmp"
	"context"
	"maps"
	"path"
	"slices"
	"strings"

	"origin-mcp/generated/tools"
	"origin-mcp/internal/edit"
	"origin-mcp/internal/edit/diffview"
	"origin-mcp/internal/fault"
	"origin-mcp/internal/origin/fanout"
)

// fewFolders is how many folders are listed one by one, at a point each, to learn
// modes. For more, all that is below them is listed at once, though it may be long.
const fewFolders = 8

// A modeChange is a file's modes before and after. A side that lacks the file has "".
type modeChange struct{ old, new string }

func (m modeChange) differs() bool { return m.old != "" && m.new != "" && m.old != m.new }

// modeChanges holds, by path, what Origin's diffs leave out, and only trees tell.
type modeChanges map[string]modeChange

func (m modeChanges) fill(files []diffview.File) {
	for i, file := range files {
		files[i].OldMode, files[i].Mode = m[file.Path].old, m[file.Path].new
	}
}

// withModes gives files their modes, and adds those of which nothing else has changed.
func withModes(files []diffview.File, modes modeChanges) []diffview.File {
	for name, mode := range modes {
		if mode.differs() && !slices.ContainsFunc(files, func(f diffview.File) bool { return f.Path == name }) {
			files = append(files, diffview.File{Path: name, Status: diffview.Modified})
		}
	}
	modes.fill(files)
	return files
}

// FillModes gives their modes to files that changed from one commit to another.
func (r Repo) FillModes(ctx context.Context, origin tools.ListingCalls, step Step, files []diffview.File) error {
	sides := map[string][2]FileAt{}
	for _, file := range files {
		before, after := file.Paths()
		sides[file.Path] = [2]FileAt{{step.Parent, before}, {step.SHA, after}}
	}
	modes, err := r.modesOfSides(ctx, origin, sides)
	modes.fill(files)
	return err
}

// modesSince returns the modes that the old version would have had on the new base,
// and those that the new version has.
func (r Repo) modesSince(ctx context.Context, origin tools.ListingCalls, commits diffview.Sides[string], pairs []diffview.Pair) (modeChanges, error) {
	heads, bases := map[string][2]FileAt{}, map[string][2]FileAt{}
	for _, pair := range pairs {
		if pair.Then == nil {
			before, after := pair.Now.Paths()
			heads[pair.Path()] = [2]FileAt{{commits.NewBase, before}, {commits.NewHead, after}}
			continue
		}
		paths := pair.Paths()
		name := cmp.Or(paths.NewHead, pair.Path())
		heads[name] = [2]FileAt{{commits.OldHead, paths.OldHead}, {commits.NewHead, paths.NewHead}}
		bases[name] = [2]FileAt{{commits.OldBase, paths.OldBase}, {commits.NewBase, paths.NewBase}}
	}
	modes, err := r.modesOfSides(ctx, origin, heads)
	if err != nil {
		return nil, err
	}
	// Only where the heads differ can the base have brought the change.
	maps.DeleteFunc(bases, func(name string, _ [2]FileAt) bool { return !modes[name].differs() })
	brought, err := r.modesOfSides(ctx, origin, bases)
	for name, base := range brought {
		if modes[name].old == base.old {
			modes[name] = modeChange{base.new, modes[name].new}
		}
	}
	return modes, err
}

func (r Repo) modesOfSides(ctx context.Context, origin tools.ListingCalls, sides map[string][2]FileAt) (modeChanges, error) {
	paths := map[string][]string{}
	for _, both := range sides {
		for _, at := range both {
			if at.Path != "" {
				paths[at.SHA] = append(paths[at.SHA], at.Path)
			}
		}
	}
	commits, found := slices.Collect(maps.Keys(paths)), make([]Modes, len(paths))
	err := fanout.Each(len(commits), func(i int) (err error) {
		found[i], err = r.modesAt(ctx, origin, commits[i], paths[commits[i]])
		return err
	})
	if err != nil {
		return nil, err
	}
	modeOf := func(at FileAt) string {
		if at.Path == "" {
			return ""
		}
		return found[slices.Index(commits, at.SHA)][at.Path]
	}
	changes := modeChanges{}
	for name, both := range sides {
		changes[name] = modeChange{modeOf(both[0]), modeOf(both[1])}
	}
	return changes, nil
}

// modesAt returns the modes of those paths that are files in a commit.
func (r Repo) modesAt(ctx context.Context, origin tools.ListingCalls, commit string, paths []string) (Modes, error) {
	modes, folders := Modes{}, parents(paths)
	if len(folders) <= fewFolders {
		tree, err := r.entries(ctx, origin, commit, paths)
		for _, name := range paths {
			if entry, is := tree[name]; is && entry.Mode != edit.Folder {
				modes[name] = objectOf(entry).Mode
			}
		}
		return modes, err
	}
	top, root := commonFolder(folders), commit
	if top != "" {
		listing, err := origin.ListDirectory(ctx, &tools.ListDirectoryRequest{Owner: r.Owner, Name: r.Name, Path: top, Ref: commit})
		if fault.Is(err, fault.NotFound) {
			return modes, nil
		} else if err != nil {
			return nil, err
		}
		root = listing.SHA
	}
	for _, name := range paths {
		modes[name] = ""
	}
	unread, err := r.Walk(ctx, origin, root, Walk{
		Wants: func(folder string) bool {
			return slices.ContainsFunc(paths, func(name string) bool { return strings.HasPrefix(name, path.Join(top, folder)+"/") })
		},
		Visit: func(entry tools.TreeEntry) {
			name := path.Join(top, entry.Path)
			if _, wanted := modes[name]; wanted {
				modes[name] = entry.Mode
			}
		},
	})
	if err == nil && unread != nil {
		err = fault.New(fault.ResourceExhausted, "the changed files are in too many large folders for one call; narrow it with includes")
	}
	return modes, err
}
