package hooks

import (
	"cmp"
	"context"
	"slices"
	"strconv"
	"strings"

	"origin-mcp/generated/tools"
	"origin-mcp/internal/edit/chunk"
	"origin-mcp/internal/fault"
	"origin-mcp/internal/origin/fanout"
	"origin-mcp/internal/repo"
	"origin-mcp/internal/wire"
)

const (
	kindContext = "context"
	// The most that is shown of one line, in bytes, in view matches and in view lines.
	maxMatchLine, maxGroupedLine = 2000, 500
	// matchFrame and submatchFrame bound the JSON around an entry's text.
	matchFrame, submatchFrame = 80, 26

	tooManyMatches = "There are more matches than maxResults, which is 1000 at most. Narrow the search with query, filterPath, includes or excludes."
)

// GrepContentsMatches gives each line with the offsets of its matches.
func (*Hooks) GrepContentsMatches(ctx context.Context, origin tools.GrepContentsMatchesCalls, args *tools.GrepContentsArgs) (*tools.GrepContentsMatchesResult, error) {
	found, err := grep(ctx, origin, args)
	if err != nil {
		return nil, err
	}
	return fitMatches(found, maxMatchLine), nil
}

// GrepContentsLines groups the lines under their files.
func (*Hooks) GrepContentsLines(ctx context.Context, origin tools.GrepContentsLinesCalls, args *tools.GrepContentsArgs) (*tools.GrepContentsLinesResult, error) {
	found, err := grep(ctx, origin, args)
	if err != nil {
		return nil, err
	}
	fitting := fitMatches(found, maxGroupedLine)
	return &tools.GrepContentsLinesResult{LimitHit: fitting.LimitHit, Lines: groupLines(fitting.Matches), Note: fitting.Note}, nil
}

// GrepContentsFiles counts each file's matching lines.
func (*Hooks) GrepContentsFiles(ctx context.Context, origin tools.GrepContentsFilesCalls, args *tools.GrepContentsArgs) (*tools.GrepContentsFilesResult, error) {
	found, err := grep(ctx, origin, args)
	if err != nil {
		return nil, err
	}
	result := &tools.GrepContentsFilesResult{LimitHit: found.LimitHit, Note: found.note}
	for i, line := range found.Matches {
		if i == 0 || line.Path != found.Matches[i-1].Path {
			result.Files = append(result.Files, tools.GrepContentsFilesFile{Path: line.Path})
		}
		result.Files[len(result.Files)-1].Count++
	}
	if found.LimitHit {
		result.Note = "Files are missing, and counts may be low. " + tooManyMatches
	}
	return result, nil
}

type grepCalls interface {
	tools.FindLinesCaller
	tools.ListDirectoryCaller
}

// queryOf makes a regular expression obey the options that Origin applies only to plain text.
func queryOf(args *tools.GrepContentsArgs) (string, error) {
	query := args.Query
	if args.Literal {
		return query, nil
	}
	// View matches is the hosted server's, which ignores wholeWord here.
	if args.WholeWord && args.View != "matches" {
		query = `(?:^|\W)(?:` + query + `)(?:\W|$)` // As git has it: \b would never match before @name.
	}
	if args.CaseInsensitive {
		query = "(?i)" + query
	}
	if len(query) > repo.MaxQuery {
		return "", fault.Argument("query: must have at most %d bytes of UTF-8, counting the (?i) that caseInsensitive adds, and what wholeWord adds", repo.MaxQuery)
	}
	return query, nil
}

// grepped is what a search found, with a note if it looked at no file.
type grepped struct {
	*tools.FindLinesReply
	note string
}

// grep returns lines in order, which Origin does not.
func grep(ctx context.Context, origin grepCalls, args *tools.GrepContentsArgs) (*grepped, error) {
	query, err := queryOf(args)
	if err != nil {
		return nil, err
	}
	request := searchOf(args, query, args.MaxResults)
	request.Literal, request.CaseInsensitive, request.WholeWord = wire.NonZero(args.Literal), wire.NonZero(args.CaseInsensitive), wire.NonZero(args.WholeWord)
	request.ContextBefore, request.ContextAfter = wire.NonZero(args.ContextBefore), wire.NonZero(args.ContextAfter)
	reply, err := origin.FindLines(ctx, request)
	if err != nil {
		return nil, err
	}
	found := &grepped{FindLinesReply: reply}
	if len(found.Matches) == 0 {
		return found, fanout.Together(
			func() error { return checkFilterPath(ctx, origin, args) },
			func() error { found.note = checkIncludes(ctx, origin, args); return nil },
		)
	}
	slices.SortFunc(found.Matches, func(a, b tools.MatchedLine) int {
		return cmp.Or(cmp.Compare(a.Path, b.Path), cmp.Compare(a.LineNumber, b.LineNumber))
	})
	return found, nil
}

// searchOf returns a request for a query in the files that the arguments pick.
func searchOf(args *tools.GrepContentsArgs, query string, maxResults int64) *tools.FindLinesRequest {
	return &tools.FindLinesRequest{
		Owner: args.Owner, Name: args.Name, Ref: wire.NonZero(args.Ref), Query: query, MaxResults: wire.NonZero(maxResults),
		FilterPath: wire.NonZero(args.FilterPath), Includes: args.Includes, Excludes: args.Excludes,
	}
}

// checkIncludes returns a note if the globs leave no file. It searches them for any
// line, since only Origin knows just how it reads a glob.
func checkIncludes(ctx context.Context, origin tools.FindLinesCaller, args *tools.GrepContentsArgs) string {
	if len(args.Includes) == 0 {
		return ""
	}
	if found, err := origin.FindLines(ctx, searchOf(args, ".", 1)); err != nil || len(found.Matches) > 0 {
		return ""
	}
	return "includes and the other filters leave no text file, so nothing was searched. A glob with a slash starts at the root, and find_files gives paths."
}

// checkFilterPath keeps a wrong path from passing for a search that found nothing.
func checkFilterPath(ctx context.Context, origin tools.ListDirectoryCaller, args *tools.GrepContentsArgs) error {
	if args.FilterPath == "" {
		return nil
	}
	_, err := origin.ListDirectory(ctx, &tools.ListDirectoryRequest{Owner: args.Owner, Name: args.Name, Path: args.FilterPath, Ref: args.Ref})
	switch {
	case fault.Is(err, fault.NotFound):
		return fault.New(fault.NotFound, "filterPath: there is no file or directory %.500q, so nothing was searched. find_files gives paths, and a glob belongs in includes", args.FilterPath)
	case fault.Is(err, fault.FailedPrecondition):
		return nil // A file that is too large to read is there.
	}
	return err
}

// fitMatches bounds the bytes of what was found, of which Origin bounds only the count.
func fitMatches(found *grepped, maxLine int) *tools.GrepContentsMatchesResult {
	result := &tools.GrepContentsMatchesResult{LimitHit: found.LimitHit, Note: found.note, Matches: make([]tools.MatchedLine, 0, len(found.Matches))}
	if found.LimitHit {
		result.Note = tooManyMatches
	}
	room := maxContent
	for _, m := range found.Matches {
		if len(m.Line) > maxLine {
			m = excerpt(m, maxLine)
		}
		if room -= matchFrame + len(m.Path) + len(m.Line) + submatchFrame*len(m.Submatches); room < 0 {
			result.LimitHit = true
			result.Note = "The result is full, and the other lines are left out. Narrow the search with query, filterPath, includes or excludes, or ask for less context."
			break
		}
		result.Matches = append(result.Matches, m)
	}
	if slices.ContainsFunc(result.Matches, func(m tools.MatchedLine) bool { return m.Truncated }) {
		result.Note = sentences(result.Note, "A long line shows only the part around its first match; get_file_contents reads it by startLine, and any startByte.")
	}
	return result
}

// excerpt keeps the part of a line around its first match. The submatches stay
// offsets into what is kept.
func excerpt(m tools.MatchedLine, size int) tools.MatchedLine {
	part := tools.MatchedLine{Path: m.Path, LineNumber: m.LineNumber, Kind: m.Kind, Truncated: true}
	if len(m.Submatches) > 0 {
		part.StartByte = int64(len(chunk.Prefix(m.Line, max(int(m.Submatches[0].Start)-size/4, 0))))
	}
	part.Line = chunk.Prefix(m.Line[part.StartByte:], size)
	end := part.StartByte + int64(len(part.Line))
	for _, s := range m.Submatches {
		if part.StartByte <= s.Start && s.Start < end {
			part.Submatches = append(part.Submatches, tools.MatchedLineSubmatch{Start: s.Start - part.StartByte, End: min(s.End, end) - part.StartByte})
		}
	}
	return part
}

// groupLines writes what `git grep -n --heading` does: each path once, and under
// it "12:text" for a match and "11-text" for context.
func groupLines(lines []tools.MatchedLine) string {
	var out strings.Builder
	for i, line := range lines {
		if i == 0 || line.Path != lines[i-1].Path {
			out.WriteString(heading(line.Path) + "\n")
		}
		mark, text := ":", line.Line
		if line.Kind == kindContext {
			mark = "-"
		}
		if line.StartByte > 0 {
			text = "…" + text
		}
		if line.Truncated {
			text += "…"
		}
		out.WriteString(strconv.FormatInt(line.LineNumber, 10) + mark + text + "\n")
	}
	return out.String()
}

// heading quotes a path that could be taken for a numbered line, or for several lines.
func heading(path string) string {
	rest := strings.TrimLeft(path, "0123456789")
	if rest != path && strings.IndexAny(rest, ":-") == 0 || strings.ContainsAny(path, "\r\n\"") {
		return strconv.Quote(path)
	}
	return path
}
