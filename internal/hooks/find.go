package hooks

import (
	"cmp"
	"context"
	"fmt"
	"path"
	"slices"
	"strings"

	"origin-mcp/generated/tools"
	"origin-mcp/internal/edit/glob"
	"origin-mcp/internal/fault"
	"origin-mcp/internal/repo"
)

// FindFiles returns the paths that a glob matches.
func (*Hooks) FindFiles(ctx context.Context, origin tools.FindFilesCalls, args *tools.FindFilesArgs) (*tools.FindFilesResult, error) {
	f, err := newFinder(args.Pattern, args.FilterPath)
	if err != nil {
		return nil, err
	}
	r := repo.Of(args)
	revision, err := r.Revision(ctx, origin, cmp.Or(args.Ref, "HEAD"))
	if err != nil {
		return nil, err
	}
	unread, err := r.Walk(ctx, origin, revision, repo.Walk{Wants: f.wants, Visit: func(entry tools.TreeEntry) { f.visit(entry.Path) }})
	if err != nil {
		return nil, err
	}
	return f.result(unread)
}

// A finder gathers the paths that match. If there are none it gives the near
// misses, which saves the caller a guess at a folder or an extension.
type finder struct {
	pattern, near glob.Set
	// within is the folder to search, with a slash at its end, or "" for the root.
	within       string
	withinExists bool

	matching, similar []string
}

func newFinder(pattern, filterPath string) (*finder, error) {
	set, err := glob.Compile(pattern)
	if err != nil {
		return nil, fault.Argument("pattern: %v", err)
	}
	within := strings.TrimLeft(path.Clean("/"+filterPath)+"/", "/")
	return &finder{pattern: set, near: loosen(pattern), within: within, withinExists: within == ""}, nil
}

// loosen lets a pattern start in any folder, and one without wildcards in any part of a name.
func loosen(pattern string) glob.Set {
	if pattern = strings.Trim(pattern, "/"); !strings.ContainsAny(pattern, "*?") {
		pattern = "*" + pattern + "*"
	}
	set, _ := glob.Compile("**/" + pattern) // If that spoils it, the set is empty.
	return set
}

func (f *finder) wants(folder string) bool {
	if strings.HasPrefix(f.within, folder+"/") {
		return true
	}
	below, inside := strings.CutPrefix(folder, f.within)
	f.withinExists = f.withinExists || inside
	return inside && (f.pattern.MayMatchIn(below) || f.pattern.MayMatchIn(folder))
}

// visit takes a pattern to start at the folder searched or at the root, as callers do both.
func (f *finder) visit(file string) {
	below, inside := strings.CutPrefix(file, f.within)
	if !inside {
		return
	}
	f.withinExists = true
	if f.pattern.Match(below) || below != file && f.pattern.Match(file) {
		f.matching = append(f.matching, file)
	} else if f.matching == nil && f.near.Match(below) {
		f.similar = append(f.similar, file)
	}
}

func (f *finder) result(unread []string) (*tools.FindFilesResult, error) {
	result := &tools.FindFilesResult{Paths: f.matching, Incomplete: unread != nil}
	if f.matching == nil && f.similar != nil {
		result.Paths, result.Note = f.similar, "No path matches the pattern exactly; these come near."
	}
	if result.Incomplete {
		result.Note = sentences(result.Note, fmt.Sprintf("The repository is too large for one call, and %d folders were not searched. Give a folder as filterPath, such as %s",
			len(unread), unread[0]))
	} else if !f.withinExists {
		return nil, fault.New(fault.NotFound, "filterPath: there is no folder %.500q, so nothing was searched", f.within)
	}
	slices.Sort(result.Paths)
	return result, nil
}
