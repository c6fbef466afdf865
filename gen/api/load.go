package api

import (
	"errors"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"origin-mcp/gen/diag"
	"origin-mcp/spec"
)

// DocumentFile is where the installed spec is, from the repository's root.
var DocumentFile = path.Join(spec.Dir, spec.Document)

// Load reads and validates the spec in dir, with its overlay. Messages call the
// document name. The error is a [diag.List] if either file has mistakes.
func Load(dir, name string) (*API, error) {
	documentText, documentErr := os.ReadFile(filepath.Join(dir, spec.Document))
	overlayText, overlayErr := os.ReadFile(filepath.Join(dir, spec.Overlay))
	if err := errors.Join(documentErr, overlayErr); err != nil {
		return nil, err
	}
	var problems diag.List
	a := &API{byName: map[string]*Operation{}, source: parseSource(name, documentText, &problems)}
	overlay := parseSource(OverlayFile, overlayText, &problems)
	if a.source == nil || overlay == nil {
		return nil, problems.Err()
	}
	a.published = sync.OnceValue(func() any { return values(jsonOf(a.source.root)) })
	a.actions = readActions(overlay, &problems)
	if node, pos := a.source.find(Location{"openapi"}); node == nil || !strings.HasPrefix(node.Value, "3.") {
		problems.Addf(pos, "not an OpenAPI 3 document, which has a key such as openapi: 3.1.0")
	}
	a.checkText(a.source, a.source.root, &problems)
	if len(problems) > 0 {
		return nil, problems.Err()
	}

	var err error
	if a.document, err = spec.Load(dir); err != nil {
		a.explain(err, dir, overlay, &problems)
		return nil, problems.Err()
	}
	a.validate(&problems)
	if len(problems) == 0 {
		a.convert(&problems)
	}
	return a, problems.Err()
}

func (a *API) convert(problems *diag.List) {
	converter := newConverter()
	for _, route := range slices.Sorted(maps.Keys(a.document.Paths.Map())) {
		item := a.document.Paths.Value(route)
		for _, method := range slices.Sorted(maps.Keys(item.Operations())) {
			a.add(converter.operation(route, method, item), item.GetOperation(method).OperationID, problems)
		}
	}
	slices.Sort(a.Scopes)
	a.Scopes = slices.Compact(a.Scopes)
}

func (a *API) add(o *Operation, id string, problems *diag.List) {
	switch first := a.byName[o.Name]; {
	case o.Name == "":
		problems.Addf(a.Pos(o.At), "%s %s has no operationId; give it one in %s", o.Method, o.Path, OverlayFile)
	case first != nil:
		problems.Addf(a.Pos(o.At.to("operationId")), "the operationId %q is also that of %s %s; rename one in %s",
			id, first.Method, first.Path, OverlayFile)
	default:
		a.byName[o.Name], a.byName[id] = o, o
		a.Operations = append(a.Operations, o)
		a.Scopes = append(a.Scopes, o.Scopes...)
	}
}
