package hooks

import (
	"context"
	"slices"
	"strings"

	"origin-mcp/generated/tools"
	"origin-mcp/internal/edit/chunk"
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
	page.Note = strings.TrimSpace(page.Note + " " + missing)
	return page, nil
}

// shortfall returns a note if a patch has fewer changed lines than Origin counts,
// which is the only sign that it cut one. That is no case for truncated, which
// promises that asking again gives the rest.
func shortfall(files []tools.PatchedFile) string {
	var short []string
	for _, file := range files {
		patch := wire.Value(file.Patch)
		if int64(strings.Count(patch, "\n+")+strings.Count(patch, "\n-")) < file.Additions+file.Deletions {
			short = append(short, file.Path)
		}
	}
	if short == nil {
		return ""
	}
	return "Origin sent fewer changed lines than it counts for " + strings.Join(short, ", ") + "; read both versions with get_file_contents."
}

// unified joins files' patches into one, under the headers that git writes.
func unified(files []tools.PatchedFile) string {
	var out strings.Builder
	size := 0
	for _, file := range files {
		size += len(wire.Value(file.Patch)) + 4*len(file.Path) + 64
	}
	out.Grow(size)
	write := func(parts ...string) {
		for _, part := range parts {
			out.WriteString(part)
		}
	}
	for _, file := range files {
		oldPath := file.Path
		if file.PreviousFilename != "" {
			oldPath = file.PreviousFilename
		}
		before, after := gitPath("a/", oldPath), gitPath("b/", file.Path)
		write("diff --git ", before, " ", after, "\n")
		switch file.Status {
		case "added":
			before = "/dev/null"
		case "removed":
			after = "/dev/null"
		case "renamed":
			write("rename from ", gitPath("", oldPath), "\nrename to ", gitPath("", file.Path), "\n")
		}
		if patch := wire.Value(file.Patch); patch != "" {
			write("--- ", before, "\n+++ ", after, "\n", strings.TrimSuffix(patch, "\n"), "\n")
		}
	}
	return out.String()
}

var gitEscapes = strings.NewReplacer(`\`, `\\`, `"`, `\"`, "\n", `\n`, "\r", `\r`, "\t", `\t`)

// gitPath quotes a path as git does, so that a file's name cannot pass for lines
// of the patch.
func gitPath(prefix, path string) string {
	if escaped := gitEscapes.Replace(path); escaped != path {
		return `"` + prefix + escaped + `"`
	}
	return prefix + path
}
