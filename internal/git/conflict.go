package git

import (
	"cmp"
	"context"
	"crypto/sha256"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"origin-mcp/internal/fault"
)

// The names of a merge's two sides.
const (
	Ours   = "ours"
	Theirs = "theirs"
)

// A Stop is a merge that needs resolutions.
type Stop struct {
	// Ours and Theirs say what the sides are.
	Ours, Theirs string
	// Branch is the place, in a rebase's stack, of the one that stopped.
	Branch int
	// Commit was being picked, reverted or rebased. It is nil in a plain merge.
	Commit    *Commit
	Conflicts []*Conflict

	shown int
}

// add keeps what the caller needs of a conflict, with hunks up to maxShown in all.
func (s *Stop) add(c *Conflict) {
	size := 0
	for _, hunk := range c.Hunks {
		size += len(hunk.Text)
	}
	if s.shown+size > maxShown {
		size, c.Hunks, c.Notes = 0, nil, append(c.Notes, "Its hunks do not fit here. Resolve the other files first, or take a side.")
	}
	c.text, s.shown, s.Conflicts = nil, s.shown+size, append(s.Conflicts, c)
}

// A Conflict is a path that git could not merge.
type Conflict struct {
	Path string
	// ID is a digest of the path and its three versions, so it names this
	// conflict in any call, and no other.
	ID string
	// Notes are git's words for all but a plain conflict of lines.
	Notes []string
	Hunks []Hunk

	base, ours, theirs entry
	// home is the path that git moved the file from, to make room for another kind of thing.
	home string
	// merged is what git left at the path, and text is its content if it has hunks.
	merged entry
	text   markedText
	// marked is the same conflict in the merge with long markers.
	marked *Conflict
}

func (c *Conflict) side(name string) entry {
	return map[string]entry{Ours: c.ours, Theirs: c.theirs}[name]
}

// parseMerge reads the output of git merge-tree -z.
func parseMerge(output string, clean bool) (tree string, conflicts []*Conflict, err error) {
	fields := records(output)
	if len(fields) == 0 || !fullSHA.MatchString(fields[0]) {
		return "", nil, fault.New(fault.Unknown, "git merge-tree gave no tree")
	}
	byPath := map[string]*Conflict{}
	at := func(path string) *Conflict {
		if byPath[path] == nil {
			byPath[path] = &Conflict{Path: path}
			conflicts = append(conflicts, byPath[path])
		}
		return byPath[path]
	}
	for tree, fields = fields[0], fields[1:]; len(fields) > 0 && fields[0] != ""; fields = fields[1:] {
		description, path, _ := strings.Cut(fields[0], "\t")
		var version entry
		var stage int
		if _, err := fmt.Sscan(description, &version.mode, &version.sha, &stage); err != nil || stage < 1 || stage > 3 {
			return "", nil, fault.New(fault.Unknown, "git merge-tree gave %q for a conflict", description)
		}
		c := at(path)
		*[]*entry{&c.base, &c.ours, &c.theirs}[stage-1] = version
	}
	for fields = fields[min(1, len(fields)):]; len(fields) > 0; {
		count, err := strconv.Atoi(fields[0])
		if err != nil || count < 1 || count > len(fields)-3 {
			break // advice for a person at a terminal follows the messages
		}
		paths, kind, message := fields[1:1+count], fields[1+count], strings.TrimSpace(fields[2+count])
		fields = fields[3+count:]
		if !strings.HasPrefix(kind, "CONFLICT") {
			continue
		}
		// A folder that was split up is a conflict that leaves no path unmerged.
		if !slices.ContainsFunc(paths, func(path string) bool { return byPath[path] != nil }) {
			at(paths[0])
		}
		for _, path := range unique(paths) {
			if c := byPath[path]; c != nil && kind != "CONFLICT (contents)" {
				c.Notes = append(c.Notes, message)
				c.home = cmp.Or(c.home, homeOf(path, paths))
			}
		}
	}
	if !clean && len(conflicts) == 0 {
		return "", nil, fault.New(fault.Unknown, "git merge-tree reported a conflict without naming it")
	}
	for _, c := range conflicts {
		digest := sha256.Sum256(fmt.Appendf(nil, "%q %v %v %v", c.Path, c.base, c.ours, c.theirs))
		c.ID = fmt.Sprintf("%x", digest[:6])
		c.explain()
	}
	return tree, conflicts, nil
}

// homeOf returns the one of a message's paths for which git made up this one, or "".
func homeOf(path string, paths []string) string {
	for _, other := range paths {
		if path == other+"~"+Ours || path == other+"~"+Theirs {
			return other
		}
	}
	return ""
}

// explain adds notes on what git's words leave out, and a resolution may depend on.
func (c *Conflict) explain() {
	switch {
	case c.modesClash():
		c.Notes = append(c.Notes, fmt.Sprintf("The mode is %s in ours and %s in theirs.", c.ours.mode, c.theirs.mode))
	case c.ours.exists() && !c.theirs.exists():
		c.Notes = append(c.Notes, "Taking theirs deletes it.")
	case c.theirs.exists() && !c.ours.exists():
		c.Notes = append(c.Notes, "Taking ours deletes it.")
	}
	if c.home != "" {
		c.Notes = append(c.Notes, fmt.Sprintf("If it is kept, it goes back to %s, unless that is taken.", c.home))
	}
}

// readConflict fills in what git left of a conflict in the merged tree, and in
// the one with long markers.
func (s *Scratch) readConflict(ctx context.Context, tree, markedTree string, c *Conflict, stop *Stop) (err error) {
	if c.merged, err = s.lookUp(ctx, tree, c.Path); err != nil {
		return err
	}
	marked, err := s.lookUp(ctx, markedTree, c.Path)
	if err != nil || !c.merged.isFile() || marked.sha == c.merged.sha {
		return err // the style of markers makes no difference, so it has none
	}
	if !marked.isFile() {
		marked = c.merged
	}
	content, err := s.readBlobs(ctx, marked.sha, c.merged.sha)
	if err != nil {
		return err
	}
	if c.text = parseMarked(content[0], longMarker, stop); !c.text.isMarked() {
		// The two merges differ, as they can if there are several merge bases.
		c.text = parseMarked(content[1], usualMarker, stop)
	}
	c.Hunks = c.text.hunks()
	return nil
}

// isUnmerged is false for a folder that one side split up and the other added to.
func (c *Conflict) isUnmerged() bool { return c.base.exists() || c.ours.exists() || c.theirs.exists() }

// modesClash reports whether both sides made a file of what was none, with different modes.
func (c *Conflict) modesClash() bool {
	return !c.base.isFile() && c.ours.isFile() && c.theirs.isFile() && c.ours.mode != c.theirs.mode
}
