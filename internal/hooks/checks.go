package hooks

import (
	"cmp"
	"context"
	"fmt"
	"time"

	"origin-mcp/generated/tools"
	"origin-mcp/internal/fault"
	"origin-mcp/internal/repo"
)

// ChecksRead lists a target's runs, and sums them up if it has seen them all.
func (*Hooks) ChecksRead(ctx context.Context, origin tools.ChecksReadCalls, args *tools.ChecksReadArgs) (*tools.ChecksReadResult, error) {
	target, err := checksTarget(args)
	if err != nil {
		return nil, err
	}
	if args.WaitSeconds > 0 && args.PageToken != "" {
		return nil, fault.Argument("waitSeconds: needs every run, so it must be left out with pageToken")
	}
	reader := &checksReader{Repo: repo.Of(args), origin: origin, token: args.PageToken}
	if args.WaitSeconds == 0 {
		reader.size = args.PageSize
	}
	found, err := waitForChecks(ctx, time.Duration(args.WaitSeconds)*time.Second, func() (*checks, error) { return reader.read(ctx, target) })
	if err != nil {
		return nil, err
	}

	summary := found.summary()
	result := &tools.ChecksReadResult{
		RollupStatus: summary.RollupStatus, HeadSHA: summary.HeadSHA, Failing: summary.Failing, Suites: found.suites, NextPageToken: found.next,
	}
	if err := found.annotate(ctx, origin, reader.Repo, result.Failing); err != nil {
		return nil, err
	}
	for _, run := range found.runs {
		if run.Status != completed {
			run.Conclusion = "" // A rerequested run keeps its last attempt's.
		}
		if target.Type != "run" {
			run.Summary, run.Text = "", ""
		}
		result.Runs = append(result.Runs, run)
	}
	if target.Type == "run" && result.Failing != nil {
		result.Failing[0].Summary, result.Failing[0].Text = "", "" // The run has them whole.
	}
	if !found.whole {
		found.note("This page holds only some of the runs, so there is no rollupStatus, and failing covers this page alone.")
	}
	result.Note = sentences(found.notes...)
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
