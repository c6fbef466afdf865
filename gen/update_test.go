package main

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"origin-mcp/gen/api"
	"origin-mcp/gen/compiler"
	"origin-mcp/spec"
)

const labelTools = `shapes:
  label: [name, color]
calls:
  branches: {operation: ListBranches}
tools:
  - name: list_labels
    description: List labels.
    operation: ListLabels
    readonly: true
    result: [labels: {shape: label}]
  - name: create_label
    description: Add a label.
    operation: CreateLabel
    result: label
  - name: get_repository
    description: Get a repository.
    operation: GetRepo
    readonly: true
    hook: true
    mayUse: [branches]
`

const repositoryHook = `package hooks

import "origin-mcp/generated/tools"

func Branch(repository *tools.OriginRepo) string { return repository.DefaultBranch }
`

// updatable returns a module with the real spec, a few tools and a hook.
func updatable(t *testing.T) project {
	t.Helper()
	p, original := realProject(t), project{t, checkout}
	p.write(compiler.ManifestFile, labelTools)
	p.write("hooks/hooks.go", repositoryHook)
	p.write("go.mod", original.read("go.mod"))
	p.write("go.sum", original.read("go.sum"))
	internal, err := filepath.Abs(filepath.Join(checkout, "internal"))
	check(t, err)
	if err := os.Symlink(internal, filepath.Join(p.root, "internal")); err != nil {
		t.Skipf("the module needs a link to the runtime: %v", err)
	}
	p.must()
	return p
}

func serve(t *testing.T, handler http.HandlerFunc) string {
	t.Helper()
	server := httptest.NewServer(handler)
	t.Cleanup(server.Close)
	return server.URL + "/openapi.yaml"
}

func publish(t *testing.T, document string) string {
	return serve(t, func(w http.ResponseWriter, _ *http.Request) { _, _ = io.WriteString(w, document) })
}

func TestSpecUpdate(t *testing.T) {
	t.Parallel()
	p := updatable(t)
	document := p.read(api.DocumentFile)
	document = replace(t, document, "operationId: OriginService_ListLabels\n", "repository:labels:read", "repository:tags:read")
	document = replace(t, document, "\n    Repo:\n", "      properties:\n", "      properties:\n        stars: {type: integer}\n")
	document = replace(t, document, "operationId: OriginService_CreateLabel\n", "properties:\n", "properties:\n                icon: {type: string, maxLength: 9}\n")
	document = replace(t, document, "\npaths:\n", "", "  /v1/origin/stars:\n    get: {operationId: OriginService_ListStars, responses: {'204': {description: OK}}}\n")
	document = replace(t, document, "\n    Content:\n", "        size:\n", "        size:\n          format: int64\n")
	above, _, _ := strings.Cut(p.read(api.OverlayFile), "A file's size")
	line := 1 + strings.Count(above, "\n")

	contains(t, p.must("spec-update", publish(t, document)), "0 broken tools, 3 changed tools, 1 new operation, ", `.

Changed tools:
  list_labels
    scopes: was [repository:labels:read], is [repository:tags:read]
  create_label
    added parameter icon: string maxLength 9
  get_repository
    added result field stars: integer

New operations with no tool (`+"`go run ./gen scaffold NAME`"+` drafts one):
  ListStars: GET /v1/origin/stars

Overlay actions that are no longer needed:
`, fmt.Sprintf("  spec/overlay.yaml:%d:5: A file's size is a 64-bit integer.\n", line), "\nInstalled spec/origin.openapi.yaml")
	if p.read(api.DocumentFile) != document {
		t.Error("the installed spec is not the published one")
	}
	updated := p.output()
	p.must()
	sameFiles(t, updated, p.output())
}

func TestSpecUpdateAfterARename(t *testing.T) {
	t.Parallel()
	p := updatable(t)
	file := filepath.Join(t.TempDir(), "new spec.yaml")
	check(t, os.WriteFile(file, []byte(replace(t, p.read(api.DocumentFile), "\n    Label:\n", "  color:\n", "  colour:\n")), 0o644))

	stdout, stderr := p.failedUpdate(t, file)
	contains(t, stdout, "2 broken tools, 0 changed tools, 0 new operations, ", ".\n\nBroken tools:\n  create_label: tools.yaml:2:17\n  list_labels: tools.yaml:2:17\n\n")
	contains(t, stderr, `tools.yaml:2:17: unknown result field "color" in Label; did you mean "colour"?`)

	// Now the manifest suits only the new spec.
	p.write(compiler.ManifestFile, replace(t, labelTools, "label:", "color", "color: colour"))
	p.must("spec-update", file)
	contains(t, p.read("generated/tools/shapes.go"), `case "colour":`)
}

func TestSpecUpdateWarnsOfAValueThatIsGone(t *testing.T) {
	t.Parallel()
	p := updatable(t)
	p.appendTools("  - {name: ready, description: Ask., operation: GetPullRequestMergeability, result: [ok: {from: verdict, equals: mergeable}]}\n")
	renamed := replace(t, p.read(api.DocumentFile), "\n    PullRequestMergeability:\n", "- mergeable\n", "- ready\n")
	contains(t, p.must("spec-update", publish(t, renamed)), ", 1 warning.\n", "\nWarnings:\n  tools.yaml:", `"mergeable" is not a value of "ok"`)
}

func TestFailedSpecUpdates(t *testing.T) {
	t.Parallel()
	p := updatable(t)
	document := p.read(api.DocumentFile)
	for name, c := range map[string]struct{ from, want string }{
		"a hook no longer builds": {
			publish(t, replace(t, document, "\n    Repo:\n", "  defaultBranch:\n", "  trunk:\n")),
			filepath.Join("hooks", "hooks.go") + ":5:70: repository.DefaultBranch undefined",
		},
		"a call's operation is gone": {
			publish(t, replace(t, document, "", "OriginService_ListBranches", "OriginService_ListHeads")),
			"Broken tools:\n  get_repository: tools.yaml:4:25\n\n",
		},
		"a dangling reference": {publish(t, replace(t, document, "", "\n    Label:\n", "\n    Labell:\n")), `/openapi.yaml:`},
		"a web page":           {publish(t, "<!DOCTYPE html>\n<p>Sign in.</p>\n"), "/openapi.yaml:1:1: want a YAML mapping"},
		"nothing":              {publish(t, ""), "/openapi.yaml:1:1: the file is empty"},
		"not found":            {serve(t, http.NotFound), "answered 404 Not Found"},
		"no file":              {filepath.Join(p.root, "absent.yaml"), "absent.yaml"},
		"a cut download": {serve(t, func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("Content-Length", fmt.Sprint(len(document)))
			_, _ = io.WriteString(w, document[:len(document)/2])
		}), "unexpected EOF"},
		"no end": {serve(t, func(w http.ResponseWriter, _ *http.Request) {
			for err := error(nil); err == nil; {
				_, err = io.WriteString(w, document)
			}
		}), "is larger than 32 MiB"},
	} {
		t.Run(name, func(t *testing.T) {
			stdout, stderr := p.failedUpdate(t, c.from)
			contains(t, stdout+stderr, c.want)
		})
	}
}

// failedUpdate runs an update that must fail, and change no file.
func (p project) failedUpdate(t *testing.T, from string) (stdout, stderr string) {
	t.Helper()
	before := p.snapshot(".")
	stdout, stderr, status := p.run("spec-update", from)
	if contains(t, stderr, "The old spec stays"); status != 1 {
		t.Errorf("status %d, want 1", status)
	}
	sameFiles(t, p.snapshot("."), before)
	return stdout, stderr
}

// A published spec that has caught up with the overlay must not get anything twice.
func TestTheOverlayLeavesACorrectedSpecAlone(t *testing.T) {
	t.Parallel()
	p := realProject(t)
	corrected := func() string {
		document, err := spec.Load(filepath.Join(p.root, spec.Dir))
		check(t, err)
		data, err := json.MarshalIndent(document, "", " ")
		check(t, err)
		return string(data)
	}
	once := corrected()
	p.write(api.DocumentFile, once)
	if corrected() != once {
		t.Error("an action changes a spec that already has its change; make its target test for that")
	}
	needless, actions := p.load().Program.API.NeedlessActions(), strings.Count(p.read(api.OverlayFile), " target: ")
	if len(needless) != actions {
		t.Errorf("%d of %d actions are found needless", len(needless), actions)
	}
}
