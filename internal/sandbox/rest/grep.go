package rest

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"origin-mcp/internal/sandbox/forge"
	"origin-mcp/internal/sandbox/git"
	"origin-mcp/internal/sandbox/status"
)

const (
	maxPatternBytes = 4096
	maxGlobs        = 20
	maxContextLines = 10
	maxGrepResults  = 1000
)

type grepRequest struct {
	Ref, Query, FilterPath                  string
	Literal, CaseInsensitive, WholeWord     bool
	ContextBefore, ContextAfter, MaxResults uint32
	Includes, Excludes                      []string
}

func (in grepRequest) pattern() (*regexp.Regexp, error) {
	if in.Query == "" || len(in.Query) > maxPatternBytes {
		return nil, status.Invalid("query", "must be 1 to %d bytes", maxPatternBytes)
	}
	source := in.Query
	if in.Literal {
		if source = regexp.QuoteMeta(source); in.CaseInsensitive {
			source = "(?i)" + source
		}
	}
	pattern, err := regexp.Compile(source)
	if err != nil {
		return nil, status.Invalid("query", "%v", err)
	}
	return pattern, nil
}

// globs match a path, or a directory that it is in, ignoring case.
type globs []string

func parseGlobs(field string, patterns []string) (globs, error) {
	var parsed globs
	for _, pattern := range patterns {
		if len(pattern) > maxPatternBytes || !doublestar.ValidatePattern(pattern) {
			return nil, status.Invalid(field, "must hold valid globs of at most %d bytes", maxPatternBytes)
		}
		if pattern = strings.ToLower(strings.TrimSuffix(pattern, "/")); !strings.Contains(pattern, "/") {
			pattern = "**/" + pattern
		}
		pattern = strings.TrimPrefix(pattern, "/")
		parsed = append(parsed, pattern, pattern+"/**")
	}
	return parsed, status.Count(field, len(patterns), 0, maxGlobs)
}

func (g globs) match(path string) bool {
	return slices.ContainsFunc(g, func(pattern string) bool { return doublestar.MatchUnvalidated(pattern, strings.ToLower(path)) })
}

func grepContents(c *call, in grepRequest) (reply, error) {
	pattern, patternErr := in.pattern()
	includes, includesErr := parseGlobs("includes", in.Includes)
	excludes, excludesErr := parseGlobs("excludes", in.Excludes)
	within, err := forge.CleanPath("filterPath", in.FilterPath)
	if err := cmp.Or(patternErr, includesErr, excludesErr, err); err != nil || c.repo.IsEmpty() {
		return object{"matches": []git.GrepLine{}, "limitHit": false}, err
	}
	commit, err := c.repo.Commit(in.Ref)
	if err != nil {
		return nil, err
	}
	lines, limitHit, err := c.repo.Git.Grep(commit, git.Grep{
		Pattern:   pattern,
		WholeWord: in.Literal && in.WholeWord,
		Before:    int(min(in.ContextBefore, maxContextLines)),
		After:     int(min(in.ContextAfter, maxContextLines)),
		Limit:     int(min(cmp.Or(in.MaxResults, maxGrepResults), maxGrepResults)),
		Wanted: func(path string) bool {
			inside := within == "" || strings.HasPrefix(path+"/", within+"/")
			included := len(includes) == 0 || includes.match(path)
			return inside && included && !excludes.match(path)
		},
	})
	return object{"matches": forge.Map(lines, asIs), "limitHit": limitHit}, err
}
