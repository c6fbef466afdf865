package hooks

import (
	"context"

	"github.com/segmentio/asm/base64"

	"origin-mcp/generated/tools"
	"origin-mcp/internal/edit/chunk"
	"origin-mcp/internal/fault"
	"origin-mcp/internal/origin/fanout"
	"origin-mcp/internal/repo"
	"origin-mcp/internal/tool"
	"origin-mcp/internal/wire"
)

const (
	// maxContent is the most file content in one result, in bytes.
	maxContent = 256 << 10
)

// GetFileContents returns a bounded piece of a file, decoded, or a directory.
func (*Hooks) GetFileContents(ctx context.Context, origin tools.GetFileContentsCalls, args *tools.GetFileContentsArgs) (*tools.Contents, error) {
	wanted, err := lineRange(args.StartLine, args.EndLine, args.StartByte)
	if err != nil {
		return nil, err
	}
	file, err := repo.Of(args).Read(ctx, origin, args.Path, args.Ref)
	if err != nil {
		return nil, err
	}
	if err := showPiece(file, wanted, maxContent, tool.CallerOf(ctx).Room()); err != nil {
		return nil, err
	}
	return file, nil
}

// ReadFiles returns several files, which share one result's room.
func (*Hooks) ReadFiles(ctx context.Context, origin tools.ReadFilesCalls, args *tools.ReadFilesArgs) (*tools.ReadFilesResult, error) {
	batch, err := origin.Send(ctx, args)
	if fault.Is(err, fault.FailedPrecondition) {
		// One file over 1 MiB fails the whole batch.
		batch, err = readOneByOne(ctx, origin, args)
	} else if err == nil {
		err = decodeBatch(batch)
	}
	if err != nil {
		return nil, err
	}

	var sizes []int
	for _, result := range batch.Results {
		if result.Content == nil {
			batch.Missing = append(batch.Missing, result.Path)
			continue
		}
		batch.Files = append(batch.Files, *result.Content)
		sizes = append(sizes, shownSize(wire.Value(result.Content.Content)))
	}
	for i, share := range chunk.Share(sizes, maxContent) {
		if err := showPiece(&batch.Files[i], chunk.Range{}, share, tool.CallerOf(ctx).Room()); err != nil {
			return nil, err
		}
	}
	return batch, nil
}

func decodeBatch(batch *tools.ReadFilesResult) error {
	for i := range batch.Results {
		if result := &batch.Results[i]; !result.Found {
			result.Content = nil
		} else if err := repo.Decode(result.Content); err != nil {
			return err
		}
	}
	return nil
}

func readOneByOne(ctx context.Context, origin tools.ReadFilesCalls, args *tools.ReadFilesArgs) (*tools.ReadFilesResult, error) {
	r := repo.Of(args)
	// One SHA for all, so that a push cannot mix two versions.
	sha, err := r.CommitSHA(ctx, origin, args.Ref)
	if err != nil {
		return nil, err
	}
	batch := &tools.ReadFilesResult{SHA: sha, Results: make([]tools.BatchItem, len(args.Paths))}
	return batch, fanout.Each(len(args.Paths), func(i int) error {
		file, err := r.Read(ctx, origin, args.Paths[i], sha)
		batch.Results[i] = tools.BatchItem{Path: args.Paths[i], Content: file}
		if fault.Is(err, fault.NotFound) {
			return nil
		}
		return err
	})
}

// shownSize is how much of a result a whole file would take.
func shownSize(data string) int {
	if repo.IsText(data) {
		return len(data)
	}
	return base64.StdEncoding.EncodedLen(len(data))
}

// showPiece turns a file that was read into what the caller gets of it: at most
// limit bytes, which take at most room of the result.
func showPiece(file *tools.Contents, wanted chunk.Range, limit, room int) error {
	if file.Type == repo.TypeDirectory {
		file.Size, file.Content, file.Encoding = nil, nil, ""
		file.Entries = orEmpty(file.Entries)
		for i := range file.Entries {
			file.Entries[i].Size = sizeIf(file.Entries[i].Type != repo.TypeDirectory, file.Entries[i].Size)
		}
		return nil
	}
	data := *file.Content
	file.Entries, file.Size = nil, new(int64(len(data)))
	if !repo.IsText(data) {
		if wanted.StartLine > 1 {
			return fault.New(fault.OutOfRange, "%s is not UTF-8 text, so it has no lines; use startByte in place of startLine", file.Path)
		}
		showBinary(file, data, wanted.StartByte, min(limit, room))
		return nil
	}

	var piece chunk.Piece
	if wanted == (chunk.Range{}) {
		piece = chunk.Whole(data)
	} else {
		piece = chunk.Lines(data, wanted)
	}
	if wanted.StartLine > max(piece.TotalLines, 1) {
		return fault.New(fault.OutOfRange, "startLine is %d, but %s has %d lines", wanted.StartLine, file.Path, piece.TotalLines)
	}
	piece = piece.Within(limit, room)
	file.Content, file.Encoding, file.TotalLines = &piece.Text, repo.EncodingText, &piece.TotalLines
	file.Truncated, file.NextStartLine, file.NextStartByte = piece.Truncated(), piece.NextStartLine, piece.NextStartByte
	return nil
}

// showBinary pages by byte, since there are no lines.
func showBinary(file *tools.Contents, data string, startByte int64, room int) {
	start := int(min(startByte, int64(len(data))))
	end := min(start+base64.StdEncoding.DecodedLen(room), len(data))
	file.Content, file.Encoding = new(base64.StdEncoding.EncodeToString([]byte(data[start:end]))), repo.EncodingBase64
	if end < len(data) {
		file.Truncated, file.NextStartByte = true, int64(end)
	}
}

func lineRange(startLine, endLine, startByte int64) (chunk.Range, error) {
	if endLine > 0 && endLine < startLine {
		return chunk.Range{}, fault.Argument("endLine: must be at least startLine, %d, not %d", startLine, endLine)
	}
	return chunk.Range{StartLine: startLine, EndLine: endLine, StartByte: startByte}, nil
}
