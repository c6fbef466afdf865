// Package update takes a new spec. It installs it only if everything still
// compiles and builds, and reports in terms of tools.
package update

import (
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"origin-mcp/gen/api"
	"origin-mcp/gen/compiler"
	"origin-mcp/gen/model"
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
	broken := brokenTools(next)
	// The manifest may suit only the new spec by now, so its problems with the old
	// one do not count; nor need the old one load.
	if previous, err := compiler.Load(root); err == nil {
		section(out, "Changed tools", changedTools(previous, next, broken))
		section(out, "New operations with no tool (`go run ./gen scaffold NAME` drafts one)", newOperations(previous, next))
	} else {
		fmt.Fprint(out, "The old spec does not load, so nothing is compared with it.\n\n")
	}
	section(out, "Overlay actions that are no longer needed", needlessActions(candidate))
	section(out, "Broken tools", brokenLines(broken))

	files, err := next.Emit()
	if err != nil {
		return err
	}
	if err := compiler.Build(ctx, root, files, "-o", os.DevNull, "./..."); err != nil {
		return fmt.Errorf("tools.yaml suits the new spec, but Go code, such as a hook, no longer builds: %w", err)
	}
	files[api.DocumentFile] = document
	return compiler.Write(root, files)
}

// load reads a document with the repository's overlay, in a folder of its own.
func load(root, name string, document []byte) (*api.API, error) {
	overlay, err := os.ReadFile(filepath.Join(root, api.OverlayFile))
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

func section(out io.Writer, title string, lines []string) {
	if len(lines) > 0 {
		fmt.Fprintf(out, "%s:\n  %s\n\n", title, strings.Join(lines, "\n  "))
	}
}

func newOperations(previous, next *compiler.Project) (lines []string) {
	p := next.Program
	for _, o := range p.API.Operations {
		if previous.Program.API.Operation(o.Name) == nil && !slices.ContainsFunc(p.Tools, func(t *model.Tool) bool { return t.Reaches(o) }) {
			lines = append(lines, fmt.Sprintf("%s: %s %s", o.Name, o.Method, o.Path))
		}
	}
	return lines
}

func needlessActions(spec *api.API) (lines []string) {
	for _, action := range spec.NeedlessActions() {
		lines = append(lines, strings.TrimSpace(fmt.Sprintf("%s: %s", action.Pos, action.Description)))
	}
	return lines
}

// brokenTools maps the name of each tool that has problems to where they are.
func brokenTools(project *compiler.Project) map[string][]string {
	broken := map[string][]string{}
	if len(project.Problems) == 0 {
		return broken
	}
	for _, t := range project.Manifest.Tools {
		for _, problem := range project.ProblemsOf(t) {
			broken[t.Name.Value] = slices.Compact(append(broken[t.Name.Value], problem.Pos.String()))
		}
	}
	return broken
}

func brokenLines(broken map[string][]string) (lines []string) {
	for _, name := range slices.Sorted(maps.Keys(broken)) {
		lines = append(lines, name+": "+strings.Join(broken[name], ", "))
	}
	return lines
}
