package git

import (
	"cmp"
	"context"
	"slices"

	"origin-mcp/internal/fault"
)

// A Side is a commit, and what a person would call it.
type Side struct{ Name, SHA string }

// An Outcome is where a merge, a pick or a rebase got to. Nothing is pushed yet.
type Outcome struct {
	// Heads holds each branch's new head, which may be its old one. It is empty
	// if there is a Stop.
	Heads []string
	// Skipped lists the commits that were left out: those whose change was
	// there already, and in a rebase merges and inherited commits.
	Skipped []*Commit
	Stop    *Stop
}

// Merge merges theirs into ours, as git merge does.
func (s *Scratch) Merge(ctx context.Context, ours, theirs Side, draft Draft, resolutions []Resolution) (*Outcome, error) {
	resolver, err := newResolver(resolutions)
	if err != nil {
		return nil, err
	}
	bases, err := s.mergeBases(ctx, ours.SHA, theirs.SHA)
	if err != nil {
		return nil, err
	}
	switch bases[0] {
	case theirs.SHA:
		return resolver.finish(&Outcome{Heads: []string{ours.SHA}})
	case ours.SHA:
		return resolver.finish(&Outcome{Heads: []string{theirs.SHA}})
	}
	if err := s.prepareMerge(ctx, bases, ours.SHA, theirs.SHA); err != nil {
		return nil, err
	}
	tree, stop, err := s.mergeTrees(ctx, ours, theirs, resolver)
	if stop != nil || err != nil {
		return &Outcome{Stop: stop}, err
	}
	merge, err := s.commit(ctx, Commit{Draft: draft}, draft.Committer, tree, ours.SHA, theirs.SHA)
	if err != nil {
		return nil, err
	}
	return resolver.finish(&Outcome{Heads: []string{merge.SHA}})
}

// prepareMerge fetches the blobs that a merge needs, and with them any extra.
func (s *Scratch) prepareMerge(ctx context.Context, bases []string, ours, theirs string, extra ...string) error {
	var spans []span
	for _, base := range bases {
		spans = append(spans, span{base, ours}, span{base, theirs})
	}
	diffs, err := s.diff(ctx, spans)
	if err != nil {
		return err
	}
	if len(bases) > 1 {
		// git first merges the bases, into one whose changes cannot be foreseen.
		return s.fetchBlobs(ctx, append(extra, allBlobs(slices.Concat(diffs...))...))
	}
	return s.fetchBlobs(ctx, append(extra, neededToMerge(diffs[0], diffs[1])...))
}

// mergeTrees returns the merged tree, or the conflicts that have no resolution.
func (s *Scratch) mergeTrees(ctx context.Context, ours, theirs Side, resolver *resolver) (string, *Stop, error) {
	// git's markers and messages call the sides by these names.
	for name, side := range map[string]Side{Ours: ours, Theirs: theirs} {
		if err := writeFile(s.dir, "refs/heads/"+name, side.SHA+"\n"); err != nil {
			return "", nil, err
		}
	}
	output, clean, err := s.ask(ctx, "merge-tree", "--write-tree", "-z", Ours, Theirs)
	if err != nil {
		return "", nil, err
	}
	tree, conflicts, err := parseMerge(output, clean)
	if clean || err != nil {
		return tree, nil, err
	}
	// Markers that show the base and cannot be mistaken take a second merge,
	// since their style can change what git finds to be in conflict.
	output, clean, err = s.ask(ctx, "-c", "merge.conflictStyle=diff3", "-c", "core.attributesFile=long-markers", "merge-tree", "--write-tree", "-z", Ours, Theirs)
	if err != nil {
		return "", nil, err
	}
	marked, markedConflicts, err := parseMerge(output, clean)
	if err != nil {
		return "", nil, err
	}
	byPath := map[string]*Conflict{}
	for _, c := range markedConflicts {
		byPath[c.Path] = c
	}
	stop, resolved := &Stop{Ours: ours.Name, Theirs: theirs.Name}, map[string]entry{}
	for _, c := range conflicts {
		c.marked = cmp.Or(byPath[c.Path], c)
		if err := s.readConflict(ctx, tree, marked, c, stop); err != nil {
			return "", nil, err
		}
		switch resolution, found := resolver.find(c); {
		case !found:
			stop.add(c)
		case c.isUnmerged():
			resolved[c.Path], err = s.resolve(ctx, c, resolution)
		case resolution.Take == "":
			err = fault.Argument("the resolution of %q can only be take, which leaves the new files there; move them afterwards", c.Path)
		}
		if err != nil {
			return "", nil, err
		}
	}
	if len(stop.Conflicts) > 0 {
		return "", stop, nil
	}
	if tree, err = s.editTree(ctx, tree, resolved); err == nil {
		tree, err = s.moveHome(ctx, tree, conflicts, resolved)
	}
	return tree, nil, err
}

// moveHome gives the files that git moved aside their own paths again, where the
// resolutions have left those free.
func (s *Scratch) moveHome(ctx context.Context, tree string, conflicts []*Conflict, resolved map[string]entry) (string, error) {
	moves := map[string]entry{}
	for _, c := range conflicts {
		if c.home == "" || !resolved[c.Path].exists() || moves[c.home].exists() {
			continue
		}
		if there, err := s.lookUp(ctx, tree, c.home); err != nil {
			return "", err
		} else if !there.exists() {
			moves[c.home], moves[c.Path] = resolved[c.Path], entry{}
		}
	}
	return s.editTree(ctx, tree, moves)
}
