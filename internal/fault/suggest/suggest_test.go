package suggest_test

import (
	"testing"

	"origin-mcp/internal/fault/suggest"
)

func TestNearest(t *testing.T) {
	candidates := []string{"get_ruleset", "get_file_contents", "list_labels", "list_tags"}
	for name, want := range map[string]string{
		"get_rulset":  "get_ruleset",
		"LIST_LABELS": "list_labels",
		"get_file":    "get_file_contents",
	} {
		if got := suggest.Nearest(name, candidates); got != want {
			t.Errorf("%s: got %s, want %s", name, got, want)
		}
	}
	if far, near := suggest.CloseHint("branch", []string{"ref", "since"}), suggest.CloseHint("snice", []string{"ref", "since"}); far != "" || near == "" {
		t.Errorf("got %q for a name like no other, and %q for a typo", far, near)
	}
	if hint := suggest.Hint("any", nil); hint != "" {
		t.Errorf("without candidates, got %q", hint)
	}
}
