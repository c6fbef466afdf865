package main

import (
	"encoding/json"
	"fmt"
	"go/ast"
	"go/importer"
	"go/parser"
	"go/token"
	"go/types"
	"io"
	"os"
	"os/exec"
	"path"
	"strings"
	"sync"
	"testing"

	"origin-mcp/gen/api"
	"origin-mcp/gen/compiler"
	"origin-mcp/gen/emit"
)

func resolve(t testing.TB, manifest string, spec *api.API) *compiler.Project {
	t.Helper()
	project, err := compiler.Resolve([]byte(manifest), spec)
	check(t, err)
	return project
}

// typeCheck finds in milliseconds what `go build` would find in seconds, and any
// JSON file that is not valid.
func typeCheck(files emit.Files) error {
	imports := &packages{files: files, positions: token.NewFileSet()}
	for name, content := range files {
		if path.Ext(name) == ".json" && !json.Valid(content) {
			return fmt.Errorf("%s is not JSON", name)
		}
	}
	checking.Lock()
	defer checking.Unlock()
	_, err := imports.Import("origin-mcp/generated/tools")
	return err
}

// packages imports the generated packages from files, and others as compiled.
type packages struct {
	files     emit.Files
	positions *token.FileSet
	rest      *types.Package
}

func (p *packages) Import(importPath string) (checked *types.Package, err error) {
	dir, generated := strings.CutPrefix(importPath, "origin-mcp/"+emit.Dir)
	switch {
	case !generated:
		return compiled().Import(importPath)
	case dir == "/rest" && p.rest != nil:
		return p.rest, nil
	}
	var sources []*ast.File
	for name, content := range p.files {
		if path.Dir(name) == emit.Dir+dir && path.Ext(name) == ".go" {
			source, err := parser.ParseFile(p.positions, name, content, parser.SkipObjectResolution)
			if err != nil {
				return nil, err
			}
			sources = append(sources, source)
		}
	}
	// The client is imported only if some tool uses it, and is checked then.
	if checked, err = (&types.Config{Importer: p}).Check(importPath, p.positions, sources, nil); dir == "/rest" {
		p.rest = checked
	}
	return checked, err
}

// checking guards the importer that compiled returns.
var checking sync.Mutex

var compiled = sync.OnceValue(func() types.Importer {
	list := exec.Command("go", "list", "-export", "-deps", "-f", "{{.ImportPath}} {{.Export}}",
		"embed", "origin-mcp/internal/tool/input", "origin-mcp/internal/tool", "origin-mcp/internal/origin/fanout", "github.com/oapi-codegen/runtime")
	output, err := list.Output()
	exports := map[string]string{}
	for line := range strings.Lines(string(output)) {
		importPath, file, _ := strings.Cut(strings.TrimSpace(line), " ")
		exports[importPath] = file
	}
	return importer.ForCompiler(token.NewFileSet(), "gc", func(importPath string) (io.ReadCloser, error) {
		if err != nil {
			return nil, fmt.Errorf("go list: %w", err)
		}
		return os.Open(exports[importPath])
	})
})
