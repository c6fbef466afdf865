package repo

import (
	"context"

	"origin-mcp/generated/tools"
	"origin-mcp/internal/tool"
)

// Blob returns a blob's bytes, with no request if the caller has kept them.
func (r Repo) Blob(ctx context.Context, origin tools.GetBlobCaller, sha string) (string, error) {
	if cache := tool.CallerOf(ctx).Cache; cache != nil {
		if data, kept := cache.Recall(r.blobName(sha)); kept {
			return string(data), nil
		}
	}
	blob, err := origin.GetBlob(ctx, &tools.GetBlobRequest{Owner: r.Owner, Name: r.Name, SHA: sha})
	if err != nil {
		return "", err
	}
	file := &tools.Contents{Type: "file", Path: sha, Size: &blob.Size, Content: &blob.Content, Encoding: blob.Encoding}
	err = Decode(file)
	return *file.Content, err
}

// KeepBlob saves [Repo.Blob] its request, for a file that was read by its path.
func (r Repo) KeepBlob(ctx context.Context, sha, data string) {
	if cache := tool.CallerOf(ctx).Cache; cache != nil && IsFullSHA(sha) {
		cache.Keep(r.blobName(sha), []byte(data))
	}
}

func (r Repo) blobName(sha string) string { return "blob " + sha + " of " + r.FullName() }
