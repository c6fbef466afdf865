package main

import (
	"testing"

	"origin-mcp/gen/compiler"
)

func TestAHookBorrowsParametersFromItsCalls(t *testing.T) {
	t.Parallel()
	p := newProject(t, "testdata/small")
	p.write(compiler.ManifestFile, `repository: {owner: [ownerSlug], name: [repoName]}
calls:
  list: {operation: ListLabels}
  create: {operation: CreateLabel, params: [title, weight, color: style.color]}
tools:
  - name: ensure_label
    description: Add a label unless it is there.
    hook: true
    uses: [list, create]
    params: [title, color, among: state]
    result: [added: {type: boolean}]
  - name: ping
    description: Answer.
    hook: true
    result: [up: {type: boolean}]
`)
	p.must()
	contains(t, p.read("docs/tools.md"), "|---|---|---|\n"+
		"| `ownerSlug` | `string` | Required. |\n"+
		"| `repoName` | `string` | Required. |\n"+
		"| `title` | `string` | Required. |\n"+
		"| `color` | `string` |  |\n"+
		"| `among` | `string` | One of `active`, `archived`. |\n\n",
		"- Returns `up`.\n- Makes no request.\n")
	files, err := p.load().Emit()
	check(t, err)
	check(t, typeCheck(files))
}

func TestAnExampleLeavesOutWhatTheHookSets(t *testing.T) {
	t.Parallel()
	p := newProject(t, "testdata/small")
	p.appendTools("  - {name: mine, description: List mine., operation: ListLabels, hook: true, params: [owner: {hidden: true}], example: {}}\n")
	p.must()
	contains(t, p.read("docs/tools.md"), "- Example: `{\"name\": \"web\"}`\n")
}
