package hooks

import (
	"context"

	"github.com/segmentio/asm/base64"

	"origin-mcp/generated/tools"
	"origin-mcp/internal/edit/chunk"
	"origin-mcp/internal/fault"
	"origin-mcp/internal/hooks/attachment"
	"origin-mcp/internal/repo"
	"origin-mcp/internal/tool"
	"origin-mcp/internal/wire"
)

const (
	// maxContent is the most file content in one result, in bytes.
	maxContent = 256 << 10
	maxEntries = 1000

	typeSymlink, typeSubmodule = "symlink", "submodule"
)

// GetFileContents returns a bounded piece of a file, decoded, or a directory.
func (*Hooks) GetFileContents(ctx context.Context, origin tools.GetFileContentsCalls, args *tools.GetFileContentsArgs) (*tools.ShownContents, error) {
	wanted, err := lineRange(args.StartLine, args.EndLine, args.StartByte)
	if err != nil {
		return nil, err
	}
	r, s := repo.Of(args), showing{wanted: wanted, numbered: args.LineNumbers, limit: maxContent, room: tool.CallerOf(ctx).Room()}
	var file *tools.Contents
	if args.PageToken != "" {
		file, s.wanted, err = readOn(ctx, origin, args, wanted)
	} else if file, err = r.Read(ctx, origin, args.Path, args.Ref); err == nil {
		s.modes, err = r.ModesOf(ctx, origin, args.Ref, file)
	}
	if err != nil {
		return nil, err
	}
	shown, err := s.show(file)
	if err == nil {
		shown.NextPageToken = tokenAfter(ctx, r, file, shown)
	}
	return shown, err
}

// ReadFiles returns several files, which share one limit.
func (*Hooks) ReadFiles(ctx context.Context, origin tools.ReadFilesCalls, args *tools.ReadFilesArgs) (*tools.ReadFilesResult, error) {
	r := repo.Of(args)
	sha, items, err := r.ReadBatch(ctx, origin, args.Paths, args.Ref)
	if err != nil {
		return nil, err
	}
	result := &tools.ReadFilesResult{SHA: sha}
	var files []*tools.Contents
	var sizes []int
	for _, item := range items {
		switch {
		case item.TooLarge != nil:
			result.Unreadable = append(result.Unreadable, tools.ReadFilesUnreadable{Path: item.Path, Reason: item.TooLarge.Error()})
		case item.File == nil:
			result.Missing = append(result.Missing, item.Path)
		default:
			files, sizes = append(files, item.File), append(sizes, shownSize(wire.Value(item.File.Content)))
		}
	}
	modes, err := r.ModesOf(ctx, origin, sha, files...)
	if err != nil {
		return nil, err
	}
	for i, share := range chunk.Share(sizes, maxContent) {
		shown, err := showing{modes: modes, limit: share, room: tool.CallerOf(ctx).Room()}.show(files[i])
		if err != nil {
			return nil, err
		}
		shown.NextPageToken = tokenAfter(ctx, r, files[i], shown)
		result.Files = append(result.Files, *shown)
	}
	return result, nil
}

// GetImage returns a picture for the model to look at.
func (*Hooks) GetImage(ctx context.Context, origin tools.GetImageCalls, args *tools.GetImageArgs) (*tools.GetImageResult, *tool.Image, error) {
	file, err := repo.Of(args).Read(ctx, origin, args.Path, args.Ref)
	if err != nil {
		return nil, nil, err
	}
	data := wire.Value(file.Content)
	contentType, viewable := sniff(data)
	switch {
	case !viewable:
		return nil, nil, fault.New(fault.InvalidArgument, "%s does not hold a PNG, JPEG, GIF or WebP image. get_file_contents reads SVG, "+
			"and shows a link, a directory or a Git LFS pointer for what it is", file.Path)
	case len(data) > attachment.MaxImage:
		return nil, nil, fault.New(fault.InvalidArgument, "%s has %d bytes, and no image over 3 MiB is shown", file.Path, len(data))
	}
	result := &tools.GetImageResult{Path: file.Path, SHA: file.SHA, Size: int64(len(data)), ContentType: contentType}
	return result, &tool.Image{MIMEType: contentType, Data: []byte(data)}, nil
}

func sniff(data string) (contentType string, viewable bool) {
	return attachment.Sniff([]byte(data[:min(len(data), attachment.SniffLength)]))
}

// shownSize is how much of a result a whole file would take.
func shownSize(data string) int {
	if repo.IsText(data) {
		return len(data)
	}
	return base64.StdEncoding.EncodedLen(len(data))
}

// A showing says what the caller gets of a file that was read.
type showing struct {
	modes    repo.Modes
	wanted   chunk.Range
	numbered bool
	// limit bounds the content's bytes, and room what they take of the result.
	limit, room int
}

func (s showing) show(file *tools.Contents) (*tools.ShownContents, error) {
	data := wire.Value(file.Content)
	entry := s.entry(tools.DirectoryEntry{Name: file.Name, Path: file.Path, Type: file.Type, SHA: file.SHA, Size: new(int64(len(data)))})
	shown := &tools.ShownContents{Name: entry.Name, Path: entry.Path, Type: entry.Type, SHA: entry.SHA, Size: entry.Size, Executable: entry.Executable}
	switch entry.Type {
	case repo.TypeDirectory:
		s.showEntries(shown, file.Entries)
		return shown, nil
	case typeSubmodule:
		shown.Note = "sha is a commit of another repository, which .gitmodules names."
		return shown, nil
	case typeSymlink:
		shown.Target, shown.Note = data, "This is a symbolic link. To read or edit the text, use its target, which is relative to its folder."
	}
	if repo.IsText(data) {
		return shown, s.showText(shown, data)
	}
	return shown, s.showBinary(shown, data)
}

// entry says what Origin's "file" really is.
func (s showing) entry(e tools.DirectoryEntry) tools.ListedEntry {
	switch s.modes[e.Path] {
	case repo.ModeSymlink:
		e.Type = typeSymlink
	case repo.ModeSubmodule:
		e.Type = typeSubmodule
	}
	return tools.ListedEntry{
		Name: e.Name, Path: e.Path, Type: e.Type, SHA: e.SHA, Executable: s.modes[e.Path] == repo.ModeExecutable,
		Size: sizeIf(e.Type != repo.TypeDirectory && e.Type != typeSubmodule, e.Size),
	}
}

func (s showing) showEntries(shown *tools.ShownContents, entries []tools.DirectoryEntry) {
	if len(entries) > maxEntries {
		entries, shown.Truncated, shown.Note = entries[:maxEntries], true, "Only the first 1000 entries are listed. find_files gives every path."
	}
	shown.Entries = make([]tools.ListedEntry, len(entries))
	for i, entry := range entries {
		shown.Entries[i] = s.entry(entry)
	}
}

func (s showing) showText(shown *tools.ShownContents, data string) error {
	var piece chunk.Piece
	if s.wanted == (chunk.Range{}) {
		piece = chunk.Whole(data)
	} else {
		piece = chunk.Lines(data, s.wanted)
	}
	if s.wanted.StartLine > max(piece.TotalLines, 1) {
		return fault.New(fault.OutOfRange, "startLine is %d, but %s has %d lines", s.wanted.StartLine, shown.Path, piece.TotalLines)
	}
	if piece = piece.Within(s.limit, s.room); s.numbered {
		piece = piece.Numbered(s.room)
	}
	shown.Content, shown.Encoding, shown.TotalLines = &piece.Text, repo.EncodingText, &piece.TotalLines
	shown.Truncated, shown.NextStartLine, shown.NextStartByte = piece.Truncated(), piece.NextStartLine, piece.NextStartByte
	return nil
}

// showBinary pages by byte, since there are no lines.
func (s showing) showBinary(shown *tools.ShownContents, data string) error {
	if s.wanted.StartLine > 1 {
		return fault.New(fault.OutOfRange, "%s is not UTF-8 text, so it has no lines; use startByte in place of startLine", shown.Path)
	}
	start := int(min(s.wanted.StartByte, int64(len(data))))
	end := min(start+base64.StdEncoding.DecodedLen(min(s.limit, s.room)), len(data))
	shown.Content, shown.Encoding = new(base64.StdEncoding.EncodeToString([]byte(data[start:end]))), repo.EncodingBase64
	if end < len(data) {
		shown.Truncated, shown.NextStartByte = true, int64(end)
	}
	if _, viewable := sniff(data); viewable {
		shown.Note = "This is an image. get_image, in the toolset git, shows it."
	}
	return nil
}

func lineRange(startLine, endLine, startByte int64) (chunk.Range, error) {
	if endLine > 0 && endLine < startLine {
		return chunk.Range{}, fault.Argument("endLine: must be at least startLine, %d, not %d", startLine, endLine)
	}
	return chunk.Range{StartLine: startLine, EndLine: endLine, StartByte: startByte}, nil
}
