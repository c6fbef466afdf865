package hooks

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"hash/crc32"
	"maps"
	"reflect"
	"slices"
	"strings"

	"golang.org/x/sync/semaphore"

	"origin-mcp/generated/tools"
	"origin-mcp/internal/fault"
)

// CreateRuleset refuses rules that nothing could meet.
func (*Hooks) CreateRuleset(ctx context.Context, origin tools.CreateRulesetCalls, args *tools.CreateRulesetArgs) (*tools.Ruleset, error) {
	if err := checkRules(args.Rules); err != nil {
		return nil, err
	}
	return origin.Send(ctx, args)
}

// unsupportedParameters are accepted by Origin, but fail every pull request if true.
var unsupportedParameters = []string{"dismissStaleReviewsOnPush", "requireLastPushApproval", "requiredReviewThreadResolution"}

func checkRules(rules []tools.RuleArg) error {
	var problems fault.Arguments
	for i, rule := range rules {
		var parameters map[string]json.RawMessage
		_ = json.Unmarshal([]byte(rule.Parameters), &parameters) // It is an object, or absent.
		for _, name := range slices.Sorted(maps.Keys(parameters)) {
			// Origin takes snake case too.
			meant := func(known string) bool { return strings.EqualFold(known, strings.ReplaceAll(name, "_", "")) }
			if strings.Trim(string(parameters[name]), `"`) == "true" && slices.ContainsFunc(unsupportedParameters, meant) {
				problems = append(problems, fmt.Sprintf(
					"rules[%d].parameters.%s: Origin does not support it yet, and if true it blocks every pull request; leave it out", i, name))
			}
		}
	}
	if problems != nil {
		return problems
	}
	return nil
}

// rulesetTurns lets this process update a ruleset for one call at a time. A few
// rulesets share each, so that nothing is kept for any.
var rulesetTurns = func() (turns [64]*semaphore.Weighted) {
	for i := range turns {
		turns[i] = semaphore.NewWeighted(1)
	}
	return turns
}()

// UpdateRuleset reads a ruleset and writes it back changed, since Origin
// overwrites it whole and takes no precondition.
func (*Hooks) UpdateRuleset(ctx context.Context, origin tools.UpdateRulesetCalls, args *tools.UpdateRulesetArgs) (*tools.Ruleset, error) {
	if err := checkRules(args.Rules); err != nil {
		return nil, err
	}
	turn := rulesetTurns[crc32.ChecksumIEEE([]byte(args.RulesetID))%uint32(len(rulesetTurns))]
	if turn.Acquire(ctx, 1) != nil {
		return nil, fault.New(fault.Aborted, "other updates of the ruleset took all of this call's time, so nothing was sent; try again")
	}
	defer turn.Release(1)

	which := &tools.GetRulesetRequest{Owner: args.Owner, Name: args.Name, RulesetID: args.RulesetID}
	old, err := origin.GetRuleset(ctx, which)
	if err != nil {
		return nil, err
	}
	whole, err := filledIn(*args, old)
	if err != nil {
		return nil, err
	}
	written, err := origin.Send(ctx, whole)
	if err != nil {
		return nil, err
	}
	// Another replica, or a person, may have been writing too.
	now, err := origin.GetRuleset(ctx, which)
	if err != nil {
		now = written // The update did succeed.
	}
	if lost := overwritten(args, written, now); lost != nil {
		return nil, fault.New(fault.Aborted, "someone else updated the ruleset at the same time, and overwrote your %s; see get_ruleset, and try again", strings.Join(lost, ", "))
	}
	return now, nil
}

// filledIn returns args with what the caller left out taken from old.
func filledIn(args tools.UpdateRulesetArgs, old *tools.Ruleset) (_ *tools.UpdateRulesetArgs, err error) {
	args.RulesetName = cmp.Or(args.RulesetName, old.Name)
	args.Kind = cmp.Or(args.Kind, old.Kind)
	args.Enforcement = cmp.Or(args.Enforcement, old.Enforcement)
	args.Description = cmp.Or(args.Description, &old.Description)
	if args.IncludedRefNames == nil {
		args.IncludedRefNames = old.IncludedRefNames
	}
	if args.ExcludedRefNames == nil {
		args.ExcludedRefNames = old.ExcludedRefNames
	}
	if args.Rules == nil {
		for _, rule := range old.Rules {
			args.Rules = append(args.Rules, tools.RuleArg(rule))
		}
	}
	if args.BypassActors == nil {
		args.BypassActors, err = keptBypassActors(old.BypassActors)
	}
	return &args, err
}

// overwritten names the parameters given whose values are no longer as written.
func overwritten(args *tools.UpdateRulesetArgs, written, now *tools.Ruleset) (names []string) {
	for _, part := range []struct {
		name        string
		given, kept bool
	}{
		{"rulesetName", args.RulesetName != "", now.Name == written.Name},
		{"kind", args.Kind != "", now.Kind == written.Kind},
		{"enforcement", args.Enforcement != "", now.Enforcement == written.Enforcement},
		{"description", args.Description != nil, now.Description == written.Description},
		{"includedRefNames", args.IncludedRefNames != nil, slices.Equal(now.IncludedRefNames, written.IncludedRefNames)},
		{"excludedRefNames", args.ExcludedRefNames != nil, slices.Equal(now.ExcludedRefNames, written.ExcludedRefNames)},
		{"rules", args.Rules != nil, slices.EqualFunc(now.Rules, written.Rules, sameRule)},
		{"bypassActors", args.BypassActors != nil, slices.Equal(now.BypassActors, written.BypassActors)},
	} {
		if part.given && !part.kept {
			names = append(names, part.name)
		}
	}
	return names
}

// sameRule compares parameters by value, since their order may not last.
func sameRule(a, b tools.RulesetRule) bool {
	if a == b {
		return true
	}
	var left, right map[string]any
	_, _ = json.Unmarshal([]byte(a.Parameters), &left), json.Unmarshal([]byte(b.Parameters), &right) // Each is an object, or absent.
	return a.RuleType == b.RuleType && reflect.DeepEqual(left, right)
}

func keptBypassActors(actors []tools.RulesetBypassActor) (kept []tools.BypassActorArg, err error) {
	for _, actor := range actors {
		again := tools.BypassActorArg{BypassMode: actor.BypassMode}
		switch actor.Kind {
		case "user":
			again.User = actor.ID
		case "group":
			again.Group = actor.ID
		case "app":
			again.App = actor.ID
		default:
			return nil, fault.New(fault.FailedPrecondition,
				"the ruleset has a bypass actor that is not a user, group or app, which an update would erase; give bypassActors to replace the list")
		}
		kept = append(kept, again)
	}
	return kept, nil
}
