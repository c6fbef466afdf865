package main

import (
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"origin-mcp/gen/api"
	"origin-mcp/gen/compiler"
	"origin-mcp/spec"
)

// checkout is the repository's root.
const checkout = ".."

// A project is a temporary folder with the compiler's inputs.
type project struct {
	t    testing.TB
	root string
}

// newProject takes each input from the last of the folders that has it.
func newProject(t testing.TB, folders ...string) project {
	t.Helper()
	p := project{t, t.TempDir()}
	for _, folder := range folders {
		for _, name := range []string{compiler.ManifestFile, api.DocumentFile, api.OverlayFile} {
			if data, err := os.ReadFile(filepath.Join(folder, filepath.Base(name))); err == nil {
				p.write(name, string(data))
			}
		}
	}
	return p
}

// realProject is a copy of the checkout's inputs.
func realProject(t testing.TB) project {
	return newProject(t, checkout, filepath.Join(checkout, spec.Dir))
}

func (p project) write(name, content string) {
	p.t.Helper()
	path := filepath.Join(p.root, name)
	check(p.t, os.MkdirAll(filepath.Dir(path), 0o755))
	check(p.t, os.WriteFile(path, []byte(content), 0o644))
}

func (p project) read(name string) string {
	p.t.Helper()
	return readFile(p.t, filepath.Join(p.root, name))
}

func (p project) appendTools(entries string) {
	p.t.Helper()
	p.write(compiler.ManifestFile, p.read(compiler.ManifestFile)+entries)
}

// run runs the command line.
func (p project) run(arguments ...string) (stdout, stderr string, status int) {
	var out, errs strings.Builder
	status = run(p.t.Context(), p.root, arguments, &out, &errs)
	return out.String(), errs.String(), status
}

// must runs a command line that has to succeed, and returns its output.
func (p project) must(arguments ...string) string {
	p.t.Helper()
	stdout, stderr, status := p.run(arguments...)
	if status != 0 || stderr != "" {
		p.t.Fatalf("gen %v ended with status %d:\n%s%s", arguments, status, stdout, stderr)
	}
	return stdout
}

func (p project) load() *compiler.Project {
	p.t.Helper()
	loaded, err := compiler.Load(p.root)
	check(p.t, err)
	return loaded
}

// snapshot maps the path of each regular file under the given ones to its content.
func (p project) snapshot(paths ...string) map[string]string {
	p.t.Helper()
	files := map[string]string{}
	for _, path := range paths {
		check(p.t, fs.WalkDir(os.DirFS(p.root), path, func(name string, entry fs.DirEntry, err error) error {
			if err == nil && entry.Type().IsRegular() {
				files[name] = p.read(name)
			}
			return err
		}))
	}
	return files
}

// output is a snapshot of all that the compiler writes.
func (p project) output() map[string]string {
	return p.snapshot("generated", "docs/tools.md", "docs/manifest.md")
}

func sameFiles(t testing.TB, got, want map[string]string) {
	t.Helper()
	all := maps.Clone(got)
	maps.Copy(all, want)
	for _, name := range slices.Sorted(maps.Keys(all)) {
		if got[name] != want[name] {
			t.Errorf("%s differs: it has %d bytes, and should have %d", name, len(got[name]), len(want[name]))
		}
	}
}

func readFile(t testing.TB, path string) string {
	t.Helper()
	data, err := os.ReadFile(path)
	check(t, err)
	return string(data)
}

func check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func contains(t testing.TB, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Errorf("%q is not in:\n%s", part, text)
		}
	}
}

// replace changes the first old after anchor.
func replace(t testing.TB, text, anchor, old, with string) string {
	t.Helper()
	before, after, found := strings.Cut(text, anchor)
	if !found || !strings.Contains(after, old) {
		t.Fatalf("no %q after %q", old, anchor)
	}
	return before + anchor + strings.Replace(after, old, with, 1)
}
