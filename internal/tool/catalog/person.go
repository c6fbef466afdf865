package catalog

import (
	"origin-mcp/internal/auth/token"
	"origin-mcp/internal/tool"
)

// UsableByPerson is [Catalog.Usable] for a token with which an installation acts
// for a user, and which can do only what both can. exceptions overrule that for
// the tools that they name.
func (c *Catalog) UsableByPerson(scopes []string, exceptions map[string]bool) Set {
	var usable Set
	for i := range c.tools {
		t := &c.tools[i]
		suits := func(kind tool.TokenKind) bool { return c.obstacle(t, token.Info{Kind: kind, Scopes: scopes}) == "" }
		if works, excepted := exceptions[t.Name]; works || !excepted && suits(tool.User) && suits(tool.Installation) {
			usable.add(i)
		}
	}
	return usable
}
