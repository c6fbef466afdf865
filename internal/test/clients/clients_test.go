package clients

import (
	"fmt"
	"net/http"
	"slices"
	"strings"
	"testing"

	"origin-mcp/internal/test/e2e/harness"
)

func TestEachListsTheToolsAndPassesTheLargestResultWhole(t *testing.T) {
	isolate(t)
	var text strings.Builder
	for i := range 4000 {
		fmt.Fprintf(&text, "line %d of a message that no result can hold\n", i)
	}
	source := harness.NewCheckout(t)
	source.Write(harness.Files{"message": text.String()})
	source.Git("commit", "--quiet", "--allow-empty", "--file", "message")
	box := harness.StartSandbox(t, "--repo", "acme/large="+source.Dir)

	const tool, arguments = "commit_read", `{"owner":"acme","name":"large","sha":"main"}`
	direct := harness.Stdio(t, harness.Options{Origin: box.URL, Env: []string{"CURSOR_API_KEY=" + box.APIKey}}, "")
	want := direct.Call(t, tool, harness.Decode[harness.Args](t, arguments)).Text
	if len(want) < 35_000 {
		t.Fatalf("the result is not near the limit: %d bytes, %.200s", len(want), want)
	}

	for _, app := range []application{claudeCode, codex, geminiCLI} {
		t.Run(app.name, func(t *testing.T) {
			m := startModel(t, tool, arguments)
			app.run(t, box, m)
			for _, name := range direct.ToolNames(t) {
				if !slices.Contains(m.offered, name) {
					t.Errorf("the model was not offered %s", name)
				}
			}
			if !strings.Contains(m.result, want) {
				t.Errorf("of %d bytes, the model got these %d: %.300s … %s", len(want), len(m.result), m.result, m.result[max(0, len(m.result)-300):])
			}
		})
	}
}

func TestWhoMergesWithNobodyToAsk(t *testing.T) {
	isolate(t)
	for _, c := range []struct {
		app     application
		confirm string
		merges  bool
	}{
		{claudeCode, "client", false},
		{claudeCode, "server", false},
		{claudeCode, "never", true},
		{codex, "client", false},
		{geminiCLI, "client", true}, // It heeds no flag.
		{geminiCLI, "server", false},
	} {
		t.Run(c.app.name+" with "+c.confirm, func(t *testing.T) {
			source := harness.NewCheckout(t)
			source.Commit("Start", harness.Files{"a": "a"})
			source.Git("switch", "--quiet", "--create", "change")
			head := source.Commit("Change", harness.Files{"b": "b"})
			source.Git("switch", "--quiet", "main")
			box := harness.StartSandbox(t, "--repo", "acme/small="+source.Dir)
			box.REST(t, box.Tokens.User, http.MethodPost, "/repos/acme/small/pulls", `{"title":"Change","head":"change","base":"main"}`)

			m := startModel(t, "merge_pull_request", `{"owner":"acme","name":"small","number":1,"expectedHeadSha":"`+head+`"}`)
			c.app.run(t, box, m, "--confirm", c.confirm)
			t.Logf("the model was told: %.300s", m.result)
			files := harness.Clone(t, harness.WithToken(t, box.URL+"/acme/small.git", box.Tokens.User)).Git("ls-files")
			if merged := files == "a\nb"; merged != c.merges {
				t.Errorf("merged: %t, want %t", merged, c.merges)
			}
		})
	}
}
