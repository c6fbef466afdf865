package e2e

import (
	"net/http"
	"strings"
	"sync/atomic"
	"testing"

	"origin-mcp/internal/test/e2e/harness"
)

// delayVersions keeps pushes from becoming versions, until the func that it returns is called.
func (w *world) delayVersions() (record func()) {
	w.box.Control(w.t, "acme/"+w.name, `{"versionDelay":"1h"}`)
	return func() { w.box.Control(w.t, "acme/"+w.name, `{"versionDelay":"0s"}`) }
}

// patient keeps the deadline from ending a wait while a slow machine runs a test's steps.
const patient = "--timeout=10m"

func TestAReviewLandsOnlyOnTheHeadThatWasRead(t *testing.T) {
	w, read := pullWorld(t)
	reviewer := w.reviewer()
	approve := func(head string) *harness.Result {
		return reviewer.call("create_pull_request_review", args{"number": 1, "event": "APPROVE", "expectedHeadSha": head})
	}
	comment := func(head string, more ...args) *harness.Result {
		return reviewer.call("create_pull_request_inline_comment", joined(args{"number": 1, "body": "Here", "anchor": lines(1, 2), "expectedHeadSha": head}, more...))
	}
	record := w.delayVersions()
	pushed := w.commit("feature/x", files{"unread": "x\n"})
	w.unwritten(func() {
		approve(read).Fails("conflict", pushed, "sinceSha")
		approve(pushed).Fails("conflict", "not yet")
		record()
		approve(read).Fails("conflict", pushed)
		comment(read).Fails("conflict", pushed)
		comment(pushed, args{"versionNumber": 1}).Fails("conflict", "version 2")
	})
	comment(pushed).Has(`{"versionNumber":2,"headSha":%v}`, pushed)

	// A push between the check and the write does not get the approval.
	arrived, release := make(chan struct{}), make(chan struct{})
	w.proxy.On("^POST .*/reviews$", func(out http.ResponseWriter, r *http.Request, origin http.Handler) {
		close(arrived)
		<-release
		origin.ServeHTTP(out, r)
	})
	result := make(chan *harness.Result)
	go func() { result <- approve(pushed) }()
	<-arrived
	w.commit("feature/x", files{"unread": "y\n"})
	close(release)
	(<-result).Has(`{"state":"approve","versionNumber":2,"headSha":%v}`, pushed)
}

func TestAThreadFollowsItsLinesOrIsOutdated(t *testing.T) {
	w, _ := pullWorld(t)
	w.commit("feature/x", files{"gone": "gone\n", "kept": "kept\n"})
	var ids []string
	for _, anchor := range []args{
		{"path": "src/app.txt", "startLine": 5},
		{"path": "src/app.txt", "startLine": 20, "endLine": 22},
		{"path": "src/app.txt", "startLine": 30, "side": "left"},
		{"path": "gone", "startLine": 1},
		{"path": "src/app.txt"},
		{"path": "kept"},
	} {
		ids = append(ids, w.create("create_pull_request_inline_comment", args{"number": 1, "body": "Here", "anchor": anchor}).ThreadID)
	}
	w.view(1, "comments").Has(`{"comments":[{"outdated":false,"code":"4 line 4\n5:line 5\n6 line 6\n"},{},{"outdated":false},{},{"outdated":false,"code":null},{}]}`)

	w.commit("main", files{"src/app.txt": "top\n" + numbered(100)})
	w.rebase(files{"src/app.txt": "top\n" + edited("line 5\n", "five\nand more\n"), "kept": "kept\n"})
	const want = `[{"versionNumber":2,"outdated":true,"startLine":5,"currentStartLine":null,"code":"~5:line 5"},
		{"outdated":false,"startLine":20,"currentStartLine":22},{"outdated":false,"currentStartLine":31},
		{"outdated":true,"code":"1:gone\n"},{"outdated":true},{"outdated":false}]`
	w.view(1, "comments").Has(`{"comments":` + want + `}`)
	w.view(1, "threads", args{"threadIds": ids}).Has(`{"threads":` + want + `}`)
	w.view(1, "overview").Has(`{"unresolvedThreads":` + want + `}`)

	w.as(w.box.UserToken(t, pullsRead, reviewsRead)).view(1, "threads", args{"threadIds": ids[:1]}).
		Has(`{"threads":[{"versionNumber":2,"outdated":null,"code":null}],"note":%v}`, "~"+contentsRead)
}

func TestAThreadOnARemovedFileIsOutdatedOnlyIfThatComesBack(t *testing.T) {
	w, _ := pullWorld(t)
	w.git.Git("rm", "--quiet", "README.md")
	w.commit("feature/x", nil)
	w.create("create_pull_request_inline_comment", args{"number": 1, "body": "Why remove it?", "anchor": args{"path": "README.md"}})
	w.commit("feature/x", files{"other": "x\n"})
	w.view(1, "comments").Has(`{"comments":[{"outdated":false}]}`)
	w.commit("feature/x", files{"README.md": "# Demo\n"})
	w.view(1, "comments").Has(`{"comments":[{"outdated":true}]}`)
}

func TestThePreviousHeadsChecksDoNotPassForThePushs(t *testing.T) {
	w, old := pullWorld(t)
	w.installation().post(old, "test", "success")
	w.call("checks_read", args{"number": 1}).Has(`{"rollupStatus":"success","headSha":%v}`, old)
	record := w.delayVersions()
	pushed := w.commit("feature/x", files{"new": "x\n"})
	w.call("checks_read", args{"number": 1}).Has(`{"rollupStatus":"pending","headSha":%v,"note":%v}`, old, "~"+pushed)
	w.view(1, "overview").Has(`{"checks":{"rollupStatus":"pending","headSha":%v},"notes":[%v],"truncated":null}`, old, "~"+pushed)
	record()
	w.call("checks_read", args{"number": 1}).Has(`{"rollupStatus":"none","headSha":%v}`, pushed)
}

func TestThePreviousHeadsDiffDoesNotPassForThePushs(t *testing.T) {
	w, old := pullWorld(t)
	record := w.delayVersions()
	pushed := w.commit("feature/x", files{"new": "x\n"})
	w.view(1, "diff").Has(`{"headSha":%v,"note":%v}`, old, "~"+pushed)
	since := harness.As[diffPage](w.view(1, "diff", args{"sinceSha": old}).Has(`{"diff":"","note":%v}`, "~"+pushed))
	equal(t, "it says that nothing has changed", strings.Contains(since.Note, "none"), false)
	record()
	w.view(1, "diff", args{"sinceSha": old}).Has(`{"diff":"~1+x","headSha":%v,"note":null}`, pushed)
}

func TestWaitingOutlastsTheOldHeadAndEndsWithAFailuresReport(t *testing.T) {
	w, old := pullWorld(t, patient)
	ci := w.installation()
	ci.post(old, "test", "failure")
	record := w.delayVersions()
	head := w.commit("feature/x", files{"new": "x\n"})

	// The looks find the old head, then no runs, then a failure beside a pending run.
	looked, proceed := make(chan struct{}), make(chan struct{})
	remove := w.proxy.On("^GET .*/check-runs$", func(out http.ResponseWriter, r *http.Request, origin http.Handler) {
		looked <- struct{}{}
		<-proceed
		origin.ServeHTTP(out, r)
	})
	result := make(chan *harness.Result, 1)
	go func() { result <- w.call("checks_read", args{"number": 1, "waitSeconds": 300, "pageSize": 1}) }()
	for _, step := range []func(){record, func() {}, func() {
		ci.post(head, "slow", "in_progress")
		w.box.REST(t, w.box.Tokens.Installation, "POST", "/repos/acme/"+w.name+"/check-runs/"+ci.post(head, "test", "failure").ID+"/annotations",
			`{"annotations":[{"annotationLevel":"notice","message":"Slow"},{"annotationLevel":"failure","message":"Off by one","location":{"path":"new","startLine":1,"endLine":1}}]}`)
	}} {
		select {
		case <-looked:
		case early := <-result:
			t.Fatalf("the wait ended early: %s", early)
		}
		step()
		proceed <- struct{}{}
	}
	const failing = `[{"name":"test","title":"Title","summary":"Summary","text":"Report","annotations":[{"message":"Off by one","path":"new","startLine":1},{}]}]`
	(<-result).Has(`{"rollupStatus":"failure","headSha":%v,"failing":`+failing+`}`, head)
	remove()
	w.view(1, "overview").Has(`{"checks":{"failing":` + failing + `}}`)
}

func TestAWaitFollowsAPushThatComesDuringIt(t *testing.T) {
	w, old := pullWorld(t, patient)
	ci := w.installation()
	ci.post(old, "test", "in_progress")
	looked, proceed := make(chan struct{}), make(chan struct{})
	var looks atomic.Int32
	w.proxy.On("^GET .*/git/ref/", func(out http.ResponseWriter, r *http.Request, origin http.Handler) {
		if looks.Add(1) == 2 {
			close(looked)
			<-proceed
		}
		origin.ServeHTTP(out, r)
	})
	result := make(chan *harness.Result, 1)
	go func() { result <- w.call("checks_read", args{"number": 1, "waitSeconds": 300}) }()
	<-looked
	head := w.commit("feature/x", files{"new": "x\n"})
	run := ci.post(head, "test", "success")
	close(proceed)
	(<-result).Has(`{"rollupStatus":"success","headSha":%v,"suites":[{"id":%v}]}`, head, run.CheckSuiteID)
}

func TestAWaitThatRunsOutSaysSo(t *testing.T) {
	w, _ := pullWorld(t)
	w.call("checks_read", args{"number": 1, "waitSeconds": 1}).Has(`{"rollupStatus":"none","note":"~call again"}`)
}

func TestChecksGiveTheIDsThatARuleRequiresThemBy(t *testing.T) {
	w, head := pullWorld(t)
	w.installation().post(head, "test", "success")
	found := harness.As[struct{ Suites, Runs []args }](w.call("checks_read", args{"number": 1}))
	suite := found.Suites[0]
	w.call("create_ruleset", args{
		"rulesetName": "Main", "kind": "merge_branch", "enforcement": "active", "includedRefNames": []string{"~ALL"},
		"rules": []args{{"ruleType": "require_status_checks", "parameters": args{"requiredChecks": []args{
			{"actorKind": suite["actorKind"], "actorId": suite["actorId"], "groupKey": suite["groupKey"], "runKey": found.Runs[0]["runKey"]},
		}}}},
	}).OK()
	w.call("get_pull_request_requirements", args{"number": 1}).Has(`{"mergeable":true}`)
	w.installation().post(head, "test", "failure")
	w.call("get_pull_request_requirements", args{"number": 1}).Has(`{"mergeable":false}`)
}
