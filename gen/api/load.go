package api

import (
	"context"
	"fmt"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/getkin/kin-openapi/openapi3"

	"origin-mcp/gen/diag"
	"origin-mcp/spec"
)

// Load reads and validates the spec in dir, with its overlay.
func Load(dir string) (*API, error) {
	data, err := os.ReadFile(filepath.Join(dir, spec.Document))
	if err != nil {
		return nil, err
	}
	a := &API{byName: map[string]*Operation{}, source: newSource(path.Join("spec", spec.Document), data)}
	document, err := spec.Load(dir)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", a.source.file.Name, err)
	}

	var problems diag.List
	converter := newConverter()
	for _, route := range slices.Sorted(maps.Keys(document.Paths.Map())) {
		item := document.Paths.Value(route)
		for _, method := range slices.Sorted(maps.Keys(item.Operations())) {
			a.add(converter.operation(route, method, item), item.GetOperation(method).OperationID, &problems)
		}
	}
	slices.Sort(a.Scopes)
	a.Scopes = slices.Compact(a.Scopes)
	if len(problems) == 0 {
		a.validate(document, &problems)
	}
	return a, problems.Err()
}

func (a *API) add(o *Operation, id string, problems *diag.List) {
	switch first := a.byName[o.Name]; {
	case id == "":
		problems.Addf(a.Pos(o.At), "%s %s has no operationId; give it one in %s", o.Method, o.Path, spec.Overlay)
	case first != nil:
		problems.Addf(a.Pos(o.At.to("operationId")), "the operationId %q is also that of %s %s; rename one in %s",
			id, first.Method, first.Path, spec.Overlay)
	default:
		a.byName[o.Name], a.byName[id] = o, o
		a.Operations = append(a.Operations, o)
		a.Scopes = append(a.Scopes, o.Scopes...)
	}
}

// validate reports what kin-openapi finds wrong. Its error has no position, so
// the parts are validated one by one to find the culprit.
func (a *API) validate(document *openapi3.T, problems *diag.List) {
	// Published examples are written by hand, and no tool depends on them.
	ctx := openapi3.WithValidationOptions(context.Background(), openapi3.DisableExamplesValidation())
	whole := document.Validate(ctx)
	if whole == nil {
		return
	}
	report := func(at Location, err error) {
		if err != nil {
			reason, _, _ := strings.Cut(err.Error(), "\n")
			problems.Addf(a.Pos(at), "not valid OpenAPI: %s", reason)
		}
	}
	if document.Components != nil {
		for name, schema := range document.Components.Schemas {
			report(Location{"components", "schemas", name}, schema.Validate(ctx))
		}
	}
	if len(*problems) == 0 {
		for route, item := range document.Paths.Map() {
			report(Location{"paths", route}, openapi3.NewPaths(openapi3.WithPath(route, item)).Validate(ctx))
		}
	}
	if len(*problems) == 0 {
		report(nil, whole)
	}
}
