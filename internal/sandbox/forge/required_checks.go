package forge

import (
	"cmp"
	"strings"
)

type checksBlocker struct {
	State  string       `json:"state"`
	Checks []unmetCheck `json:"checks"`
}

type unmetCheck struct {
	Name  string `json:"name"`
	Owner Actor  `json:"owner,omitzero"`
	Run   runRef `json:"checkRun,omitzero"`
}

type runRef struct {
	ID    string `json:"id"`
	Name  string `json:"name"`
	Suite ByID   `json:"checkSuite"`
}

func (j *judgement) judgeChecks(required []requiredCheck) {
	suites, byState := j.pull.Suites(), map[string][]unmetCheck{}
	for _, check := range required {
		name := cmp.Or(check.Name, strings.Join(without([]string{check.ActorKind, check.ActorID, check.GroupKey, check.RunKey}, ""), "/"))
		runs := RunsOf(Filter(suites, func(s *CheckSuite) bool { return s.Actor.ID() == check.ActorID && s.Key == check.GroupKey }))
		runs = Filter(runs, func(run *CheckRun) bool { return check.RunKey == "" || run.Key == check.RunKey })
		if len(runs) == 0 {
			byState["missing"] = append(byState["missing"], unmetCheck{Name: name})
		}
		for _, run := range runs {
			byState[run.State()] = append(byState[run.State()], unmetCheck{name, run.Actor, runRef{run.ID, run.Name, run.Suite}})
		}
	}
	for _, state := range []string{"missing", "pending", "failing", "action_required"} {
		if unmet := byState[state]; len(unmet) > 0 {
			names := Unique(Map(unmet, func(u unmetCheck) string { return u.Name }))
			j.block("required_checks", "Required checks must pass, but are %s: %s.", state, strings.Join(names, ", ")).Checks = &checksBlocker{state, unmet}
		}
	}
}
