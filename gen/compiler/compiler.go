// Package compiler runs the stages in order, load, resolve and emit, and puts
// the output in place.
package compiler

import (
	"bytes"
	"errors"
	"io/fs"
	"os"
	"path/filepath"

	"origin-mcp/gen/api"
	"origin-mcp/gen/diag"
	"origin-mcp/gen/emit"
	"origin-mcp/gen/manifest"
	"origin-mcp/gen/model"
)

// The compiler's inputs, from the repository's root.
const (
	ManifestFile = "tools.yaml"
	SpecDir      = "spec"
)

// Check reads the manifest under root and resolves it against a spec. The error
// is a [diag.List] if the manifest has mistakes.
func Check(root string, spec *api.API) (*model.Program, error) {
	data, err := os.ReadFile(filepath.Join(root, ManifestFile))
	if err != nil {
		return nil, err
	}
	var problems diag.List
	m := manifest.Parse(ManifestFile, data, &problems)
	if m == nil {
		return nil, problems.Err()
	}
	return model.Resolve(m, spec, &problems), problems.Err()
}

// Compile returns the output for the inputs under root, and writes nothing.
func Compile(root string) (emit.Files, error) {
	spec, err := api.Load(filepath.Join(root, SpecDir))
	if err != nil {
		return nil, err
	}
	program, err := Check(root, spec)
	if err != nil {
		return nil, err
	}
	return emit.Program(program)
}

// Write makes the generated files under root be exactly these. It leaves alone
// those that are right already.
func Write(root string, files emit.Files) error {
	for name, content := range files {
		path := filepath.Join(root, filepath.FromSlash(name))
		if old, err := os.ReadFile(path); err == nil && bytes.Equal(old, content) {
			continue
		}
		if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o755), os.WriteFile(path, content, 0o644)); err != nil {
			return err
		}
	}
	return fs.WalkDir(os.DirFS(root), emit.Dir, func(name string, entry fs.DirEntry, err error) error {
		if _, wanted := files[name]; err != nil || entry.IsDir() || wanted {
			return err
		}
		return os.Remove(filepath.Join(root, filepath.FromSlash(name)))
	})
}
