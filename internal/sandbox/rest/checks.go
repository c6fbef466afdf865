package rest

import (
	"cmp"

	"origin-mcp/internal/sandbox/forge"
)

func (c *call) runView(run *forge.CheckRun) reply {
	view := *run
	view.RerequestedBy = c.actor(run.RerequestedBy)
	return view
}

func (c *call) run() (*forge.CheckRun, error) { return c.repo.Run(c.path["checkRunId"]) }

func postCheckRun(c *call, in forge.CheckPost) (reply, error) {
	suite, run, outcome, err := c.repo.PostCheck(c.caller, in)
	if err != nil {
		return nil, err
	}
	return object{"checkSuite": suite, "checkRun": c.runView(run), "outcome": outcome}, nil
}

func getCheckRun(c *call) (reply, error) {
	run, err := c.run()
	return show(c.runView, run, err)
}

func rerequestCheckRun(c *call) (reply, error) {
	run, err := c.run()
	if err != nil {
		return nil, err
	}
	return show(c.runView, run, c.repo.Rerequest(c.caller, run))
}

func getCheckSuite(c *call) (reply, error) { return c.repo.Suite(c.path["checkSuiteId"]) }

func listSuiteRuns(c *call) (reply, error) {
	suite, err := c.repo.Suite(c.path["checkSuiteId"])
	if err != nil {
		return nil, err
	}
	return list(c, "checkRuns", suite.Runs(), c.runView)
}

func (c *call) commitSuites() ([]*forge.CheckSuite, error) {
	sha, err := c.repo.Commit(c.path["sha"])
	return c.repo.Suites(sha), cmp.Or(forge.RequireSHA("sha", c.path["sha"]), err)
}

func listCommitSuites(c *call) (reply, error) {
	suites, err := c.commitSuites()
	if err != nil {
		return nil, err
	}
	return list(c, "checkSuites", suites, asIs)
}

func listCommitRuns(c *call) (reply, error) {
	state, stateErr := c.oneOf("status", "", "queued", "in_progress", "failing", "completed", "rerequested")
	suites, err := c.commitSuites()
	if err := cmp.Or(stateErr, err); err != nil {
		return nil, err
	}
	name := c.query.Get("checkName")
	runs := forge.Filter(forge.RunsOf(suites), func(run *forge.CheckRun) bool {
		return (state == "" || run.Status == state) && (name == "" || run.Name == name)
	})
	return list(c, "checkRuns", runs, c.runView)
}

func listAnnotations(c *call) (reply, error) {
	run, err := c.run()
	if err != nil {
		return nil, err
	}
	return list(c, "annotations", run.Annotations, asIs)
}

func createAnnotations(c *call, in struct{ Annotations []*forge.Annotation }) (reply, error) {
	run, err := c.run()
	if err != nil {
		return nil, err
	}
	return object{"annotations": in.Annotations}, run.Annotate(in.Annotations)
}
