package hooks

import (
	"cmp"
	"context"

	"origin-mcp/generated/tools"
	"origin-mcp/internal/fault"
)

// UpdateRuleset fills in what the caller left out, since Origin overwrites the
// whole ruleset.
func (*Hooks) UpdateRuleset(ctx context.Context, origin tools.UpdateRulesetCalls, args *tools.UpdateRulesetArgs) (*tools.Ruleset, error) {
	old, err := origin.GetRuleset(ctx, &tools.GetRulesetRequest{Owner: args.Owner, Name: args.Name, RulesetID: args.RulesetID})
	if err != nil {
		return nil, err
	}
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
		if args.BypassActors, err = keptBypassActors(old.BypassActors); err != nil {
			return nil, err
		}
	}
	return origin.Send(ctx, args)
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
