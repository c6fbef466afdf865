package hooks

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"origin-mcp/generated/tools"
	"origin-mcp/internal/fault"
	"origin-mcp/internal/origin/fanout"
	"origin-mcp/internal/repo"
)

// ChecksRead lists a target's runs, and sums them up if it has seen them all.
func (*Hooks) ChecksRead(ctx context.Context, origin tools.ChecksReadCalls, args *tools.ChecksReadArgs) (*tools.ChecksReadResult, error) {
	target, err := checksTarget(args)
	if err != nil {
		return nil, err
	}
	var result *tools.ChecksReadResult
	switch r := repo.Of(args); target.Type {
	case "run":
		result, err = checkRun(ctx, origin, r, target.CheckRunID)
	case "suite":
		result, err = suiteChecks(ctx, origin, args, target.CheckSuiteID)
	case "commit":
		if args.SHA, err = r.CommitSHA(ctx, origin, target.SHA); err == nil {
			result, err = commitChecks(ctx, origin, args)
		}
	default:
		result, err = pullChecks(ctx, origin, args, pull{r, target.Number})
	}
	if err != nil {
		return nil, err
	}

	for i := range result.Runs {
		run := &result.Runs[i]
		if run.Status != completed {
			run.Conclusion = "" // A rerequested run keeps its last attempt's.
		}
		if target.Type != "run" {
			run.Summary, run.Text = "", ""
		}
	}
	whole := target.Type == "run" || args.PageToken == "" && result.NextPageToken == ""
	summary := summarise(result.Runs, whole)
	result.RollupStatus, result.Failing = summary.RollupStatus, summary.Failing
	if !whole {
		result.Note = strings.TrimSpace("This page holds only some of the runs, so there is no rollupStatus, and failing covers this page alone. " + result.Note)
	}
	return result, nil
}

// checksTarget returns the target, however it was given.
func checksTarget(args *tools.ChecksReadArgs) (*tools.TargetArg, error) {
	if args.Number != 0 {
		return &tools.TargetArg{Type: "pull_request", Number: args.Number}, nil
	}
	t := args.Target
	if t == nil {
		return &tools.TargetArg{Type: "commit", SHA: cmp.Or(args.SHA, args.Ref)}, nil
	}
	var problems fault.Arguments
	for _, member := range []struct {
		name, forType string
		given         bool
	}{
		{"number", "pull_request", t.Number != 0},
		{"sha", "commit", t.SHA != ""},
		{"checkSuiteId", "suite", t.CheckSuiteID != ""},
		{"checkRunId", "run", t.CheckRunID != ""},
	} {
		if problem := mismatch(member.given, member.forType == t.Type); problem != "" {
			problems = append(problems, fmt.Sprintf("target.%s: %s with type %s", member.name, problem, t.Type))
		}
	}
	if problems != nil {
		return nil, problems
	}
	return t, nil
}

func checkRun(ctx context.Context, origin tools.GetRunCaller, r repo.Repo, id string) (*tools.ChecksReadResult, error) {
	run, err := origin.GetRun(ctx, &tools.GetRunRequest{Owner: r.Owner, Name: r.Name, CheckRunID: id})
	if err != nil {
		return nil, err
	}
	return &tools.ChecksReadResult{Runs: []tools.CheckRun{*run}}, nil
}

func suiteChecks(ctx context.Context, origin tools.ChecksReadCalls, args *tools.ChecksReadArgs, id string) (*tools.ChecksReadResult, error) {
	var (
		suite *tools.CheckSuite
		page  *tools.CheckRuns
	)
	err := fanout.Together(func() (err error) {
		suite, err = origin.GetSuite(ctx, &tools.GetSuiteRequest{Owner: args.Owner, Name: args.Name, CheckSuiteID: id})
		return err
	}, func() (err error) {
		page, err = origin.ListSuiteRuns(ctx, &tools.ListSuiteRunsRequest{
			Owner: args.Owner, Name: args.Name, CheckSuiteID: id, PageSize: args.PageSize, PageToken: args.PageToken,
		})
		return err
	})
	if err != nil {
		return nil, err
	}
	return &tools.ChecksReadResult{Suites: []tools.CheckSuite{*suite}, Runs: page.Runs, NextPageToken: page.NextPageToken}, nil
}

// commitChecks reads the checks of the commit args.SHA.
func commitChecks(ctx context.Context, origin tools.ChecksReadCalls, args *tools.ChecksReadArgs) (*tools.ChecksReadResult, error) {
	var (
		result *tools.ChecksReadResult
		suites *tools.ListCommitSuitesReply
	)
	err := fanout.Together(func() (err error) {
		result, err = origin.Send(ctx, args)
		return err
	}, func() (err error) {
		suites, err = origin.ListCommitSuites(ctx, &tools.ListCommitSuitesRequest{Owner: args.Owner, Name: args.Name, SHA: args.SHA, PageSize: fanout.FullPage})
		return err
	})
	if err != nil {
		return nil, err
	}
	if result.Suites = suites.Suites; suites.NextPageToken != "" {
		result.Note = "Only the first 100 suites are listed; read another by a run's checkSuiteId."
	}
	return result, nil
}

func pullChecks(ctx context.Context, origin tools.ChecksReadCalls, args *tools.ChecksReadArgs, p pull) (*tools.ChecksReadResult, error) {
	summary, err := p.get(ctx, origin)
	if err != nil {
		return nil, err
	}
	args.SHA = summary.Head.SHA
	result, err := commitChecks(ctx, origin, args)
	if err != nil {
		return nil, err
	}
	result.Runs = runsAgainst(summary.Base.SHA, result.Runs)
	result.Suites = slices.DeleteFunc(result.Suites, func(s tools.CheckSuite) bool { return otherBase(s.BaseSHA, summary.Base.SHA) })
	return result, nil
}

// runsAgainst drops the runs that tested the same head against another base.
func runsAgainst(baseSHA string, runs []tools.CheckRun) []tools.CheckRun {
	return slices.DeleteFunc(runs, func(run tools.CheckRun) bool { return otherBase(run.BaseSHA, baseSHA) })
}

func otherBase(tested, base string) bool { return tested != "" && !strings.EqualFold(tested, base) }

const completed = "completed"

// summarise lists the failed runs, and gives a status only if whole says that
// there are no other runs. What it does not recognise never counts as a pass.
func summarise(runs []tools.CheckRun, whole bool) *tools.ChecksSummary {
	summary, pending := new(tools.ChecksSummary), false
	for _, run := range runs {
		switch {
		case run.Status != completed:
			pending = true
		case run.Conclusion != "success" && run.Conclusion != "neutral" && run.Conclusion != "skipped":
			summary.Failing = append(summary.Failing, tools.FailingRun{ID: run.ID, Name: run.Name, Conclusion: run.Conclusion, DetailsURL: run.DetailsURL})
		}
	}
	switch {
	case !whole:
	case summary.Failing != nil:
		summary.RollupStatus = "failure"
	case pending:
		summary.RollupStatus = "pending"
	case len(runs) > 0:
		summary.RollupStatus = "success"
	default:
		summary.RollupStatus = "none"
	}
	return summary
}
