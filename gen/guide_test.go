package main

import (
	"os"
	"regexp"
	"strings"
	"testing"

	"origin-mcp/gen/compiler"
	"origin-mcp/gen/model"
)

func TestTheGuidesExamples(t *testing.T) {
	t.Parallel()
	examples := map[string]string{}
	fenced := regexp.MustCompile("(?ms)^```(\\w+)\n(.*?)^```$")
	for _, block := range fenced.FindAllStringSubmatch(project{t, checkout}.read("docs/adding-a-tool.md"), -1) {
		examples[block[1]] += block[2]
	}
	// A reader may have added the examples to the checkout, so these get other names.
	for _, name := range regexp.MustCompile(`- name: (\w+)`).FindAllStringSubmatch(examples["yaml"], -1) {
		examples["yaml"] = strings.ReplaceAll(examples["yaml"], name[0], "- name: guide_"+name[1])
		examples["go"] = strings.ReplaceAll(examples["go"], model.Exported(name[1]), model.Exported("guide_"+name[1]))
	}

	p := realProject(t)
	scaffolds := regexp.MustCompile(`gen scaffold (\w+)`).FindAllStringSubmatch(examples["sh"], -1)
	if len(scaffolds) == 0 {
		t.Fatal("the guide scaffolds nothing")
	}
	p.appendTools(p.must("scaffold", scaffolds[0][1]) + examples["yaml"] + readFile(t, "testdata/released/hook.yaml"))
	loaded := p.load()
	files, err := loaded.Emit()
	check(t, err)

	build := func() error {
		return compiler.Build(t.Context(), checkout, files, unoptimised, "-o", os.DevNull, "./internal/hooks")
	}
	if err := build(); err == nil || !strings.Contains(err.Error(), "missing method") {
		t.Errorf("without the hook, the build ends with: %v", err)
	}
	files["internal/hooks/guide_example.go"] = []byte(examples["go"])
	files["internal/hooks/released_example.go"] = []byte(readFile(t, "testdata/released/hook.go.txt"))
	check(t, build())

	mistaken := replace(t, p.read(compiler.ManifestFile), "guide_list_unmerged_pull_requests", "title", "titel")
	shown := regexp.MustCompile(`^tools.yaml:\d+`).ReplaceAllString(resolve(t, mistaken, loaded.Program.API).Problems.Error(), "tools.yaml:LINE")
	if shown+"\n" != examples["text"] {
		t.Errorf("the guide's mistake is reported as:\n%s", shown)
	}
}
