package catalog_test

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"origin-mcp/internal/origin/token"
	"origin-mcp/internal/tool"
	"origin-mcp/internal/tool/catalog"
	"origin-mcp/internal/wire"
)

func open(t *testing.T, selection catalog.Selection, scopes ...string) *catalog.Catalog {
	t.Helper()
	needs := func(scope string, kinds ...token.Kind) tool.Need {
		return tool.Need{Kinds: kinds, Scopes: []string{scope}}
	}
	tools := []tool.Tool{
		{Name: "get", ReadOnly: true, Needs: []tool.Need{needs("r:code:read"), needs("r:checks:read", token.User)}},
		{Name: "put", Needs: []tool.Need{needs("r:code:write", token.User, token.Installation)}},
		{Name: "tags", Toolsets: []string{"git"}, ReadOnly: true},
		{Name: "grant", Toolsets: []string{"admin"}},
	}
	for i := range tools {
		tools[i].Definition = `"` + tools[i].Name + `"`
		if tools[i].Toolsets == nil {
			tools[i].Toolsets = []string{tool.DefaultToolset}
		}
	}
	c, err := catalog.New(tools, selection, scopes)
	if err != nil {
		t.Fatal(err)
	}
	return c
}

func listed(t *testing.T, view catalog.View) string {
	t.Helper()
	var out wire.Writer
	view.List(&out)
	var names []string
	if err := json.Unmarshal(out.Buf, &names); err != nil {
		t.Fatal(err)
	}
	return strings.Join(names, " ")
}

func TestSelectionGovernsListsAndCalls(t *testing.T) {
	for want, selection := range map[string]catalog.Selection{
		"get put":            {},
		"get put tags grant": {Toolsets: []string{"all"}},
		"grant":              {Tools: []string{"grant"}},
		"get tags":           {Toolsets: []string{"git"}, Tools: []string{"get"}},
		"get put tags":       {Toolsets: []string{"default", " git"}, Tools: []string{"grant"}, Exclude: []string{"grant"}},
		"get":                {Tools: []string{"get,put"}, ReadOnly: true},
	} {
		c := open(t, selection)
		view := c.View(c.Usable(token.Info{}))
		if got := listed(t, view); got != want {
			t.Errorf("%+v lists %q, want %q", selection, got, want)
		}
		for _, name := range c.ToolNames() {
			if _, err := view.Lookup([]byte(name)); (err == nil) != strings.Contains(want, name) {
				t.Errorf("%+v: calling %s gave %v", selection, name, err)
			}
		}
	}
}

func TestKindAndScopesTidyTheList(t *testing.T) {
	for _, c := range []struct {
		kind              token.Kind
		token, flag, want string
	}{
		{token.User, "", "", "get put"},
		{token.App, "", "", "get"},
		{token.User, "r:code:read", "", "get"},
		{token.User, "r:code:write", "", "get put"},
		{token.User, "r:checks:write", "", "get"},
		{token.Installation, "r:checks:read", "", ""},
		{token.User, "", "r:code:read", "get"},
		{token.User, "r:code:write", "r:labels:read", ""},
	} {
		tools := open(t, catalog.Selection{}, c.flag)
		view := tools.View(tools.Usable(token.Info{Kind: c.kind, Scopes: strings.Fields(c.token)}))
		if got := listed(t, view); got != c.want {
			t.Errorf("%+v lists %q", c, got)
		}
		if _, err := view.Lookup([]byte("put")); err != nil {
			t.Errorf("%+v: Origin is to judge the call, but: %v", c, err)
		}
	}
}

func TestHiddenSaysWhy(t *testing.T) {
	got := open(t, catalog.Selection{Exclude: []string{"grant"}}).Hidden(token.Info{Kind: token.App, Scopes: []string{"r:labels:read"}})
	want := []catalog.Hidden{
		{Name: "get", Reason: "it needs the scope r:code:read"},
		{Name: "put", Reason: "Origin does not let app tokens use it"},
		{Name: "tags", Reason: "its toolset, git, is not in --toolsets"},
		{Name: "grant", Reason: "--exclude-tools names it"},
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
}

func TestAnUnknownToolIsNeverTakenForAWrite(t *testing.T) {
	c := open(t, catalog.Selection{Toolsets: []string{"all"}})
	view := c.View(c.Usable(token.Info{}))
	for name, want := range map[string]string{"tgas": `; did you mean "tags"?`, "grants": "", "blame": ""} {
		_, lookupErr := view.Lookup([]byte(name))
		_, findErr := c.Find(name)
		if want = `unknown tool "` + name + `"` + want; lookupErr.Error() != want || findErr.Error() != want {
			t.Errorf("got %q and %q, want %q", lookupErr, findErr, want)
		}
	}
}
