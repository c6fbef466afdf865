// Package emit prints a program: Go source, JSON schemas and reference pages.
// It finds no mistakes: a program from package resolve is fit to print.
package emit

import (
	"errors"
	"path"

	"origin-mcp/gen/model"
)

// Dir is the folder that belongs wholly to the compiler.
const Dir = "generated"

const toolsDir = Dir + "/tools"

// Files maps slash-separated paths, from the repository's root, to contents.
type Files map[string][]byte

// Program prints everything that is generated.
func Program(p *model.Program) (Files, error) {
	files := Files{}
	var errs []error
	add := func(name string) func([]byte, error) {
		return func(content []byte, err error) {
			files[name], errs = content, append(errs, err)
		}
	}
	add(Dir + "/rest/builders.go")(restBuilders(p))
	add(Dir + "/tools.schema.json")(manifestSchema(p))
	add(ExamplesFile)(examplesFile(p))
	add(toolsDir + "/tools.go")(catalogFile(p))
	add(toolsDir + "/hooks.go")(hooksFile(p))
	add(toolsDir + "/client.go")(clientFile(p))
	add(toolsDir + "/operations.go")(operationsFile(p))
	add(toolsDir + "/shapes.go")(shapesFile(p))
	add(toolsDir + "/inputs.go")(inputsFile(p))
	add("docs/tools.md")(toolsPage(p))
	add("docs/manifest.md")(manifestPage())
	for _, t := range p.Tools {
		// The suffix keeps a name that ends in _test or _linux from being special.
		add(path.Join(toolsDir, t.Name+"_tool.go"))(toolFile(t))
		add(path.Join(toolsDir, DefinitionFile(t.Name)))(definition(t))
	}
	return files, errors.Join(errs...)
}

// DefinitionFile is where a tool's entry in tools/list is, beside its Go file.
func DefinitionFile(tool string) string { return "definitions/" + tool + ".json" }
