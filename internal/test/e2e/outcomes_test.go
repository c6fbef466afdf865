package e2e

import (
	"net/http"
	"strings"
	"sync"
	"testing"

	"origin-mcp/internal/test/e2e/harness"
)

const mayHaveApplied = "may have been applied"

// logged checks what the log says of whether the call that gave a failure wrote.
func (w *world) logged(requestID string, wrote bool) {
	w.t.Helper()
	equal(w.t, "wrote", harness.Decode[struct{ Wrote bool }](w.t, w.server.AwaitLog(w.t, requestID)).Wrote, wrote)
}

func TestAnEmptyBodyBesideOtherChangesIsAFiller(t *testing.T) {
	w, _ := pullWorld(t)
	update := func(change args) *harness.Result { return w.call("update_pull_request", args{"number": 1}, change) }
	update(args{"body": "Text"}).OK()
	for _, change := range []args{{"title": "New"}, {"draft": true}, {"state": "open"}} {
		update(joined(change, args{"body": ""})).Has(`{"body":"Text"}`)
	}
	update(args{"body": ""}).Has(`{"body":""}`)
}

func TestAnUpdateIsCheckedBeforeAnyOfItApplies(t *testing.T) {
	w, head := pullWorld(t)
	w.commit("child", files{"child": ""})
	w.open("child")
	w.call("update_pull_request", args{"number": 1, "state": "closed"}).OK()
	w.unwritten(func() {
		w.call("update_pull_request_base", args{"number": 2, "parentPullNumber": 1}).Fails("validation_error", "#1 is merged or closed")
		w.call("update_pull_request_base", args{"number": 1, "base": "child"}).Fails("conflict", "#1 is merged or closed")
	})
	w.call("update_pull_request", args{"number": 1, "state": "open"}).OK()
	w.merge(1, head).OK()
	w.unwritten(func() {
		w.call("update_pull_request", args{"number": 1, "title": "New", "state": "closed"}).Fails("conflict", "is merged")
	})
}

func TestAnUpdateThatFailsHalfwaySaysSo(t *testing.T) {
	w, _ := pullWorld(t)
	w.commit("child", files{"child": ""})
	w.open("child")

	// The parent closes between the checks and the update.
	remove := w.proxy.On("^PATCH .*/pulls/2", func(out http.ResponseWriter, r *http.Request, origin http.Handler) {
		w.box.REST(t, w.box.Tokens.User, http.MethodPatch, "/repos/acme/"+w.name+"/pulls/1", `{"state":"closed"}`)
		origin.ServeHTTP(out, r)
	})
	w.logged(w.call("update_pull_request_base", args{"number": 2, "parentPullNumber": 1}).Fails("conflict", "the base before", mayHaveApplied).RequestID, true)
	remove()
	w.view(2, "summary").Has(`{"base":{"ref":"feature/x"}}`)

	w.push(":feature/x")
	w.logged(w.call("update_pull_request", args{"number": 1, "state": "open"}).Fails("conflict", "no longer exists").RequestID, false)
	w.logged(w.call("update_pull_request", args{"number": 1, "state": "open", "title": "New"}).Fails("conflict", "title and body", mayHaveApplied).RequestID, true)
	w.view(1, "summary").Has(`{"title":"New","state":"closed"}`)

	w.logged(w.call("update_repository", args{"defaultBranch": "nowhere"}).Fails("validation_error").RequestID, false)
	w.logged(w.call("update_repository", args{"defaultBranch": "nowhere", "visibility": "private"}).Fails("validation_error", mayHaveApplied).RequestID, true)
}

func TestAQueuedMergeDoesNotLookFinished(t *testing.T) {
	w, head := pullWorld(t)
	w.box.Control(t, "acme/"+w.name, `{"mergeQueue":true}`)
	w.merge(1, head).Has(`{"merged":false,"queued":[1],"mergedPrefix":[],"mergeCommitSha":"","note":"~Not merged yet"}`)
	w.box.Control(t, "acme/"+w.name, `{"mergeQueue":false}`)
	w.merge(1, head).Has(`{"merged":true,"queued":null,"note":null,"mergeCommitSha":%v}`, w.clone().SHA("HEAD"))
}

func TestNeedsRestackAgreesWithTheRequirements(t *testing.T) {
	w, head := pullWorld(t)
	w.commit("child", files{"child": ""})
	agree := func(result *harness.Result, needed bool) {
		t.Helper()
		result.Has(`{"needsRestack":%v}`, needed)
		requirements := w.call("get_pull_request_requirements", args{"number": 2}).Has(`{"mergeable":%v}`, !needed)
		equal(t, "a needs_restack blocker", strings.Contains(requirements.Text, "needs_restack"), needed)
	}
	rebase := func(to args) *harness.Result { return w.call("update_pull_request_base", args{"number": 2}, to) }
	agree(w.call("create_pull_request", args{"title": "Child", "head": "child", "base": "feature/x"}).Has(`{"note":"~update_pull_request_base"}`), true)
	agree(rebase(args{"parentPullNumber": 1}), false)
	w.merge(1, head).OK()
	agree(rebase(args{"base": "main"}), false)
	agree(rebase(args{"base": "feature/x"}), true)
	agree(rebase(args{"base": "main"}), false)
}

func TestTheAdviceOnRequestedChangesClearsThem(t *testing.T) {
	w, _ := pullWorld(t)
	review := w.reviewer().create("create_pull_request_review", args{"number": 1, "event": "REQUEST_CHANGES", "body": "No"})
	advice := w.call("get_pull_request_requirements", args{"number": 1}).Has(`{"blockers":[{"message":%v,"fix":"~dismiss_pull_request_review"}]}`, "~"+review.ID)
	equal(t, "names a ruleset", strings.Contains(advice.Text, "ruleset"), false)
	w.call("dismiss_pull_request_review", args{"number": 1, "reviewId": review.ID, "message": "Done"}).OK()
	w.call("get_pull_request_requirements", args{"number": 1}).Has(`{"mergeable":true}`)
}

func TestConcurrentUpdatesOfARulesetAllLast(t *testing.T) {
	w := demoWorld(t).withNewRepository()
	for range 5 {
		id := args{"rulesetId": w.create("create_ruleset", protection).ID}
		var all sync.WaitGroup
		for _, change := range []args{{"enforcement": "disabled"}, {"description": "New"}, {"rulesetName": "Guard"}, {"rules": []any{}}} {
			all.Go(func() { w.call("update_ruleset", id, change) })
		}
		all.Wait()
		w.call("get_ruleset", id).Has(`{"enforcement":"disabled","description":"New","name":"Guard","rules":[]}`)
	}
}

func TestAnOverwrittenRulesetIsNoSuccess(t *testing.T) {
	w := demoWorld(t).withNewRepository()
	id := w.create("create_ruleset", protection).ID
	w.proxy.On("^PUT ", func(out http.ResponseWriter, r *http.Request, origin http.Handler) {
		harness.Edit(func(reply string) string {
			w.box.REST(t, w.box.Tokens.User, http.MethodPut, "/repos/acme/"+w.name+"/rulesets/"+id, `{"name":"Theirs","kind":"merge_branch","enforcement":"active"}`)
			return reply
		})(out, r, origin)
	})
	w.call("update_ruleset", args{"rulesetId": id, "enforcement": "disabled"}).Fails("conflict", "overwrote your enforcement")
	w.call("update_ruleset", args{"rulesetId": id, "enforcement": "active"}).Has(`{"name":"Theirs"}`)
}

func TestParametersThatBlockEveryPullRequestAreRefused(t *testing.T) {
	w := demoWorld(t).withNewRepository()
	for _, name := range []string{"dismissStaleReviewsOnPush", "requireLastPushApproval", "requiredReviewThreadResolution", "require_last_push_approval"} {
		rules := func(value bool) args {
			return args{"rules": []args{{"ruleType": "pull_request", "parameters": args{name: value}}}}
		}
		id := w.create("create_ruleset", joined(protection, rules(false))).ID
		w.invalid("create_ruleset", joined(protection, rules(true)), name, "blocks every pull request")
		w.invalid("update_ruleset", joined(args{"rulesetId": id}, rules(true)), name)
	}
}

func TestARenamedRepositoryIsNamedAndNotFollowed(t *testing.T) {
	w := newWorld(t)
	confined := w.serving("--repos", "acme/"+w.name)
	w.box.Control(t, "acme/"+w.name, `{"name":"new-`+w.id+`"}`)
	for tool, a := range map[string]args{"get_repository": nil, "create_label": {"label": "bug"}, "grep_contents": {"query": "x"}} {
		w.logged(w.call(tool, a).Fails("validation_error", "is now acme/new-"+w.id).RequestID, false)
		confined.sentOne(func() { confined.call(tool, a).Fails("forbidden", "--repos") })
	}
	w.call("list_labels", args{"name": "new-" + w.id}).Has(`{"labels":[]}`)
}

func TestBranchesAreCreatedAndDeletedByTheSameName(t *testing.T) {
	w := newWorld(t)
	for _, name := range []string{"a/b", "heads/a", "refs/heads/a", " a ", "refs/heads/heads/a"} {
		w.call("create_branch", args{"branch": name}).OK()
		w.call("delete_branch", args{"branch": name}).OK()
		w.call("list_branches").Has(`{"branches":[{"name":"main"}]}`)
	}
	w.invalid("delete_branch", args{"branch": "refs/tags/v1"}, "no tag")
	w.push("main:refs/heads/a", "main:refs/heads/heads/a")
	w.unwritten(func() {
		w.call("delete_branch", args{"branch": "heads/a"}).Invalid("refs/heads/heads/a or refs/heads/a")
	})
}

func TestRerunningWhatFailed(t *testing.T) {
	w, head := pullWorld(t)
	ci := w.installation()
	ci.post(head, "passed", "success")
	ci.post(head, "running", "in_progress")
	ci.post(head, "elsewhere", "failure", args{"baseSha": head})
	final := runArgs(head, "final", "failure")
	final["checkRun"].(args)["isRerequestable"] = false
	suite := harness.As[struct{ Suite made }](ci.call("post_check_run", final)).Suite
	for _, name := range series(21, "test %02d") {
		ci.post(head, name, "failure")
	}
	w.call("rerun_checks", args{"number": 1}).Has(`{"rerequested":[` + list(20, `{"name":"test %02d"}`) + `],
		"skipped":[{"name":"final","reason":"~no rerun"},{"name":"test 21","reason":"~call again"}]}`)
	w.call("rerun_checks", args{"checkSuiteId": suite.ID}).Has(`{"rerequested":[{"name":"test 21"}],"skipped":[{"name":"final"}]}`)
	w.call("rerun_checks", args{"sha": "feature/x"}).Has(`{"rerequested":[],"skipped":[{"name":"final"},{"name":"elsewhere","reason":"~not the current attempt"}]}`)
	w.call("rerun_checks", args{"sha": "main"}).Has(`{"rerequested":[],"note":"~No run has failed"}`)
	w.invalid("rerun_checks", nil, "checkRunId", "number")
}

func TestAPostedRunHoldsWhatItsUpdateNeeds(t *testing.T) {
	w := newWorld(t).installation()
	first := runArgs(w.git.SHA("main"), "test", "in_progress")
	first["checkRun"].(args)["deadlineAt"] = "2026-01-01T00:00:00Z"
	type identity struct{ Key, Name, ExternalID, HeadSHA, ExternalUpdatedAt string }
	posted := harness.As[struct{ Run, Suite identity }](w.call("post_check_run", first).Has(`{"run":{"deadlineAt":"2026-01-01T00:00:00Z"}}`))
	named := func(id identity) args { return args{"key": id.Key, "name": id.Name, "externalId": id.ExternalID} }
	w.call("post_check_run", args{
		"headSha": posted.Suite.HeadSHA, "checkSuite": named(posted.Suite),
		"checkRun": joined(named(posted.Run), args{"status": "completed", "conclusion": "success", "externalUpdatedAt": posted.Run.ExternalUpdatedAt}),
	}).Has(`{"outcome":"updated"}`)
}

func TestReviewersComeFromOriginsOneList(t *testing.T) {
	w, _ := pullWorld(t)
	w.proxy.On("requested_reviewers$", harness.Reply(200, `{"reviewers":[{"user":{"id":"user_1"}},{"serviceAccount":{"id":"sa_1"}},{"group":{"id":"grp_1"}}]}`))
	w.view(1, "summary").Has(`{"requestedReviewers":{"users":[{"id":"user_1"}],"groups":["grp_1"],"serviceAccounts":["sa_1"]}}`)
}

func TestTheAdviceAfterAParentsSquashClearsTheBlocker(t *testing.T) {
	w, head := pullWorld(t)
	w.commit("child", files{"child": ""})
	w.stack("child", 1)
	w.merge(1, head, args{"mergeMethod": "squash"}).OK()
	child := args{"number": 2}
	w.call("get_pull_request_requirements", child).Has(`{"blockers":[{"kind":"needs_restack","fix":"~was squashed, use rebase_pull_request"}]}`)
	w.call("rebase_pull_request", child).OK()
	w.call("get_pull_request_requirements", child).Has(`{"mergeable":true}`)
}
