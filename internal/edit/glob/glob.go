// Package glob matches paths as Origin's search does, so that a glob means the
// same in every tool.
package glob

import (
	"fmt"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
)

// A Set matches a path if any of its globs does. Case is ignored, a glob without
// a slash applies at every depth, and a folder matches with all that it holds.
type Set struct {
	// literals let a path such as app/[id].js name itself, though it reads as a glob.
	literals, patterns []string
}

// Compile returns an error that names the first glob that is malformed.
func Compile(globs ...string) (Set, error) {
	var s Set
	for _, glob := range globs {
		if !doublestar.ValidatePattern(glob) {
			return Set{}, fmt.Errorf(`%.200q is not a valid glob; put \ before a [ or { that is part of a name`, glob)
		}
		glob = strings.ToLower(strings.TrimSuffix(glob, "/"))
		if !strings.Contains(glob, "/") {
			s.literals, glob = append(s.literals, "/"+glob+"/"), "**/"+glob
		} else {
			glob = strings.TrimPrefix(strings.TrimPrefix(glob, "./"), "/")
			s.literals = append(s.literals, root+glob+"/")
		}
		// The second alone would miss a file whose name leaves nothing for a last *.
		s.patterns = append(s.patterns, glob, glob+"/**")
	}
	return s, nil
}

// root starts a path in which a literal is sought. No path holds it.
const root = "//"

// Match reports whether a path, which is from the repository's root, is in the set.
func (s Set) Match(path string) bool {
	path = strings.ToLower(path)
	framed := root + path + "/"
	return slices.ContainsFunc(s.literals, func(literal string) bool { return strings.Contains(framed, literal) }) ||
		slices.ContainsFunc(s.patterns, func(pattern string) bool { return doublestar.MatchUnvalidated(pattern, path) })
}

// MayMatchIn reports whether any path in a folder could be in the set.
func (s Set) MayMatchIn(folder string) bool {
	folder = strings.ToLower(folder) + "/"
	return slices.ContainsFunc(s.patterns, func(pattern string) bool {
		wild := strings.IndexAny(pattern, `*?[{\`) // A pattern with none has a twin that ends in **.
		return wild >= 0 && (strings.HasPrefix(folder, pattern[:wild]) || strings.HasPrefix(pattern[:wild], folder))
	})
}
