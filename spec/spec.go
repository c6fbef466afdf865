// Package spec holds Origin's OpenAPI document and our corrections to it.
package spec

import (
	"embed"
	"path/filepath"

	"github.com/getkin/kin-openapi/openapi3"
	"github.com/oapi-codegen/oapi-codegen/v2/pkg/util"
)

// Dir is this folder, from the repository's root.
const Dir = "spec"

// The names of the two files, in this folder and in [Files].
const (
	Document = "origin.openapi.yaml"
	Overlay  = "overlay.yaml"
)

// Files holds both files, for programs that run outside the checkout.
//
//go:embed origin.openapi.yaml overlay.yaml
var Files embed.FS

// Load reads the document in dir and applies the overlay beside it. An action
// that matches nothing is no error: a newer document may not need it.
func Load(dir string) (*openapi3.T, error) {
	return util.LoadSwaggerWithOverlay(filepath.Join(dir, Document), util.LoadSwaggerWithOverlayOpts{
		Path: filepath.Join(dir, Overlay),
	})
}
