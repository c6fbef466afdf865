package edit

import (
	"maps"
	"regexp"
	"slices"
	"strings"
)

const (
	// MaxGlobs is how many globs one of Origin's searches takes.
	MaxGlobs = 20
	// Reading so many files costs no more points than one search.
	filesForOneSearch = 100
	// Files that have too many matches take about ten more searches to tell apart.
	filesForManySearches = 10 * filesForOneSearch
	// Each file that may be read adds so much to the bytes that may be.
	usualBytes = 10 << 10
	// MaxBatchedBytes is the size of the largest file in one of Origin's batch reads.
	// A larger one takes a request of its own, or cannot be read at all.
	MaxBatchedBytes = 1 << 20
)

// A Search finds every file that may hold a text, when searching all files at
// once gives too many matches. It divides the files until each part has been
// searched to its end, or is small enough to read instead.
type Search struct {
	sizes      map[string]int64
	candidates map[string]bool
	pending    []Query
}

// A Query is one part of a [Search].
type Query struct{ regions []region }

// A region is the files that one glob covers.
type region struct {
	glob  string
	files []string
	// folder, with its slash, is set if the region takes in that folder's subfolders.
	folder string
}

// NewSearch goes on from a search of some files, given with their sizes, that
// reached its limit after it found some.
func NewSearch(sizes map[string]int64, found []string) *Search {
	s := &Search{sizes: sizes, candidates: map[string]bool{}}
	s.note(found)
	s.divide(regionsOf("", slices.Sorted(maps.Keys(sizes))))
	return s
}

// Next returns the queries that can now be made, all at once, or none at the end.
func (s *Search) Next() []Query {
	next := s.pending
	s.pending = nil
	return next
}

// Globs returns what to search. It may cover more files than it must, never fewer.
func (q Query) Globs() []string {
	globs := make([]string, len(q.regions))
	for i, r := range q.regions {
		globs[i] = r.glob
	}
	return globs
}

// Record takes the files that a query found, and whether it reached the limit.
func (s *Search) Record(q Query, found []string, limitHit bool) {
	if s.note(found); !limitHit {
		return
	}
	switch r := q.regions[0]; {
	case len(q.regions) > 1:
		s.divide(q.regions)
	case r.folder != "":
		s.divide(regionsOf(r.folder, r.files))
	case len(r.files) > 1:
		s.divide(eachFile(r.files))
	default:
		s.note(r.files)
	}
}

// Candidates returns the files so far that hold the text, or must be read to tell.
func (s *Search) Candidates() []string { return slices.Sorted(maps.Keys(s.candidates)) }

func (s *Search) note(paths []string) {
	for _, path := range paths {
		if _, wanted := s.sizes[path]; wanted {
			s.candidates[path] = true
		}
	}
}

// divide deals with regions that are known to have too many matches together.
func (s *Search) divide(regions []region) {
	var open []region
	for _, r := range regions {
		r.files = slices.DeleteFunc(slices.Clone(r.files), func(path string) bool { return s.candidates[path] })
		if len(r.files) == 1 {
			open = append(open, eachFile(r.files)...) // By its own name, so that no neighbour's matches count.
		} else if len(r.files) > 1 {
			open = append(open, r)
		}
	}
	if s.readInstead(open, filesForManySearches) {
		return
	}
	for part := range slices.Chunk(open, max(min((len(open)+1)/2, MaxGlobs), 1)) {
		switch {
		case s.readInstead(part, filesForOneSearch):
		case len(regions) == 1 && len(part[0].files) > 1: // Asking again would give the same.
			s.Record(Query{part}, nil, true)
		default:
			s.pending = append(s.pending, Query{part})
		}
	}
}

// readInstead makes candidates of the regions' files, if they are few and small.
func (s *Search) readInstead(regions []region, maxFiles int) bool {
	var files []string
	var total, largest int64
	for _, r := range regions {
		files = append(files, r.files...)
	}
	for _, path := range files {
		total, largest = total+s.sizes[path], max(largest, s.sizes[path])
	}
	if len(files) > maxFiles || total > int64(maxFiles)*usualBytes || largest > MaxBatchedBytes {
		return false
	}
	s.note(files)
	return true
}

// regionsOf divides a folder's files, which are in order, into its subfolders and the rest.
func regionsOf(folder string, files []string) []region {
	var regions []region
	var direct []string
	for _, path := range files {
		name, _, deeper := strings.Cut(path[len(folder):], "/")
		if !deeper {
			direct = append(direct, path)
			continue
		}
		if below := folder + name + "/"; len(regions) == 0 || regions[len(regions)-1].folder != below {
			regions = append(regions, region{glob: globFor(below) + "**", folder: below})
		}
		last := &regions[len(regions)-1]
		last.files = append(last.files, path)
	}
	if folder == "" { // There "*" would match at every depth.
		return append(regions, eachFile(direct)...)
	}
	if len(direct) == 0 {
		return regions
	}
	return append(regions, region{glob: globFor(folder) + "*", files: direct})
}

func eachFile(files []string) []region {
	regions := make([]region, len(files))
	for i, path := range files {
		regions[i] = region{glob: globFor(path), files: files[i : i+1]}
	}
	return regions
}

var maybeSpecial = regexp.MustCompile(`[^\w./-]+`)

// globFor returns a glob that matches a path. Origin documents no way to escape
// a character, so a wildcard stands for any that might need it.
func globFor(path string) string { return maybeSpecial.ReplaceAllString(path, "*") }
