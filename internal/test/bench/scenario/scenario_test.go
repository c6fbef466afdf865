package scenario

import (
	"encoding/json"
	"strings"
	"testing"
)

func TestCoversNamesWhatHasNoCase(t *testing.T) {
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
	if err = book.Covers(tools); err == nil {
		t.Fatal("all are covered")
	}
	lines := strings.Split(err.Error(), "\n")
	if len(lines) != 2 || !strings.HasPrefix(lines[0], "new_tool ") || !strings.HasPrefix(lines[1], "commit_read new_view ") {
		t.Errorf("got %q, want new_tool and commit_read new_view", lines)
	}
}
