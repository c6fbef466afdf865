package hooks

import (
	"context"
	"slices"
	"strings"

	"origin-mcp/generated/tools"
	"origin-mcp/internal/edit/chunk"
	"origin-mcp/internal/fault"
	"origin-mcp/internal/wire"
)

const (
	ignoreCase    = "(?i)"
	maxQueryBytes = 4096
	// maxMatchLine is the most that is shown of one line, in bytes.
	maxMatchLine = 2000
	// matchFrame and submatchFrame bound the JSON around an entry's text.
	matchFrame, submatchFrame = 80, 26
)

// GrepContents makes caseInsensitive work for regular expressions, for which
// Origin ignores it, and bounds the result, of which Origin bounds only the count.
func (*Hooks) GrepContents(ctx context.Context, origin tools.GrepContentsCalls, args *tools.GrepContentsArgs) (*tools.GrepContentsResult, error) {
	if wire.Value(args.CaseInsensitive) && !wire.Value(args.Literal) {
		if args.Query = ignoreCase + args.Query; len(args.Query) > maxQueryBytes {
			return nil, fault.Argument("query: must have at most %d bytes of UTF-8, counting the %s that caseInsensitive adds", maxQueryBytes, ignoreCase)
		}
	}
	result, err := origin.Send(ctx, args)
	if err != nil {
		return nil, err
	}

	var notes []string
	if fitting := fitMatches(result.Matches); fitting < len(result.Matches) {
		result.Matches, result.LimitHit = result.Matches[:fitting], true
		notes = append(notes, "The result is full, and the other lines are left out. Narrow the search with query, filterPath, includes or excludes, or ask for less context.")
	} else if result.LimitHit {
		notes = append(notes, "There are more matches than maxResults, which is 1000 at most. Narrow the search with query, filterPath, includes or excludes.")
	}
	if slices.ContainsFunc(result.Matches, func(m tools.GrepContentsMatch) bool { return m.Truncated }) {
		notes = append(notes, "A truncated line shows only the part around its first match; get_file_contents reads it from lineNumber as startLine, and any startByte.")
	}
	result.Note = strings.Join(notes, " ")
	return result, nil
}

// fitMatches shortens long lines, and returns how many entries fit in a result.
func fitMatches(matches []tools.GrepContentsMatch) int {
	room := maxContent
	for i := range matches {
		m := &matches[i]
		if len(m.Line) > maxMatchLine {
			excerpt(m)
		}
		if room -= matchFrame + len(m.Path) + len(m.Line) + submatchFrame*len(m.Submatches); room < 0 {
			return i
		}
	}
	return len(matches)
}

// excerpt keeps the part of a line around its first match. The submatches stay
// offsets into what is kept.
func excerpt(m *tools.GrepContentsMatch) {
	if len(m.Submatches) > 0 {
		m.StartByte = int64(len(chunk.Prefix(m.Line, int(max(m.Submatches[0].Start-maxMatchLine/4, 0)))))
	}
	m.Line, m.Truncated = chunk.Prefix(m.Line[m.StartByte:], maxMatchLine), true
	end := m.StartByte + int64(len(m.Line))
	m.Submatches = slices.DeleteFunc(m.Submatches, func(s tools.GrepContentsMatchSubmatch) bool { return s.Start < m.StartByte || s.Start >= end })
	for i, s := range m.Submatches {
		m.Submatches[i] = tools.GrepContentsMatchSubmatch{Start: s.Start - m.StartByte, End: min(s.End, end) - m.StartByte}
	}
}
