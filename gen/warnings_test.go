package main

import (
	"strings"
	"testing"

	"origin-mcp/gen/compiler"
)

func TestWhatCompilesToAnotherToolIsWarnedOf(t *testing.T) {
	t.Parallel()
	spec := realProject(t).load().Program.API
	const head = "rename: {repoName: name}\nrepository: {owner: [ownerSlug], name: [repoName]}\n"
	tool := func(keys string) string { return "tools: [{name: t, description: T., " + keys + "}]" }
	for manifest, want := range map[string]string{
		"safe: [MergePullRequest]\ntools: []": "MergePullRequest needs repository:contents:write, so it seems to write",
		"safe: [GrepContents]\ntools: []":     "",

		tool("operation: ListLabels, params: [cursor: pageToken]"):               `keep the name pageToken, not "cursor"`,
		tool("operation: ListLabels, params: [limit: pageSize]"):                 "",
		"calls: {c: {operation: ListLabels, params: [t: pageToken]}}\ntools: []": "",

		tool("views: {get: {operation: GetRepo}, add: {operation: CreateLabel}}"):                                    `name is "repoName" in view add, but "name" in an earlier one`,
		tool("views: {get: {operation: GetRepo}, add: {operation: CreateLabel, params: [label: body.name, color]}}"): "",

		tool("operation: ListPullRequests, params: [head: {default: main}, base], exactlyOne: [head, base]"): `"head" has a default`,
		tool("operation: ListPullRequests, params: [head: {default: main}, base], atLeastOne: [head, base]"): "",

		tool("operation: GetPullRequestMergeability, result: [ok: {from: verdict, equals: mergable}]"):                       `"mergable" is not a value of "ok", so it never matches; did you mean "mergeable"?`,
		tool("operation: GetPullRequestMergeability, result: [ok: {from: verdict, map: {mergeable: ready}, equals: ready}]"): "",
		tool("operation: GetPullRequestMergeability, result: [ok: {from: verdict, trimPrefix: merge, equals: able}]"):        "",
		tool("operation: GetPullRequest, result: [by: {which: [author.user], map: {user: person}}]"):                         `"user" is not a value of "by"`,
	} {
		project := resolve(t, head+manifest, spec)
		check(t, project.Problems.Err())
		if got := project.Warnings.Error(); !strings.Contains(got, want) || len(project.Warnings) != min(len(want), 1) {
			t.Errorf("%s\n got %q\nwant %q", manifest, got, want)
		}
	}
}

func TestACommentThatCutsATextIsWarnedOf(t *testing.T) {
	t.Parallel()
	p := newProject(t, "testdata/small")
	for description, warning := range map[string]string{
		"Get PR #1 labels.":           `tools.yaml:3:18: warning: "#1 labels." is read as a comment`,
		"Get PR # 1 labels.":          `tools.yaml:3:18: warning: "# 1 labels." is read`,
		"Get labels. #1 comes first.": `tools.yaml:3:18: warning: "#1 comes first." is read`,
		"Colour #fff":                 `tools.yaml:3:18: warning: "#fff" is read`,
		"Get\n      PR #1 labels.":    `tools.yaml:3:18: warning: "#1 labels." is read`,
		"Get labels. # Keep it short": "",
		`"Get PR #1 labels" #why`:     "",
		"Get C# labels.":              "",
	} {
		p.write(compiler.ManifestFile, "tools:\n  - name: labels\n    description: "+description+"\n    operation: ListLabels #why\n")
		_, stderr, status := p.run()
		if status != 0 || !strings.HasPrefix(stderr, warning) || strings.Count(stderr, "warning:") != min(len(warning), 1) {
			t.Errorf("%s: got status %d and %q, want %q", description, status, stderr, warning)
		}
	}
}
