package e2e

import (
	"strings"
	"testing"
	"time"

	"origin-mcp/internal/test/e2e/harness"
)

type postedRun struct{ ID, CheckSuiteID string }

// runArgs reports a run of the suite ci in a state: a conclusion, or a status.
func runArgs(sha, name, state string) args {
	run := args{
		"key": name, "name": name, "externalId": "1", "status": "completed", "conclusion": state, "isRerequestable": true,
		"externalUpdatedAt": time.Now().Format(time.RFC3339Nano), "detailsUrl": "https://ci.example/" + name,
		"title": "Title", "summary": "Summary", "text": "Report",
	}
	if state == "queued" || state == "in_progress" || state == "failing" {
		run["status"], run["conclusion"] = state, nil
	}
	return args{"headSha": sha, "checkSuite": args{"key": "ci", "name": "CI", "externalId": "1"}, "checkRun": run}
}

// post reports a run. The caller must be the installation.
func (w *world) post(sha, name, state string, more ...args) postedRun {
	w.t.Helper()
	return harness.As[struct{ Run postedRun }](w.call("post_check_run", joined(runArgs(sha, name, state), more...))).Run
}

func TestChecksRollUp(t *testing.T) {
	w := newWorld(t)
	ci := w.installation()
	cases := map[string]string{
		"":                        "none",
		"success neutral skipped": "success",
		"success queued":          "pending",
		"in_progress":             "pending",
		"failing":                 "pending",
		"queued failure":          "failure",
		"cancelled":               "failure",
		"timed_out":               "failure",
		"action_required":         "failure",
		"success stale":           "failure",
	}
	for states, want := range cases {
		sha := w.commit("main", nil)
		for state := range strings.FieldsSeq(states) {
			ci.post(sha, state, state)
		}
		result := w.call("checks_read", args{"sha": sha}).Has(`{"rollupStatus":%v}`, want)
		equal(t, states+" has a failing run", len(harness.As[struct{ Failing []struct{} }](result).Failing) == 1, want == "failure")
	}
}

func TestChecksTargets(t *testing.T) {
	w, head := pullWorld(t)
	run := w.installation().post(head, "test", "failure")
	for _, target := range []args{
		{"number": 1}, {"pull_number": 1}, {"sha": head}, {"sha": head[:8]}, {"ref": "feature/x"},
		{"target": args{"type": "PULL_REQUEST", "number": 1}},
		{"target": args{"type": "commit", "sha": "feature/x", "number": 0, "checkRunId": ""}},
		{"target": args{"type": "suite", "checkSuiteId": run.CheckSuiteID}},
	} {
		w.call("checks_read", target).Has(`{"rollupStatus":"failure","suites":[{"id":%v,"name":"CI"}],
			"failing":[{"id":%v,"name":"test","detailsUrl":"https://ci.example/test"}],
			"runs":[{"status":"completed","conclusion":"failure","title":"Title","text":null}]}`, run.CheckSuiteID, run.ID)
	}
	w.call("checks_read", args{"target": args{"type": "run", "checkRunId": run.ID}}).Has(`{"runs":[{"summary":"Summary","text":"Report"}]}`)

	w.invalid("checks_read", nil, "target", "number", "ref", "sha")
	w.invalid("checks_read", args{"number": 1, "sha": head}, "only one")
	w.invalid("checks_read", args{"target": args{"type": "suite"}}, "target.checkSuiteId", "required")
	w.invalid("checks_read", args{"target": args{"type": "commit", "sha": head, "number": 1}}, "target.number")

	// A rerun keeps the old conclusion on Origin, where it must not count.
	w.call("rerun_checks", args{"checkRunId": run.ID}).OK()
	w.call("checks_read", args{"number": 1}).Has(`{"rollupStatus":"pending","failing":[],"runs":[{"status":"rerequested","conclusion":null}]}`)
}

func TestAPageOfChecksIsNeverTakenForAllOfThem(t *testing.T) {
	w, head := pullWorld(t)
	ci := w.installation()
	ci.post(head, "a", "failure")
	for _, name := range []string{"b", "c", "d"} {
		ci.post(head, name, "success")
	}
	type page struct {
		RollupStatus, Note string
		Failing, Runs      []struct{ Name string }
	}
	all := pages[page](func(next args) *harness.Result { return w.call("checks_read", args{"number": 1, "pageSize": 2}, next) })
	equal(t, "pages", len(all), 2)
	for _, p := range all {
		equal(t, "rollupStatus", p.RollupStatus, "")
		contains(t, p.Note, "only some of the runs")
	}
	equal(t, "failing runs", len(all[0].Failing)+len(all[1].Failing), 1)
}

func TestChecksAgainstAnotherBaseDoNotCountForAPullRequest(t *testing.T) {
	w, head := pullWorld(t)
	ci := w.installation()
	ci.post(head, "here", "success", args{"baseSha": w.git.SHA("main")})
	ci.post(head, "elsewhere", "failure", args{"baseSha": w.branch("release", nil)})
	w.call("checks_read", args{"number": 1}).Has(`{"rollupStatus":"success","runs":[{"name":"here"}],"suites":[{}]}`)
	w.view(1, "overview").Has(`{"checks":{"rollupStatus":"success"}}`)
	w.call("checks_read", args{"sha": head}).Has(`{"rollupStatus":"failure","runs":[{},{}]}`)
}
