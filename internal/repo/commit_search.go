package repo

import (
	"context"
	"regexp"
	"slices"
	"strings"

	"origin-mcp/generated/tools"
	"origin-mcp/internal/edit"
	"origin-mcp/internal/edit/chunk"
	"origin-mcp/internal/edit/glob"
	"origin-mcp/internal/fault"
	"origin-mcp/internal/origin/fanout"
	"origin-mcp/internal/wire"
)

// MaxQuery is the longest text that Origin searches for, in bytes.
const MaxQuery = 4096

// plainWord matches a text whose ends every engine takes for those of a word.
var plainWord = regexp.MustCompile(`^\w(.*\w)?$`)

// A Scope is the files to search: those that match one of the includes, if there
// are any, and none of the excludes.
type Scope struct {
	includes, excludes []string
	included, excluded glob.Set
}

// NewScope returns an error that names a malformed glob.
func NewScope(includes, excludes []string) (s Scope, err error) {
	s.includes, s.excludes = includes, excludes
	if s.included, err = glob.Compile(includes...); err == nil {
		s.excluded, err = glob.Compile(excludes...)
	}
	return s, err
}

func (s Scope) holds(path string) bool {
	return (len(s.includes) == 0 || s.included.Match(path)) && !s.excluded.Match(path)
}

// brackets may be a class of characters, or part of a name such as [id].js.
var brackets = regexp.MustCompile(`\[[^/]*\]`)

// widened returns globs that cover the includes even if Origin reads a folder or
// a bracket otherwise than [glob.Set] does. No globs cover everything.
func (s Scope) widened() []string {
	var globs []string
	for _, include := range s.includes {
		include = strings.TrimSuffix(brackets.ReplaceAllString(include, "*"), "/")
		if !strings.Contains(include, "/") {
			include = "**/" + include
		}
		include = strings.TrimPrefix(strings.TrimPrefix(include, "./"), "/")
		globs = append(globs, include, include+"/**")
	}
	if len(globs) > edit.MaxGlobs {
		return nil
	}
	return globs
}

// candidates returns every file of a commit that a replacement everywhere may
// match, and perhaps others. Its old text must have more than line endings.
func (r Repo) candidates(ctx context.Context, origin tools.DraftingCalls, commit string, replacement *edit.Replacement, scope Scope) ([]string, error) {
	if replacement == nil {
		return nil, nil
	}
	// Origin searches line by line.
	lines := strings.FieldsFunc(replacement.Old, func(r rune) bool { return r == '\n' || r == '\r' })
	query := chunk.Prefix(slices.MaxFunc(lines, func(a, b string) int { return len(a) - len(b) }), MaxQuery)
	wholeWord := replacement.WholeWord && query == replacement.Old && plainWord.MatchString(query)
	grep := func(includes []string) (*tools.FindMatchesReply, error) {
		return origin.FindMatches(ctx, &tools.FindMatchesRequest{
			Owner: r.Owner, Name: r.Name, Ref: &commit, Query: query, Literal: new(true), WholeWord: wire.NonZero(wholeWord),
			Includes: includes, Excludes: scope.excludes,
		})
	}
	first, err := grep(scope.widened())
	if err != nil {
		return nil, fault.Prefix(err, "replaceEverywhere")
	}
	if !first.LimitHit {
		return slices.DeleteFunc(sortedSet(first.Paths), func(path string) bool { return !scope.holds(path) }), nil
	}
	sizes, err := r.fileSizes(ctx, origin, commit, scope)
	if err == nil {
		search := edit.NewSearch(sizes, first.Paths)
		if err = finish(search, grep); err == nil {
			return search.Candidates(), nil
		}
	}
	return nil, fault.Prefix(err, "replaceEverywhere has over 1,000 matches and could not find them all, so narrow it with includes")
}

// finish makes a search's queries, as many at a time as it has.
func finish(search *edit.Search, grep func(includes []string) (*tools.FindMatchesReply, error)) error {
	for queries := search.Next(); len(queries) > 0; queries = search.Next() {
		replies := make([]*tools.FindMatchesReply, len(queries))
		if err := fanout.Each(len(queries), func(i int) (err error) { replies[i], err = grep(queries[i].Globs()); return err }); err != nil {
			return err
		}
		for i, reply := range replies {
			search.Record(queries[i], reply.Paths, reply.LimitHit)
		}
	}
	return nil
}

// fileSizes returns the size of every file in a scope.
func (r Repo) fileSizes(ctx context.Context, origin tools.GetTreeCaller, commit string, scope Scope) (map[string]int64, error) {
	sizes := map[string]int64{}
	unread, err := r.Walk(ctx, origin, commit, Walk{
		Wants: func(folder string) bool { return !scope.excluded.Match(folder) },
		Visit: func(entry tools.TreeEntry) {
			if entry.Mode != ModeSymlink && entry.Mode != ModeSubmodule && scope.holds(entry.Path) {
				sizes[entry.Path] = wire.Value(entry.Size)
			}
		},
	})
	if err == nil && len(unread) > 0 {
		err = fault.New(fault.FailedPrecondition, "the repository has more files than one call can list")
	}
	return sizes, err
}
