package e2e

import (
	"net/http"
	"strings"
	"testing"

	"origin-mcp/internal/test/e2e/harness"
)

func numbers(result *harness.Result) []int {
	type pull struct{ Number int }
	return mapped(harness.As[struct{ PullRequests []pull }](result).PullRequests, func(p pull) int { return p.Number })
}

func (w *world) merge(number int, head string, more ...args) *harness.Result {
	w.t.Helper()
	return w.call("merge_pull_request", joined(args{"number": number, "expectedHeadSha": head}, more...))
}

func TestListingPullRequests(t *testing.T) {
	w, head := pullWorld(t)
	w.commit("feature/y", files{"y": "y"})
	w.stack("feature/y", 1)
	done := w.branch("done", files{"done": ""})
	merge := harness.As[struct{ MergeCommitSHA string }](w.merge(w.open("done"), done)).MergeCommitSHA
	w.branch("dropped", files{"dropped": ""})
	w.call("update_pull_request", args{"number": w.reviewer().open("dropped"), "state": "closed"}).OK()
	w.call("update_pull_request", args{"number": 1, "body": "Updated last"}).OK()
	mergedAt := harness.As[struct{ MergedAt string }](w.view(3, "summary")).MergedAt
	stackID := harness.As[struct{ StackID string }](w.view(1, "stack")).StackID

	for _, c := range []struct {
		filters args
		want    []int
	}{
		{nil, []int{2, 1}},
		{args{"direction": "asc"}, []int{1, 2}},
		{args{"sortBy": "updated"}, []int{1, 2}},
		{args{"state": "closed"}, []int{4, 3}},
		{args{"state": "merged"}, []int{3}},
		{args{"state": "all", "author": reviewerID}, []int{4}},
		{args{"state": "all", "stackId": stackID}, []int{2, 1}},
		{args{"head": "feature/x"}, []int{1}},
		{args{"base": "feature/x"}, []int{2}},
		{args{"mergeCommitShas": []string{absentSHA, merge}}, []int{3}},
		{args{"mergedSince": mergedAt, "mergedUntil": mergedAt}, []int{3}},
		{args{"state": "all", "mergedSince": "2000-01-01T00:00:00Z"}, []int{3}},
		{args{"mergedUntil": "2000-01-01T00:00:00Z"}, nil},
	} {
		result := w.call("list_pull_requests", c.filters)
		equal(t, result.String(), numbers(result), c.want)
	}
	w.call("list_pull_requests", args{"state": "all"}).Has(`{"pullRequests":[
		{"state":"closed","merged":false,"mergeCommitSha":null},{"merged":true,"mergeCommitSha":%v,"stack":null},{"stack":{"id":%v,"parent":1}},
		{"head":{"ref":"feature/x","sha":%v},"base":{"ref":"main","sha":%v},"stack":{"parent":null},"body":null,"additions":null}]}`,
		merge, stackID, head, w.git.SHA("main"))

	first := w.call("list_pull_requests", args{"state": "all", "pageSize": 3})
	equal(t, "second page", numbers(w.call("list_pull_requests", args{"state": "all", "pageToken": nextToken(first)})), []int{1})
	w.call("list_pull_requests", args{"pageToken": nextToken(first)}).Fails("validation_error")

	w.proxy.On("/pulls/1$", harness.Edit(strings.NewReplacer(`"ref":"`, `"ref":"refs/heads/`).Replace))
	w.view(1, "summary").Has(`{"head":{"ref":"feature/x"},"base":{"ref":"main"}}`)
}

func TestSearchingPullRequests(t *testing.T) {
	w, _ := pullWorld(t)
	w.commit("feature/y", files{"y": "y"})
	word := "w" + w.id
	w.open("feature/y", args{"title": word, "base": nil, "parentPullNumber": 1})
	w.call("create_label", args{"label": "user: " + word}).OK()
	w.call("update_pull_request_labels", args{"number": 2, "labels": []string{"user: " + word}}).OK()

	here := args{"owner": "acme", "name": w.name}
	for _, search := range []args{
		joined(here, args{"query": word}),
		joined(here, args{"query": `label:"user: ` + word + `"`}),
		joined(here, args{"query": word + " NOT repo:acme/web"}),
		{"name": "acme/" + w.name, "query": word},
		{"owner": "acme", "query": word},
		{"owner": "acme", "query": "absent-" + word + " OR " + word},
		{"query": "org:acme is:open " + word},
		{"owner": "acme", "name": "web", "query": "repo:acme/" + w.name + " " + word},
	} {
		w.bare("search_pull_requests", search).Has(`{"totalCount":1,"totalCountIsLowerBound":false,"pullRequests":[
			{"number":2,"repository":{"owner":"acme","name":%v},"stack":{"id":"~stk_","parent":null},"body":null}]}`, w.name)
	}
	first := w.call("search_pull_requests", args{"query": "is:open", "pageSize": 1}).Has(`{"totalCount":2,"pullRequests":[{}]}`)
	w.call("search_pull_requests", args{"query": "is:open", "pageToken": nextToken(first)}).Has(`{"pullRequests":[{}],"nextPageToken":null}`)
	w.unsent(func() {
		w.bare("search_pull_requests", args{"query": "is:open"}).Fails("validation_error", "org:OWNER")
	})
	w.call("search_pull_requests", args{"query": "team:x"}).Fails("validation_error", "team:x")

	w.proxy.On("/search/", harness.Edit(strings.NewReplacer(`"webUrl"`, `"other"`).Replace))
	w.call("search_pull_requests", args{"query": word}).Has(`{"pullRequests":[{"repository":{"name":%v}}]}`, w.name)
}

func TestAPullRequestFollowsItsBranch(t *testing.T) {
	w, first := pullWorld(t)
	second := w.commit("feature/x", files{"new": "a\nb\n"})
	w.call("pull_request_read", args{"number": 1}).Has(`{"head":{"sha":%v},"versionNumber":2,"additions":3,"deletions":0,"changedFiles":2,
		"author":{"kind":"user","id":%v},"body":"","labels":[],"requestedReviewers":{"users":[],"groups":[]}}`, second, authorID)
	type page struct {
		commitPage
		Note string
	}
	all := pages[page](func(next args) *harness.Result { return w.view(1, "commits", args{"pageSize": 1}, next) })
	equal(t, "commits", commitSHAs(all[0].commitPage, all[1].commitPage), []string{first, second})
	contains(t, all[1].Note, "250")

	w.as(w.box.UserToken(t, pullsRead)).view(1, "summary").Has(`{"requestedReviewers":null,"note":%v}`, "~"+reviewsRead)
}

func TestAnUpdateSendsOnlyWhatWasGiven(t *testing.T) {
	w, _ := pullWorld(t)
	for _, step := range []struct{ change, want string }{
		{`{"body":"Text","draft":true}`, `{"title":"Change feature/x","body":"Text","state":"open","draft":true}`},
		{`{"title":"New"}`, `{"title":"New","body":"Text","draft":true}`},
		{`{"body":""}`, `{"title":"New","body":"","draft":true}`},
		{`{"state":"closed","draft":false}`, `{"state":"closed","draft":true}`},
		{`{"draft":true}`, `{"state":"open","draft":true}`},
		{`{"state":"open","draft":true}`, `{"draft":true}`},
		{`{"state":"open"}`, `{"draft":false}`},
		{`{"state":"closed"}`, `{"state":"closed"}`},
		{`{"draft":false}`, `{"state":"open","draft":false}`},
	} {
		change := harness.Decode[args](t, step.change)
		requests := w.sent(func() { w.call("update_pull_request", args{"number": 1}, change).Has(step.want) })
		equal(t, "request", harness.Decode[args](t, requests[len(requests)-1].Body), change)
	}
}

func TestMerging(t *testing.T) {
	w, head := pullWorld(t)
	w.branch("clash", files{"src/app.txt": numbered(100) + "other\n"})
	w.open("clash")
	w.merge(1, head[:10]).Fails("validation_error", "full SHA")
	merged := w.merge(1, head, args{"mergeMethod": "squash"}).Has(`{"mergedPrefix":[1],"skippedDescendants":[]}`)
	clone := w.clone()
	merged.Has(`{"mergeCommitSha":%v}`, clone.SHA("HEAD"))
	equal(t, "parents", clone.Git("log", "-1", "--format=%P"), w.git.SHA("main"))
	equal(t, "tree", clone.SHA("HEAD^{tree}"), w.git.SHA(head+"^{tree}"))

	w.call("get_pull_request_requirements", args{"number": 2}).
		Has(`{"mergeable":false,"blockers":[{"kind":"merge_conflict","conflictedPaths":["src/app.txt"],"fix":"~update_pull_request_branch"}]}`)
	w.merge(2, w.git.SHA("clash")).Fails("conflict", "src/app.txt")

	// What a merge queue is thought to answer.
	w.proxy.On("/merge$", harness.Reply(200, `{}`))
	w.merge(2, head).Has(`{"mergeCommitSha":"","mergedPrefix":[],"skippedDescendants":[]}`)
	w.proxy.On("/merge$", harness.Reply(400, `{"code":9,"message":"rules are unmet","details":[{"violations":[{"subject":"ci","description":"must pass"}]}]}`))
	w.merge(2, head).Fails("conflict", "rules are unmet", "ci: must pass")
}

func TestAutoMergeLandsWhenTheLastBlockerClears(t *testing.T) {
	w, head := pullWorld(t)
	w.call("update_pull_request", args{"number": 1, "draft": true}).OK()
	w.call("enable_pull_request_auto_merge", args{"number": 1, "commitTitle": "Land it", "commitMessage": "At last"}).OK()
	w.view(1, "summary").Has(`{"merged":false,"autoMerge":{"enabledBy":{"id":%v}}}`, authorID)
	w.call("update_pull_request", args{"number": 1, "draft": false}).OK()
	clone := w.clone()
	equal(t, "the merge", clone.Git("log", "-1", "--format=%B")+" "+clone.SHA("HEAD^2"), "Land it\n\nAt last "+head)
}

func TestLabels(t *testing.T) {
	w, _ := pullWorld(t)
	w.call("create_label", args{"label": " Bug ", "color": "#d73a4a", "description": "Wrong"}).Has(`{"name":"Bug","color":"d73a4a","description":"Wrong"}`)
	w.call("create_label", args{"label": "Bug"}).Fails("conflict")
	w.invalid("create_label", args{"label": "x", "color": "red"}, "color")
	set := func(labels ...string) *harness.Result {
		return w.call("update_pull_request_labels", args{"number": 1, "labels": append([]string{}, labels...)})
	}
	set("Bug").Has(`{"labels":["Bug"]}`)
	set("bug").Fails("not_found", "bug")
	set().Has(`{"labels":[]}`)
	w.view(1, "summary").Has(`{"labels":[]}`)

	for _, name := range []string{"area/ui", "type: é 100%", "a?b#c", "..."} {
		label := args{"label": name}
		w.call("create_label", label, args{"color": "00ff00", "description": "Old"}).Has(`{"name":%v}`, name)
		set(name, "Bug").OK()
		w.call("remove_pull_request_label", label, args{"number": 1}).Has(`{"labels":["Bug"]}`)
		w.call("update_label", label, args{"description": ""}).Has(`{"name":%v,"color":"00ff00","description":""}`, name)
		w.call("delete_label", label).OK()
	}
	w.call("update_label", args{"label": "Bug", "newName": "defect"}).OK()
	w.call("list_labels").Has(`{"labels":[{"name":"defect","color":"d73a4a","description":"Wrong"}]}`)
}

func TestReviewers(t *testing.T) {
	w, _ := pullWorld(t)
	w.call("request_pull_request_reviewers", args{"number": 1, "users": []string{"reviewer@acme.example", releaserID}, "groups": []string{"maintainers"}}).
		Has(`{"users":[{},{}],"groups":[%v]}`, maintainersID)
	w.call("request_pull_request_reviewers", args{"number": 1, "users": []string{"sa_robot"}}).Fails("validation_error")
	request := w.sentOne(func() {
		w.call("remove_pull_request_reviewers", args{"number": 1, "users": []string{releaserID}, "groups": []string{maintainersID}}).Has(`{"status":"completed"}`)
	})
	equal(t, "method", request.Method, http.MethodDelete)
	w.view(1, "summary").Has(`{"requestedReviewers":{"users":[{"id":%v}],"groups":[]}}`, reviewerID)
}
