package forge

import (
	"encoding/json"
	"regexp"
	"slices"
	"strings"

	"origin-mcp/internal/sandbox/git"
	"origin-mcp/internal/sandbox/status"
)

// Rule is one rule of a ruleset. Its parameters are kept as they were sent.
type Rule struct {
	ID         string                     `json:"id"`
	Type       string                     `json:"ruleType"`
	Parameters map[string]json.RawMessage `json:"parameters"`
	settings   ruleSettings
}

// ruleSettings holds the parameters of every type of rule.
type ruleSettings struct {
	RequiredApprovingReviewCount   int
	RequireCodeOwnerReview         bool
	DismissStaleReviewsOnPush      bool
	RequireLastPushApproval        bool
	RequiredReviewThreadResolution bool
	AllowedMergeMethods            []string
	RequiredChecks                 []requiredCheck
	BlockDirectUpdates             bool
	Pattern                        *regexp.Regexp
	Negate                         bool
}

type requiredCheck struct{ ActorKind, ActorID, GroupKey, RunKey, Name string }

// ruleTypes says of each type whether it belongs in a merge_branch ruleset or
// in the other kinds, and which parameters it takes.
var ruleTypes = map[string]struct {
	forMerges  bool
	parameters []string
}{
	"pull_request": {true, []string{
		"requiredApprovingReviewCount", "requireCodeOwnerReview", "dismissStaleReviewsOnPush",
		"requireLastPushApproval", "requiredReviewThreadResolution", "allowedMergeMethods",
	}},
	"require_status_checks":     {true, []string{"requiredChecks"}},
	"require_branch_up_to_date": {true, nil},
	"deletion":                  {},
	"non_fast_forward":          {},
	"block_merges":              {},
	"required_linear_history":   {},
	"block_direct_updates":      {false, []string{"blockDirectUpdates"}},
	"ref_name_pattern":          {false, []string{"pattern", "negate"}},
}

var snakeJoint = regexp.MustCompile(`_[a-z]`)

// parse checks the rule, for a ruleset of some kind, and reads its settings.
func (r *Rule) parse(field, kind string) error {
	spec, known := ruleTypes[r.Type]
	if !known || spec.forMerges != (kind == "merge_branch") {
		return status.Invalid(field+".ruleType", "%q is not a type of rule for a %s ruleset", r.Type, kind)
	}
	field += ".parameters"
	given := map[string]json.RawMessage{}
	for key, value := range r.Parameters {
		camel := snakeJoint.ReplaceAllStringFunc(key, func(joint string) string { return strings.ToUpper(joint[1:]) })
		if !slices.Contains(spec.parameters, camel) {
			return status.Invalid(field, "%s has no parameter %q", r.Type, key)
		}
		if given[camel] == nil || key == camel {
			given[camel] = value
		}
	}
	if r.Parameters == nil {
		r.Parameters = given
	}
	r.settings = ruleSettings{RequiredApprovingReviewCount: 1, BlockDirectUpdates: true}
	encoded, err := json.Marshal(given)
	if err == nil {
		err = json.Unmarshal(encoded, &r.settings)
	}
	if err != nil {
		return status.Invalid(field, "%v", err)
	}
	return r.checkSettings(field)
}

func (r *Rule) checkSettings(field string) error {
	s := r.settings
	switch {
	case s.RequiredApprovingReviewCount < 0 || s.RequiredApprovingReviewCount > 50:
		return status.Invalid(field, "requiredApprovingReviewCount must be from 0 to 50")
	case s.AllowedMergeMethods != nil && (len(s.AllowedMergeMethods) == 0 || len(without(s.AllowedMergeMethods, methodMerge, methodSquash)) > 0):
		return status.Invalid(field, "allowedMergeMethods must hold merge, squash or both")
	case r.Type == "ref_name_pattern" && (s.Pattern == nil || s.Pattern.String() == ""):
		return status.Invalid(field, "pattern is required")
	case r.Type == "require_status_checks" && s.RequiredChecks == nil:
		return status.Invalid(field, "requiredChecks is required")
	}
	seen := map[requiredCheck]bool{}
	for _, check := range s.RequiredChecks {
		check.Name = ""
		switch {
		case !slices.Contains([]string{"app", "service_account", "user"}, check.ActorKind), check.ActorID == "", check.GroupKey == "":
			return status.Invalid(field, "a required check needs actorKind (app, service_account or user), actorId and groupKey")
		case seen[check]:
			return status.Invalid(field, "a check is required twice")
		}
		seen[check] = true
	}
	return nil
}

// brokenBy reports whether a push to the branch or tag with a short name breaks the rule.
func (r *Rule) brokenBy(objects *git.Repo, name string, u git.Update) (bool, error) {
	if u.New == "" {
		return r.Type == "deletion", nil
	}
	switch r.Type {
	case "block_direct_updates":
		return r.settings.BlockDirectUpdates, nil
	case "ref_name_pattern":
		return r.settings.Pattern.MatchString(name) == r.settings.Negate, nil
	case "required_linear_history":
		return objects.AddsMerges(u)
	case "non_fast_forward":
		if u.Old != "" {
			kept, err := objects.Reaches(u.New, u.Old)
			return !kept, err
		}
	}
	return false, nil
}
