package hooks

import (
	"context"
	"fmt"

	"origin-mcp/generated/tools"
	"origin-mcp/internal/fault"
	"origin-mcp/internal/origin/fanout"
	"origin-mcp/internal/repo"
)

const (
	maxReruns     = 20
	maxRerunPages = 10
)

// RerunChecks asks for one run again, or for the failed runs of a pull request,
// commit or suite.
func (*Hooks) RerunChecks(ctx context.Context, origin tools.RerunChecksCalls, args *tools.RerunChecksArgs) (*tools.RerunChecksResult, error) {
	rerequest := func(id string) (*tools.RerequestRunReply, error) {
		return origin.RerequestRun(ctx, &tools.RerequestRunRequest{Owner: args.Owner, Name: args.Name, CheckRunID: id})
	}
	if args.CheckRunID != "" {
		run, err := rerequest(args.CheckRunID)
		if err != nil {
			return nil, err
		}
		return &tools.RerunChecksResult{
			ID: run.ID, Name: run.Name, Status: run.Status, RerequestedAt: run.RerequestedAt,
			Rerequested: []tools.Rerun{{ID: run.ID, Name: run.Name}},
		}, nil
	}

	runs, complete, err := runsToJudge(ctx, origin, args)
	if err != nil {
		return nil, err
	}
	reruns := planReruns(runs)
	err = fanout.Each(len(reruns), func(i int) error {
		if reruns[i].Reason != "" {
			return nil
		}
		_, err := rerequest(reruns[i].ID)
		if fault.Is(err, fault.FailedPrecondition) || fault.Is(err, fault.AlreadyExists) {
			reruns[i].Reason, err = err.Error(), nil
		}
		return err
	})
	if err != nil {
		return nil, err
	}
	result := new(tools.RerunChecksResult)
	for _, rerun := range reruns {
		if rerun.Reason == "" {
			result.Rerequested = append(result.Rerequested, rerun)
		} else {
			result.Skipped = append(result.Skipped, rerun)
		}
	}
	switch {
	case !complete:
		result.Note = fmt.Sprintf("Only the first %d runs were looked at; name a suite to reach others.", len(runs))
	case len(reruns) == 0:
		result.Note = "No run has failed. To repeat one that passed, give its checkRunId."
	}
	return result, nil
}

// planReruns lists the failed runs, with a reason for each that is to be skipped.
func planReruns(runs []tools.CheckRun) (reruns []tools.Rerun) {
	planned := 0
	for _, run := range runs {
		if !failed(run) {
			continue
		}
		rerun := tools.Rerun{ID: run.ID, Name: run.Name}
		switch {
		case !run.IsRerequestable:
			rerun.Reason = "its app offers no rerun"
		case planned == maxReruns:
			rerun.Reason = fmt.Sprintf("one call reruns %d; call again", maxReruns)
		default:
			planned++
		}
		reruns = append(reruns, rerun)
	}
	return reruns
}

// runsToJudge returns the current runs of the target, and whether they are all.
func runsToJudge(ctx context.Context, origin tools.RerunChecksCalls, args *tools.RerunChecksArgs) ([]tools.CheckRun, bool, error) {
	r := repo.Of(args)
	ofCommit := func(sha string) ([]tools.CheckRun, bool, error) {
		return origin.ListCommitRunsPages(ctx, &tools.ListCommitRunsRequest{Owner: r.Owner, Name: r.Name, SHA: sha}).All(maxRerunPages)
	}
	switch {
	case args.CheckSuiteID != "":
		return origin.ListSuiteRunsPages(ctx, &tools.ListSuiteRunsRequest{Owner: r.Owner, Name: r.Name, CheckSuiteID: args.CheckSuiteID}).All(maxRerunPages)
	case args.SHA != "":
		sha, err := r.CommitSHA(ctx, origin, args.SHA)
		if err != nil {
			return nil, false, err
		}
		return ofCommit(sha)
	}
	p, err := pull{r, args.Number}.get(ctx, origin)
	if err != nil {
		return nil, false, err
	}
	runs, complete, err := ofCommit(p.Head.SHA)
	return runsAgainst(p.Base.SHA, runs), complete, err
}
