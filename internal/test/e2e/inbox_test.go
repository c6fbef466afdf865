package e2e

import (
	"strings"
	"testing"

	"origin-mcp/internal/test/e2e/harness"
)

// confined returns the world on a server that sees only its repository, since other
// tests fill the shared sandbox with the same user's pull requests.
func (w *world) confined() *world { return w.serving("--repos", "acme/"+w.name) }

func TestInbox(t *testing.T) {
	w := newWorld(t)
	var heads []string
	for _, branch := range series(7, "b%d") {
		heads = append(heads, w.branch(branch, files{"README.md": branch}))
	}
	w.commit("main", files{"README.md": "A conflict"})
	w.open("b1", args{"draft": true})
	w.installation().post(heads[0], "test", "failure")
	w.reviewer().call("create_pull_request_review", args{"number": 1, "event": "REQUEST_CHANGES"}).OK()
	for _, branch := range series(7, "b%d")[1:] {
		w.open(branch)
	}
	w.branch("ready", files{"ready": "x"})
	w.open("ready")
	w.call("request_pull_request_reviewers", args{"number": 8, "users": []string{reviewerID}}).OK()

	mine := w.confined()
	var result *harness.Result
	points := 0
	for _, request := range w.sent(func() { result = mine.bare("get_inbox", nil) }) {
		if points++; strings.HasSuffix(request.Path, "/mergeability") {
			points += 9
		}
	}
	atMost(t, "points", points, 60)
	atMost(t, "bytes", len(result.Text), 4000)
	result.Has(`{"toReview":[],"notes":["~get_pull_request_requirements"],"mine":[{"repository":%v,"number":8,"mergeable":true,"blockers":null},
		{"number":7,"mergeable":false,"blockers":["~merge_conflict: "]},{},{},{},{},{},
		{"number":1,"mergeable":null,"blockers":["draft","merge_conflict","failing_checks","changes_requested"]}]}`, "acme/"+w.name)
	mine.reviewer().bare("get_inbox", args{"owner": "acme"}).Has(`{"mine":[],"toReview":[{"number":8,"title":"Change ready","author":"~"}]}`)

	// What could not be read must not look clear, or empty.
	w.proxy.On("/8/mergeability$", harness.Refuse(500, 13, "broken"))
	contains(t, mine.bare("get_inbox", nil).OK().Text, "unknown: broken")
	w.proxy.On("/search/pulls$", harness.Refuse(400, 9, "search is off"))
	mine.bare("get_inbox", nil).Fails("conflict", "search is off")
}

func TestAnInboxOrdersTimesOfAnyPrecision(t *testing.T) {
	w := demoWorld(t)
	w.proxy.On("/search/pulls$", harness.Reply(200, `{"totalCount":3,"pullRequests":[{"number":"3","updatedAt":"2026-10-01T08:00:00.115Z"},
		{"number":"2","updatedAt":"2026-10-01T08:00:00.11Z"},{"number":"1","updatedAt":"2026-10-01T08:00:00Z"}]}`))
	w.bare("get_inbox", args{"owner": "acme"}).Has(`{"toReview":[{"number":3},{"number":2},{"number":1}]}`)
}

func TestAnInboxSpansNamespaces(t *testing.T) {
	t.Parallel()
	w := worldOn(t, harness.StartSandbox(t))
	own := harness.As[struct{ Owner, FullName, CloneURL string }](w.bare("create_repository", args{"name": "own"}))
	w.git, w.remote = harness.NewCheckout(t), harness.WithToken(t, own.CloneURL, w.box.Tokens.User)
	w.commit("main", nil)
	w.commit("topic", files{"a": "a"})
	w.open("topic", args{"owner": own.Owner, "name": "own"})
	contains(t, w.bare("get_inbox", nil).OK().Text, own.FullName, "acme/web")
}

func TestAFilterThatCanMatchNothingIsResolvedOrRefused(t *testing.T) {
	w, _ := pullWorld(t)
	w.branch("theirs", files{"theirs": "x"})
	w.reviewer().open("theirs")
	list := func(filter args) *harness.Result { return w.call("list_pull_requests", filter) }
	list(args{"author": "@me"}).Has(`{"pullRequests":[{"number":1}]}`)
	for _, prefix := range []string{"refs/heads/", "heads/"} {
		list(args{"head": prefix + "theirs", "base": prefix + "main"}).Has(`{"pullRequests":[{"number":2}]}`)
	}
	w.installation().call("list_pull_requests", args{"author": "@me"}).Fails("forbidden", "id or an email")
	w.invalid("list_pull_requests", args{"author": "@reviewer"}, "search_pull_requests")
	w.invalid("list_pull_requests", args{"mergeCommitShas": []string{"abc1234"}}, "mergeCommitShas")
	list(args{"head": "acme:theirs"}).Fails("not_found", "head", "acme:theirs")
	list(args{"base": "master"}).Fails("not_found", "base", "master")
	list(args{"stackId": "stk_00000000000000000000000000"}).Fails("not_found", "stackId")
	list(args{"author": "nobody@acme.example"}).Has(`{"pullRequests":[],"note":"~Check the id or email"}`)

	// These are true answers.
	w.call("delete_branch", args{"branch": "theirs"}).OK()
	for _, filter := range []args{{"head": "theirs"}, {"head": "main"}, {"author": reviewerID}} {
		list(filter).Has(`{"pullRequests":[],"note":null}`)
	}
	w.bare("search_pull_requests", args{"query": "repo:acme/" + w.name + " nothing"}).Has(`{"pullRequests":[]}`)

	w.bare("search_pull_requests", args{"query": "repo:acme/typo is:open"}).Fails("not_found", "acme/typo")
	w.bare("search_pull_requests", args{"query": "is:open", "owner": "acne"}).Fails("not_found", "acne")
	w.bare("get_inbox", args{"owner": "acne"}).Fails("not_found", "acne")
}
