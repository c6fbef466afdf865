package repo

import (
	"context"
	"slices"
	"strings"

	"origin-mcp/internal/edit/diffview"
	"origin-mcp/internal/origin/fanout"
)

// A FileAt is a path in a commit.
type FileAt struct{ SHA, Path string }

// Texts reads files of several commits, in as few requests as Origin allows. A
// file that is not there, or whose path is empty, has the zero Text.
func (r Repo) Texts(ctx context.Context, origin BatchCalls, wanted []FileAt) (map[FileAt]diffview.Text, error) {
	paths := map[string][]string{}
	for _, at := range wanted {
		if at.Path != "" {
			paths[at.SHA] = append(paths[at.SHA], at.Path)
		}
	}
	type batch struct {
		sha   string
		paths []string
		items []BatchItem
	}
	var batches []batch
	for sha, all := range paths {
		slices.Sort(all)
		for some := range slices.Chunk(slices.Compact(all), batchPaths) {
			batches = append(batches, batch{sha: sha, paths: some})
		}
	}
	err := fanout.Each(len(batches), func(i int) (err error) {
		_, batches[i].items, err = r.ReadBatch(ctx, origin, batches[i].paths, batches[i].sha)
		return err
	})
	if err != nil {
		return nil, err
	}
	texts := map[FileAt]diffview.Text{}
	for _, b := range batches {
		for _, item := range b.items {
			texts[FileAt{b.sha, item.Path}] = item.text(b.sha)
		}
	}
	return texts, nil
}

func (item BatchItem) text(commit string) diffview.Text {
	switch file := item.File; {
	case item.TooLarge != nil:
		// Its own SHA is unknown, and it must not pass for the same in two commits.
		return diffview.Text{ID: commit, Opaque: true}
	case file == nil, file.Type == TypeDirectory:
		return diffview.Text{}
	case file.Encoding == "", strings.Contains(*file.Content, "\x00"): // A submodule has no encoding.
		return diffview.Text{ID: file.SHA, Opaque: true}
	default:
		return diffview.Text{ID: file.SHA, Content: *file.Content}
	}
}
