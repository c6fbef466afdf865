package main

import (
	"regexp"
	"strings"
	"testing"

	"origin-mcp/gen/assist"
	"origin-mcp/gen/compiler"
)

func TestOps(t *testing.T) {
	t.Parallel()
	p := newProject(t, "testdata/small")
	p.write(compiler.ManifestFile, "barred: {GetApp: it is private}\ncalls: {search: {operation: SearchLabels}}\n"+p.read(compiler.ManifestFile))
	p.appendTools("  - {name: tidy, description: Tidy., operation: ListLabels, hook: true, mayUse: [search]}\n")
	p.appendTools("  - {name: mistaken, description: It does not hide the list., operation: Nothing}\n")
	const want = `OPERATION     METHOD  SCOPES        TOOLS
CreateLabel   POST    labels:write  create_label, copy_label
DeleteLabels  DELETE  labels:write  -
GetApp        GET     app:read      cannot be a tool: it is barred because it is private
GetArchive    GET     -             cannot be a tool: it answers with application/gzip, and a tool's result must be JSON with a schema
ListLabels    GET     labels:read   list_labels, tidy
SearchLabels  POST    -             tidy
`
	if got := p.must("ops"); got != want {
		t.Errorf("got:\n%s\nwant:\n%s", got, want)
	}
}

func TestScaffold(t *testing.T) {
	t.Parallel()
	const want = `
  - name: create_label_2
    description: POST /repos/{ownerSlug}/{repoName}/labels
    operation: CreateLabel
    destructive: true # Make it false if nothing can be lost.
    # params: [title, state, style, tags, weight]
    # result: [extra, id, parent, style, title, weight]
`
	if got := newProject(t, "testdata/small").must("scaffold", "OriginService_CreateLabel"); got != want {
		t.Errorf("got:\n%s\nwant:\n%s", got, want)
	}
}

func TestScaffoldFollowsTheManifestsIndentation(t *testing.T) {
	t.Parallel()
	p := newProject(t, "testdata/small")
	p.write(compiler.ManifestFile, "tools:\n- {name: first, description: It has no line break., operation: ListLabels}")
	p.appendTools(p.must("scaffold", "DeleteLabels"))
	p.must()
}

func TestScaffoldRefuses(t *testing.T) {
	t.Parallel()
	p := newProject(t, "testdata/small")
	for operation, want := range map[string]string{
		"ListLabel":  `unknown operation "ListLabel"; did you mean "ListLabels"?`,
		"GetArchive": "operation GetArchive cannot be a tool: it answers with application/gzip",
		"GetApp":     `a result cannot have a member "warning"`,
	} {
		stdout, stderr, status := p.run("scaffold", operation)
		if contains(t, stderr, want); status != 1 || stdout != "" {
			t.Errorf("%s: status %d and output %q, want 1 and none", operation, status, stdout)
		}
	}
}

// Each scaffold must compile as it is printed, and with its hints turned on.
func TestEveryScaffoldCompiles(t *testing.T) {
	t.Parallel()
	hint := regexp.MustCompile(`(?m)^( +)# `)
	for name, p := range map[string]project{"real": realProject(t), "odd": newProject(t, "testdata/odd")} {
		t.Run(name, func(t *testing.T) {
			loaded, manifest := p.load(), p.read(compiler.ManifestFile)
			var all strings.Builder
			for _, o := range loaded.Program.API.Operations {
				entry, err := assist.Scaffold(loaded, o.Name)
				if err != nil {
					contains(t, err.Error(), "operation "+o.Name+" cannot be a tool")
					continue
				}
				if strings.Contains(entry, "destructive: true") == loaded.Program.Safe[o] {
					t.Errorf("a %s has the wrong flags:%s", o.Method, entry)
				}
				// Names must be free among the scaffolds too.
				all.WriteString(entry)
				loaded.Manifest.Tools = append(loaded.Manifest.Tools, resolve(t, "tools:"+entry, loaded.Program.API).Manifest.Tools...)
			}
			for _, entries := range []string{all.String(), hint.ReplaceAllString(all.String(), "$1")} {
				files, err := resolve(t, manifest+entries, loaded.Program.API).Emit()
				check(t, err)
				check(t, typeCheck(files))
			}
		})
	}
}
