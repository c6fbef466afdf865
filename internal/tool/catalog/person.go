package catalog

import (
	"origin-mcp/internal/origin/token"
)

// UsableByPerson is [Catalog.Usable] for a token with which an installation acts
// for a user, and which can do only what both can. exceptions overrule that for
// the tools that they name.
func (c *Catalog) UsableByPerson(scopes []string, exceptions map[string]bool) Set {
	var usable Set
	for i := range c.tools {
		t := &c.tools[i]
		suits := func(kind token.Kind) bool { return c.obstacle(t, token.Info{Kind: kind, Scopes: scopes}) == "" }
		if works, excepted := exceptions[t.Name]; works || !excepted && suits(token.User) && suits(token.Installation) {
			usable.add(i)
		}
	}
	return usable
}
