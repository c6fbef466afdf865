package hooks

import (
	"context"
	"slices"

	"origin-mcp/generated/tools"
	"origin-mcp/internal/fault"
	"origin-mcp/internal/origin/fanout"
	"origin-mcp/internal/repo"
)

// A checksReader reads the checks of any target, as they are at the moment.
type checksReader struct {
	repo.Repo
	origin tools.ChecksReadCalls
	// size and token name one page of runs. Without either, all are read.
	size  int64
	token string

	// What an earlier look has read, which halves the cost of the next in a wait.
	latest   *tools.GetVersionReply
	suites   *tools.ListCommitSuitesReply
	suitesOf string
}

func (r *checksReader) read(ctx context.Context, target *tools.TargetArg) (*checks, error) {
	switch target.Type {
	case "run":
		run, err := r.origin.GetRun(ctx, &tools.GetRunRequest{Owner: r.Owner, Name: r.Name, CheckRunID: target.CheckRunID})
		if err != nil {
			return nil, err
		}
		return &checks{headSHA: run.SHA, runs: []tools.CheckRun{*run}, whole: true}, nil
	case "suite":
		return r.suite(ctx, target.CheckSuiteID)
	case "commit":
		sha, err := r.CommitSHA(ctx, r.origin, target.SHA)
		if err != nil {
			return nil, err
		}
		return r.commit(ctx, sha)
	}
	return r.pull(ctx, pull{r.Repo, target.Number})
}

func (r *checksReader) pull(ctx context.Context, p pull) (found *checks, err error) {
	look := func() (*checks, error) {
		return p.checks(ctx, r.origin, r.latest, func() (*checks, error) { return r.commit(ctx, r.latest.Head.SHA) })
	}
	if r.latest != nil {
		if found, err = look(); err != nil || found.current() {
			return found, err
		}
	}
	if r.latest, err = p.latest(ctx, r.origin); err != nil {
		return nil, err
	}
	if found, err = look(); err != nil || !found.current() {
		r.latest = nil
	}
	return found, err
}

func (r *checksReader) suite(ctx context.Context, id string) (found *checks, err error) {
	var suite *tools.CheckSuite
	err = fanout.Together(func() (err error) {
		suite, err = r.origin.GetSuite(ctx, &tools.GetSuiteRequest{Owner: r.Owner, Name: r.Name, CheckSuiteID: id})
		return err
	}, func() (err error) {
		found, err = readRuns(r.origin.ListSuiteRunsPages(ctx, &tools.ListSuiteRunsRequest{
			Owner: r.Owner, Name: r.Name, CheckSuiteID: id, PageSize: r.size, PageToken: r.token,
		}))
		return err
	})
	if err != nil {
		return nil, err
	}
	found.headSHA, found.suites = suite.SHA, []tools.CheckSuite{*suite}
	return found, nil
}

func (r *checksReader) commit(ctx context.Context, sha string) (found *checks, err error) {
	readRunsOfCommit := func() (err error) {
		found, err = readRuns(r.origin.ListCommitRunsPages(ctx, &tools.ListCommitRunsRequest{
			Owner: r.Owner, Name: r.Name, SHA: sha, PageSize: r.size, PageToken: r.token,
		}))
		return err
	}
	readSuites := func() (err error) {
		r.suites, err = r.origin.ListCommitSuites(ctx, &tools.ListCommitSuitesRequest{Owner: r.Owner, Name: r.Name, SHA: sha, PageSize: fanout.FullPage})
		r.suitesOf = sha
		return err
	}
	inNewSuite := func(run tools.CheckRun) bool {
		return !slices.ContainsFunc(r.suites.Suites, func(suite tools.CheckSuite) bool { return suite.ID == run.CheckSuiteID })
	}
	if r.suitesOf != sha {
		err = fanout.Together(readRunsOfCommit, readSuites)
	} else if err = readRunsOfCommit(); err == nil && slices.ContainsFunc(found.runs, inNewSuite) {
		err = readSuites()
	}
	if err != nil {
		return nil, err
	}
	if found.headSHA, found.suites = sha, slices.Clone(r.suites.Suites); r.suites.NextPageToken != "" {
		found.note("Only the first 100 suites are listed; read another by a run's checkSuiteId.")
	}
	return found, nil
}

// checks returns those of a pull request's latest version, which read gives for its head.
func (p pull) checks(ctx context.Context, origin tools.GetRefCaller, latest *tools.GetVersionReply, read func() (*checks, error)) (found *checks, err error) {
	var (
		pushed string
		unread error
	)
	err = fanout.Together(
		func() (err error) { found, err = read(); return err },
		func() error { pushed, unread = p.unrecordedPush(ctx, origin, latest.State, latest.Head); return nil },
	)
	switch {
	case err != nil:
		return nil, err
	case fault.Is(unread, fault.PermissionDenied):
		found.note("The branch could not be read, so a push after headSha would not show yet: %v", unread)
	case unread != nil:
		return nil, unread
	case pushed != "":
		found.superseded = true
		found.note("The branch is at %s, which Origin has not yet made a version, so the checks of headSha no longer count.", pushed)
	}
	found.headSHA, found.atTip = latest.Head.SHA, unread == nil && pushed == ""
	found.keepAgainst(latest.Base.SHA)
	return found, nil
}

// runsOf reads all the runs of a commit.
func runsOf(ctx context.Context, origin tools.ListCommitRunsCaller, r repo.Repo, sha string) (*checks, error) {
	return readRuns(origin.ListCommitRunsPages(ctx, &tools.ListCommitRunsRequest{Owner: r.Owner, Name: r.Name, SHA: sha}))
}
