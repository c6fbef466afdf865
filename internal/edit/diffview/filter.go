package diffview

import (
	"slices"

	"origin-mcp/internal/edit/glob"
)

// A Filter picks the files to show. The zero Filter keeps them all.
type Filter struct {
	// includes has a set for each glob.
	includes []glob.Set
	excludes glob.Set
}

// NewFilter returns an error that names the first glob that is malformed.
func NewFilter(includes, excludes []string) (f Filter, err error) {
	for _, pattern := range includes {
		set, err := glob.Compile(pattern)
		if err != nil {
			return f, err
		}
		f.includes = append(f.includes, set)
	}
	f.excludes, err = glob.Compile(excludes...)
	return f, err
}

// Keeps reports whether a file is included, under either of its paths, and not excluded.
func (f Filter) Keeps(file File) bool {
	return (f.includes == nil || slices.ContainsFunc(f.includes, file.in)) && !f.excludes.Match(file.Path)
}

func (f File) in(set glob.Set) bool { return set.Match(f.Path) || set.Match(f.OldPath()) }

// Unfold removes from folds the files that were asked for: those of an include that
// matches nothing else. So go.sum and vendor/ unfold, but narrowing a diff to src/
// does not bring back the lock file in it.
func (f Filter) Unfold(files []File, folds map[string]string) {
	var asked []File
	for _, include := range f.includes {
		matched := slices.DeleteFunc(slices.Clone(files), func(file File) bool { return file.Patch == "" || !file.in(include) })
		if !slices.ContainsFunc(matched, func(file File) bool { return folds[file.Path] == "" }) {
			asked = append(asked, matched...)
		}
	}
	for _, file := range asked {
		delete(folds, file.Path)
	}
}
