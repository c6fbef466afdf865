package diffview

import (
	"fmt"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
)

// A Filter picks files by globs, which it reads as Origin's search does: in any
// case, at any depth unless they hold a slash, and a folder with all that is in it.
type Filter struct {
	Includes []string
	// Excludes beat Includes.
	Excludes []string
}

// Check returns an error that names the first glob that is malformed.
func (f Filter) Check() error {
	for _, glob := range slices.Concat(f.Includes, f.Excludes) {
		if !doublestar.ValidatePattern(glob) {
			return fmt.Errorf(`%.200q is not a valid glob; put \ before a [ or { that is part of a name`, glob)
		}
	}
	return nil
}

// Keeps reports whether a file passes, under its old path or its new.
func (f Filter) Keeps(file File) bool {
	included := len(f.Includes) == 0 || f.AsksFor(file)
	return included && !matchesAny(f.Excludes, file.Path)
}

// AsksFor reports whether one of the includes names a file.
func (f Filter) AsksFor(file File) bool {
	return matchesAny(f.Includes, file.Path) || matchesAny(f.Includes, file.OldPath())
}

func matchesAny(globs []string, path string) bool {
	path = strings.ToLower(path)
	return slices.ContainsFunc(globs, func(glob string) bool {
		// A path such as app/[id].js names itself, though it reads as a glob.
		glob = strings.ToLower(strings.TrimSuffix(glob, "/"))
		return glob == path || matches(glob, path) || matches(anchored(glob)+"/**", path)
	})
}

func matches(glob, path string) bool { return doublestar.MatchUnvalidated(anchored(glob), path) }

// anchored returns a glob that is to be matched from the root.
func anchored(glob string) string {
	if !strings.Contains(glob, "/") {
		return "**/" + glob
	}
	return strings.TrimPrefix(strings.TrimPrefix(glob, "./"), "/")
}
