package hooks

import (
	"fmt"
	"slices"
	"testing"

	"origin-mcp/generated/tools"
)

func TestOnlyFailedRunsThatCanBeAreRerun(t *testing.T) {
	runs := runsIn(append([]string{"success", "queued", "skipped"}, slices.Repeat([]string{"timed_out"}, maxReruns+2)...)...).runs
	for i := range runs {
		runs[i].IsRerequestable = i != 3
	}
	var reasons []string
	for _, rerun := range planReruns(runs) {
		reasons = append(reasons, rerun.Reason)
	}
	if want := slices.Concat([]string{"its app offers no rerun"}, make([]string, maxReruns), []string{"one call reruns 20; call again"}); !slices.Equal(reasons, want) {
		t.Errorf("got %q", reasons)
	}
}

func TestARollupGivesAStatusOnlyForAllTheRuns(t *testing.T) {
	some := runsIn("success", "failure")
	some.whole = false
	if got := some.summary(); got.RollupStatus != "" || len(got.Failing) != 1 {
		t.Errorf("of some runs: got %+v", got)
	}
	merged := runsIn("failure", "success")
	merged.runs[0].BaseSHA, merged.runs[1].BaseSHA, merged.atTip = "old", "NEW", true
	if merged.keepAgainst("new"); merged.summary().RollupStatus != rollupSuccess || merged.current() {
		t.Errorf("after the base moved: got %+v", merged)
	}
}

func TestASearchIsScopedUnlessItsQueryIs(t *testing.T) {
	for _, c := range []struct{ owner, name, query, want string }{
		{"acme", "web", "bug", "acme/web: bug"},
		{"acme", "", "bug", ": org:acme bug"},
		{"acme", "", "a OR b", ": org:acme (a OR b)"},
		{"acme", "web", "repo:other/x bug", ": repo:other/x bug"},
		{"acme", "", "NOT repo:acme/x", ": org:acme NOT repo:acme/x"},
		{"acme", "", `"repo:other/x"`, `: org:acme "repo:other/x"`},
		{"", "", "bug", "refused"},
		{"acme org:other", "", "bug", "refused"},
	} {
		got := "refused"
		if request, err := scoped(&tools.SearchPullRequestsArgs{Owner: c.owner, Name: c.name, Query: c.query}); err == nil {
			got = request.Scope + ": " + request.Query
		}
		if got != c.want {
			t.Errorf("%+v: got %q", c, got)
		}
	}
}

func TestALineageEndsEvenInACycle(t *testing.T) {
	on := func(number, parent int64) tools.PullRequestSummary {
		return tools.PullRequestSummary{Number: number, Stack: &tools.StackPlace{Parent: parent}}
	}
	for want, members := range map[string][]tools.PullRequestSummary{
		"[3 2 1]": {on(3, 2), on(1, 0), on(2, 1), on(4, 2)},
		"[1 2]":   {on(1, 2), on(2, 1)},
	} {
		var numbers []int64
		for _, p := range lineages(members)(&members[0]) {
			numbers = append(numbers, p.Number)
		}
		if got := fmt.Sprint(numbers); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}

func TestABranchInAdviceIsOneWordOfAShell(t *testing.T) {
	for name, want := range map[string]string{"a/b-1.x": "a/b-1.x", "a;b": "'a;b'", "it's": `'it'\''s'`, "-f": "'refs/heads/-f'"} {
		if got := shellWord(name); got != want {
			t.Errorf("%s: got %s, want %s", name, got, want)
		}
	}
}

func TestOnlyAChangeThatWasAskedForCountsAsOverwritten(t *testing.T) {
	written := &tools.Ruleset{Name: "ours", Enforcement: "active", Rules: []tools.RulesetRule{{RuleType: "a", Parameters: `{"x":1,"y":2}`}}}
	now := &tools.Ruleset{Name: "theirs", Enforcement: "disabled", Rules: []tools.RulesetRule{{RuleType: "a", Parameters: `{"y":2,"x":1}`}}}
	if got := overwritten(&tools.UpdateRulesetArgs{RulesetName: "ours", Rules: []tools.RuleArg{{}}}, written, now); !slices.Equal(got, []string{"rulesetName"}) {
		t.Errorf("got %q", got)
	}
}

func TestAccessIsTheBroaderOfTheGrantsThatReach(t *testing.T) {
	for _, c := range []struct {
		direct, inherited string
		private           bool
		want              string
	}{
		{"read", "write", false, "write"},
		{"read", "write", true, "read"},
		{"read", "admin", true, "admin"},
		{"custom", "write", false, ""},
	} {
		grant := func(policy string) layer {
			return layer{[]tools.Grant{{Kind: "user", ID: "u", Permission: policy}}, true}
		}
		if rows := (grantBook{grant(c.direct), grant(c.inherited), c.private}).rows(); len(rows) != 1 || rows[0].EffectivePolicy != c.want {
			t.Errorf("%+v: got %+v", c, rows)
		}
	}
}
