package hooks

import (
	"context"
	"fmt"
	"path"
	"strconv"
	"strings"

	"origin-mcp/generated/tools"
	"origin-mcp/internal/edit/chunk"
	"origin-mcp/internal/repo"
	"origin-mcp/internal/tool/cut"
)

// tokenAfter returns the token for the rest of a file, which names its blob. So
// the pieces are of one version, and need no request, even if the branch moves.
func tokenAfter(ctx context.Context, r repo.Repo, file *tools.Contents, shown *tools.ShownContents) string {
	if !shown.Truncated || shown.Content == nil {
		return ""
	}
	r.KeepBlob(ctx, file.SHA, *file.Content)
	return fmt.Sprintf("%s.%d.%d", file.SHA, shown.NextStartLine, shown.NextStartByte)
}

// readOn returns the file that a token names, and where it goes on.
func readOn(ctx context.Context, origin tools.GetBlobCaller, args *tools.GetFileContentsArgs) (*tools.Contents, chunk.Range, error) {
	sha, place, _ := strings.Cut(args.PageToken, ".")
	line, offset, _ := strings.Cut(place, ".")
	startLine, badLine := strconv.ParseUint(line, 10, 31)
	startByte, badByte := strconv.ParseUint(offset, 10, 31)
	if !repo.IsFullSHA(sha) || badLine != nil || badByte != nil {
		return nil, chunk.Range{}, cut.ErrToken()
	}
	data, err := repo.Of(args).Blob(ctx, origin, sha)
	file := &tools.Contents{Type: "file", Name: path.Base(args.Path), Path: args.Path, SHA: sha, Content: &data}
	return file, chunk.Range{StartLine: int64(startLine), StartByte: int64(startByte), ToEnd: true}, err
}
