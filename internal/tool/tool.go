// Package tool is the contract between generated handlers and the server that
// runs them.
package tool

import (
	"origin-mcp/internal/origin/token"
	"origin-mcp/internal/tool/input"
)

// DefaultToolset holds the tools that name no other.
const DefaultToolset = "default"

// A Tool is one entry of tools.yaml, compiled.
type Tool struct {
	Name string
	// Toolsets has one at least.
	Toolsets []string
	// Definition is the tool's entry in a tools/list result, as indented JSON.
	Definition string
	// ReadOnly marks a tool that can reach no write.
	ReadOnly bool
	// Confirm marks one that a person should agree to first.
	Confirm bool
	// Paged marks one with a pageToken of its own, besides those of cut results.
	Paged bool
	// Needs has an entry for each distinct need among the tool's views. The tool
	// is of use to a caller who meets any one.
	Needs []Need
	// Home, if the server sets it, is the repository of a call that names none.
	Home *input.Repository
	// Arguments returns an empty struct, for the arguments of one call.
	Arguments func() Arguments
	// Run does the work, once call.Arguments is filled in.
	Run Handler
}

// A Need is what a credential must be and have for a view to work.
type Need struct {
	// Kinds lists the tokens that Origin accepts; nil if the spec does not say.
	Kinds []token.Kind
	// Scopes leaves out those that such a token always has.
	Scopes []string
	// Git marks a view that always runs the git program.
	Git bool
}

// Arguments are a tool's, as a generated struct.
type Arguments interface {
	input.Reader
	// NamedRepository returns the repository that they name. The name is empty if they name
	// a namespace, and both if neither.
	NamedRepository() (owner, name string)
}
