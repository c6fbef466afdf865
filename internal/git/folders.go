package git

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"sync"
	"time"
)

const scratchPattern = "origin-mcp-git-*"

// skeleton is an empty bare repository. Its HEAD never exists, so git reads no
// attributes, mailmap or submodules from what is fetched.
var skeleton = map[string]string{
	"HEAD":         "ref: refs/heads/none\n",
	"config":       "[core]\nbare = true\nfsync = none\n",
	"long-markers": fmt.Sprintf("* conflict-marker-size=%d\n", longMarker),
}

// folders makes and removes the scratch repositories' directories.
type folders struct {
	mu        sync.Mutex
	inUse     map[string]bool
	abandoned bool
}

func newFolders() *folders { return &folders{inUse: map[string]bool{}} }

// create returns a directory with the skeleton in it. Remove it even after an error.
func (f *folders) create() (dir string, err error) {
	f.mu.Lock()
	defer f.mu.Unlock()
	if f.abandoned {
		return "", errors.New("the server is stopping")
	}
	if dir, err = os.MkdirTemp("", scratchPattern); err != nil {
		return "", err
	}
	f.inUse[dir] = true
	for _, name := range []string{"objects", "refs/heads"} {
		err = errors.Join(err, os.MkdirAll(filepath.Join(dir, name), 0o700))
	}
	for name, content := range skeleton {
		err = errors.Join(err, writeFile(dir, name, content))
	}
	return dir, err
}

func (f *folders) remove(dir string) {
	removeAll(dir)
	f.mu.Lock()
	defer f.mu.Unlock()
	delete(f.inUse, dir)
}

// abandon removes all that are in use, and lets no other be made.
func (f *folders) abandon() {
	f.mu.Lock()
	defer f.mu.Unlock()
	f.abandoned = true
	for dir := range f.inUse {
		removeAll(dir)
	}
}

// removeAll tries again, since a git that is still running may add a file to a
// directory just before it goes. Sweep gets what this cannot.
func removeAll(dir string) {
	for range 20 {
		if os.RemoveAll(dir) == nil {
			return
		}
	}
}

func writeFile(dir, name, content string) error {
	return os.WriteFile(filepath.Join(dir, name), []byte(content), 0o600)
}

// Sweep removes the scratch repositories of servers that were killed mid-call.
func Sweep() {
	entries, _ := os.ReadDir(os.TempDir()) // if it cannot be read, the first call will say so
	for _, entry := range entries {
		if ours, _ := filepath.Match(scratchPattern, entry.Name()); !ours {
			continue
		}
		if info, err := entry.Info(); err == nil && time.Since(info.ModTime()) > 24*time.Hour {
			_ = os.RemoveAll(filepath.Join(os.TempDir(), entry.Name())) // it may be another user's
		}
	}
}
