package compiler

import (
	"bytes"
	"errors"
	"io/fs"
	"os"
	"path/filepath"

	"origin-mcp/gen/emit"
)

// Write puts the files under root, and removes any others from the generated
// folder. It replaces none until all are on the disk, and leaves alone those that
// are right already.
func Write(root string, files emit.Files) error {
	stale, err := staleFiles(root, files)
	if err != nil {
		return err
	}
	drafts := map[string]string{}
	defer func() {
		for _, draft := range drafts {
			_ = os.Remove(draft) // It is gone, unless something failed.
		}
	}()
	for name, content := range files {
		path := filepath.Join(root, filepath.FromSlash(name))
		switch old, err := os.ReadFile(path); {
		case err == nil && bytes.Equal(old, content):
			continue
		case err != nil && !errors.Is(err, fs.ErrNotExist):
			return err
		}
		if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
			return err
		}
		// Go ignores a file whose name starts with a dot.
		drafts[path] = filepath.Join(filepath.Dir(path), "."+filepath.Base(path)+".new")
		if err := os.WriteFile(drafts[path], content, 0o644); err != nil {
			return err
		}
	}
	for path, draft := range drafts {
		if err := os.Rename(draft, path); err != nil {
			return err
		}
	}
	for _, path := range stale {
		if err := os.Remove(path); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return err
		}
	}
	return nil
}

// staleFiles lists the files in the generated folder that are not among files.
func staleFiles(root string, files emit.Files) (paths []string, err error) {
	err = fs.WalkDir(os.DirFS(root), emit.Dir, func(name string, entry fs.DirEntry, err error) error {
		if _, wanted := files[name]; err == nil && !entry.IsDir() && !wanted {
			paths = append(paths, filepath.Join(root, filepath.FromSlash(name)))
		}
		return err
	})
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	return paths, err
}
