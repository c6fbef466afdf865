package repo

import (
	"context"
	"path"
	"strings"
	"unsafe"

	"github.com/segmentio/asm/base64"
	"github.com/segmentio/asm/utf8"

	"origin-mcp/generated/tools"
	"origin-mcp/internal/fault"
	"origin-mcp/internal/wire"
)

// maxBlob is the largest file that Origin's API returns.
const maxBlob = 4 << 20

// Origin's words for a directory, and for the ways in which content travels.
const (
	TypeDirectory  = "dir"
	EncodingText   = "utf-8"
	EncodingBase64 = "base64"
)

// Read returns a directory, or a file with its own bytes as its content.
func (r Repo) Read(ctx context.Context, origin tools.ReadingCalls, filePath, ref string) (*tools.Contents, error) {
	file, err := origin.GetContents(ctx, &tools.GetContentsRequest{Owner: r.Owner, Name: r.Name, Path: filePath, Ref: ref})
	if fault.Is(err, fault.FailedPrecondition) {
		return r.readLarge(ctx, origin, filePath, ref, err)
	}
	if err == nil {
		err = Decode(file)
	}
	if err != nil {
		return nil, err
	}
	return file, nil
}

// readLarge reads a file over 1 MiB, which Origin gives only by its SHA. If the
// file is not that, the refusal stands.
func (r Repo) readLarge(ctx context.Context, origin tools.ReadingCalls, filePath, ref string, refusal error) (*tools.Contents, error) {
	folder, name := path.Split(path.Clean("/" + filePath))
	listing, err := origin.ListDirectory(ctx, &tools.ListDirectoryRequest{Owner: r.Owner, Name: r.Name, Path: strings.Trim(folder, "/"), Ref: ref})
	if err != nil {
		return nil, err
	}
	for _, entry := range listing.Entries {
		if entry.Name != name || entry.Type == TypeDirectory {
			continue
		}
		if size := wire.Value(entry.Size); size > maxBlob {
			return nil, fault.New(fault.FailedPrecondition, "%s has %d bytes, and Origin's API returns no file over 4 MiB; clone the repository to read it", entry.Path, size)
		}
		data, err := r.Blob(ctx, origin, entry.SHA)
		if err != nil {
			return nil, err
		}
		return &tools.Contents{Type: entry.Type, Name: name, Path: entry.Path, SHA: entry.SHA, Content: &data, Encoding: EncodingBase64}, nil
	}
	return nil, refusal
}

// Decode replaces a file's content, as Origin sent it, by the file's bytes.
func Decode(file *tools.Contents) error {
	switch {
	case file == nil || file.Type == "":
		return fault.New(fault.Unknown, "Origin's reply describes neither a file nor a directory")
	case file.Type == TypeDirectory:
		return nil
	case file.Encoding == EncodingText:
		file.Content = new(wire.Value(file.Content))
		return nil
	}
	data, err := DecodeBase64(wire.Value(file.Content))
	if err != nil || file.Size != nil && *file.Size > 0 && data == "" {
		return fault.New(fault.Unknown, "Origin's reply for %s does not hold the file's content in base64", file.Path)
	}
	file.Content = &data
	return nil
}

// DecodeBase64 allows line breaks.
func DecodeBase64(text string) (string, error) {
	// The decoder would skip them too, but at a tenth of the speed.
	data, err := base64.StdEncoding.DecodeString(strings.ReplaceAll(text, "\n", ""))
	return unsafe.String(unsafe.SliceData(data), len(data)), err // Nothing else refers to data.
}

// IsText reports whether bytes can stand in a JSON string as they are, and are
// not what git would call binary.
func IsText(data string) bool {
	return strings.IndexByte(data, 0) < 0 && utf8.Valid(unsafe.Slice(unsafe.StringData(data), len(data)))
}
