package main

import (
	"net/http"
	"os/exec"
	"path"
	"regexp"
	"slices"
	"strings"
	"testing"

	yamljson "github.com/oasdiff/yaml"
	"github.com/santhosh-tekuri/jsonschema/v6"

	"origin-mcp/gen/api"
	"origin-mcp/gen/compiler"
)

func TestTheRealManifest(t *testing.T) {
	t.Parallel()
	loaded := project{t, checkout}.load()
	check(t, loaded.Problems.Err())
	program := loaded.Program

	t.Run("no tool reaches a credential", func(t *testing.T) {
		credential := regexp.MustCompile(`(?i)^(access)?token$|secret|privateKey|password`)
		for _, o := range program.API.Operations {
			_, barred := program.Barred[o]
			if o.Reply != nil && slices.ContainsFunc(api.FieldNames(o.Reply.Fields), credential.MatchString) && !barred {
				t.Errorf("%s seems to return a credential, so list it under barred in tools.yaml", o.Name)
			}
			for _, tool := range program.Tools {
				if barred && tool.Reaches(o) {
					t.Errorf("%s reaches %s", tool.Name, o.Name)
				}
			}
		}
	})

	t.Run("what deletes, merges or changes access is confirmed", func(t *testing.T) {
		grave := regexp.MustCompile(`^(Merge|Enable.*AutoMerge|UpdateRepo$)|Grant|Ruleset|Installation|Allowlist|SigningKey|CertificateAuthority`)
		exempt := []string{
			"remove_pull_request_reviewers",   // The hosted server's contract leaves it unconfirmed.
			"disable_pull_request_auto_merge", // It is sent as a DELETE, but deletes nothing.
			"commit_files",                    // It deletes only a branch that it has just made, when the commit fails.
		}
		for _, o := range program.API.Operations {
			if program.Safe[o] || o.Method != http.MethodDelete && !grave.MatchString(o.Name) {
				continue
			}
			for _, tool := range program.Tools {
				if tool.Reaches(o) && !tool.Confirm && !slices.Contains(exempt, tool.Name) {
					t.Errorf("%s reaches %s: give it confirm: true in tools.yaml, or exempt it here with the reason", tool.Name, o.Name)
				}
			}
		}
	})

	t.Run("the compiler names no tool or operation", func(t *testing.T) {
		names := program.API.Names()
		for _, tool := range program.Tools {
			// A name of one word, such as search, is plain English too.
			if strings.Contains(tool.Name, "_") {
				names = append(names, tool.Name)
			}
		}
		named := regexp.MustCompile(`\b(` + strings.Join(names, "|") + `)\b`)
		for file, content := range (project{t, checkout}).snapshot("gen") {
			if !strings.HasSuffix(file, "_test.go") && !strings.HasPrefix(file, path.Join("gen", "testdata")) && named.MatchString(content) {
				t.Errorf("%s names %s", file, named.FindString(content))
			}
		}
	})
}

func TestTheCompilerImportsNothingGenerated(t *testing.T) {
	t.Parallel()
	imports, err := exec.CommandContext(t.Context(), "go", "list", "-deps", ".").Output()
	check(t, err)
	if contains(t, string(imports), "origin-mcp/gen/emit"); strings.Contains(string(imports), "origin-mcp/generated") {
		t.Error("it does, so it cannot run once that folder is deleted")
	}
}

func TestTheSchemaForEditors(t *testing.T) {
	t.Parallel()
	const file = "generated/tools.schema.json"
	p := project{t, checkout}
	manifest, schema := p.read(compiler.ManifestFile), compileSchema(t, p.read(file))
	validate := func(manifest string) error {
		data, err := yamljson.YAMLToJSON([]byte(manifest))
		check(t, err)
		value, err := jsonschema.UnmarshalJSON(strings.NewReader(string(data)))
		check(t, err)
		return schema.Validate(value)
	}
	if !strings.HasPrefix(manifest, "# yaml-language-server: $schema="+file+"\n") {
		t.Error("the manifest's first line does not name the schema")
	}
	check(t, validate(manifest))

	const entry = `
tools:
  - name: labels
    description: Text.
    operation: ListLabels
    readonly: true
    scopes: [repository:labels:read]
    params: [pageSize: {max: 5}]
    result: [labels: [name: {write: always}]]
`
	check(t, validate(entry))
	for right, wrong := range map[string]string{
		"tools:": "tool:", "readonly": "readOnly", "ListLabels": "ListLabel", "labels:read": "label:read", "true": "1",
		"max": "maximum", "write": "wrote", "always": "sometimes", "    description: Text.\n": "",
	} {
		if validate(replace(t, entry, "", right, wrong)) == nil {
			t.Errorf("it accepts %q in place of %q", wrong, right)
		}
	}
}
