package scenario

import (
	"encoding/json"
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"
)

func TestUnmeasuredNamesWhatHasNoCase(t *testing.T) {
	var tools []Tool
	listing := `[{"name":"list_labels"},{"name":"new_tool"},
		{"name":"commit_read","inputSchema":{"properties":{"view":{"enum":["patch","new_view"]}}}}]`
	if err := json.Unmarshal([]byte(listing), &tools); err != nil {
		t.Fatal(err)
	}
	book, err := Load(tools)
	if err != nil {
		t.Fatal(err)
	}
	if got, want := book.Unmeasured(tools), []string{"new_tool", "commit_read new_view"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestAnExampleStandsInForAMissingCase(t *testing.T) {
	book := &Book{Cases: []Case{{Tool: "read", View: "old"}}}
	got, err := book.Examples([]byte(`[{"tool":"read","view":"old","token":"user"},
		{"tool":"read","view":"new","token":"user","arguments":{"view":"new"}},{"tool":"whoami","token":"app"}]`))
	want := []Case{{Tool: "read", View: "new", Args: map[string]any{"view": "new"}}, {Tool: "whoami", Token: "app"}}
	if diff := cmp.Diff(want, got); err != nil || diff != "" {
		t.Error(err, diff)
	}
}
