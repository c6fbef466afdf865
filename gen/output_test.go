package main

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"origin-mcp/gen/api"
	"origin-mcp/gen/compiler"
)

// The committed files were made by another process, so this also shows that the
// output does not depend on the order of any map.
func TestFreshOutputIsWhatIsCommitted(t *testing.T) {
	t.Parallel()
	p := realProject(t)
	p.must()
	if sameFiles(t, project{t, checkout}.output(), p.output()); t.Failed() {
		t.Log("run `go generate`")
	}
}

func TestStyleDoesNotChangeTheOutput(t *testing.T) {
	t.Parallel()
	plain := newProject(t, "testdata/small")
	plain.must()
	want := plain.output()

	crlf := func(text string) string { return strings.ReplaceAll(text, "\n", "\r\n") }
	for name, style := range map[string]func(string) string{
		"CRLF":         crlf,
		"BOM":          func(text string) string { return "\uFEFF" + text },
		"BOM and CRLF": func(text string) string { return "\uFEFF" + crlf(text) },
		"UTF-16": func(text string) string {
			encoded, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(text)
			return encoded
		},
		"no last line break": strings.TrimSpace,
	} {
		t.Run(name, func(t *testing.T) {
			p := newProject(t, "testdata/small")
			for _, input := range []string{compiler.ManifestFile, api.DocumentFile, api.OverlayFile} {
				p.write(input, style(p.read(input)))
			}
			p.must()
			sameFiles(t, p.output(), want)
		})
	}
	t.Run("anchors, comments and flow style", func(t *testing.T) {
		p := newProject(t, "testdata/small")
		p.write(compiler.ManifestFile, readFile(t, "testdata/small/terse.yaml"))
		p.must()
		sameFiles(t, p.output(), want)
	})
}

func TestFilesOfARemovedToolGo(t *testing.T) {
	t.Parallel()
	p := newProject(t, "testdata/small")
	p.must()
	want, manifest := p.output(), p.read(compiler.ManifestFile)
	p.appendTools(p.must("scaffold", "DeleteLabels"))
	p.must()
	p.read("generated/tools/delete_labels_tool.go")

	p.write(compiler.ManifestFile, manifest)
	p.must()
	sameFiles(t, p.output(), want)
}

func TestAFileThatCannotBeWrittenLeavesTheOthers(t *testing.T) {
	t.Parallel()
	p := newProject(t, "testdata/small")
	p.must()
	p.appendTools(p.must("scaffold", "DeleteLabels"))
	check(t, os.Mkdir(filepath.Join(p.root, "generated/tools/delete_labels_tool.go"), 0o755))
	before := p.snapshot(".")

	_, stderr, status := p.run()
	if contains(t, stderr, "delete_labels_tool.go"); status != 1 {
		t.Errorf("status %d, want 1", status)
	}
	sameFiles(t, p.snapshot("."), before)
}
