package git

import (
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"origin-mcp/internal/fault"
)

// Lines is a run of lines, counted from 1, that one commit last changed.
type Lines struct {
	Start, End int
	*Commit
	// Path is the file's in that commit.
	Path string
}

// Blame tells which commit last changed each line of a file from start to end,
// as git blame does. An end of 0, or past the last line, is the last line.
func (s *Scratch) Blame(ctx context.Context, sha, path string, start, end int) (runs []Lines, err error) {
	file, err := s.openFile(ctx, sha, path)
	if err != nil {
		return nil, err
	}
	if !file.exists() {
		return nil, fault.New(fault.NotFound, "there is no file %q at %.7s", path, sha)
	}
	err = s.deepenUntil(ctx, func() (bool, error) {
		if _, err := s.lineage(ctx, place{sha, path}, toBlame); err != nil {
			return false, err
		}
		runs, err = s.blame(ctx, place{sha, path}, file, max(start, 1), end)
		return !slices.ContainsFunc(runs, func(run Lines) bool { return s.shallow[run.SHA] }), err
	})
	return runs, err
}

func (s *Scratch) blame(ctx context.Context, at place, file entry, start, end int) ([]Lines, error) {
	content, err := s.read(ctx, "blob", file.sha)
	if err != nil || content[0] == "" {
		return nil, err
	}
	count := strings.Count(strings.TrimSuffix(content[0], "\n"), "\n") + 1
	if end == 0 || end > count {
		end = count
	}
	switch {
	case strings.Contains(content[0], "\x00"):
		return nil, fault.New(fault.FailedPrecondition, "git takes %q for a binary file, which has no lines; list its commits instead", at.path)
	case start > count:
		return nil, fault.Argument("startLine is %d, but the file has %d lines", start, count)
	case start > end:
		return nil, fault.Argument("endLine must not be less than startLine")
	}
	output, err := s.run(ctx, "", "blame", "--incremental", fmt.Sprintf("-L%d,%d", start, end), at.commit, "--", at.path)
	if err != nil {
		return nil, err
	}
	runs := parseBlame(output)
	shas := make([]string, len(runs))
	for i, run := range runs {
		shas[i] = run.SHA
	}
	shas = unique(shas)
	commits, err := s.commits(ctx, shas...)
	if err != nil {
		return nil, err
	}
	for i, run := range runs {
		position, _ := slices.BinarySearch(shas, run.SHA)
		runs[i].Commit = commits[position]
	}
	return runs, nil
}

// parseBlame reads git blame --incremental into runs that are in order and as
// long as can be. Their commits have only a SHA.
func parseBlame(output string) []Lines {
	var runs []Lines
	for line := range strings.Lines(output) {
		word, rest, _ := strings.Cut(strings.TrimSuffix(line, "\n"), " ")
		var former, start, count int
		if word == "filename" && len(runs) > 0 {
			if unquoted, err := strconv.Unquote(rest); err == nil && rest[0] == '"' {
				rest = unquoted
			}
			runs[len(runs)-1].Path = rest
		} else if _, err := fmt.Sscan(rest, &former, &start, &count); err == nil && fullSHA.MatchString(word) {
			runs = append(runs, Lines{Start: start, End: start + count - 1, Commit: &Commit{SHA: word}})
		}
	}
	slices.SortFunc(runs, func(a, b Lines) int { return a.Start - b.Start })
	joined := runs[:0]
	for _, run := range runs {
		if last := len(joined) - 1; last >= 0 && joined[last].SHA == run.SHA {
			joined[last].End = run.End
		} else {
			joined = append(joined, run)
		}
	}
	return joined
}
