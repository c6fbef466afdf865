package main

import (
	"bufio"
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/getkin/kin-openapi/openapi3"
	"github.com/getkin/kin-openapi/openapi3filter"
	"github.com/getkin/kin-openapi/routers"
	"github.com/santhosh-tekuri/jsonschema/v6"

	"origin-mcp/gen/api"
	"origin-mcp/gen/compiler"
	"origin-mcp/gen/emit"
	"origin-mcp/internal/test/madeup"
	"origin-mcp/spec"
)

// A rig is a project's tools, built and running, with a stub in Origin's place.
// The stub knows the spec only as kin-openapi reads it.
type rig struct {
	files    emit.Files
	document *openapi3.T
	calls    *json.Encoder
	answers  *bufio.Reader
	// turn hands an exchange to the stub, which hands it back filled in.
	turn chan *exchange
}

// An exchange is one tool call, as both the caller and the stub saw it.
type exchange struct {
	route *routers.Route
	// reply is what the stub answers with, unless it is empty.
	reply  string
	status int

	requests   int
	uri, body  string
	pathValues map[string]string
	invalid    error

	Result, Error string
}

// unoptimised makes generated code quicker to build.
const unoptimised = "-gcflags=origin-mcp/generated/...=-N -l"

func newRig(t *testing.T, p project) *rig {
	t.Helper()
	r := &rig{files: emit.Files{}, turn: make(chan *exchange, 1)}
	p.must()
	for name, content := range p.output() {
		r.files[name] = []byte(content)
	}
	driver := filepath.Join(t.TempDir(), "driver.exe")
	check(t, compiler.Build(t.Context(), checkout, r.files, unoptimised, "-o", driver, "./gen/testdata/driver"))
	var err error
	r.document, err = spec.Load(filepath.Join(p.root, spec.Dir))
	check(t, err)

	stub := httptest.NewServer(r)
	t.Cleanup(stub.Close)
	process := exec.Command(driver, stub.URL)
	process.Stderr = os.Stderr
	stdin, err := process.StdinPipe()
	check(t, err)
	stdout, err := process.StdoutPipe()
	check(t, err)
	check(t, process.Start())
	t.Cleanup(func() {
		stdin.Close()
		check(t, process.Wait())
	})
	r.calls, r.answers = json.NewEncoder(stdin), bufio.NewReader(stdout)
	return r
}

func (r *rig) route(o *api.Operation) *routers.Route {
	item := r.document.Paths.Value(o.Path)
	return &routers.Route{Spec: r.document, Path: o.Path, PathItem: item, Method: o.Method, Operation: item.GetOperation(o.Method)}
}

// call runs a tool, which must succeed by sending the exchange's route one valid
// request.
func (r *rig) call(t *testing.T, tool, arguments string, e *exchange) {
	t.Helper()
	r.turn <- e
	check(t, r.calls.Encode(map[string]any{"tool": tool, "arguments": json.RawMessage(arguments)}))
	line, err := r.answers.ReadBytes('\n')
	check(t, err)
	check(t, json.Unmarshal(line, <-r.turn))
	if e.Error != "" || e.invalid != nil || e.requests != 1 {
		t.Fatalf("%s(%s) made %d requests\nthe last: %s %s\nwhat the stub found wrong: %v\nthe tool's error: %s",
			tool, arguments, e.requests, e.uri, e.body, e.invalid, e.Error)
	}
}

func (r *rig) ServeHTTP(w http.ResponseWriter, request *http.Request) {
	e := <-r.turn
	defer func() { r.turn <- e }()
	body, _ := io.ReadAll(request.Body)
	request.Body = io.NopCloser(bytes.NewReader(body))
	e.requests, e.uri, e.body = e.requests+1, request.RequestURI, string(body)
	if e.pathValues = matchPath(e.route.Path, request.URL.Path); e.pathValues == nil || request.Method != e.route.Method {
		e.invalid = fmt.Errorf("want %s %s, not a %s", e.route.Method, e.route.Path, request.Method)
	} else {
		e.invalid = openapi3filter.ValidateRequest(request.Context(), &openapi3filter.RequestValidationInput{
			Request: request, PathParams: e.pathValues, Route: e.route,
			Options: &openapi3filter.Options{SkipSettingDefaults: true, AuthenticationFunc: openapi3filter.NoopAuthenticationFunc},
		})
	}
	w.WriteHeader(e.status)
	_, _ = io.WriteString(w, e.reply)
}

var placeholder = regexp.MustCompile(`\{([^}]+)\}`)

// matchPath returns the values in a path, or nil if it is not of the route.
func matchPath(route, path string) map[string]string {
	literals := placeholder.Split(route, -1)
	for i := range literals {
		literals[i] = regexp.QuoteMeta(literals[i])
	}
	found := regexp.MustCompile("^" + strings.Join(literals, "([^/:]+)") + "$").FindStringSubmatch(path)
	if found == nil {
		return nil
	}
	values := map[string]string{}
	for i, name := range placeholder.FindAllStringSubmatch(route, -1) {
		values[name[1]] = found[i+1]
	}
	return values
}

// success returns the exchange in which the route answers with its first success.
func success(route *routers.Route, source *madeup.Source) *exchange {
	e := &exchange{route: route}
	e.status, e.reply = source.Success(route.Operation)
	return e
}

func encode(t *testing.T, value any) string {
	t.Helper()
	data, err := json.Marshal(value)
	check(t, err)
	return string(data)
}

// leaves maps the path of each single value in a JSON text to that value, with
// no regard to whether a number is in quotes.
func leaves(t *testing.T, text string) map[string]string {
	t.Helper()
	found := map[string]string{}
	var walk func(path string, value any)
	walk = func(path string, value any) {
		switch value := value.(type) {
		case map[string]any:
			for key, member := range value {
				walk(path+"/"+key, member)
			}
		case []any:
			for i, item := range value {
				walk(path+"/"+strconv.Itoa(i), item)
			}
		default:
			found[path] = fmt.Sprint(value)
		}
	}
	if text != "" {
		value, err := jsonschema.UnmarshalJSON(strings.NewReader(text))
		check(t, err)
		walk("", value)
	}
	return found
}
