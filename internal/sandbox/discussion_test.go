package sandbox_test

import (
	"bytes"
	"image/png"
	"net/http"
	"net/url"
	"regexp"
	"strings"
	"testing"
)

const pull = web + "/pulls/1"

func TestThreads(t *testing.T) {
	b := demo(t)
	thread := b.user.get(pull+"/comments").has("comments.#.thread.path", "src/cart.js", "comments.0.thread.resolvedAt", "").str("comments.0.thread.id")
	comment := func(target string) reply { return b.user.post(pull+"/comments", `{"body":"Text",%s}`, target) }
	comment(`"inline":{"path":"src/cart.js","side":"right","startLine":1,"endLine":8}`).has("thread.endLine", "8")
	comment(`"inline":{"path":"src/cart.js","side":"left","startLine":8}`).fails(3, "only 7 lines")
	comment(`"inline":{"path":"test/discount.test.js","side":"left","startLine":1}`).fails(3, "added")
	comment(`"file":{"path":"README.md"}`).fails(3, "not in the diff")
	comment(`"file":{"path":"src/cart.js"}`).has("thread.side", "right", "thread.startLine", "0")
	comment(`"versionNumber":"9"`).fails(5, "version")
	comment(`"threadId":"cth_none"`).fails(5, "thread")

	if b.user.send(http.MethodPatch, web+"/pulls/threads/"+thread, `{"resolved":true}`).str("resolvedAt") == "" {
		t.Error("the thread is not resolved")
	}
	answer := comment(`"threadId":"` + thread + `"`)
	equal(t, "still resolved", answer.str("thread.resolvedAt") != "", true)
	b.user.get(pull+"/comments?threadIds="+thread).has("comments.#.author.user.handle", "reviewer author")

	path := web + "/pulls/comments/" + answer.str("id")
	b.reviewer.send(http.MethodPatch, path, `{"body":"Mine"}`).fails(7, "author")
	b.user.send(http.MethodPatch, path, `{"body":"<b>&"}`).has("body", "<b>&")
	for _, emoji := range []string{"👍", "👍", "a/b"} {
		b.reviewer.post(path+"/reactions", `{"emoji":%q}`, emoji).ok()
	}
	b.user.send(http.MethodDelete, path+"/reactions/"+url.PathEscape("👍"), "").ok()
	b.user.get(path).has("reactions.#.emoji", "👍 a/b", "reactions.#.content", "thumbs_up")
	b.reviewer.send(http.MethodDelete, path+"/reactions/a%2Fb", "").ok()
	b.user.get(path).has("reactions.#.emoji", "👍")
	b.reviewer.send(http.MethodDelete, path, "").ok()
	b.user.get(path).fails(5, "comment")
}

func TestReviewsAndReviewers(t *testing.T) {
	b := demo(t)
	const reviewers = pull + "/requested_reviewers"
	b.user.post(reviewers, `{"users":["RELEASER@acme.example"],"groups":["acme/maintainers"]}`).has("users.#.id", releaserID, "groups.#.id", groupID)
	b.user.post(reviewers, `{"users":["nobody@acme.example"]}`).fails(3, "nobody")
	b.user.post(reviewers, `{"users":[%q]}`, outsiderID).fails(7, "no access")

	review := func(verdict, path string) reply {
		return b.reviewer.post(pull+"/reviews", `{"verdict":%q,"comments":[{"body":"A"},{"body":"B","file":{"path":%q}}]}`, verdict, path)
	}
	review("approve", "nope").fails(3, "comments[1].file.path")
	b.user.get(pull+"/comments").has("comments.#", "1")
	path := pull + "/reviews/" + review("approve", "src/cart.js").str("id")
	b.user.get(pull+"/comments").has("comments.#", "3")
	b.user.get(reviewers).has("users.#.id", releaserID, "groups.#", "0")
	b.user.send(http.MethodDelete, reviewers, `{"users":[%q]}`, releaserID).ok()
	b.user.get(reviewers).has("users.#", "0")

	b.user.send(http.MethodPatch, path, `{"body":"Mine"}`).fails(7, "author")
	b.reviewer.send(http.MethodPatch, path, `{"body":"Fine"}`).has("body", "Fine")
	changes := review("request_changes", "src/cart.js").str("id")
	b.user.get(pull+"/reviews").has("reviews.#.verdict", "approve request_changes", "reviews.#.dismissal.dismissedBy.user.id", reviewerID)
	b.scoped(`["repository:pull_requests:reviews:write"]`).send(http.MethodPut, pull+"/reviews/"+changes+"/dismissals", `{"message":"No"}`).fails(7, "contents:write")
}

func TestLabels(t *testing.T) {
	b := demo(t)
	b.user.post(web+"/labels", `{"name":" area/ui ","color":"00ff00"}`).has("name", "area/ui")
	b.user.post(web+"/labels", `{"name":"bug","color":"00ff00"}`).fails(6, "bug")
	b.user.post(web+"/labels", `{"name":"x","color":"#00ff00"}`).fails(3, "color")
	b.user.post(pull+"/labels", `{"labels":["BUG","area/ui","nope"]}`).fails(5, `"BUG" "nope"`)
	b.user.post(pull+"/labels", `{"labels":["BUG","new"],"createMissing":true}`).has("labels.#.name", "bug enhancement needs review new", "createdLabels.#.color", "ededed")
	b.user.send(http.MethodPut, pull+"/labels", `{"labels":["bug","area/ui","new"]}`).has("labels.#.name", "area/ui bug new")
	b.user.get(web+"/pulls?labels=bug&labels=new").has("pullRequests.#.number", "1")
	b.user.send(http.MethodPatch, web+"/labels/area%2Fui", `{"name":"ui"}`).has("color", "00ff00")
	b.user.send(http.MethodDelete, web+"/labels/new", "").ok()
	b.user.get(web+"/labels/new").fails(5, "label")
	b.user.get(web+"/labels").has("labels.#.name", "bug enhancement needs review ui")
	b.user.send(http.MethodDelete, pull+"/labels/bug", "").has("labels.#.name", "ui")
	b.user.send(http.MethodDelete, pull+"/labels", "").ok()
	b.user.get(pull+"/labels").has("labels.#", "0")
}

func TestChecks(t *testing.T) {
	b := demo(t)
	failed := b.user.get(web+"/commits/"+b.user.get(pull).str("head.sha")+"/check-runs?checkName=test").has("checkRuns.#.conclusion", "failure")
	run := web + "/check-runs/" + failed.str("checkRuns.0.id")
	b.user.get(run+"/annotations").has("annotations.#.annotationLevel", "failure notice")
	b.user.post(run+"/rerequest", "").has("status", "rerequested", "conclusion", "failure", "rerequestedBy.user.id", authorID)
	b.user.post(run+"/rerequest", "").fails(6, "already")
	b.user.get(pull+"/mergeability").has("blockers.0.requiredChecks.state", "pending")
	batch := strings.TrimSuffix(strings.Repeat(`{"annotationLevel":"warning","message":"M"},`, 25), ",")
	for range 3 {
		b.installation.post(run+"/annotations", `{"annotations":[%s]}`, batch).has("annotations.#", "25")
	}
	b.installation.post(run+"/annotations", `{"annotations":[%s]}`, batch).fails(8, "100")

	main := b.user.get(web + "/commits/main").str("sha")
	first := b.report(main, "1", "failure", "10", "").has("outcome", "created")
	b.report(main, "1", "failure", "10", "").has("outcome", "unchanged")
	b.report(main, "1", "success", "09", "").has("outcome", "ignored_stale", "checkRun.conclusion", "failure")
	b.report(main, "1", "cancelled", "11", "").has("outcome", "updated")
	b.report(main, "2", "success", "12", "").has("outcome", "created")
	suite := web + "/check-suites/" + first.str("checkSuite.id")
	b.user.get(suite).has("key", "ci")
	b.user.get(suite+"/check-runs").has("checkRuns.#.conclusion", "success")
	b.user.get(web+"/check-runs/"+first.str("checkRun.id")).has("conclusion", "cancelled")
	b.user.get(web+"/commits/"+main+"/check-suites").has("checkSuites.#", "1")
	b.user.get(web+"/commits/main/check-runs").fails(3, "full SHA")
	b.user.post(web+"/check-runs/"+first.str("checkRun.id")+"/rerequest", "").fails(9, "offers")
}

func TestSearch(t *testing.T) {
	b := demo(t)
	repo, c := b.plainRepo()
	b.user.post(b.propose(repo, c, "other", "main", "b", "")+"/merge", "").ok()
	search := func(q string) reply { return b.user.get("/search/pulls?repo=acme/web&q=" + url.QueryEscape(q)) }
	for q, want := range map[string]string{
		``:                                                  "4 3 2 1",
		`is:open author:@me label:enhancement`:              "1",
		`label:bug,"needs review"`:                          "1",
		`-label:enhancement sort:created-asc`:               "2 3 4",
		`search`:                                            "4 3 2",
		`"search results" in:title`:                         "4",
		`status:failure OR (base:main NOT cart)`:            "2 1",
		`review:approved head:search/q`:                     "3",
		`is:draft OR is:closed OR commenter:reviewer`:       "1",
		`reviewed-by:reviewer`:                              "4 3 2",
		`review-requested:reviewer comments:>0`:             "1",
		`created:2020-01-01..* merged:>2020-01-01 org:ACME`: "1",
		`repo:acme/plain repo:acme/web -review:approved`:    "1 1",
		`org:acme -repo:acme/web`:                           "1",
		`repo:acme/missing`:                                 "",
	} {
		search(q).has("pullRequests.#.number", want)
	}
	for q, problem := range map[string]string{
		`😀 is:queued team:x`:   "is:queued: this qualifier is not supported (at 3-12); q: team:x",
		`author:nobody`:        "no such person",
		`org:acme user:author`: "single namespace",
		`(is:open`:             "not closed",
		`is:open)`:             "out of place",
		`is:open OR`:           "missing",
		`"open`:                "quote",
		`created:soon`:         "soon",
	} {
		search(q).fails(3, problem)
	}
	b.user.get("/search/pulls?q=is:open").fails(3, "repo:")
	b.user.get("/search/pulls?q=repo:acme/web&sort=comments&order=asc").has("pullRequests.#.number", "2 3 1 4", "totalCount", "4")
	b.user.get("/search/pulls?q=repo:acme/web&sort=reactions").fails(3, "sort")
}

func TestAttachment(t *testing.T) {
	b := demo(t)
	path := regexp.MustCompile(regexp.QuoteMeta(b.URL) + `(/user-attachments/assets/[\w-]+)`).FindStringSubmatch(b.user.get(pull).str("body"))
	if path == nil {
		t.Fatal("the description mentions no attachment")
	}
	if _, err := png.Decode(bytes.NewReader(b.outside("").get(path[1]).ok().body)); err != nil {
		t.Error(err)
	}
}
