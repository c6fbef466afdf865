package e2e

import (
	"net/http"
	"net/http/httptest"
	"os"
	"slices"
	"strings"
	"sync"
	"testing"

	"origin-mcp/gen/compiler"
	"origin-mcp/gen/model"
	"origin-mcp/internal/sandbox/rest"
	"origin-mcp/internal/test/e2e/harness"
)

var loadProject = sync.OnceValues(func() (*compiler.Project, error) { return compiler.Load(harness.Root()) })

// program returns what the compiler makes of tools.yaml.
func program(t *testing.T) *model.Program {
	t.Helper()
	project, err := loadProject()
	harness.Must(t, err)
	return project.Program
}

// viewOf returns what the compiler makes of a row's tool and view.
func viewOf(t *testing.T, r row) (*model.Tool, *model.View) {
	tools := program(t).Tools
	entry := tools[slices.IndexFunc(tools, func(entry *model.Tool) bool { return entry.Name == r.tool })]
	return entry, entry.Views[max(0, slices.IndexFunc(entry.Views, func(v *model.View) bool { return v.Name == r.view() }))]
}

var loadRoutes = sync.OnceValues(func() (*rest.Routes, error) {
	dir, err := os.MkdirTemp("", "origin-spec-")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(dir)
	return rest.LoadRoutes(dir)
})

func specRoutes(t *testing.T) *rest.Routes {
	t.Helper()
	routes, err := loadRoutes()
	harness.Must(t, err)
	return routes
}

// isWrite reports whether a request can change anything. path is as in [harness.Request].
func isWrite(t *testing.T, method, path string) bool {
	if method == http.MethodGet || strings.HasSuffix(path, "/git-upload-pack") {
		return false
	}
	route, _, err := specRoutes(t).Find(httptest.NewRequest(method, harness.APIPrefix+path, nil))
	return err != nil || !program(t).Safe[program(t).API.Operation(route.Operation.OperationID)]
}
