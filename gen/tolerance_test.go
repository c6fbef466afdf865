package main

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"origin-mcp/gen/api"
)

func TestWhatNoToolDependsOnChangesNothing(t *testing.T) {
	t.Parallel()
	plain := newProject(t, "testdata/small")
	plain.must()
	want := plain.snapshot("generated/tools", "docs/tools.md")

	const (
		labelReply = `{application/json: {schema: {$ref: "#/components/schemas/Label"}}}`
		done       = `responses: {"204": {description: Done}}`
	)
	route := func(text string) [2]string { return [2]string{"\npaths:\n", "\npaths:\n  " + text + "\n"} }
	for name, edit := range map[string][2]string{
		"XML beside JSON":         {labelReply, `{application/xml: {schema: {type: string}}, ` + labelReply[1:]},
		"JSON with a charset":     {labelReply, strings.Replace(labelReply, "application/json", `"application/json; charset=utf-8"`, 1)},
		"an example of bad type":  {"bold: {type: boolean}", "bold: {type: boolean, example: 3, default: 3}"},
		"a $ref in an example":    {"bold: {type: boolean}", "bold: {type: boolean, example: {$ref: other.yaml}}"},
		"both kinds of example":   {"{name: pageToken, in: query,", "{name: pageToken, in: query, example: a, examples: {b: {}},"},
		"a reply's own pattern":   {"id: {type: string}", `id: {type: string, pattern: "^(?!x)"}`},
		"a reply without a word":  {"          description: OK\n", ""},
		"an invalid unused type":  {"  schemas:\n", "  schemas:\n    Unused: {type: text}\n"},
		"a conflict of paths":     route(`/x/{a}: {get: {operationId: A, ` + done + "}}\n  /x/{b}: {get: {operationId: B, " + done + `}}`),
		"no operationId":          route(`/x: {get: {` + done + `}}`),
		"one operationId twice":   route(`/x: {get: {operationId: X, ` + done + `}, put: {operationId: X, ` + done + `}}`),
		"no responses":            route(`/x: {get: {operationId: X}}`),
		"a route without methods": route(`/x: {}`),
	} {
		t.Run(name, func(t *testing.T) {
			p := newProject(t, "testdata/small")
			p.write(api.DocumentFile, replace(t, p.read(api.DocumentFile), "", edit[0], edit[1]))
			p.must()
			sameFiles(t, p.snapshot("generated/tools", "docs/tools.md"), want)
		})
	}
}

func TestTheOverlayIsOptional(t *testing.T) {
	t.Parallel()
	const header = "overlay: 1.0.0\ninfo: {title: None, version: \"1\"}\n"
	p := newProject(t, "testdata/small")
	p.must()
	want := p.output()
	for _, overlay := range []string{"", "# Nothing yet.\n", "\uFEFF\r\n", "---\n", header, header + "actions:\n", header + "actions: []\n"} {
		p.write(api.OverlayFile, overlay)
		p.must()
		sameFiles(t, p.output(), want)
	}
	check(t, os.Remove(filepath.Join(p.root, api.OverlayFile)))
	p.must()
	sameFiles(t, p.output(), want)
}
