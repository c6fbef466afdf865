package api

import (
	"encoding/json"
	"path/filepath"
	"strings"

	"github.com/getkin/kin-openapi/openapi3"
	"go.yaml.in/yaml/v4"

	"origin-mcp/gen/diag"
)

// kin-openapi stops at the first mistake, and does not say where it is. The
// checks in this file find the lines. Its validation is not used: that refuses a
// whole spec for flaws, such as a bad example, on which no tool depends.

// checkText reports the keys that are given twice under n, and the references
// that lead nowhere or out of the spec.
func (a *API) checkText(s *source, n *yaml.Node, problems *diag.List) {
	for i, child := range n.Content {
		if n.Kind == yaml.MappingNode && i%2 == 1 && holdsData(n.Content[i-1].Value) {
			continue
		}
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

// holdsData reports whether a key's value is free of form, so that a $ref in it
// is not one.
func holdsData(key string) bool {
	return key == "example" || key == "examples" || strings.HasPrefix(key, "x-")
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
