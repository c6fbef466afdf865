package rest

import (
	"cmp"
	"encoding/base64"
	"net/http"
	"path"
	"slices"
	"strings"

	"origin-mcp/internal/sandbox/forge"
	"origin-mcp/internal/sandbox/git"
	"origin-mcp/internal/sandbox/status"
)

const (
	maxContentBytes = 1 << 20
	maxBlobBytes    = 4 << 20
	maxBatchPaths   = 20
	maxTreeEntries  = 100_000
	maxTreeBytes    = 7 << 20
	treeEntryBytes  = 100 // of JSON, apart from the path
)

type content struct {
	Type     string    `json:"type"`
	Encoding string    `json:"encoding"`
	Size     int64     `json:"size,string"`
	Name     string    `json:"name"`
	Path     string    `json:"path"`
	SHA      string    `json:"sha"`
	Content  string    `json:"content"`
	Entries  []content `json:"entries"`
}

// contentTypes has only the spec's two, so links and submodules pass for files.
// Only a tree's modes tell them apart.
var contentTypes = map[string]string{"blob": "file", "tree": "dir", "commit": "file"}

// describe returns what is known of an entry in dir without reading it.
func describe(dir string, e git.Entry) content {
	full := path.Join(dir, e.Path)
	_, name := path.Split(full)
	return content{Type: contentTypes[e.Type], Size: *cmp.Or(e.Size, new(int64)), Name: name, Path: full, SHA: e.SHA, Entries: []content{}}
}

// wrappedBase64 breaks lines at 60 columns, as Origin does for a blob.
func wrappedBase64(data []byte) string {
	var out strings.Builder
	for line := range slices.Chunk(data, 45) {
		out.WriteString(base64.StdEncoding.EncodeToString(line))
		out.WriteByte('\n')
	}
	return out.String()
}

// content reads a file or a directory. It is nil if there is none.
func (c *call) content(commit, name string) (*content, error) {
	name, err := forge.CleanPath("path", name)
	if err != nil {
		return nil, err
	}
	entry, found, err := c.repo.Git.Entry(commit, name)
	if !found || err != nil {
		return nil, err
	}
	out := describe("", entry)
	switch entry.Type {
	case "tree":
		entries, err := c.repo.Git.Tree(entry.SHA, false)
		out.Entries = forge.Map(entries, func(e git.Entry) content { return describe(name, e) })
		return &out, err
	case "blob":
		if out.Size > maxContentBytes {
			return nil, status.FailedPrecondition.Errorf("%q is %d bytes, over the limit of 1 MiB: clone the repository to read it", name, out.Size)
		}
		data, err := c.repo.Git.Read(entry.SHA)
		out.Encoding, out.Content = "base64", base64.StdEncoding.EncodeToString(data)
		return &out, err
	}
	return &out, nil
}

func getContents(c *call) (reply, error) {
	commit, err := c.repo.Commit(c.query.Get("ref"))
	if err != nil {
		return nil, err
	}
	found, err := c.content(commit, c.query.Get("path"))
	if found == nil || err != nil {
		return nil, cmp.Or(err, status.Missing("path", c.query.Get("path")))
	}
	c.etag(found.SHA)
	return found, nil
}

func batchGetContents(c *call, in struct {
	Paths []string
	Ref   string
}) (reply, error) {
	type result struct {
		Path    string   `json:"path"`
		Found   bool     `json:"found"`
		Content *content `json:"content,omitempty"`
	}
	commit, err := c.repo.Commit(in.Ref)
	if err := cmp.Or(status.Count("paths", len(in.Paths), 1, maxBatchPaths), err); err != nil {
		return nil, err
	}
	var results []result
	for _, name := range forge.Unique(in.Paths) {
		found, err := c.content(commit, name)
		if err != nil {
			return nil, err
		}
		results = append(results, result{name, found != nil, found})
	}
	return object{"results": results, "resolvedCommitSha": commit}, nil
}

// object finds the blob or tag, as kind says, that the path's SHA names.
func (c *call) object(kind string) (sha string, size int64, err error) {
	if sha, size, err = c.repo.Git.Find(c.path["sha"], kind); sha == "" && err == nil {
		err = status.Missing(kind, c.path["sha"])
	}
	return sha, size, err
}

func getBlob(c *call) (reply, error) {
	sha, size, err := c.object("blob")
	if err != nil {
		return nil, err
	}
	if size > maxBlobBytes {
		return nil, status.FailedPrecondition.Errorf("the blob is %d bytes, over the limit of 4 MiB: clone the repository to read it", size)
	}
	data, err := c.repo.Git.Read(sha)
	if strings.HasPrefix(c.request.Header.Get("Accept"), "application/vnd.origin.raw") {
		return response{http.StatusOK, "application/octet-stream", data}, err
	}
	return object{"sha": sha, "size": size, "encoding": "base64", "content": wrappedBase64(data)}, err
}

func getTree(c *call) (reply, error) {
	sha, err := c.repo.Resolve(c.path["sha"], "tree")
	if err != nil {
		return nil, err
	}
	c.etag(sha)
	recursive := slices.Contains([]string{"true", "1"}, c.query.Get("recursive"))
	entries, err := c.repo.Git.Tree(sha, recursive)
	shown, size := len(entries), 0
	for i, e := range entries {
		if size += treeEntryBytes + len(e.Path); recursive && (i == maxTreeEntries || size > maxTreeBytes) {
			shown = i
			break
		}
	}
	return object{"sha": sha, "tree": entries[:shown], "truncated": shown < len(entries)}, err
}
