package git

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"

	"origin-mcp/internal/edit"
	"origin-mcp/internal/fault"
)

// A Resolution settles one conflict, in one of four ways.
type Resolution struct {
	// Path and ID are the conflict's.
	Path, ID string
	// Content is the whole file.
	Content *string
	// ReadLimit is how much of a file one read returns, or 0 for no limit.
	ReadLimit int
	// Replacements are made in the text with markers.
	Replacements []edit.Replacement
	// Take is [Ours] or [Theirs]. Where there are hunks it settles just those,
	// and keeps what merged cleanly.
	Take   string
	Delete bool
}

// A resolver hands out a call's resolutions, and remembers which it has.
type resolver struct {
	resolutions []Resolution
	used        []bool
}

func newResolver(resolutions []Resolution) (*resolver, error) {
	var problems fault.Arguments
	seen := map[string]bool{}
	for i, r := range resolutions {
		ways := 0
		for _, given := range []bool{r.Content != nil, len(r.Replacements) > 0, r.Take != "", r.Delete} {
			if given {
				ways++
			}
		}
		switch {
		case ways != 1:
			problems = append(problems, fmt.Sprintf("resolutions[%d] needs exactly one of content, replacements, take and delete", i))
		case r.Take != "" && r.Take != Ours && r.Take != Theirs:
			problems = append(problems, fmt.Sprintf("resolutions[%d].take must be ours or theirs", i))
		case seen[r.ID+r.Path]:
			problems = append(problems, fmt.Sprintf("resolutions[%d] is the second for its conflict", i))
		}
		seen[r.ID+r.Path] = true
	}
	if problems != nil {
		return nil, problems
	}
	return &resolver{resolutions, make([]bool, len(resolutions))}, nil
}

// find returns the resolution that was written for c.
func (r *resolver) find(c *Conflict) (Resolution, bool) {
	// JSON has replaced any bytes of the path that are not UTF-8.
	path, stale := string([]rune(c.Path)), false
	for i, resolution := range r.resolutions {
		if resolution.Path == path && resolution.ID == c.ID {
			r.used[i] = true
			return resolution, true
		}
		stale = stale || resolution.Path == path && !r.used[i]
	}
	if stale {
		c.Notes = append(c.Notes, "The resolution given for this path has another id: the file has changed since. Replace it.")
	}
	return Resolution{}, false
}

// finish returns outcome unless a resolution met no conflict, since then the
// result would not be what the caller believes.
func (r *resolver) finish(outcome *Outcome) (*Outcome, error) {
	for i, resolution := range r.resolutions {
		if !r.used[i] {
			return nil, fault.New(fault.Aborted, "nothing was pushed: there is no conflict %q in %q, perhaps because a branch has moved. Call again without resolutions[%d]", resolution.ID, resolution.Path, i)
		}
	}
	return outcome, nil
}

// resolve returns what a resolution puts at a conflict's path.
func (s *Scratch) resolve(ctx context.Context, c *Conflict, r Resolution) (entry, error) {
	side, resolved := c.side(r.Take), c.merged
	// The mode is as it merged, unless that too is in conflict.
	if r.Take != "" && (c.modesClash() || len(c.Hunks) == 0 && (!side.isFile() || !resolved.isFile())) {
		resolved.mode = side.mode
	}
	var content string
	var err error
	switch {
	case r.Delete:
		return entry{}, nil
	case r.Take != "" && !side.exists():
		return side, nil
	case r.Take != "" && len(c.Hunks) == 0:
		resolved.sha, err = s.takeFile(ctx, c, r.Take)
		return resolved, err
	case r.Take != "":
		content, err = s.takeHunks(ctx, c, c.text, r.Take)
	case !c.merged.isFile():
		err = errors.New("it is not a regular file; use take or delete")
	default:
		content, err = s.rewrite(ctx, c, r)
	}
	if _, failed := errors.AsType[*fault.Failure](err); failed {
		return entry{}, err
	} else if err != nil {
		return entry{}, fault.Argument("the resolution of %q: %v", c.Path, err)
	}
	resolved.sha, err = s.write(ctx, "blob", content)
	return resolved, err
}

// takeFile returns the SHA of a side's file. One that was renamed onto another
// has been merged first, and may have markers of its own.
func (s *Scratch) takeFile(ctx context.Context, c *Conflict, side string) (string, error) {
	version, marked := c.side(side), c.marked.side(side)
	if !marked.isFile() || marked.sha == version.sha {
		return version.sha, nil
	}
	content, err := s.readBlobs(ctx, marked.sha)
	if err != nil {
		return "", err
	}
	text := parseMarked(content[0], longMarker, &Stop{})
	if !text.isMarked() { // The two merges differ, as they can if there are several merge bases.
		return version.sha, nil
	}
	taken, err := s.takeHunks(ctx, c, text, side)
	if err != nil {
		return "", err
	}
	return s.write(ctx, "blob", taken)
}

// takeHunks returns a file with one side's lines in every conflict. To put a marker
// after it, git ends a last line that has no ending, and that is undone.
func (s *Scratch) takeHunks(ctx context.Context, c *Conflict, text markedText, side string) (string, error) {
	taken := text.take(side)
	if !text[len(text)-1].isMarker {
		return taken, nil
	}
	// The side's own file, since after two renames the conflict's version has markers too.
	version, err := s.lookUp(ctx, side, cmp.Or(c.home, c.Path))
	if !version.isFile() {
		version = c.side(side)
	}
	if err != nil || !version.isFile() {
		return taken, err
	}
	original, err := s.readBlobs(ctx, version.sha)
	if err == nil && !strings.HasSuffix(original[0], "\n") {
		taken = strings.TrimSuffix(taken, endingOf(text[len(text)-1].text))
	}
	return taken, err
}

// rewrite returns a file's content after a resolution's content or replacements.
func (s *Scratch) rewrite(ctx context.Context, c *Conflict, r Resolution) (content string, err error) {
	text := c.text
	if text == nil {
		blobs, err := s.readBlobs(ctx, c.merged.sha)
		if err != nil {
			return "", err
		}
		text = parseMarked(blobs[0], longMarker, &Stop{})
	}
	if r.Content != nil {
		content, err = edit.Overwrite(text.take(Ours), *r.Content)
	} else {
		content, err = edit.Replace(text.String(), r.Replacements)
	}
	for i, replacement := range r.Replacements {
		if err == nil && text.endsInMarker(replacement.Old) {
			err = fmt.Errorf("replacements[%d].oldText stops inside a conflict marker, which would leave the rest of its line", i)
		}
	}
	if line := text.leftover(content); err == nil && line > 0 {
		err = fmt.Errorf("line %d is still a conflict marker", line)
	}
	if err == nil && r.Content != nil {
		err = s.checkWhole(ctx, c, text, content, r.ReadLimit)
	}
	return content, err
}
