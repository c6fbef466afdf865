package demo

import (
	"cmp"
	_ "embed"
	"errors"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"
	"time"

	"github.com/dop251/goja"
	"github.com/dop251/goja/parser"
	esbuild "github.com/evanw/esbuild/pkg/api"
)

//go:embed nodetest.js
var nodeModules string

const (
	testTimeout = 3 * time.Second
	maxCalls    = 1000 // deep
)

// A testResult is the outcome of one test, or of a file that could not be loaded.
type testResult struct {
	name, path string
	failure    string // "" if it passed
	line       int    // of the failure, if known
}

// runTests does what node --test would with JavaScript files, given by path.
// They run in an interpreter that can reach nothing but one another.
func runTests(files map[string]string) (results []testResult) {
	r := &testRunner{vm: goja.New(), files: files}
	r.vm.SetParserOptions(parser.WithSourceMapLoader(func(string) ([]byte, error) { return nil, nil })) // not from disk
	r.vm.SetMaxCallStackSize(maxCalls)
	defer time.AfterFunc(testTimeout, func() { r.vm.Interrupt("the tests took too long") }).Stop()
	var file string
	defer func() {
		// Reading a value can run a script's own code, and goja panics if that throws.
		if recover() != nil {
			r.record(file, file, errors.New("it threw a value that cannot be shown"))
			results = r.results
		}
	}()
	for _, file = range slices.Sorted(maps.Keys(files)) {
		if strings.HasSuffix(file, ".test.js") {
			r.runFile(file)
		}
	}
	return r.results
}

type testRunner struct {
	vm      *goja.Runtime
	files   map[string]string
	modules map[string]goja.Value // the exports of those loaded
	results []testResult
}

func (r *testRunner) runFile(file string) {
	var tests []func()
	declare := func(name string, run goja.Callable) {
		tests = append(tests, func() { r.record(name, file, settled(run(goja.Undefined()))) })
	}
	r.modules = nil
	builtIn, err := r.call("node", nodeModules, r.vm.ToValue(declare))
	if err == nil {
		err = r.vm.ExportTo(builtIn, &r.modules)
	}
	if err == nil {
		_, err = r.load(file)
	}
	if err != nil {
		r.record(file, file, err)
		return
	}
	for _, test := range tests {
		test()
	}
}

// settled returns the error of a test, which may be asynchronous.
func settled(result goja.Value, err error) error {
	if err != nil {
		return err
	}
	if promise, ok := result.Export().(*goja.Promise); ok && promise.State() != goja.PromiseStateFulfilled {
		return fmt.Errorf("its promise was not fulfilled: %v", promise.Result())
	}
	return nil
}

// call evaluates source, which is a function, and calls that.
func (r *testRunner) call(name, source string, args ...goja.Value) (goja.Value, error) {
	value, err := r.vm.RunScript(name, source)
	function, ok := goja.AssertFunction(value)
	if !ok {
		return nil, cmp.Or(err, errors.New(name+" is not a module"))
	}
	return function(goja.Undefined(), args...)
}

// load returns a module's exports.
func (r *testRunner) load(name string) (goja.Value, error) {
	if exports, ok := r.modules[name]; ok {
		if exports == nil {
			return nil, fmt.Errorf("%s imports itself", name)
		}
		return exports, nil
	}
	source, ok := r.files[name]
	if !ok {
		return nil, fmt.Errorf("cannot find the module %s", name)
	}
	built := esbuild.Transform(source, esbuild.TransformOptions{
		Format: esbuild.FormatCommonJS, Target: esbuild.ES2020, Sourcefile: path.Base(name), Sourcemap: esbuild.SourceMapInline,
		Banner: "(function (module, require) {", Footer: "return module.exports })",
	})
	if len(built.Errors) > 0 {
		return nil, fmt.Errorf("%s:%d: %s", name, built.Errors[0].Location.Line, built.Errors[0].Text)
	}
	require := func(wanted string) (goja.Value, error) {
		if strings.HasPrefix(wanted, ".") {
			wanted = path.Join(path.Dir(name), wanted)
		}
		return r.load(wanted)
	}
	r.modules[name] = nil // while it loads
	exports, err := r.call(name, string(built.Code), r.vm.NewObject(), r.vm.ToValue(require))
	r.modules[name] = exports
	return exports, err
}

func (r *testRunner) record(name, file string, err error) {
	result := testResult{name: name, path: file}
	if thrown, ok := errors.AsType[*goja.Exception](err); ok {
		result.failure = strings.TrimPrefix(strings.TrimPrefix(thrown.Value().String(), "Go"), "Error: ")
		for _, frame := range slices.Backward(thrown.Stack()) {
			if at := frame.Position(); at.Filename == file {
				result.line = at.Line
			}
		}
	} else if err != nil {
		result.failure = err.Error()
	}
	if err != nil && result.failure == "" {
		result.failure = "it threw"
	}
	r.results = append(r.results, result)
}
