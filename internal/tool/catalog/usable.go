package catalog

import (
	"fmt"
	"slices"
	"strings"

	"origin-mcp/internal/origin/token"
	"origin-mcp/internal/tool"
)

// Usable returns the tools that Origin would not always refuse to such a token.
// What is unknown hides nothing.
func (c *Catalog) Usable(info token.Info) Set {
	var usable Set
	for i := range c.tools {
		if c.obstacle(&c.tools[i], info) == "" {
			usable.add(i)
		}
	}
	return usable
}

// A Hidden is a tool that a caller does not see.
type Hidden struct {
	Name, Reason string
}

// Hidden returns the tools that are not listed to such a token, in order.
func (c *Catalog) Hidden(info token.Info) []Hidden {
	view := c.View(c.Usable(info))
	var hidden []Hidden
	for i := range c.tools {
		if t := &c.tools[i]; !view.callable.has(i) {
			hidden = append(hidden, Hidden{t.Name, view.whyNotCallable(i)})
		} else if !view.listed.has(i) {
			hidden = append(hidden, Hidden{t.Name, c.obstacle(t, info)})
		}
	}
	return hidden
}

// obstacle says why no view of the tool could work, or returns "".
func (c *Catalog) obstacle(t *tool.Tool, info token.Info) (reason string) {
	for _, need := range t.Needs {
		if info.Kind != "" && need.Kinds != nil && !slices.Contains(need.Kinds, info.Kind) {
			if reason == "" {
				reason = "Origin does not let " + string(info.Kind) + " tokens use it"
			}
			continue
		}
		missing := slices.IndexFunc(need.Scopes, func(scope string) bool {
			return lacks(info.Scopes, scope) || lacks(c.scopes, scope)
		})
		if missing < 0 {
			return ""
		}
		reason = "it needs the scope " + need.Scopes[missing]
	}
	return reason
}

// automaticScope comes with every token, whether or not it is listed.
const automaticScope = "repository:metadata:read"

// lacks reports whether granted is known not to cover scope.
func lacks(granted []string, scope string) bool {
	return len(granted) > 0 && scope != automaticScope && !tool.Covers(granted, scope)
}

// parseScopes checks only the form of each: a scope that no tool needs may well
// be a real one.
func parseScopes(lists []string) ([]string, error) {
	scopes := strings.Fields(strings.Join(lists, " "))
	for _, scope := range scopes {
		if strings.Count(scope, ":") < 2 {
			return nil, fmt.Errorf("%q is not a scope: write it in full, such as repository:contents:read", scope)
		}
	}
	return scopes, nil
}
