package repo

import (
	"context"
	"slices"

	"origin-mcp/generated/tools"
	"origin-mcp/internal/edit"
	"origin-mcp/internal/fault"
	"origin-mcp/internal/origin/fanout"
)

// maxReadBytes bounds the old content behind one commit.
const maxReadBytes = 64 << 20

// read returns the content of listed files by path. It leaves out a useful one
// that is too large to fetch.
func (v *treeView) read(ctx context.Context, needed, useful []string) (map[string]string, error) {
	for _, name := range needed {
		if size := v.tree[name].Size; size > maxBlob {
			return nil, fault.New(fault.FailedPrecondition, "%.200s has %d bytes, and Origin's API returns no file over 4 MiB, "+
				"so here it can only be deleted or written whole", name, size)
		}
	}
	paths := slices.DeleteFunc(sortedSet(slices.Concat(needed, useful)), func(name string) bool { return v.tree[name].Size > maxBlob })
	var small, large []string
	var total int64
	for _, name := range paths {
		entry := v.tree[name]
		switch total += entry.Size; {
		case v.has(entry):
		case entry.Size > edit.MaxBatchedBytes:
			large = append(large, entry.SHA)
		default:
			small = append(small, name)
		}
	}
	if total > maxReadBytes {
		return nil, fault.New(fault.InvalidArgument, "the files to read exceed %d MiB; make several commits", maxReadBytes>>20)
	}

	batches := slices.Collect(slices.Chunk(small, batchPaths))
	err := fanout.Each(len(batches)+len(large), func(i int) error {
		if i < len(batches) {
			return v.readBatch(ctx, v.commit, batches[i])
		}
		sha := large[i-len(batches)]
		content, err := v.Blob(ctx, v.origin, sha)
		if err == nil {
			v.noteBlob(sha, content)
		}
		return err
	})
	if err != nil {
		return nil, err
	}
	contents := make(map[string]string, len(paths))
	for _, name := range paths {
		if !v.has(v.tree[name]) {
			return nil, fault.New(fault.Unknown, "Origin's reply does not hold the whole content of %.200s", name)
		}
		contents[name] = v.blobs[v.tree[name].SHA]
	}
	return contents, nil
}

// has reports whether a file's content has been read, all of it.
func (v *treeView) has(file edit.Entry) bool {
	content, read := v.blobs[file.SHA]
	return read && int64(len(content)) == file.Size
}

// prefetch reads ahead. What it cannot find, or finds of another commit because
// the ref has moved, list and read fetch themselves.
func (v *treeView) prefetch(ctx context.Context, ref string, paths []string) error {
	batches := slices.Collect(slices.Chunk(paths, batchPaths))
	return fanout.Each(len(batches), func(i int) error {
		err := v.readBatch(ctx, ref, batches[i])
		// There is no such ref, or a file is too large for a batch.
		if fault.Is(err, fault.NotFound) || fault.Is(err, fault.FailedPrecondition) || fault.Is(err, fault.Aborted) {
			return nil
		}
		return err
	})
}

func (v *treeView) readBatch(ctx context.Context, ref string, paths []string) error {
	batch, err := v.origin.GetObjects(ctx, &tools.GetObjectsRequest{Owner: v.Owner, Name: v.Name, Ref: &ref, Paths: paths})
	if err != nil {
		return err
	}
	for _, object := range batch.Results {
		file := tools.Contents{Type: object.Type, Content: &object.Data, Encoding: object.Encoding}
		if object.Type == TypeDirectory {
			v.noteFolder(batch.Commit, object.Path, object.SHA)
		} else if object.SHA != "" && Decode(&file) == nil { // Otherwise read finds it missing.
			v.noteBlob(object.SHA, *file.Content)
		}
	}
	return nil
}

func (v *treeView) noteFolder(commit, folder, sha string) {
	v.mu.Lock()
	defer v.mu.Unlock()
	if v.located[commit] == nil {
		v.located[commit] = map[string]string{}
	}
	v.located[commit][folder] = sha
}

func (v *treeView) noteBlob(sha, content string) {
	v.mu.Lock()
	defer v.mu.Unlock()
	v.blobs[sha] = content
}
