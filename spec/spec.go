// Package spec holds Origin's OpenAPI document and our corrections to it.
package spec

import (
	"embed"
	"errors"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/getkin/kin-openapi/openapi3"
	"github.com/oapi-codegen/oapi-codegen/v2/pkg/util"
	"go.yaml.in/yaml/v4"
)

// Dir is this folder, from the repository's root.
const Dir = "spec"

// The names of the two files, in this folder and in [Files].
const (
	Document = "origin.openapi.yaml"
	Overlay  = "overlay.yaml"
)

// Files holds the document and any overlay, for programs that run outside the checkout.
//
//go:embed *.yaml
var Files embed.FS

// Load reads the document in dir and applies the overlay beside it, which may be
// absent or empty. An action that matches nothing is no error: a newer document
// may not need it.
func Load(dir string) (*openapi3.T, error) {
	var options util.LoadSwaggerWithOverlayOpts
	if overlay := filepath.Join(dir, Overlay); !isEmpty(overlay) {
		options.Path = overlay
	}
	return util.LoadSwaggerWithOverlay(filepath.Join(dir, Document), options)
}

// isEmpty reports whether an overlay is absent or has no actions, both of which
// oapi-codegen refuses. One that cannot be read is left for it to explain.
func isEmpty(overlay string) bool {
	text, err := os.ReadFile(overlay)
	if err != nil {
		return errors.Is(err, fs.ErrNotExist)
	}
	var content struct{ Actions []yaml.Node }
	return yaml.Unmarshal(text, &content) == nil && len(content.Actions) == 0
}
