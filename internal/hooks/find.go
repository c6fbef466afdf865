package hooks

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"origin-mcp/generated/tools"
	"origin-mcp/internal/edit/glob"
	"origin-mcp/internal/fault"
	"origin-mcp/internal/repo"
)

// FindFiles returns the paths that a glob matches. If there are none it gives the
// near misses, which saves the caller a guess at a folder or an extension.
func (*Hooks) FindFiles(ctx context.Context, origin tools.FindFilesCalls, args *tools.FindFilesArgs) (*tools.FindFilesResult, error) {
	pattern, err := glob.Compile(args.Pattern)
	if err != nil {
		return nil, fault.Argument("pattern: %v", err)
	}
	r := repo.Of(args)
	revision, err := r.Revision(ctx, origin, cmp.Or(args.Ref, "HEAD"))
	if err != nil {
		return nil, err
	}
	result, near := new(tools.FindFilesResult), loosen(args.Pattern)
	var similar []string
	unread, err := r.Walk(ctx, origin, revision, repo.Walk{
		Wants: pattern.MayMatchIn,
		Visit: func(entry tools.TreeEntry) {
			if pattern.Match(entry.Path) {
				result.Paths = append(result.Paths, entry.Path)
			} else if result.Paths == nil && near.Match(entry.Path) {
				similar = append(similar, entry.Path)
			}
		},
	})
	if err != nil {
		return nil, err
	}
	if result.Paths == nil && similar != nil {
		result.Paths, result.Note = similar, "No path matches the pattern exactly; these come near."
	}
	if result.Incomplete = unread != nil; result.Incomplete {
		result.Note = strings.TrimSpace(fmt.Sprintf("%s The repository is too large for one call, and %d folders were not searched. Start the pattern with a folder, such as %s/**/",
			result.Note, len(unread), unread[0]))
	}
	slices.Sort(result.Paths)
	return result, nil
}

// loosen lets a pattern start in any folder, and one without wildcards in any part of a name.
func loosen(pattern string) glob.Set {
	if pattern = strings.Trim(pattern, "/"); !strings.ContainsAny(pattern, "*?") {
		pattern = "*" + pattern + "*"
	}
	set, _ := glob.Compile("**/" + pattern) // If that spoils it, the set is empty.
	return set
}
