package e2e

import (
	"strings"
	"testing"

	"origin-mcp/internal/test/e2e/harness"
)

// protectMain makes a merge need an approval and a passing run named test.
func (w *world) protectMain() {
	w.call("create_ruleset", args{
		"rulesetName": "Main", "kind": "merge_branch", "enforcement": "active", "includedRefNames": []string{"~DEFAULT_BRANCH"},
		"rules": []args{
			{"ruleType": "pull_request", "parameters": args{"requiredApprovingReviewCount": 1}},
			{"ruleType": "require_status_checks", "parameters": args{"requiredChecks": []args{
				{"actorKind": "app", "actorId": w.box.AppID, "groupKey": "ci", "runKey": "test", "name": "test"},
			}}},
		},
	}).OK()
}

// discuss has the reviewer comment on a range and request changes, and the
// author answer, resolve and dismiss. The author takes each id from a read.
func (w *world) discuss(reviewer *world, number int) {
	pull := args{"number": number}
	reviewer.call("create_pull_request_inline_comment", pull, args{"body": "Why?", "anchor": lines(62, 69)}).OK()
	comments := w.view(number, "comments").Has(`{"comments":[{"path":"src/app.txt","side":"right","startLine":62,"endLine":69,"resolved":false}]}`)
	thread := args{"threadId": harness.As[struct{ Comments []made }](comments).Comments[0].ThreadID}
	w.call("reply_pull_request_review_thread", pull, thread, args{"body": "Because."}).OK()
	w.call("update_pull_request_review_thread", thread, args{"resolved": true}).Has(`{"threadId":%v,"resolved":true}`, thread["threadId"])
	reviewer.view(number, "comments").Has(`{"comments":[{"author":{"id":%v},"resolved":true},{"author":{"id":%v},"body":"Because."}]}`, reviewerID, authorID)

	reviewer.call("create_pull_request_review", pull, args{"event": "REQUEST_CHANGES", "body": "Not yet"}).Has(`{"state":"request_changes"}`)
	head := harness.As[struct{ Head made }](w.view(number, "summary")).Head.SHA
	w.merge(number, head).Fails("conflict", "requests changes")
	review := harness.As[struct{ Reviews []made }](w.view(number, "reviews").Has(`{"reviews":[{"dismissed":null}]}`)).Reviews[0]
	w.call("dismiss_pull_request_review", pull, args{"reviewId": review.ID, "message": "Answered"}).OK()
	w.view(number, "reviews").Has(`{"reviews":[{"verdict":"request_changes","dismissed":true,"dismissal":{"message":"Answered","dismissedBy":{"id":%v}}}]}`, authorID)
}

func TestAWholeReviewEndsInAMerge(t *testing.T) {
	w, stale := pullWorld(t)
	reviewer, ci, pull := w.reviewer(), w.installation(), args{"number": 1}
	w.protectMain()
	w.call("get_pull_request_requirements", pull).Has(`{"mergeable":false,"headSha":%v,"baseRef":"main","blockers":[
		{"kind":"required_checks","checksState":"missing","checks":[{"name":"test"}],"fix":"~checks_read"},
		{"kind":"required_approvals","requiredCount":1,"approvedCount":0,"fix":"~request_pull_request_reviewers"}]}`, stale)
	w.discuss(reviewer, 1)

	head := w.commit("feature/x", files{"notes é.md": "Because.\n"})
	reviewer.call("create_pull_request_review", pull, args{"event": "approve"}).Has(`{"state":"approve","body":""}`)
	run := ci.post(head, "test", "failure")
	w.merge(1, stale).Fails("conflict", head)
	w.merge(1, head).Fails("conflict", "checks must pass", "test")
	w.call("get_pull_request_requirements", pull).Has(`{"blockers":[{"checksState":"failing","checks":[{"checkRunId":%v}]}]}`, run.ID)

	ci.post(head, "test", "success")
	ready := harness.As[struct{ HeadSHA string }](w.call("get_pull_request_requirements", pull).Has(`{"mergeable":true,"blockers":[]}`))
	merged := w.merge(1, ready.HeadSHA)
	clone := w.clone()
	merged.Has(`{"mergeCommitSha":%v,"mergedPrefix":[1]}`, clone.SHA("HEAD"))
	equal(t, "parents", clone.Git("log", "-1", "--format=%P"), w.git.SHA("main")+" "+head)
	equal(t, "tree", clone.SHA("HEAD^{tree}"), w.git.SHA("HEAD^{tree}"))
}

func TestAnchors(t *testing.T) {
	w, _ := pullWorld(t)
	w.commit("feature/x", files{"later": "x\n"})
	const tool, path = "create_pull_request_inline_comment", "src/app.txt"
	at := func(anchor args, more ...args) args {
		return joined(args{"number": 1, "body": "Here", "anchor": joined(args{"path": path}, anchor)}, more...)
	}
	line := args{"kind": "line", "side": "left", "startLine": 4}
	w.call(tool, at(args{"kind": "file"})).Has(`{"path":%v,"line":null}`, path)
	w.call(tool, at(line, args{"versionNumber": 1})).Has(`{"line":4,"endLine":null}`)
	w.call(tool, at(lines(7, 7), args{"versionNumber": 0})).Has(`{"line":7}`)
	w.view(1, "comments").Has(`{"comments":[{"path":%v,"startLine":null,"versionNumber":2},
		{"side":"left","startLine":4,"endLine":null,"versionNumber":1},{"startLine":7,"versionNumber":2}]}`, path)

	w.invalid(tool, at(args{"kind": "line"}), "anchor.startLine")
	w.invalid(tool, at(joined(line, args{"kind": "range"})), "anchor.endLine")
	w.invalid(tool, at(joined(line, args{"endLine": 5})), "anchor.endLine")
	w.invalid(tool, at(joined(lines(1, 2), args{"kind": "file"})), "anchor.kind")
	w.invalid(tool, at(lines(5, 4)), "anchor.endLine")
	w.invalid(tool, at(lines(0, 4)), "anchor.startLine")
	w.invalid(tool, at(args{"endLine": 4}), "anchor.startLine")
	w.invalid(tool, at(args{"startLine": 1, "endLine": 501}), "anchor.endLine")
	// Fillers that contradict nothing are taken.
	w.call(tool, at(joined(line, args{"endLine": 4}))).Has(`{"line":4,"endLine":null}`)
	w.call(tool, at(args{"kind": "file", "side": "right", "startLine": 0, "endLine": 0}, args{"expectedHeadSha": ""})).Has(`{"line":null}`)
	w.call(tool, at(args{"kind": "", "side": "", "startLine": 101, "endLine": 0})).Has(`{"line":101}`)
	w.call(tool, at(lines(100, 102))).Fails("validation_error")
}

func TestAReviewsCommentsArePublishedAllOrNone(t *testing.T) {
	w, _ := pullWorld(t)
	review := func(last args) args {
		return args{"number": 1, "event": "COMMENT", "comments": []args{{"body": "One", "anchor": lines(1, 2)}, {"body": "Two", "anchor": last}}}
	}
	w.invalid("create_pull_request_review", review(lines(2, 1)), "comments[1].anchor.endLine")
	w.call("create_pull_request_review", review(args{"kind": "file", "path": "README.md"})).Fails("validation_error")
	w.view(1, "comments").Has(`{"comments":[]}`)
	w.view(1, "reviews").Has(`{"reviews":[]}`)
	w.call("create_pull_request_review", review(args{"kind": "file", "path": "src/app.txt"})).OK()
	w.view(1, "comments").Has(`{"comments":[{"body":"One","endLine":2},{"body":"Two","startLine":null}]}`)
}

func TestThreads(t *testing.T) {
	w, _ := pullWorld(t)
	first := w.create("create_pull_request_inline_comment", args{"number": 1, "body": "A1", "anchor": lines(1, 2)})
	second := w.create("create_pull_request_comment", args{"number": 1, "body": "B1"})
	w.create("create_pull_request_comment", args{"number": 1, "body": "Unasked"})
	reply := w.create("reply_pull_request_review_thread", args{"number": 1, "threadId": first.ThreadID, "body": "A2"})
	link := func(comment made) string {
		return "https://cursor.com/codebase/acme/" + w.name + "/pull/1#discussion-" + comment.ID
	}
	both := args{"threadIds": []string{first.ThreadID, second.ThreadID}}
	w.view(1, "threads", both, args{"owner": "_", "name": w.id}).Has(`{"threads":[
		{"id":%v,"url":%v,"path":"src/app.txt","startLine":1,"endLine":2,"resolved":false,"comments":[{"body":"A1"},{"body":"A2","url":%v}]},
		{"path":null,"comments":[{"body":"B1"}]}]}`, first.ThreadID, link(first), link(reply))
	page := w.view(1, "threads", both, args{"pageSize": 2})
	w.view(1, "threads", both, args{"pageToken": nextToken(page)}).Has(`{"threads":[{"url":%v,"comments":[{"body":"A2"}]}]}`, link(first))
	w.view(1, "threads", args{"threadIds": []string{"cth_none"}}).Has(`{"threads":[],"note":"~cth_none"}`)
	w.view(1, "comments", args{"threadIds": []string{"cth_none", second.ThreadID}}).Has(`{"comments":[{"body":"B1"}],"note":"~no thread cth_none."}`)

	for _, resolved := range []bool{true, false} {
		w.call("update_pull_request_review_thread", args{"threadId": first.ThreadID, "resolved": resolved}).Has(`{"resolved":%v}`, resolved)
	}
	w.call("add_comment_reaction", args{"commentId": first.ID, "emoji": "🎉"}).OK()
	w.call("delete_pull_request_comment", args{"commentId": reply.ID}).OK()
	w.reviewer().call("update_pull_request_comment", args{"commentId": first.ID, "body": "Mine"}).Fails("forbidden")
	w.view(1, "comments").Has(`{"comments":[{"url":%v,"reactions":["🎉"]},{},{}]}`, link(first))
}

func TestACommentWhoseReplyIsLostExistsOnce(t *testing.T) {
	w, _ := pullWorld(t)
	w.proxy.On("^POST", harness.LoseReply)
	w.call("create_pull_request_comment", args{"number": 1, "body": "Once"}).Fails("upstream_failure", "may have been applied")
	w.view(1, "comments").Has(`{"comments":[{"body":"Once"}]}`)
}

func TestOverview(t *testing.T) {
	w := demoWorld(t)
	w.view(1, "overview").Has(`{"summary":{"number":1,"requestedReviewers":{"users":[{}]}},"reviews":[],"truncated":null,"unreadable":null,
		"files":[{"path":"src/cart.js","patch":null},{"patch":null}],"unresolvedThreads":[{"id":"~cth_","startLine":6,"comments":[{"body":"~100"}]}],
		"checks":{"rollupStatus":"failure","failing":[{"name":"test"}]},"mergeable":false,"blockers":[{"kind":"required_checks"},{"kind":"required_approvals"}]}`)

	// What could not be read must not look empty.
	w.as(w.box.UserToken(t, pullsRead)).view(1, "overview").Has(`{"files":[{},{}],"checks":null,"reviews":null,"unresolvedThreads":null,"unreadable":[
		{"part":"checks","reason":%v},{"part":"requestedReviewers"},{"part":"reviews","reason":%v},{"part":"unresolvedThreads"},{"part":"behindBy"}]}`, "~"+checksRead, "~"+reviewsRead)
	remove := w.proxy.On("/mergeability$", harness.Refuse(500, 13, "broken"))
	w.view(1, "overview").Has(`{"mergeable":null,"blockers":null,"unreadable":[{"part":"blockers","reason":"broken"}]}`)
	remove()

	// The checks wait for the summary alone.
	w.proxy.On("/pulls/1/|/check-runs$", gate([]int{6}))
	w.view(1, "overview").Has(`{"unreadable":null}`)
}

func TestAnOverviewOfALongDiscussionIsBounded(t *testing.T) {
	w, _ := pullWorld(t)
	long := strings.Repeat("é", 5000)
	w.call("update_pull_request", args{"number": 1, "body": long}).OK()
	w.reviewer().call("create_pull_request_review", args{"number": 1, "event": "REQUEST_CHANGES", "body": long}).OK()
	for i := range 30 {
		w.call("create_pull_request_review", args{"number": 1, "event": "COMMENT", "body": long}).OK()
		thread := args{"threadId": w.create("create_pull_request_comment", args{"number": 1, "body": long}).ThreadID}
		for range 3 {
			w.call("reply_pull_request_review_thread", thread, args{"number": 1, "body": long}).OK()
		}
		w.call("update_pull_request_review_thread", thread, args{"resolved": i < 5}).OK()
	}
	result := w.view(1, "overview").Has(`{"truncated":true}`)
	atMost(t, "the overview's size", len(result.Text), maxPatch)
	contains(t, result.Text, `"verdict":"request_changes"`, `"omittedComments":2`, "20 of 25 unresolved", "view reviews", "view summary", "view threads")
}
