// Package allowlist decides which repositories a server may touch.
package allowlist

import (
	"fmt"
	"path"
	"regexp"
	"slices"
	"strings"

	"origin-mcp/internal/fault"
)

// A List is a set of owner/name patterns, matched without regard to case
// as Origin matches names. The zero value allows every repository.
type List struct {
	patterns []pattern
}

type pattern struct {
	owner, name string
}

// ByID is the owner under which Origin takes a repository's id for its name.
const ByID = "_"

var patternSyntax = regexp.MustCompile(`^([a-z0-9._*-]+)/([a-z0-9._*-]+)$`)

// Parse reads patterns of the form owner/name, in which * stands for any run
// of characters.
func Parse(patterns []string) (List, error) {
	var list List
	for _, text := range patterns {
		parts := patternSyntax.FindStringSubmatch(strings.ToLower(strings.TrimSpace(text)))
		if parts == nil || parts[1] == ByID {
			return List{}, fmt.Errorf("%q is not a repository pattern: write owner/name, such as acme/web or acme/tools-*", text)
		}
		list.patterns = append(list.patterns, pattern{parts[1], parts[2]})
	}
	return list, nil
}

// Restricted reports whether any repository is out of bounds.
func (l List) Restricted() bool { return len(l.patterns) > 0 }

// Allows reports whether the repository may be touched. With an empty name it
// reports whether any of the owner's repositories may be. A restricted list
// allows no repository that is named by id, since any could hide behind one.
func (l List) Allows(owner, name string) bool {
	return !l.Restricted() || owner != "" && owner != ByID && slices.ContainsFunc(l.patterns, func(p pattern) bool {
		return matches(p.owner, owner) && (name == "" || matches(p.name, name))
	})
}

// AllowsFullName is [List.Allows] for "owner/name" or "owner".
func (l List) AllowsFullName(fullName string) bool {
	owner, name, _ := strings.Cut(fullName, "/")
	return l.Allows(owner, name)
}

// AllowsAllOf reports whether every repository of the owner may be touched.
func (l List) AllowsAllOf(owner string) bool {
	// Only a pattern of stars alone matches a name that is a star.
	return l.Allows(owner, "*")
}

// Check returns the [List.Refusal] for what the list does not allow, or nil.
func (l List) Check(owner, name string) error {
	if !l.Allows(owner, name) {
		return l.Refusal(owner, name)
	}
	return nil
}

// Refusal returns the failure for a repository, or with an empty name a
// namespace, that the list does not allow.
func (List) Refusal(owner, name string) error {
	if name == "" {
		return fault.New(fault.PermissionDenied, "this server's --repos setting does not include the namespace %.100s", owner)
	}
	return fault.New(fault.PermissionDenied, "this server's --repos setting does not include the repository %.100s/%.100s", owner, name)
}

func matches(pattern, name string) bool {
	matched, _ := path.Match(pattern, strings.ToLower(name)) // Parse admits no malformed pattern.
	return matched
}
