// Package compiler runs the stages in order, load, resolve and emit, and puts
// the output in place.
package compiler

import (
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"

	"origin-mcp/gen/api"
	"origin-mcp/gen/diag"
	"origin-mcp/gen/emit"
	"origin-mcp/gen/manifest"
	"origin-mcp/gen/model"
	"origin-mcp/gen/resolve"
	"origin-mcp/spec"
)

// ManifestFile is where the manifest is, from the repository's root.
const ManifestFile = "tools.yaml"

// A Project is a manifest that has been resolved against a spec.
type Project struct {
	Manifest *manifest.Manifest
	// Program lacks whatever the Problems kept from being understood.
	Program  *model.Program
	Problems diag.List
	// Warnings are likely mistakes, which stop nothing.
	Warnings diag.List
}

// Load reads the manifest and the spec under root. A mistake that leaves either
// unreadable is the error; the others are the project's Problems.
func Load(root string) (*Project, error) {
	loaded, err := api.Load(filepath.Join(root, spec.Dir), api.DocumentFile)
	if err != nil {
		return nil, err
	}
	return LoadWith(root, loaded)
}

// LoadWith is [Load] for a spec from elsewhere.
func LoadWith(root string, spec *api.API) (*Project, error) {
	data, err := os.ReadFile(filepath.Join(root, ManifestFile))
	if err != nil {
		return nil, err
	}
	return Resolve(data, spec)
}

// Resolve is [Load] for a manifest's text.
func Resolve(data []byte, spec *api.API) (*Project, error) {
	p := new(Project)
	if p.Manifest = manifest.Parse(ManifestFile, data, &p.Problems, &p.Warnings); p.Manifest == nil {
		return nil, p.Problems.Err()
	}
	p.Program = resolve.Program(p.Manifest, spec, &p.Problems, &p.Warnings)
	p.Problems, p.Warnings = p.Problems.Sorted(), p.Warnings.Sorted()
	return p, nil
}

// Emit returns the project's output, or else its problems, and writes nothing.
func (p *Project) Emit() (emit.Files, error) {
	if err := p.Problems.Err(); err != nil {
		return nil, err
	}
	return emit.Program(p.Program)
}

// ProblemsOf returns the mistakes that one tool runs into, whether in its own
// entry or in the shapes and calls that it shares with others.
func (p *Project) ProblemsOf(tool manifest.Tool) diag.List {
	alone := *p.Manifest
	alone.Tools, alone.Calls, alone.Groups = nil, nil, nil
	var general, all diag.List
	resolve.Program(&alone, p.Program.API, &general, new(diag.List))

	uses := manifest.Values(slices.Concat(tool.Uses, tool.MayUse))
	for _, view := range tool.Views {
		uses = append(uses, manifest.Values(slices.Concat(view.Value.Uses, view.Value.MayUse))...)
	}
	for _, group := range slices.Backward(p.Manifest.Groups) { // A group may hold earlier ones.
		if slices.Contains(uses, group.Key.Value) {
			uses, alone.Groups = append(uses, manifest.Values(group.Value)...), slices.Insert(alone.Groups, 0, group)
		}
	}
	alone.Tools = []manifest.Tool{tool}
	alone.Calls = slices.DeleteFunc(slices.Clone(p.Manifest.Calls), func(call manifest.Entry[manifest.Call]) bool {
		return !slices.Contains(uses, call.Key.Value)
	})
	resolve.Program(&alone, p.Program.API, &all, new(diag.List))
	return slices.DeleteFunc(all.Sorted(), func(problem diag.Problem) bool {
		return slices.ContainsFunc(general, problem.Is) || !slices.ContainsFunc(p.Problems, problem.Is)
	})
}

// Generate compiles the inputs under root, and writes the output there.
func Generate(root string, warnings io.Writer) error {
	project, err := Load(root)
	if err != nil {
		return err
	}
	if project.Warnings != nil {
		fmt.Fprintln(warnings, project.Warnings)
	}
	files, err := project.Emit()
	if err != nil {
		return err
	}
	return Write(root, files)
}
