package git

import (
	"context"
	"io/fs"
	"slices"
	"strings"

	"origin-mcp/internal/fault"
)

// A place is a path in a commit.
type place struct{ commit, path string }

// An arrival is a commit that has a file at a path where a parent has none.
type arrival struct {
	span
	path, tree string
}

// A purpose is what a file's lineage is wanted for.
type purpose int

const (
	// toList also takes in the commits whose change a merge left out.
	toList purpose = iota
	// toBlame also fetches the file's versions.
	toBlame
)

// Follow returns the latest wanted commits, at most limit, that changed a file
// under any of its names. Like git log --follow, it leaves out merges.
func (s *Scratch) Follow(ctx context.Context, sha, path string, wanted func(*Commit) bool, limit int) (commits []*Commit, err error) {
	if _, err := s.openFile(ctx, sha, path); err != nil {
		return nil, err
	}
	var all []*Commit
	err = s.deepenUntil(ctx, func() (_ bool, err error) {
		all, err = s.lineage(ctx, place{sha, path}, toList)
		slices.SortStableFunc(all, newestFirst)
		commits = nil
		listed := map[string]bool{}
		for _, c := range all {
			switch {
			case len(commits) == limit:
				return true, nil
			case s.shallow[c.SHA]:
				return false, nil
			case !c.IsMerge() && !listed[c.SHA] && wanted(c):
				commits, listed[c.SHA] = append(commits, c), true
			}
		}
		// A file that is gone may have been there before the history that is here.
		return len(all) > 0, err
	})
	if err == nil && len(all) == 0 {
		err = fault.New(fault.NotFound, "there has never been a file %q in the history of %.7s", path, sha)
	}
	return commits, err
}

// openFile fetches history for a file, and returns what the commit has at its path.
func (s *Scratch) openFile(ctx context.Context, sha, path string) (entry, error) {
	if !fs.ValidPath(path) || path == "." || strings.Contains(path, "\x00") {
		return entry{}, fault.Argument("path must lead from the repository's root to a file, as in src/main.go")
	}
	if err := s.fetchHistories(ctx, s.program.fileDepth, sha); err != nil {
		return entry{}, err
	}
	file, err := s.lookUp(ctx, sha, path)
	if file.exists() && !file.isBlob() {
		return entry{}, fault.Argument("path %q is a folder or a submodule; name a file", path)
	}
	return file, err
}

// lineage returns the commits that changed a file, across renames. It makes one
// request, and one more for each name before.
func (s *Scratch) lineage(ctx context.Context, start place, why purpose) (commits []*Commit, err error) {
	seen := map[place]bool{}
	for places := []place{start}; len(places) > 0; {
		var arrivals []arrival
		var blobs []string
		for _, p := range places {
			found, err := s.underOneName(ctx, p, why, seen)
			if err != nil {
				return nil, err
			}
			commits, arrivals = append(commits, found.commits...), append(arrivals, found.arrivals...)
			if why == toBlame {
				blobs = append(blobs, found.blobs...)
			}
		}
		if places, err = s.formerPlaces(ctx, arrivals, blobs); err != nil {
			return nil, err
		}
	}
	return commits, nil
}

// A stretch is a file's history under one name.
type stretch struct {
	commits  []*Commit
	arrivals []arrival
	blobs    []string
}

func (s *Scratch) underOneName(ctx context.Context, start place, why purpose, seen map[place]bool) (found stretch, err error) {
	shas, err := s.words(ctx, "", "rev-list", start.commit, "--", start.path)
	if err == nil && why == toList {
		// The merges of the first list stay, since a rename can be found in one.
		var all []string
		all, err = s.words(ctx, "", "rev-list", "--full-history", "--no-merges", start.commit, "--", start.path)
		shas = append(all, shas...)
	}
	if err != nil {
		return found, err
	}
	var fresh []string
	for _, sha := range shas {
		if at := (place{sha, start.path}); !seen[at] {
			fresh, seen[at] = append(fresh, sha), true
		}
	}
	found.commits, err = s.commits(ctx, fresh...)
	if err != nil {
		return found, err
	}
	var spans []span
	trees := map[string]string{}
	for _, c := range found.commits {
		trees[c.SHA] = c.Tree
		visible := c
		if s.shallow[c.SHA] {
			visible = &Commit{}
		}
		parents, err := s.parents(ctx, visible)
		if err != nil {
			return found, err
		}
		for _, parent := range parents {
			spans = append(spans, span{parent, c.SHA})
		}
	}
	diffs, err := s.diff(ctx, spans, start.path)
	for i, changes := range diffs {
		for _, c := range changes {
			if c.path != start.path {
				continue
			}
			if found.blobs = append(found.blobs, c.blobs()...); c.isAddition() {
				found.arrivals = append(found.arrivals, arrival{spans[i], c.path, trees[spans[i].to]})
			}
		}
	}
	return found, err
}

// formerPlaces returns where the arrivals that are renames came from. It
// fetches the given blobs along with those that it compares.
func (s *Scratch) formerPlaces(ctx context.Context, arrivals []arrival, blobs []string) (places []place, err error) {
	spans := make([]span, len(arrivals))
	for i, a := range arrivals {
		spans[i] = a.span
	}
	diffs, err := s.diff(ctx, spans)
	if err != nil {
		return nil, err
	}
	for i, changes := range diffs {
		blobs = append(blobs, renameCandidates(changes, arrivals[i].path)...)
	}
	if err := s.fetchBlobs(ctx, blobs); err != nil {
		return nil, err
	}
	for i, changes := range diffs {
		if !slices.ContainsFunc(changes, change.isDeletion) {
			continue
		}
		if path, err := s.formerPath(ctx, arrivals[i], changes); err != nil {
			return nil, err
		} else if path != "" {
			places = append(places, place{arrivals[i].from, path})
		}
	}
	return places, nil
}

// renameCandidates returns the blobs that git compares to tell where path came
// from: none if nothing was deleted, or if the very same file was.
func renameCandidates(changes []change, path string) (blobs []string) {
	arrived := changes[slices.IndexFunc(changes, func(c change) bool { return c.path == path && c.isAddition() })].after
	for _, c := range changes {
		if c.isDeletion() && c.before == arrived {
			return nil
		} else if c.isDeletion() {
			blobs = append(blobs, c.before.sha, arrived.sha)
		}
	}
	return blobs
}

// formerPath returns the path that an arrival was renamed from, or "".
func (s *Scratch) formerPath(ctx context.Context, a arrival, changes []change) (string, error) {
	// Blame matches the deleted files with this file alone, so hide other new ones.
	others := map[string]entry{}
	for _, c := range changes {
		if c.isAddition() && c.path != a.path {
			others[c.path] = entry{}
		}
	}
	tree, err := s.editTree(ctx, a.tree, others)
	if err != nil {
		return "", err
	}
	output, err := s.run(ctx, "", "diff-tree", "-r", "-z", "--find-renames", "--diff-filter=R", "--name-status", a.from, tree)
	for rename := range slices.Chunk(records(output), 3) {
		if rename[2] == a.path {
			return rename[1], nil
		}
	}
	return "", err
}
