package hooks

import (
	"context"
	"slices"
	"strings"
	"sync"

	"origin-mcp/generated/tools"
	"origin-mcp/internal/edit/chunk"
	"origin-mcp/internal/origin/fanout"
	"origin-mcp/internal/repo"
	"origin-mcp/internal/tool"
	"origin-mcp/internal/wire"
)

const (
	// maxPatch is the most patch text in one result, in bytes. With a page of
	// file names around it, that stays under the 25,000 tokens that common
	// clients take.
	maxPatch = 64 << 10
)

// patches returns the files, each with a bounded piece of its patch.
func patches(ctx context.Context, diff repo.Diff, path string, startLine, endLine, startByte int64) (*tools.PatchedFiles, error) {
	wanted, err := lineRange(startLine, endLine, startByte)
	if err != nil {
		return nil, err
	}
	page, err := repo.ChangedFiles(diff, path)
	if err != nil {
		return nil, err
	}
	missing := shortfall(page.Files)
	pieces, sizes := make([]chunk.Piece, len(page.Files)), make([]int, len(page.Files))
	for i, file := range page.Files {
		pieces[i] = chunk.Lines(wire.Value(file.Patch), wanted)
		sizes[i] = len(pieces[i].Text)
	}
	// Each patch fits in a result by itself, and the server divides the list.
	room := tool.CallerOf(ctx).Room()
	for i, share := range chunk.Share(sizes, maxPatch) {
		pieces[i] = pieces[i].Within(share, room)
		file, piece := &page.Files[i], &pieces[i]
		file.Patch, file.Truncated = &piece.Text, new(piece.Truncated())
		file.NextStartLine, file.NextStartByte = piece.NextStartLine, piece.NextStartByte
		if piece.Truncated() || wanted != (chunk.Range{}) {
			file.TotalLines = &piece.TotalLines
		}
	}
	if slices.ContainsFunc(pieces, chunk.Piece.Truncated) {
		page.Note = "For the rest of a truncated patch, ask again with its path, its nextStartLine as startLine, and any nextStartByte as startByte."
	}
	page.Note = sentences(page.Note, missing)
	return page, nil
}

// shortfall returns a note if a patch has fewer changed lines than Origin counts,
// which is the only sign that it cut one. That is no case for truncated, which
// promises that asking again gives the rest.
func shortfall(files []tools.PatchedFile) string {
	var short []string
	for _, file := range files {
		if repo.FileOf(file).Cut() {
			short = append(short, file.Path)
		}
	}
	if short == nil {
		return ""
	}
	return "Origin sent fewer changed lines than it counts for " + strings.Join(short, ", ") + "; read both versions with get_file_contents."
}

// CommitReadPatch returns a bounded piece of one page of files' joint patch.
func (*Hooks) CommitReadPatch(ctx context.Context, origin tools.CommitReadPatchCalls, args *tools.CommitReadArgs) (*tools.CommitReadPatchResult, error) {
	wanted, err := lineRange(args.StartLine, args.EndLine, args.StartByte)
	if err != nil {
		return nil, err
	}
	var (
		r    = repo.Of(args)
		step = sync.OnceValues(func() (repo.Step, error) { return r.StepTo(ctx, origin, args.SHA) })
		page *tools.PatchedFiles
	)
	err = fanout.Together(func() error { _, err := step(); return err }, func() (err error) {
		request := &tools.ListCommitFilesRequest{Owner: r.Owner, Name: r.Name, SHA: args.SHA, PageSize: args.PageSize, PageToken: args.PageToken}
		if !repo.IsFullSHA(args.SHA) { // A name could move between the two requests.
			named, err := step()
			if err != nil {
				return err
			}
			request.SHA = named.SHA
		}
		page, err = repo.ChangedFiles(origin.ListCommitFilesPages(ctx, request), args.Path)
		return err
	})
	if err != nil {
		return nil, err
	}
	commit, _ := step()
	patch, err := r.GitPatch(ctx, origin, commit, page.Files)
	if err != nil {
		return nil, err
	}

	piece := chunk.Lines(patch, wanted).Within(maxPatch, tool.CallerOf(ctx).Room())
	result := &tools.CommitReadPatchResult{
		Patch:         piece.Text,
		Truncated:     piece.Truncated() || page.NextPageToken != "",
		TotalLines:    &piece.TotalLines,
		NextStartLine: piece.NextStartLine,
		NextStartByte: piece.NextStartByte,
		NextPageToken: page.NextPageToken,
		Note:          page.Note,
	}
	if page.NextPageToken != "" && page.Note == "" {
		result.Note = "This covers one page of files. Follow nextStartLine to its end, then start again at line 1 with nextPageToken."
	}
	result.Note = sentences(result.Note, shortfall(page.Files))
	return result, nil
}
