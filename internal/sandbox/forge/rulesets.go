package forge

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"origin-mcp/internal/sandbox/git"
	"origin-mcp/internal/sandbox/status"
)

// Ruleset is a named set of rules for some refs.
type Ruleset struct {
	ID           string         `json:"id"`
	Name         string         `json:"name"`
	Description  string         `json:"description"`
	Enforcement  string         `json:"enforcement"`
	Kind         string         `json:"kind"`
	Included     []string       `json:"includedRefNames"`
	Excluded     []string       `json:"excludedRefNames"`
	Rules        []*Rule        `json:"rules"`
	BypassActors []*BypassActor `json:"bypassActors"`
}

// BypassActor is the user, group or app that may skip a ruleset.
type BypassActor struct {
	ID    string `json:"id"`
	Mode  string `json:"bypassMode"`
	User  *ByID  `json:"user,omitempty"`
	Group *ByID  `json:"group,omitempty"`
	App   *ByID  `json:"app,omitempty"`
}

// Ruleset finds a ruleset.
func (r *Repo) Ruleset(id string) (*Ruleset, error) {
	return lookup(r.Rulesets, "ruleset", id, func(s *Ruleset) bool { return s.ID == id })
}

// CreateRuleset adds a ruleset.
func (r *Repo) CreateRuleset(in Ruleset) (*Ruleset, error) {
	s := &Ruleset{ID: NewID("rs")}
	if err := s.Replace(in); err != nil {
		return nil, err
	}
	r.Rulesets = append(r.Rulesets, s)
	return s, nil
}

// DeleteRuleset removes a ruleset.
func (r *Repo) DeleteRuleset(s *Ruleset) { r.Rulesets = without(r.Rulesets, s) }

// Replace overwrites everything but the ruleset's id.
func (s *Ruleset) Replace(in Ruleset) error {
	if err := cmp.Or(status.Required("name", in.Name),
		checkRefPatterns("includedRefNames", in.Included), checkRefPatterns("excludedRefNames", in.Excluded),
		status.Count("rules", len(in.Rules), 0, 50), status.Count("bypassActors", len(in.BypassActors), 0, 100)); err != nil {
		return err
	}
	for i, rule := range in.Rules {
		if err := rule.parse(fmt.Sprintf("rules[%d]", i), in.Kind); err != nil {
			return err
		}
		rule.ID = NewID("rsr")
	}
	for i, actor := range in.BypassActors {
		if !ExactlyOne(actor.User != nil, actor.Group != nil, actor.App != nil) || cmp.Or(actor.User, actor.Group, actor.App).ID == "" {
			return status.Invalid(fmt.Sprintf("bypassActors[%d]", i), "give the id of exactly one of user, group and app")
		}
		actor.ID = NewID("rsb")
	}
	*s = Ruleset{
		s.ID, in.Name, in.Description, in.Enforcement, in.Kind,
		Unique(in.Included), Unique(in.Excluded), Unique(in.Rules), Unique(in.BypassActors),
	}
	return nil
}

func checkRefPatterns(field string, patterns []string) error {
	for _, pattern := range patterns {
		if pattern == "" || !doublestar.ValidatePattern(pattern) {
			return status.Invalid(field, "%q is not a valid pattern", pattern)
		}
	}
	return status.Count(field, len(patterns), 0, 64)
}

// activeRule is a rule that binds a caller, and the name of its ruleset.
type activeRule struct {
	*Rule
	ruleset string
}

// activeRules returns the rules that bind the caller in merging into a ref, or
// in pushing it.
func (r *Repo) activeRules(c *Caller, ref string, merging bool) (rules []activeRule) {
	matches := func(pattern string) bool {
		switch pattern {
		case "~ALL":
			return true
		case "~DEFAULT_BRANCH":
			return ref == git.Heads+r.Git.Head()
		}
		return doublestar.MatchUnvalidated(pattern, ref)
	}
	bypasses := func(a *BypassActor) bool {
		return (merging || a.Mode == "always") && r.Namespace.forge.identifies(cmp.Or(a.User, a.Group, a.App).ID, c)
	}
	kinds := map[string]bool{
		"merge_branch":    merging,
		"push_branch":     strings.HasPrefix(ref, git.Heads),
		"push_tag":        strings.HasPrefix(ref, git.Tags),
		"push_repository": true,
	}
	for _, s := range r.Rulesets {
		included := slices.ContainsFunc(s.Included, matches) || s.Kind == "push_repository" && len(s.Included) == 0
		covers := kinds[s.Kind] && included && !slices.ContainsFunc(s.Excluded, matches)
		if covers && s.Enforcement == "active" && !slices.ContainsFunc(s.BypassActors, bypasses) {
			rules = append(rules, Map(s.Rules, func(rule *Rule) activeRule { return activeRule{rule, s.Name} })...)
		}
	}
	return rules
}

// identifies reports whether id is the caller's own, or that of a group they are in.
func (f *Forge) identifies(id string, c *Caller) bool {
	group := f.Group(id)
	return id == c.Actor().ID() || group != nil && group.Has(c.User)
}

// CheckPush refuses an update that the caller may not push. Its new commits
// are read from objects.
func (r *Repo) CheckPush(c *Caller, objects *git.Repo, u git.Update) error {
	name, ok := strings.CutPrefix(u.Ref, git.Heads)
	if !ok {
		name, ok = strings.CutPrefix(u.Ref, git.Tags)
	}
	switch {
	case r.IsMirror():
		return r.writable()
	case !ok:
		return status.FailedPrecondition.Errorf("only branches and tags can be pushed")
	case u.New == "" && u.Ref == git.Heads+r.Git.Head():
		return status.FailedPrecondition.Errorf("the default branch cannot be deleted")
	}
	for _, rule := range r.activeRules(c, u.Ref, false) {
		broken, err := rule.brokenBy(objects, name, u)
		if err != nil {
			return err
		}
		if broken {
			return status.FailedPrecondition.Errorf("ruleset %q forbids this change to %s (rule %s)", rule.ruleset, u.Ref, rule.Type)
		}
	}
	return nil
}
