package repo

import (
	"context"

	"origin-mcp/generated/tools"
	"origin-mcp/internal/fault"
	"origin-mcp/internal/origin/fanout"
)

// batchPaths is the limit of one batch read, which costs a point.
const batchPaths = 20

// BatchCalls are those of [Repo.ReadBatch].
type BatchCalls interface {
	tools.BatchGetContentsCaller
	tools.ReadingCalls
	tools.ResolvingCalls
}

// A BatchItem is what came of reading one path. Both of File and TooLarge are
// nil if there is nothing at it.
type BatchItem struct {
	Path     string
	File     *tools.Contents
	TooLarge error
}

// ReadBatch is [Repo.Read] for up to 20 paths, all at one commit, whose SHA it returns.
func (r Repo) ReadBatch(ctx context.Context, origin BatchCalls, paths []string, ref string) (sha string, items []BatchItem, err error) {
	batch, err := origin.BatchGetContents(ctx, &tools.BatchGetContentsRequest{Owner: r.Owner, Name: r.Name, Paths: paths, Ref: &ref})
	if fault.Is(err, fault.FailedPrecondition) {
		return r.readOneByOne(ctx, origin, paths, ref) // One file over 1 MiB fails the whole batch.
	}
	if err != nil {
		return "", nil, err
	}
	for _, result := range batch.Results {
		item := BatchItem{Path: result.Path}
		if result.Found {
			if err := Decode(result.Content); err != nil {
				return "", nil, err
			}
			item.File = result.Content
		}
		items = append(items, item)
	}
	return batch.SHA, items, nil
}

func (r Repo) readOneByOne(ctx context.Context, origin BatchCalls, paths []string, ref string) (sha string, items []BatchItem, err error) {
	if sha, err = r.CommitSHA(ctx, origin, ref); err != nil {
		return "", nil, err
	}
	items = make([]BatchItem, len(paths))
	return sha, items, fanout.Each(len(paths), func(i int) error {
		file, err := r.Read(ctx, origin, paths[i], sha)
		items[i] = BatchItem{Path: paths[i], File: file}
		switch {
		case fault.Is(err, fault.FailedPrecondition):
			items[i].TooLarge = err
		case !fault.Is(err, fault.NotFound):
			return err
		}
		return nil
	})
}
