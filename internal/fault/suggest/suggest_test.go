package suggest_test

import (
	"testing"

	"origin-mcp/internal/fault/suggest"
)

func TestOnlyCloseNamesAreSuggested(t *testing.T) {
	candidates := []string{"get_ruleset", "get_file_contents", "list_labels", "list_tags", "git", "ref", "since", "to"}
	for name, want := range map[string]string{
		"get_rulset":    "get_ruleset",
		"LIST_LABELS":   "list_labels",
		"list_label":    "list_labels",
		"get_file":      "get_file_contents",
		"list_tags_all": "list_tags",
		"gti":           "git",
		"snice":         "since",
		"blame":         "",
		"list_issues":   "",
		"list_refs":     "",
		"branch":        "",
		"id":            "",
		"":              "",
	} {
		if got := suggest.Closest(name, candidates); got != want {
			t.Errorf("%q: got %q, want %q", name, got, want)
		}
	}
	if hint := suggest.Hint("blame", candidates); hint != "" {
		t.Errorf("for a name like no other, got %q", hint)
	}
}
