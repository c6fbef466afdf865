package edit

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/bmatcuk/doublestar/v4"
)

func TestASearchPastTheLimitMissesNoFile(t *testing.T) {
	g := generator{Rand: rand.New(rand.NewPCG(4, 4))}
	for trial := range 30 {
		sizes, matches := map[string]int64{}, map[string]int{}
		var paths []string
		for range 1500 {
			path := g.pick("", "a/", "A/", "a/b/", "a/b/c/", "[id]/", "日本/", fmt.Sprint("m", g.IntN(30), "/")) + g.pick("f", "F", "{x,y}", "!") + fmt.Sprint(g.IntN(400))
			paths, sizes[path] = append(paths, path), int64(g.IntN(1<<(10+trial%8)))
			matches[path] = []int{1, 1, 5, 70, 1500}[g.IntN(1+trial%5)] * max(g.IntN(2+trial)-trial, 0)
		}
		grep := func(globs []string) (found []string, limitHit bool) {
			room := 100
			for _, i := range g.Perm(len(paths)) { // Origin promises no order.
				if matches[paths[i]] > 0 && slices.ContainsFunc(globs, func(glob string) bool {
					if !strings.Contains(glob, "/") {
						glob = "**/" + glob
					}
					return doublestar.MatchUnvalidated(strings.ToLower(glob), strings.ToLower(paths[i]))
				}) {
					if found, room = append(found, paths[i]), room-matches[paths[i]]; room <= 0 {
						return found, true
					}
				}
			}
			return found, false
		}
		first, _ := grep([]string{"*"})
		search := NewSearch(sizes, first)
		for queries := search.Next(); len(queries) > 0; queries = search.Next() {
			for _, query := range queries {
				if len(query.Globs()) > MaxGlobs {
					t.Fatalf("trial %d: too many globs: %q", trial, query.Globs())
				}
				found, limitHit := grep(query.Globs())
				search.Record(query, found, limitHit)
			}
		}
		candidates := search.Candidates()
		for path, n := range matches {
			if _, found := slices.BinarySearch(candidates, path); n > 0 && !found {
				t.Fatalf("trial %d: %s is missed", trial, path)
			}
		}
	}
}

func TestASmallRepositoryIsReadWithNoMoreSearches(t *testing.T) {
	sizes := map[string]int64{}
	for i := range 900 {
		sizes[fmt.Sprintf("p%d/f%d", i%30, i)] = 6000
	}
	search := NewSearch(sizes, []string{"p0/f0"})
	if queries, read := len(search.Next()), len(search.Candidates()); queries > 0 || read != len(sizes) {
		t.Errorf("%d searches, and %d files to read", queries, read)
	}
}

// Origin could not return it, and that would fail the commit.
func TestALargeFileIsNotReadForItsNeighboursMatches(t *testing.T) {
	search := NewSearch(map[string]int64{"d/many.txt": 9000, "d/video": 5 << 20}, []string{"d/many.txt"})
	for queries := search.Next(); len(queries) > 0; queries = search.Next() {
		for _, query := range queries {
			search.Record(query, nil, !slices.Equal(query.Globs(), []string{"d/video"}))
		}
	}
	if got := search.Candidates(); !slices.Equal(got, []string{"d/many.txt"}) {
		t.Errorf("got %q", got)
	}
}
