package api

import (
	"context"
	"encoding/json"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/getkin/kin-openapi/openapi3"
	"go.yaml.in/yaml/v4"

	"origin-mcp/gen/diag"
)

// kin-openapi stops at the first mistake, and does not say where it is. The
// checks in this file find the lines.

// checkText reports the keys that are given twice under n, and the references
// that lead nowhere or out of the spec.
func (a *API) checkText(s *source, n *yaml.Node, problems *diag.List) {
	for i, child := range n.Content {
		if n.Kind != yaml.MappingNode || i%2 == 1 {
			a.checkText(s, child, problems)
			continue
		}
		if last, _ := s.child(n, child.Value); last != child {
			problems.Addf(s.file.At(last), "the key %q is given twice", child.Value)
		}
		if value := n.Content[i+1]; child.Value == "$ref" && value.Kind == yaml.ScalarNode {
			a.checkRef(value.Value, s.file.At(value), problems)
		}
	}
}

func (a *API) checkRef(ref string, pos diag.Pos, problems *diag.List) {
	at := refLocation(ref)
	if !strings.HasPrefix(ref, "#/") {
		problems.Addf(pos, "the $ref %q leads out of the spec, which must be one file", ref)
	} else if target, _ := a.source.find(at); target == nil {
		problems.Unknown(pos, "$ref target", at[len(at)-1], a.source.names(at[:len(at)-1]))
	}
}

// explain reports why the spec in dir did not load.
func (a *API) explain(failure error, dir string, overlay *source, problems *diag.List) {
	a.checkForm(problems, Location{"components", "schemas"}, func() any { return new(openapi3.SchemaRef) })
	for _, route := range a.source.names(Location{"paths"}) {
		a.checkForm(problems, Location{"paths", route}, func() any { return new(openapi3.Operation) })
	}
	// Only now, since a reference may be to something that the overlay adds.
	a.checkText(overlay, overlay.root, problems)
	if len(*problems) > 0 {
		return
	}
	culprit := a.source
	if !strings.HasPrefix(failure.Error(), "failed to load OpenAPI") {
		culprit = overlay
	}
	// The folder may be a temporary one.
	reason := strings.NewReplacer(dir+string(filepath.Separator), "", "\n", "; ").Replace(failure.Error())
	problems.Addf(culprit.file.Start(), "%s", reason)
}

// checkForm reports the mappings under a location that do not decode.
func (a *API) checkForm(problems *diag.List, parent Location, target func() any) {
	for _, name := range a.source.names(parent) {
		if node, pos := a.source.find(parent.to(name)); node.Kind == yaml.MappingNode {
			if err := json.Unmarshal(jsonOf(node), target()); err != nil {
				problems.Addf(pos, "not valid OpenAPI: %s", strings.TrimPrefix(err.Error(), "json: "))
			}
		}
	}
}

// validate reports what kin-openapi finds wrong with the loaded document.
func (a *API) validate(problems *diag.List) {
	// Published examples are written by hand, and no tool depends on them.
	options := []openapi3.ValidationOption{openapi3.DisableExamplesValidation()}
	if a.document.IsOpenAPI31OrLater() {
		options = append(options, openapi3.IsOpenAPI31OrLater())
	}
	ctx := openapi3.WithValidationOptions(context.Background(), options...)
	whole := a.document.Validate(ctx)
	if whole == nil {
		return
	}
	if a.document.Components != nil {
		culprits := map[string][]Location{}
		for name, schema := range a.document.Components.Schemas {
			if err := schema.Validate(ctx); err != nil {
				culprits[err.Error()] = append(culprits[err.Error()], Location{"components", "schemas", name})
			}
		}
		for reason, schemas := range culprits {
			for _, at := range a.innermost(schemas) {
				a.invalid(problems, at, reason)
			}
		}
	}
	if len(*problems) == 0 {
		for route, item := range a.document.Paths.Map() {
			for method := range item.Operations() {
				a.validateOperation(ctx, route, method, item, problems)
			}
		}
	}
	if len(*problems) == 0 {
		a.convert(problems) // It finds an operationId that is used twice.
	}
	if len(*problems) == 0 {
		a.invalid(problems, nil, whole.Error())
	}
}

func (a *API) validateOperation(ctx context.Context, route, method string, item *openapi3.PathItem, problems *diag.List) {
	at, operation := Location{"paths", route, strings.ToLower(method)}, item.GetOperation(method)
	for i, parameter := range operation.Parameters {
		if err := parameter.Validate(ctx); err != nil {
			a.invalid(problems, at.to("parameters", strconv.Itoa(i)), err.Error())
			return
		}
	}
	alone := &openapi3.PathItem{Parameters: item.Parameters}
	alone.SetOperation(method, operation)
	if err := openapi3.NewPaths(openapi3.WithPath(route, alone)).Validate(ctx); err != nil {
		a.invalid(problems, at, err.Error())
	}
}

func (a *API) invalid(problems *diag.List, at Location, reason string) {
	reason, _, _ = strings.Cut(reason, "\n")
	problems.Addf(a.Pos(at), "not valid OpenAPI: %s", reason)
}

// innermost drops the schemas that fail alike only because they refer to another
// of them, unless that would leave none.
func (a *API) innermost(schemas []Location) []Location {
	inner := slices.DeleteFunc(slices.Clone(schemas), func(at Location) bool {
		text, _ := json.Marshal(a.document.Components.Schemas[at[2]]) // It was read from JSON.
		return slices.ContainsFunc(schemas, func(other Location) bool {
			return other[2] != at[2] && strings.Contains(string(text), `"#/components/schemas/`+other[2]+`"`)
		})
	})
	if len(inner) == 0 {
		return schemas
	}
	return inner
}
