package sandbox_test

import (
	"fmt"
	"net/http"
	"strings"
	"testing"
)

// report posts a finished attempt at the check that acme/web requires.
func (b *box) report(sha, attempt, conclusion, at, extra string) reply {
	b.t.Helper()
	return b.installation.post(web+"/check-runs", `{"headSha":%q,%s"checkSuite":{"key":"ci","name":"CI","externalId":"s"},
		"checkRun":{"key":"test","name":"test","status":"completed","conclusion":%q,"externalId":%q,"externalUpdatedAt":"2026-01-01T00:00:%sZ"}}`,
		sha, extra, conclusion, attempt, at)
}

func TestReviewThenMerge(t *testing.T) {
	b := demo(t)
	c := b.clone(web)
	pull := b.propose(web, c, "fix/shipping", "main", "src/shipping.js", "fixed\n")
	first, base := c.git("rev-parse", "HEAD"), c.git("rev-parse", "origin/main")
	b.user.post(web+"/pulls", `{"title":"Again","head":"fix/shipping","base":"main"}`).fails(6, "#5")
	b.user.post(web+"/pulls", `{"title":"T","head":"fix/shipping","base":"nope"}`).fails(3, "base")
	blockers := func(want string) reply {
		t.Helper()
		return b.user.get(pull+"/mergeability").has("blockers.#.kind", want)
	}
	blockers("required_checks required_approvals").has("blockers.0.requiredChecks.state", "missing")

	head := c.commit("More", "notes.txt", "a\nb\n")
	c.git("push", "origin", "HEAD")
	b.user.get(pull).has("version.number", "2", "head.sha", head, "changedFiles", "2", "additions", "3", "deletions", "7")
	b.user.get(pull+"/commits").has("commits.#.sha", first+" "+head)
	b.user.get(web+"/pulls?headSha="+first).has("pullRequests.#.number", "5")

	b.user.post(pull+"/reviews", `{"verdict":"approve"}`).fails(9, "your own")
	review := pull + "/reviews/" + b.reviewer.post(pull+"/reviews", `{"verdict":"request_changes"}`).str("id")
	b.report(head, "1", "failure", "01", "").ok()
	blockers("required_checks required_approvals rule_failure")
	b.user.send(http.MethodPut, review+"/dismissals", `{"message":"Done"}`).has("dismissal.message", "Done", "verdict", "request_changes")
	b.user.send(http.MethodPut, review+"/dismissals", `{"message":"Done"}`).fails(9, "once")
	b.reviewer.post(pull+"/reviews", `{"verdict":"approve"}`).ok()

	merge := func(sha string) reply { return b.user.post(pull+"/merge", `{"expectedHeadSha":%q}`, sha) }
	merge(first).fails(10, head)
	merge(head[:8]).fails(3, "full SHA")
	merge(head).fails(9, "failing: test")
	b.report(head, "2", "success", "02", `"baseSha":"`+first+`",`).ok()
	merge(head).fails(9, "failing: test")
	b.report(head, "2", "success", "02", "").ok()
	blockers("").has("verdict", "mergeable")
	merged := merge(head).has("mergedPullNumbers", "5", "pullRequest.state", "closed").str("mergeCommitSha")
	merge(first).has("mergedPullNumbers", "", "mergeCommitSha", merged)

	equal(t, "main", b.clone(web).git("log", "-1", "--format=%H %P %T"), strings.Join([]string{merged, base, head, c.git("rev-parse", "HEAD^{tree}")}, " "))
	b.user.get(pull+"/files").has("files.#.filename", "notes.txt src/shipping.js")
	b.user.get(web+"/pulls?state=all&mergeCommitShas="+merged).has("pullRequests.#.number", "5")
	b.user.get(web+"/pulls?state=merged&mergedUntil=2020-01-01T00:00:00Z").has("pullRequests.#", "0")
	b.user.get(web+"/pulls?mergeCommitShas="+merged).fails(3, "state")
}

func TestConflictAndSquash(t *testing.T) {
	b := demo(t)
	repo, c := b.plainRepo()
	first := b.propose(repo, c, "first", "main", "a.txt", "1\n")
	second := b.propose(repo, c, "second", "main", "a.txt", "2\n")
	b.user.send(http.MethodPatch, repo, `{"allowMergeCommit":false,"allowSquashMerge":true,"deleteBranchOnMerge":true}`).ok()
	b.user.send(http.MethodPatch, first, `{"draft":true}`).ok()
	b.user.post(first+"/merge", "").fails(9, "draft")
	b.user.send(http.MethodPatch, first, `{"state":"closed","body":"Why"}`).has("state", "closed", "draft", "true")
	b.user.send(http.MethodPatch, first, `{"state":"open"}`).has("draft", "false", "closedAt", "", "body", "Why")
	b.user.post(first+"/merge", `{"mergeMethod":"merge"}`).fails(9, "use squash")
	b.reviewer.post(first+"/merge", "").ok()
	c.git("fetch", "--prune")
	equal(t, "history", c.git("log", "--format=%s/%an/%cn", "origin/main"), "Propose first (#1)/Author/Reviewer\nStart/Tester/Tester")
	b.user.get(repo+"/branches").has("branches.#.name", "main second")

	b.user.get(second+"/mergeability").has("blockers.#.kind", "merge_conflict", "blockers.0.mergeConflict.conflictedPaths", "a.txt")
	b.user.post(second+"/merge", "").fails(9, "a.txt")
	b.user.send(http.MethodPut, second+"/auto_merge", `{"commitTitle":"Custom"}`).has("autoMerge.mergeMethod", "squash")
	b.user.send(http.MethodDelete, second+"/auto_merge", "").has("autoMerge", "")
	b.installationUser.send(http.MethodPut, second+"/auto_merge", "").fails(7, "auto-merge")
	b.user.send(http.MethodPut, second+"/auto_merge", `{"commitTitle":"Custom"}`).ok()
	b.user.get(second).has("merged", "false")
	c.git("merge", "-X", "ours", "origin/main", "-m", "Resolve")
	c.git("push", "origin", "second")
	b.user.get(second).has("merged", "true", "autoMerge", "")
	equal(t, "auto-merge", b.clone(repo).git("log", "-1", "--format=%s"), "Custom")
}

func TestAutoMergeWaitsForRules(t *testing.T) {
	b := demo(t)
	head := b.user.send(http.MethodPut, web+"/pulls/1/auto_merge", "").str("head.sha")
	b.reviewer.post(web+"/pulls/1/reviews", `{"verdict":"approve"}`).ok()
	b.user.get(web+"/pulls/1").has("merged", "false")
	b.installation.post(web+"/check-runs", `{"headSha":%q,"checkSuite":{"key":"ci","name":"CI","externalId":"again"},
		"checkRun":{"key":"test","name":"test","status":"completed","conclusion":"success","externalId":"again","externalUpdatedAt":%q}}`,
		head, b.user.get(web+"/pulls/1").str("updatedAt")).ok()
	b.user.get(web+"/pulls/1").has("merged", "true")
}

func TestDemoStackLandsAsOneCommit(t *testing.T) {
	b := demo(t)
	stack := b.user.get(web+"/pulls/2").has("stack.parentPullRequest", "").str("stack.id")
	b.user.get(web+"/pulls?direction=asc&stackId="+stack).has("pullRequests.#.number", "2 3 4", "pullRequests.#.stack.parentPullRequest.number", "2 3")
	b.user.send(http.MethodPatch, web+"/pulls/2", `{"parentPullRequest":{"number":"4"}}`).fails(3, "cycle")
	b.user.get(web+"/pulls/3/mergeability").has("verdict", "mergeable", "evaluatedPullRequests.#.number", "2 3", "baseRef", "main")
	b.user.post(web+"/pulls/3/merge", "").has("mergedPullNumbers", "2 3")
	b.user.get(web+"/pulls/4").has("base.ref", "main", "stack.parentPullRequest.number", "3", "changedFiles", "1")
	b.user.post(web+"/pulls/4/merge", "").has("mergedPullNumbers", "4")
	c := b.clone(web)
	equal(t, "merges", c.git("rev-list", "--count", "--merges", "main"), "2")
	equal(t, "difference", c.git("diff", "main", "origin/search/results"), "")
}

func TestRestacking(t *testing.T) {
	b := demo(t)
	repo, c := b.plainRepo()
	lower := b.propose(repo, c, "lower", "main", "lower.txt", "1\n")
	upper := b.propose(repo, c, "upper", "lower", "upper.txt", "1\n")
	blocked := func(part string) {
		t.Helper()
		b.user.get(upper+"/mergeability").has("blockers.#.kind", "needs_restack")
		b.user.post(upper+"/merge", "").fails(9, part)
	}
	blocked("head of #1")
	b.user.send(http.MethodPatch, upper, `{"base":"main"}`).has("stack", "", "changedFiles", "2")
	b.user.send(http.MethodPatch, upper, `{"base":"lower"}`).has("stack.parentPullRequest.number", "1", "version.number", "3")

	c.git("checkout", "lower")
	c.commit("More", "lower.txt", "2\n")
	c.git("push", "origin", "lower")
	blocked("has moved")
	c.git("rebase", "lower", "upper")
	c.git("push", "--force", "origin", "upper")
	b.user.post(lower+"/merge", `{"mergeMethod":"squash"}`).ok()
	blocked("--onto")
	c.git("fetch")
	c.git("rebase", "--onto", "origin/main", "lower", "upper")
	c.git("push", "--force", "origin", "upper")
	b.user.post(upper+"/merge", "").has("mergedPullNumbers", "2")
}

func TestLargePullRequest(t *testing.T) {
	b := demo(t)
	repo, c := b.plainRepo()
	contents := []string{"long.txt", strings.Repeat("line\n", 50_000)}
	for i := range 2999 {
		contents = append(contents, fmt.Sprintf("many/%d.txt", i), "same\n")
	}
	pull := b.propose(repo, c, "large", "main", contents...)
	b.user.get(pull).has("changedFiles", "3000", "additions", "52999")
	equal(t, "files", strings.Join(b.user.all(pull+"/files?pageSize=100", "files.#.filename"), " "), c.words("diff", "--name-only", "origin/main"))
	first := b.user.get(pull + "/files?pageSize=1")
	equal(t, "lines", strings.Count(first.str("files.0.patch"), "\n+line"), 50_000)
	c.commit("More")
	c.git("push", "origin", "large")
	b.user.get(pull+"/files?pageToken="+first.str("nextPageToken")).fails(3, "pageToken")
}
