package scenario

import (
	"encoding/json"
	"slices"
	"testing"
)

func TestUnmeasuredNamesWhatHasNoCase(t *testing.T) {
	var tools []Tool
	listing := `[{"name":"get_repository"},{"name":"new_tool"},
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
