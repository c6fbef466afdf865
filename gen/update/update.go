// Package update takes a new spec. It installs it only if everything still
// compiles and builds, and reports in terms of tools.
package update

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"

	"origin-mcp/gen/api"
	"origin-mcp/gen/compiler"
	"origin-mcp/spec"
)

// Run installs the spec at from, a URL or a file, in the repository at root. After
// an error nothing there has changed.
func Run(ctx context.Context, root, from string, out io.Writer) error {
	if err := install(ctx, root, from, out); err != nil {
		return fmt.Errorf("%w\n\nThe old spec stays", err)
	}
	_, err := fmt.Fprintf(out, "Installed %s, and regenerated.\n", api.DocumentFile)
	return err
}

func install(ctx context.Context, root, from string, out io.Writer) error {
	document, err := fetch(ctx, from)
	if err != nil {
		return err
	}
	candidate, err := load(root, from, document)
	if err != nil {
		return err
	}
	next, err := compiler.LoadWith(root, candidate)
	if err != nil {
		return err
	}
	files, failure := next.Emit()
	if failure == nil {
		if err := compiler.Build(ctx, root, files, "-o", os.DevNull, "./..."); err != nil {
			failure = fmt.Errorf("tools.yaml suits the new spec, but Go code, such as a hook, no longer builds: %w", err)
		}
	}
	// The manifest may suit only the new spec by now, so its problems with the old
	// one do not count; nor need the old one load.
	previous, _ := compiler.Load(root)
	report(out, previous, next)
	if failure != nil {
		return failure
	}
	files[api.DocumentFile] = document
	return compiler.Write(root, files)
}

// load reads a document with the repository's overlay, in a folder of its own.
func load(root, name string, document []byte) (*api.API, error) {
	overlay, err := api.ReadOverlay(filepath.Join(root, spec.Dir))
	if err != nil {
		return nil, err
	}
	dir, err := os.MkdirTemp("", "origin-mcp-spec")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(dir)
	if err := errors.Join(
		os.WriteFile(filepath.Join(dir, spec.Document), document, 0o600),
		os.WriteFile(filepath.Join(dir, spec.Overlay), overlay, 0o600),
	); err != nil {
		return nil, err
	}
	return api.Load(dir, name)
}
