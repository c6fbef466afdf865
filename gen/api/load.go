package api

import (
	"cmp"
	"errors"
	"io/fs"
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

// Load reads the spec in dir, with any overlay. Messages call the document name.
// The error is a [diag.List] if either file cannot be read as a whole. A mistake
// within an operation is only one of its Obstacles.
func Load(dir, name string) (*API, error) {
	documentText, documentErr := os.ReadFile(filepath.Join(dir, spec.Document))
	overlayText, overlayErr := ReadOverlay(dir)
	if err := errors.Join(documentErr, overlayErr); err != nil {
		return nil, err
	}
	var problems diag.List
	a := &API{byName: map[string]*Operation{}, source: parseSource(diag.ParseYAML, name, documentText, &problems)}
	overlay := parseSource(diag.ParseOptionalYAML, OverlayFile, overlayText, &problems)
	if len(problems) > 0 {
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
	a.convert()
	return a, nil
}

// ReadOverlay returns the text of the overlay in dir, which is empty if there is none.
func ReadOverlay(dir string) ([]byte, error) {
	text, err := os.ReadFile(filepath.Join(dir, spec.Overlay))
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	return text, err
}

func (a *API) convert() {
	converter := newConverter()
	for _, route := range slices.Sorted(maps.Keys(a.document.Paths.Map())) {
		item := a.document.Paths.Value(route)
		for _, method := range slices.Sorted(maps.Keys(item.Operations())) {
			a.add(converter.operation(route, method, item), item.GetOperation(method).OperationID)
		}
	}
	slices.Sort(a.Scopes)
	a.Scopes = slices.Compact(a.Scopes)
}

func (a *API) add(o *Operation, id string) {
	if first := a.byName[o.Name]; first != nil {
		first.obstacle(o.At.to("operationId"), "%s %s and %s %s both have that name; rename one in %s", first.Method, first.Path, o.Method, o.Path, OverlayFile)
		a.byName[id] = first
		return
	}
	if o.Name == "" {
		o.Name = o.Method + " " + o.Path
		o.obstacle(o.At, "it has no operationId; give it one in %s", OverlayFile)
	}
	a.byName[o.Name], a.byName[cmp.Or(id, o.Name)] = o, o
	a.Operations = append(a.Operations, o)
	a.Scopes = append(a.Scopes, o.Scopes...)
}
