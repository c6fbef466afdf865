package demo

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"origin-mcp/internal/sandbox/forge"
	"origin-mcp/internal/sandbox/git"
)

const (
	// buildTime is long enough for a client to see a run in progress.
	buildTime      = time.Second
	maxFailures    = 20
	maxFailureText = 500
	// maxSource bounds the JavaScript of one build.
	maxSource = 1 << 20
)

// watch plays the parts of the CI, which tests each head and answers reruns,
// and of the reviewer, who approves when asked and the tests pass.
func (w web) watch() error {
	for _, p := range forge.Filter(w.repo.Pulls, (*forge.Pull).IsOpen) {
		runs := forge.RunsOf(p.Suites())
		i := slices.IndexFunc(runs, func(run *forge.CheckRun) bool { return run.Key == "test" })
		var err error
		switch {
		case i < 0 || runs[i].Status == "rerequested":
			err = w.startBuild(p.Latest().HeadSHA)
		case runs[i].State() == "passing" && slices.Contains(p.Requested.Users, w.Reviewer) && p.Author.ID() != w.Reviewer.ID:
			_, err = p.CreateReview(w.reviewer, forge.NewReview{Verdict: forge.Approve, Body: "The tests pass."})
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (w web) startBuild(sha string) error {
	w.repo.After(buildTime, func() error { return w.test(sha, forge.Now()) })
	_, err := w.postCheck(sha, "test", forge.CheckReport{Status: "in_progress", ExternalUpdatedAt: forge.Now()})
	return err
}

// postCheck reports on a check of the commit's one build.
func (w web) postCheck(sha, key string, report forge.CheckReport) (*forge.CheckRun, error) {
	id := "build-" + sha[:7]
	post := forge.CheckPost{HeadSHA: sha, CheckSuite: forge.CheckIdentity{Key: "ci", Name: "CI", ExternalID: id}}
	report.CheckIdentity = forge.CheckIdentity{Key: key, Name: key, ExternalID: id, DetailsURL: "https://ci.acme.example/" + id + "/" + key}
	post.CheckRun.CheckReport, post.CheckRun.IsRerequestable = report, new(key == "test")
	_, run, _, err := w.repo.PostCheck(w.ci, post)
	return run, err
}

func finished(conclusion string, at time.Time) forge.CheckReport {
	return forge.CheckReport{Status: "completed", Conclusion: conclusion, StartedAt: at.Add(-buildTime), CompletedAt: at, ExternalUpdatedAt: at}
}

// test runs a commit's tests, and reports them as finished at a time.
func (w web) test(sha string, at time.Time) error {
	files, err := w.scripts(sha)
	if err != nil {
		return err
	}
	results := runTests(files)
	failed := forge.Filter(results, func(r testResult) bool { return r.failure != "" })
	report := finished("failure", at)
	switch {
	case len(results) == 0:
		report.Output = forge.CheckOutput{Title: "No tests ran", Summary: "They are the files named *.test.js, within the first MiB of JavaScript."}
	case len(failed) == 0:
		report.Conclusion, report.Output.Title = "success", passed(len(results))
	default:
		report.Output.Title = fmt.Sprintf("%d of %d tests failed", len(failed), len(results))
	}
	var annotations []*forge.Annotation
	for _, r := range failed[:min(len(failed), maxFailures)] {
		name, failure := fmt.Sprintf("%.*s", maxFailureText, r.name), fmt.Sprintf("%.*s.", maxFailureText, r.failure)
		report.Output.Summary = strings.TrimSpace(fmt.Sprintf("%s\n`%s`: %s", report.Output.Summary, name, failure))
		line := max(r.line, 1)
		annotations = append(annotations, &forge.Annotation{
			Level: "failure", Title: name, Message: failure, Location: &forge.Location{Path: r.path, StartLine: line, EndLine: line},
		})
	}
	run, err := w.postCheck(sha, "test", report)
	if err != nil || len(failed) == 0 || len(run.Annotations) > 0 {
		return err
	}
	return run.Annotate(append(annotations, &forge.Annotation{Level: "notice", Message: passed(len(results)-len(failed)) + "."}))
}

func passed(tests int) string {
	if tests == 1 {
		return "1 test passed"
	}
	return fmt.Sprintf("%d tests passed", tests)
}

// scripts returns a commit's JavaScript files by path.
func (w web) scripts(sha string) (map[string]string, error) {
	entries, err := w.repo.Git.Tree(sha, true)
	if err != nil {
		return nil, err
	}
	var size int64
	entries = forge.Filter(entries, func(e git.Entry) bool {
		if e.Type != "blob" || !strings.HasSuffix(e.Path, ".js") {
			return false
		}
		size += *e.Size
		return size <= maxSource
	})
	files := map[string]string{}
	return files, w.repo.Git.ReadEach(forge.Map(entries, func(e git.Entry) string { return e.SHA }), func(i int, data []byte) bool {
		files[entries[i].Path] = string(data)
		return true
	})
}
