package hooks

import (
	"context"
	"path"
	"strings"
	"unsafe"

	"github.com/segmentio/asm/base64"
	"github.com/segmentio/asm/utf8"

	"origin-mcp/generated/tools"
	"origin-mcp/internal/edit/chunk"
	"origin-mcp/internal/fault"
	"origin-mcp/internal/wire"
)

const (
	// maxContent is the most file content in one result, in bytes.
	maxContent = 256 << 10
	// maxBlob is the largest file that Origin's API returns.
	maxBlob = 4 << 20

	typeDirectory  = "dir"
	encodingText   = "utf-8"
	encodingBase64 = "base64"
)

// A fileReader can read files of any size that Origin returns.
type fileReader interface {
	tools.GetContentsCaller
	tools.ListDirectoryCaller
	tools.GetBlobCaller
}

// GetFileContents returns a bounded piece of a file, decoded, or a directory.
func (*Hooks) GetFileContents(ctx context.Context, origin tools.GetFileContentsCalls, args *tools.GetFileContentsArgs) (*tools.Contents, error) {
	wanted, err := lineRange(args.StartLine, args.EndLine, args.StartByte)
	if err != nil {
		return nil, err
	}
	file, err := repo{args.Owner, args.Name}.read(ctx, origin, args.Path, args.Ref)
	if err != nil {
		return nil, err
	}
	if err := present(file, wanted, maxContent); err != nil {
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
		sizes = append(sizes, presentedSize(wire.Value(result.Content.Content)))
	}
	for i, share := range chunk.Share(sizes, maxContent) {
		if err := present(&batch.Files[i], chunk.Range{}, share); err != nil {
			return nil, err
		}
	}
	return batch, nil
}

func decodeBatch(batch *tools.ReadFilesResult) error {
	for i := range batch.Results {
		if result := &batch.Results[i]; !result.Found {
			result.Content = nil
		} else if err := decode(result.Content); err != nil {
			return err
		}
	}
	return nil
}

func readOneByOne(ctx context.Context, origin tools.ReadFilesCalls, args *tools.ReadFilesArgs) (*tools.ReadFilesResult, error) {
	r := repo{args.Owner, args.Name}
	// One SHA for all, so that a push cannot mix two versions.
	sha, err := r.commitSHA(ctx, origin, args.Ref)
	if err != nil {
		return nil, err
	}
	batch := &tools.ReadFilesResult{SHA: sha, Results: make([]tools.BatchItem, len(args.Paths))}
	return batch, each(len(args.Paths), func(i int) error {
		file, err := r.read(ctx, origin, args.Paths[i], sha)
		batch.Results[i] = tools.BatchItem{Path: args.Paths[i], Content: file}
		if fault.Is(err, fault.NotFound) {
			return nil
		}
		return err
	})
}

// read returns a directory, or a file with its own bytes as its content.
func (r repo) read(ctx context.Context, origin fileReader, filePath, ref string) (*tools.Contents, error) {
	file, err := origin.GetContents(ctx, &tools.GetContentsRequest{Owner: r.owner, Name: r.name, Path: filePath, Ref: ref})
	if fault.Is(err, fault.FailedPrecondition) {
		file, err = r.readLarge(ctx, origin, filePath, ref, err)
	}
	if err == nil {
		err = decode(file)
	}
	if err != nil {
		return nil, err
	}
	return file, nil
}

// readLarge reads a file over 1 MiB, which Origin gives only by its SHA. If the
// file is not that, the refusal stands.
func (r repo) readLarge(ctx context.Context, origin fileReader, filePath, ref string, refusal error) (*tools.Contents, error) {
	folder, name := path.Split(path.Clean("/" + filePath))
	listing, err := origin.ListDirectory(ctx, &tools.ListDirectoryRequest{Owner: r.owner, Name: r.name, Path: strings.Trim(folder, "/"), Ref: ref})
	if err != nil {
		return nil, err
	}
	for _, entry := range listing.Entries {
		if entry.Name != name || entry.Type == typeDirectory {
			continue
		}
		if size := wire.Value(entry.Size); size > maxBlob {
			return nil, fault.New(fault.FailedPrecondition, "%s has %d bytes, and Origin's API returns no file over 4 MiB; clone the repository to read it", entry.Path, size)
		}
		blob, err := origin.GetBlob(ctx, &tools.GetBlobRequest{Owner: r.owner, Name: r.name, SHA: entry.SHA})
		if err != nil {
			return nil, err
		}
		return &tools.Contents{Type: entry.Type, Name: name, Path: entry.Path, SHA: entry.SHA, Content: &blob.Content, Encoding: blob.Encoding}, nil
	}
	return nil, refusal
}

// decode replaces a file's content, as Origin sent it, by the file's bytes.
func decode(file *tools.Contents) error {
	switch {
	case file == nil || file.Type == "":
		return fault.New(fault.Unknown, "Origin's reply describes neither a file nor a directory")
	case file.Type == typeDirectory:
		return nil
	case file.Encoding == encodingText:
		file.Content = new(wire.Value(file.Content))
		return nil
	}
	data, err := decodeBase64(wire.Value(file.Content))
	if err != nil || file.Size != nil && *file.Size > 0 && data == "" {
		return fault.New(fault.Unknown, "Origin's reply for %s does not hold the file's content in base64", file.Path)
	}
	file.Content = &data
	return nil
}

// decodeBase64 allows line breaks.
func decodeBase64(text string) (string, error) {
	// The decoder would skip them too, but at a tenth of the speed.
	data, err := base64.StdEncoding.DecodeString(strings.ReplaceAll(text, "\n", ""))
	return unsafe.String(unsafe.SliceData(data), len(data)), err // Nothing else refers to data.
}

// isText reports whether bytes can stand in a JSON string as they are, and are
// not what git would call binary.
func isText(data string) bool {
	return strings.IndexByte(data, 0) < 0 && utf8.Valid(unsafe.Slice(unsafe.StringData(data), len(data)))
}

// presentedSize is how much of a result a whole file would take.
func presentedSize(data string) int {
	if isText(data) {
		return len(data)
	}
	return base64.StdEncoding.EncodedLen(len(data))
}

// present turns a file that was read into what the caller gets of it.
func present(file *tools.Contents, wanted chunk.Range, room int) error {
	if file.Type == typeDirectory {
		file.Size, file.Content, file.Encoding = nil, nil, ""
		file.Entries = orEmpty(file.Entries)
		for i := range file.Entries {
			file.Entries[i].Size = sizeIf(file.Entries[i].Type != typeDirectory, file.Entries[i].Size)
		}
		return nil
	}
	data := *file.Content
	file.Entries, file.Size = nil, new(int64(len(data)))
	if !isText(data) {
		if wanted.StartLine > 1 {
			return fault.New(fault.OutOfRange, "%s is not UTF-8 text, so it has no lines; use startByte in place of startLine", file.Path)
		}
		presentBinary(file, data, wanted.StartByte, room)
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
	piece = piece.Within(room)
	file.Content, file.Encoding, file.TotalLines = &piece.Text, encodingText, &piece.TotalLines
	file.Truncated, file.NextStartLine, file.NextStartByte = piece.Truncated(), piece.NextStartLine, piece.NextStartByte
	return nil
}

// presentBinary pages by byte, since there are no lines.
func presentBinary(file *tools.Contents, data string, startByte int64, room int) {
	start := int(min(startByte, int64(len(data))))
	end := min(start+base64.StdEncoding.DecodedLen(room), len(data))
	file.Content, file.Encoding = new(base64.StdEncoding.EncodeToString([]byte(data[start:end]))), encodingBase64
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
