package allowlist_test

import (
	"testing"

	"origin-mcp/internal/origin/allowlist"
)

func TestAllows(t *testing.T) {
	list, err := allowlist.Parse([]string{"Acme/Web", " acme/tools-* ", "open/*", "*/docs"})
	if err != nil {
		t.Fatal(err)
	}
	for name, want := range map[string]bool{
		"acme/web": true, "ACME/wEb": true, "acme/tools-": true, "acme/tools-ci": true, "open/any": true, "other/docs": true, "acme": true,
		"acme/web2": false, "acme/secret": false, "other/web": false, "acme/tools-x/../secret": false, "_/docs": false, "_": false, "": false, "/docs": false,
	} {
		if got := list.AllowsFullName(name); got != want {
			t.Errorf("%q: got %t, want %t", name, got, want)
		}
	}
	if list.AllowsAllOf("acme") || !list.AllowsAllOf("open") {
		t.Error("only open/* covers a whole namespace")
	}
	if all := (allowlist.List{}); all.Restricted() || !all.Allows(allowlist.ByID, "repo_1") {
		t.Error("the zero list must allow everything")
	}
}

func TestParseRefuses(t *testing.T) {
	for _, pattern := range []string{"", "acme", "acme/", "/web", "a/b/c", "acme/[", "acme/a b", "_/*", "https://cursor.com/acme/web"} {
		if _, err := allowlist.Parse([]string{pattern}); err == nil {
			t.Errorf("%q was accepted", pattern)
		}
	}
}
