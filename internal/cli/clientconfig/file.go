package clientconfig

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/moby/sys/atomicwriter"
)

// A File holds a client's settings.
type File struct {
	Path string
	// Shared marks a project's file, which other people use too.
	Shared bool
}

// Locate returns the person's own file, or the one of the project in the working
// directory if that is asked for or is the only one.
func (c Client) Locate(project bool) (File, error) {
	if !project && c.userFile != nil {
		path, err := c.userFile()
		return File{Path: path}, err
	}
	if c.projectFile == "" {
		return File{}, fmt.Errorf("%s has no settings for a project: leave out --project", c.Name)
	}
	path, err := filepath.Abs(c.projectFile)
	return File{Path: path, Shared: true}, err
}

func under(directory func() (string, error), name string) func() (string, error) {
	return func() (string, error) {
		path, err := directory()
		return filepath.Join(path, name), err
	}
}

func codexHome() (string, error) {
	if home := os.Getenv("CODEX_HOME"); home != "" {
		return home, nil
	}
	return under(os.UserHomeDir, ".codex")()
}

// Write merges the settings into the file, wholly or not at all.
func (c Client) Write(file File, setup Setup) error {
	if err := c.write(file, setup); err != nil {
		return fmt.Errorf("%s is left as it was: %w", file.Path, err)
	}
	return nil
}

func (c Client) write(file File, setup Setup) error {
	path, mode, old := file.Path, fs.FileMode(0o600), []byte(nil)
	if file.Shared {
		mode = 0o644
	}
	info, err := os.Stat(path)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		err = os.MkdirAll(filepath.Dir(path), 0o755)
	case err == nil:
		mode = info.Mode().Perm()
		// A link, as into a repository of dotfiles, stays one.
		if path, err = filepath.EvalSymlinks(path); err == nil {
			old, err = os.ReadFile(path)
		}
	}
	if err != nil {
		return err
	}
	text, err := c.Merge(old, setup)
	if err != nil || bytes.Equal(text, old) {
		return err
	}
	return atomicwriter.WriteFile(path, text, mode)
}
