package chain

import (
	"context"
	"strings"

	"origin-mcp/internal/origin/token"
	"origin-mcp/internal/tool/input"
)

// parse validates the arguments, and notes their repository for the log.
func parse(next handler) handler {
	return func(ctx context.Context, c *call) error {
		c.Arguments = c.Tool.Arguments()
		if err := input.ParseIn(c.Tool.Home, c.JSON, c.Arguments); err != nil {
			return err
		}
		owner, name := c.Arguments.NamedRepository()
		c.record.Owner, c.record.Name = loggable(owner, c.token), loggable(name, c.token)
		return next(ctx, c)
	}
}

// maxName is the length of Origin's longest names.
const maxName = 100

// loggable returns an owner's or repository's name, unless the argument holds
// some other text, which has no place in the log.
func loggable(name, secret string) string {
	foreign := func(r rune) bool {
		return (r < 'a' || r > 'z') && (r < 'A' || r > 'Z') && (r < '0' || r > '9') && r != '-' && r != '_' && r != '.'
	}
	if len(name) > maxName || strings.ContainsFunc(name, foreign) || token.IsAPIKey(name) || name != "" && name == secret {
		return "?"
	}
	return name
}
