package rest

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"os"
	"slices"
	"strings"

	"github.com/getkin/kin-openapi/openapi3"
	"github.com/getkin/kin-openapi/openapi3filter"
	"github.com/getkin/kin-openapi/routers"
	"github.com/getkin/kin-openapi/routers/gorillamux"

	"origin-mcp/internal/sandbox/status"
	"origin-mcp/spec"
)

// Routes is the spec, ready to route and check requests.
type Routes struct {
	router routers.Router
	access map[string]spec.Access // by operationId
	// Scopes lists all that each token type can hold.
	Scopes map[string][]string
}

// LoadRoutes reads the embedded spec, by way of a copy in the new directory dir.
func LoadRoutes(dir string) (*Routes, error) {
	if err := os.CopyFS(dir, spec.Files); err != nil {
		return nil, err
	}
	doc, err := spec.Load(dir)
	if err != nil {
		return nil, err
	}
	r := &Routes{access: map[string]spec.Access{}, Scopes: map[string][]string{}}
	paths := openapi3.NewPaths()
	for path, item := range doc.Paths.Map() {
		for _, op := range item.Operations() {
			if err := r.addAccess(op); err != nil {
				return nil, err
			}
			for _, p := range op.Parameters {
				if kind := p.Value.Extensions["x-path-value"]; kind == "segments" || kind == "prefix" {
					path = strings.Replace(path, "{"+p.Value.Name+"}", "{"+p.Value.Name+":.+}", 1)
				}
			}
		}
		paths.Set(path, item)
	}
	for tokenType, scopes := range r.Scopes {
		slices.Sort(scopes)
		r.Scopes[tokenType] = slices.Compact(scopes)
	}
	// The spec uses nothing new in 3.1, and as 3.0 its errors name the field.
	doc.Paths, doc.Servers, doc.OpenAPI = paths, nil, "3.0.3"
	r.router, err = gorillamux.NewRouter(doc)
	return r, err
}

func (r *Routes) addAccess(op *openapi3.Operation) error {
	a, err := spec.AccessOf(op)
	if err != nil {
		return fmt.Errorf("the %s of %s: %w", spec.AccessKey, op.OperationID, err)
	}
	r.access[op.OperationID] = a
	r.Scopes["installation"] = append(r.Scopes["installation"], a.InstallationScopes...)
	for _, tokenType := range a.TokenTypes {
		if !a.Ambient {
			r.Scopes[tokenType] = append(r.Scopes[tokenType], a.Scopes...)
		}
	}
	return nil
}

// Find returns a request's route and its path's values, unescaped. An escaped
// slash is good only in free text: Origin is not known to take one elsewhere.
func (r *Routes) Find(req *http.Request) (*routers.Route, map[string]string, error) {
	route, values, err := r.router.FindRoute(req)
	if errors.Is(err, routers.ErrMethodNotAllowed) {
		return nil, nil, status.Unimplemented.Errorf("method %s is not allowed on this path", req.Method)
	}
	if err != nil {
		return nil, nil, status.Missing("path", req.URL.EscapedPath())
	}
	for name, escaped := range values {
		isText := route.Operation.Parameters.GetByInAndName("path", name).Extensions["x-path-value"] == "text"
		values[name], err = url.PathUnescape(escaped)
		if err != nil || !isText && strings.Contains(strings.ToUpper(escaped), "%2F") {
			return nil, nil, status.Missing("path", req.URL.EscapedPath())
		}
	}
	return route, values, nil
}

// validate checks the call against the spec. Query values are left to the
// handlers, since Origin takes some that their schemas refuse (recursive=yes).
func (c *call) validate() error {
	req := c.request.Clone(c.request.Context())
	req.Body = io.NopCloser(bytes.NewReader(c.body))
	req.Header.Set("Content-Type", "application/json")
	err := openapi3filter.ValidateRequest(req.Context(), &openapi3filter.RequestValidationInput{
		Request: req, PathParams: c.path, Route: c.route,
		Options: &openapi3filter.Options{
			ExcludeRequestQueryParams: true, ExcludeReadOnlyValidations: true, SkipSettingDefaults: true,
			AuthenticationFunc: openapi3filter.NoopAuthenticationFunc,
		},
	})
	if problem, ok := errors.AsType[*openapi3.SchemaError](err); ok {
		field := strings.Join(problem.JSONPointer(), ".")
		if field == "" {
			field = "body"
		}
		return status.Invalid(field, "%s", problem.Reason)
	}
	if err != nil {
		return status.Invalid("body", "%v", err)
	}
	return nil
}
