package forge

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"origin-mcp/internal/sandbox/status"
)

// CheckIdentity is what an app says of both suites and runs. The key names the
// check, and the external id one attempt at it.
type CheckIdentity struct {
	Key        string `json:"key"`
	Name       string `json:"name"`
	ExternalID string `json:"externalId"`
	DetailsURL string `json:"detailsUrl,omitempty"`
}

func (id CheckIdentity) check(field string) error {
	return cmp.Or(status.Required(field+".key", id.Key), status.Required(field+".name", id.Name), status.Required(field+".externalId", id.ExternalID))
}

func (id CheckIdentity) sameAttempt(other CheckIdentity) bool {
	return id.Key == other.Key && id.ExternalID == other.ExternalID
}

// CheckRecord is what Origin records of both suites and runs.
type CheckRecord struct {
	ID         string    `json:"id"`
	Repository RepoRef   `json:"repository"`
	SHA        string    `json:"sha"`
	BaseSHA    string    `json:"baseSha,omitempty"`
	Actor      Actor     `json:"actor"`
	CreatedAt  time.Time `json:"createdAt"`
	UpdatedAt  time.Time `json:"updatedAt"`
}

// CheckSuite is one attempt at a group of checks on a commit.
type CheckSuite struct {
	CheckRecord
	CheckIdentity
	runs []*CheckRun
}

// CheckReport is what an app posts about a run.
type CheckReport struct {
	CheckIdentity
	Status            string      `json:"status"`
	Conclusion        string      `json:"conclusion,omitempty"`
	ExternalUpdatedAt time.Time   `json:"externalUpdatedAt"`
	StartedAt         time.Time   `json:"startedAt,omitzero"`
	CompletedAt       time.Time   `json:"completedAt,omitzero"`
	DeadlineAt        time.Time   `json:"deadlineAt,omitzero"`
	Output            CheckOutput `json:"output,omitzero"`
	IsRerequestable   bool        `json:"isRerequestable"`
}

// CheckOutput is a run's report for people.
type CheckOutput struct {
	Title   string `json:"title"`
	Summary string `json:"summary"`
	Text    string `json:"text"`
}

// CheckRun is one attempt at one check.
type CheckRun struct {
	CheckRecord
	CheckReport
	Suite         ByID          `json:"checkSuite"`
	RerequestedAt time.Time     `json:"rerequestedAt,omitzero"`
	RerequestedBy Actor         `json:"rerequestedBy,omitzero"`
	Annotations   []*Annotation `json:"-"`
}

// ByID refers to something by its id alone.
type ByID struct {
	ID string `json:"id"`
}

// CheckPost creates or updates a run and its suite.
type CheckPost struct {
	HeadSHA, BaseSHA string
	CheckSuite       CheckIdentity
	CheckRun         struct {
		CheckReport
		IsRerequestable *bool `json:"isRerequestable"` // left out, the stored value stays
	}
}

const maxCheckText = 65535

func (in CheckReport) check() error {
	soon := time.Now().Add(time.Minute)
	switch {
	case in.Status == "rerequested":
		return status.Invalid("checkRun.status", "only Origin sets rerequested")
	case (in.Status == "completed") != (in.Conclusion != ""):
		return status.Invalid("checkRun.conclusion", "is needed when, and only when, status is completed")
	case slices.ContainsFunc([]time.Time{in.ExternalUpdatedAt, in.StartedAt, in.CompletedAt}, soon.Before):
		return status.Invalid("checkRun", "externalUpdatedAt, startedAt and completedAt must be at most 60 seconds ahead")
	case !in.CompletedAt.IsZero() && in.CompletedAt.Before(in.StartedAt):
		return status.Invalid("checkRun.completedAt", "must not be before startedAt")
	case time.Until(in.DeadlineAt) > 24*time.Hour:
		return status.Invalid("checkRun.deadlineAt", "must be at most 24 hours ahead")
	}
	return cmp.Or(in.CheckIdentity.check("checkRun"),
		status.MaxBytes("checkRun.output.summary", in.Output.Summary, maxCheckText),
		status.MaxBytes("checkRun.output.text", in.Output.Text, maxCheckText))
}

// PostCheck stores a post, and says what came of it: created, updated,
// unchanged or ignored_stale.
func (r *Repo) PostCheck(c *Caller, in CheckPost) (suite *CheckSuite, run *CheckRun, outcome string, err error) {
	report := in.CheckRun.CheckReport
	sha, err := r.Commit(in.HeadSHA)
	if err := cmp.Or(RequireSHA("headSha", in.HeadSHA), optionalSHA("baseSha", in.BaseSHA), in.CheckSuite.check("checkSuite"), report.check(), err); err != nil {
		return nil, nil, "", err
	}
	now := Now()
	record := func(prefix string) CheckRecord {
		return CheckRecord{NewID(prefix), r.Ref(), sha, strings.ToLower(in.BaseSHA), c.Actor(), now, now}
	}
	suite = find(r.suites, func(s *CheckSuite) bool {
		return s.SHA == sha && strings.EqualFold(s.BaseSHA, in.BaseSHA) && c.is(s.Actor) && s.sameAttempt(in.CheckSuite)
	})
	if suite == nil {
		suite = &CheckSuite{CheckRecord: record("crg")}
		r.suites = append(r.suites, suite)
	}
	outcome = "updated"
	if run = find(suite.runs, func(run *CheckRun) bool { return run.sameAttempt(report.CheckIdentity) }); run == nil {
		run, outcome = &CheckRun{CheckRecord: record("cr"), Suite: ByID{suite.ID}}, "created"
		suite.runs = append(suite.runs, run)
	}
	report.IsRerequestable = *cmp.Or(in.CheckRun.IsRerequestable, &run.IsRerequestable)
	report.DeadlineAt = cmp.Or(report.DeadlineAt, run.DeadlineAt)
	if report.Status == "completed" {
		report.DeadlineAt = time.Time{}
	}
	for _, t := range []*time.Time{&report.ExternalUpdatedAt, &report.StartedAt, &report.CompletedAt, &report.DeadlineAt} {
		*t = t.UTC().Truncate(time.Millisecond)
	}
	switch {
	case run.outdates(report):
		return suite, run, "ignored_stale", nil
	case run.CheckReport == report:
		return suite, run, "unchanged", nil
	}
	suite.CheckIdentity, suite.UpdatedAt = in.CheckSuite, now
	run.CheckReport, run.UpdatedAt, run.RerequestedAt, run.RerequestedBy = report, now, time.Time{}, Actor{}
	return suite, run, outcome, nil
}

// outdates reports whether the run is newer than a post about it.
func (run *CheckRun) outdates(post CheckReport) bool {
	at := post.ExternalUpdatedAt
	wouldReopen := run.Status == "rerequested" || run.Status == "completed" && post.Status != "completed"
	older := at.Before(run.ExternalUpdatedAt) || at.Before(run.RerequestedAt)
	return older || at.Equal(run.ExternalUpdatedAt) && wouldReopen
}

// current keeps the newest of the attempts, oldest first, that share a key.
func current[T any](attempts []*T, key func(*T) string, updated func(*T) time.Time) []*T {
	newest := map[string]*T{}
	for _, a := range attempts {
		if best := newest[key(a)]; best == nil || !updated(a).Before(updated(best)) {
			newest[key(a)] = a
		}
	}
	return Filter(attempts, func(a *T) bool { return newest[key(a)] == a })
}

func (run *CheckRun) reportedAt() time.Time { return run.ExternalUpdatedAt }

func (s *CheckSuite) reportedAt() time.Time {
	return slices.MaxFunc(Map(s.runs, (*CheckRun).reportedAt), time.Time.Compare)
}

// Runs returns the current attempt at each of the suite's checks.
func (s *CheckSuite) Runs() []*CheckRun {
	return current(s.runs, func(run *CheckRun) string { return run.Key }, (*CheckRun).reportedAt)
}

// Suites returns the current attempt at each of a commit's suites, for each base.
func (r *Repo) Suites(sha string) []*CheckSuite {
	return current(Filter(r.suites, func(s *CheckSuite) bool { return s.SHA == sha }),
		func(s *CheckSuite) string { return s.Actor.ID() + " " + s.BaseSHA + " " + s.Key }, (*CheckSuite).reportedAt)
}

// Suites returns the current suites that count for the pull request.
func (p *Pull) Suites() []*CheckSuite {
	v := p.Latest()
	return current(Filter(p.Repo.Suites(v.HeadSHA), func(s *CheckSuite) bool { return s.BaseSHA == "" || s.BaseSHA == v.BaseSHA }),
		func(s *CheckSuite) string { return s.Actor.ID() + " " + s.Key }, (*CheckSuite).reportedAt)
}

// RunsOf returns the current runs of all the suites.
func RunsOf(suites []*CheckSuite) []*CheckRun {
	return slices.Concat(Map(suites, (*CheckSuite).Runs)...)
}

// Suite finds any attempt at a suite.
func (r *Repo) Suite(id string) (*CheckSuite, error) {
	return lookup(r.suites, "check suite", id, func(s *CheckSuite) bool { return s.ID == id })
}

// Run finds any attempt at a run.
func (r *Repo) Run(id string) (*CheckRun, error) {
	runs := slices.Concat(Map(r.suites, func(s *CheckSuite) []*CheckRun { return s.runs })...)
	return lookup(runs, "check run", id, func(run *CheckRun) bool { return run.ID == id })
}

// State returns passing, pending, failing or action_required.
func (run *CheckRun) State() string {
	switch {
	case run.Status != "completed":
		return "pending"
	case slices.Contains([]string{"success", "neutral", "skipped"}, run.Conclusion):
		return "passing"
	case run.Conclusion == "action_required":
		return run.Conclusion
	}
	return "failing"
}

// Rerequest marks a run as waiting for its app to run it again.
func (r *Repo) Rerequest(c *Caller, run *CheckRun) error {
	switch {
	case run.Status == "rerequested":
		return status.AlreadyExists.Errorf("a rerun has already been requested")
	case run.Status != "completed" || !run.IsRerequestable:
		return status.FailedPrecondition.Errorf("only a completed run whose app offers reruns can be rerequested")
	case !slices.ContainsFunc(r.Pulls, func(p *Pull) bool { return p.IsOpen() && slices.Contains(RunsOf(p.Suites()), run) }):
		return status.FailedPrecondition.Errorf("the run is not the current attempt on an open pull request's head")
	}
	run.UpdatedAt = Now()
	run.Status, run.RerequestedAt, run.RerequestedBy = "rerequested", run.UpdatedAt, c.Actor()
	return nil
}
