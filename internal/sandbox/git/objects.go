package git

import (
	"bufio"
	"fmt"
	"io"
	"strconv"
	"strings"
)

// Entry is a file, directory or submodule in a tree.
type Entry struct {
	Path string `json:"path"`
	Mode string `json:"mode"`
	Object
	Size *int64 `json:"size,omitempty"` // of a blob
}

// Tree lists a tree's entries, and with recursive those of its subtrees too.
func (r *Repo) Tree(sha string, recursive bool) ([]Entry, error) {
	if recursive {
		return r.listTree("-r", "-t", sha)
	}
	return r.listTree(sha)
}

// Entry finds a clean path in a commit. The empty path is the root.
func (r *Repo) Entry(commit, path string) (entry Entry, found bool, err error) {
	if path == "" {
		sha, err := r.peel("tree", commit)
		return Entry{Object: Object{sha, "tree"}}, true, err
	}
	entries, err := r.listTree(commit, "--", path)
	if err != nil || len(entries) == 0 {
		return Entry{}, false, err
	}
	return entries[0], true, nil
}

func (r *Repo) listTree(args ...string) ([]Entry, error) {
	out, err := r.run("", append([]string{"ls-tree", "-z", "--long"}, args...)...)
	if err != nil {
		return nil, err
	}
	entries := []Entry{}
	for _, record := range records(out) {
		meta, path, _ := strings.Cut(record, "\t")
		f := strings.Fields(meta)
		entry := Entry{Path: path, Mode: f[0], Object: Object{f[2], f[1]}}
		if size, err := strconv.ParseInt(f[3], 10, 64); err == nil {
			entry.Size = &size
		}
		entries = append(entries, entry)
	}
	return entries, nil
}

// Find returns the id and size of the one object of a kind whose id starts
// with prefix. The id is "" if there is not exactly one.
func (r *Repo) Find(prefix, kind string) (sha string, size int64, err error) {
	matches, err := r.expand(prefix)
	if err != nil {
		return "", 0, err
	}
	out, err := r.run(strings.Join(matches, "\n"), "cat-file", "--batch-check")
	for line := range strings.Lines(out) {
		if object, n, ok := parseBatchHeader(line); ok && object.Type == kind {
			if sha != "" {
				return "", 0, nil
			}
			sha, size = object.SHA, n
		}
	}
	return sha, size, err
}

func parseBatchHeader(line string) (object Object, size int64, ok bool) {
	_, err := fmt.Sscan(line, &object.SHA, &object.Type, &size)
	return object, size, err == nil
}

// Read returns an object's bytes.
func (r *Repo) Read(sha string) (data []byte, err error) {
	err = r.ReadEach([]string{sha}, func(_ int, read []byte) bool {
		data = read
		return false
	})
	return data, err
}

// ReadEach gives visit the index and bytes of each object in turn, from one
// process, until it returns false.
func (r *Repo) ReadEach(shas []string, visit func(int, []byte) bool) error {
	cmd := r.command(strings.NewReader(strings.Join(shas, "\n")), "cat-file", "--batch", "--buffer")
	stdout, err := cmd.StdoutPipe()
	if err != nil {
		return err
	}
	if err := cmd.Start(); err != nil {
		return err
	}
	defer func() {
		// Closing the pipe ends git early, so its exit status says nothing.
		_ = stdout.Close()
		_ = cmd.Wait()
	}()
	in := bufio.NewReader(stdout)
	for i, sha := range shas {
		header, _ := in.ReadString('\n')
		_, size, ok := parseBatchHeader(header)
		if !ok {
			return fmt.Errorf("git cat-file: cannot read %s", sha)
		}
		data := make([]byte, size+1) // a newline follows each object
		if _, err := io.ReadFull(in, data); err != nil {
			return fmt.Errorf("git cat-file: %s: %w", sha, err)
		}
		if !visit(i, data[:size]) {
			break
		}
	}
	return nil
}
