package hooks

import (
	"context"
	"fmt"
	"hash/crc32"
	"path"
	"regexp"
	"strconv"

	"origin-mcp/generated/tools"
	"origin-mcp/internal/edit/chunk"
	"origin-mcp/internal/repo"
	"origin-mcp/internal/tool/cut"
)

// A file's token is its blob's SHA, the line and byte at which it goes on, and a
// checksum of its path. So the pieces are of one version, and need no request,
// even if the branch moves.
var fileToken = regexp.MustCompile(`^([0-9a-f]{40,64})\.(\d{1,9})\.(\d{1,9})\.([0-9a-f]{8})$`)

func pathSum(name string) string {
	return fmt.Sprintf("%08x", crc32.ChecksumIEEE([]byte(path.Clean("/"+name))))
}

// tokenAfter returns the token for the rest of a file, or "" if it was shown to the end.
func tokenAfter(ctx context.Context, r repo.Repo, file *tools.Contents, shown *tools.ShownContents) string {
	if !shown.Truncated || shown.Content == nil {
		return ""
	}
	r.KeepBlob(ctx, file.SHA, *file.Content)
	return fmt.Sprintf("%s.%d.%d.%s", file.SHA, shown.NextStartLine, shown.NextStartByte, pathSum(file.Path))
}

// readOn returns the file that a token names, and what is left of the range that
// was asked for.
func readOn(ctx context.Context, origin tools.GetBlobCaller, args *tools.GetFileContentsArgs, asked chunk.Range) (*tools.Contents, chunk.Range, error) {
	parts := fileToken.FindStringSubmatch(args.PageToken)
	if parts == nil || parts[4] != pathSum(args.Path) {
		return nil, asked, cut.ErrToken()
	}
	rest := chunk.Range{EndLine: asked.EndLine, ToEnd: asked == chunk.Range{}}
	rest.StartLine, _ = strconv.ParseInt(parts[2], 10, 64) // fileToken takes only digits that fit.
	rest.StartByte, _ = strconv.ParseInt(parts[3], 10, 64)
	// A repeated range starts before the token and ends after it. Any other is a new one.
	if asked.StartLine > max(rest.StartLine, 1) || asked.EndLine != 0 && asked.EndLine < rest.StartLine {
		rest = asked
	}
	sha := parts[1]
	data, err := repo.Of(args).Blob(ctx, origin, sha)
	return &tools.Contents{Type: "file", Name: path.Base(args.Path), Path: args.Path, SHA: sha, Content: &data}, rest, err
}
