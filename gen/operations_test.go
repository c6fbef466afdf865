package main

import (
	"encoding/json"
	"fmt"
	"maps"
	"net/url"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/getkin/kin-openapi/openapi3"
	"github.com/google/go-cmp/cmp"
	"github.com/santhosh-tekuri/jsonschema/v6"

	"origin-mcp/gen/api"
	"origin-mcp/gen/compiler"
	"origin-mcp/gen/emit"
	"origin-mcp/internal/test/madeup"
)

func TestEveryOperation(t *testing.T) {
	t.Parallel()
	const archive, credential = "it answers with application/gzip", "it is barred because it returns a credential"
	_, working := everyOperation(t, realProject(t), map[string]string{
		"GetRepoTarball": archive, "GetRepoTarball_2": archive,
		"CreateInstallationAccessToken": credential, "CreateInstallationUserToken": credential,
	})
	if working < 110 {
		t.Errorf("%d operations work, want at least 110", working)
	}
}

func TestEveryOperationOfAPublishedSpec(t *testing.T) {
	t.Parallel()
	document, err := os.ReadFile(checkout + "/../shared/origin/published-2026-08-19.yaml")
	if err != nil {
		t.Skipf("Cursor's own file is not part of the repository: %v", err)
	}
	p := newProject(t, "testdata/published")
	p.write(api.DocumentFile, string(document))
	if _, working := everyOperation(t, p, nil); working != strings.Count(string(document), "operationId:") {
		t.Errorf("only %d operations work", working)
	}
}

// everyOperation appends the least entry for each operation to the manifest.
// Those in refused must be, for the given reason; the others must work.
func everyOperation(t *testing.T, p project, refused map[string]string) (_ *rig, working int) {
	t.Helper()
	program, manifest := p.load().Program, p.read(compiler.ManifestFile)
	var all, usable string
	for _, o := range program.API.Operations {
		entry := fmt.Sprintf("\n  - {name: %s, description: %q, operation: %q, readonly: %t}\n", leastName(program.API, o), "It: "+o.Description, o.Name, program.Safe[o])
		if all += entry; refused[o.Name] == "" {
			usable += entry
		}
	}

	if len(refused) > 0 {
		p.write(compiler.ManifestFile, manifest+all)
		problems := p.load().Problems
		if len(problems) != len(refused) {
			t.Fatalf("want %d refusals, got:\n%v", len(refused), problems)
		}
		for name, reason := range refused {
			contains(t, problems.Error(), "operation "+name+" cannot be a tool: "+reason)
		}
	}

	p.write(compiler.ManifestFile, manifest+usable)
	r := newRig(t, p)
	for _, o := range program.API.Operations {
		if refused[o.Name] == "" && t.Run(o.Name, func(t *testing.T) { r.exercise(t, leastName(program.API, o), o) }) {
			working++
		}
	}
	t.Logf("%d of %d operations work, and %d are refused", working, len(program.API.Operations), len(refused))
	return r, working
}

func leastName(spec *api.API, o *api.Operation) string {
	return fmt.Sprint("any_", slices.Index(spec.Operations, o))
}

type definition struct {
	Description  string
	InputSchema  *openapi3.Schema
	OutputSchema json.RawMessage
}

func (r *rig) definition(t *testing.T, tool string) (d definition) {
	t.Helper()
	check(t, json.Unmarshal(r.files["generated/tools/"+emit.DefinitionFile(tool)], &d))
	return d
}

// exercise calls a tool with its required arguments, and then with all. Exactly
// those must reach the stub, and all of the stub's reply must reach the result.
func (r *rig) exercise(t *testing.T, tool string, o *api.Operation) {
	definition := r.definition(t, tool)
	outputSchema := compileSchema(t, string(definition.OutputSchema))
	contains(t, string(r.files["docs/tools.md"]), "\n## "+tool+"\n")

	if !slices.Contains(api.FieldNames(o.QueryParams), "pageToken") {
		delete(definition.InputSchema.Properties, "pageToken") // It is for cut results, and the server's chain takes it.
	}
	for _, all := range []bool{false, true} {
		s := &madeup.Source{All: all, Text: func(_ *openapi3.Schema, n int) string { return fmt.Sprintf("é & %d", n) }}
		arguments := encode(t, s.Value(definition.InputSchema))
		e := success(r.route(o), s)
		r.call(t, tool, arguments, e)

		given := slices.Sorted(maps.Values(leaves(t, arguments)))
		if diff := cmp.Diff(given, e.received(t)); diff != "" {
			t.Errorf("%s became %s %s (-given +sent):\n%s", arguments, e.uri, e.body, diff)
		}
		result, err := jsonschema.UnmarshalJSON(strings.NewReader(e.Result))
		check(t, err)
		check(t, outputSchema.Validate(result))
		if diff := cmp.Diff(leaves(t, asResult(o, e.reply)), leaves(t, e.Result)); diff != "" {
			t.Errorf("the result is not the reply (-reply +result):\n%s", diff)
		}
	}
}

// received lists all the values in the request, sorted.
func (e *exchange) received(t *testing.T) []string {
	values := slices.AppendSeq(slices.Collect(maps.Values(leaves(t, e.body))), maps.Values(e.pathValues))
	address, err := url.Parse(e.uri)
	check(t, err)
	for _, list := range address.Query() {
		for _, value := range list {
			values = append(values, strings.FieldsFunc(value, func(r rune) bool { return r == ',' || r == '|' })...)
		}
	}
	slices.Sort(values)
	return values
}

// asResult wraps a reply that is not an object with known members.
func asResult(o *api.Operation, reply string) string {
	switch {
	case reply == "":
		return `{"status":"completed"}`
	case reply[0] == '[':
		return `{"items":` + reply + `}`
	case o.Reply.Kind == api.FreeForm:
		return `{"result":` + reply + `}`
	}
	return reply
}

func compileSchema(t *testing.T, text string) *jsonschema.Schema {
	t.Helper()
	document, err := jsonschema.UnmarshalJSON(strings.NewReader(text))
	check(t, err)
	schemas := jsonschema.NewCompiler()
	check(t, schemas.AddResource("schema.json", document))
	schema, err := schemas.Compile("schema.json")
	check(t, err)
	return schema
}
