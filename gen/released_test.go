package main

import (
	"path/filepath"
	"regexp"
	"testing"

	"github.com/google/go-cmp/cmp"

	"origin-mcp/gen/compiler"
	"origin-mcp/spec"
)

// testdata/released holds tools.yaml, and the guide's hook, as they were first
// released. Never edit them.
func TestAReleasedManifestStillCompiles(t *testing.T) {
	t.Parallel()
	p := newProject(t, filepath.Join(checkout, spec.Dir), "testdata/released")
	loaded := p.load()
	files, err := loaded.Emit()
	check(t, err)
	check(t, loaded.Warnings.Err())
	check(t, typeCheck(files))

	var written, compiled []string
	for _, entry := range regexp.MustCompile(`(?m)^  - name: (\w+)$`).FindAllStringSubmatch(p.read(compiler.ManifestFile), -1) {
		written = append(written, entry[1])
	}
	for _, tool := range loaded.Program.Tools {
		compiled = append(compiled, tool.Name)
	}
	if diff := cmp.Diff(written, compiled); diff != "" {
		t.Errorf("tools (-written +compiled):\n%s", diff)
	}
}
