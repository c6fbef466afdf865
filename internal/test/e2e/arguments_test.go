package e2e

import (
	"strings"
	"testing"

	"origin-mcp/internal/test/e2e/harness"
)

func TestTheHostedServersAliases(t *testing.T) {
	w := demoWorld(t)
	for _, spelling := range []args{
		{"owner": "acme", "repo": "web"},
		{"name": "acme/web"},
		{"repo": "acme/web"},
		{"full_name": "acme/web"},
		{"owner": "ACME", "name": "acme/Web"},
		{"repository": args{"owner": "acme", "name": "web"}},
		{"repository": harness.As[args](w.call("get_repository"))},
	} {
		w.bare("get_repository", spelling).Has(`{"owner":"acme","name":"web"}`)
		w.bare("pull_request_read", joined(spelling, args{"pull_number": 2})).Has(`{"number":2}`)
	}
	head := harness.As[made](w.call("commit_read", args{"sha": "search/index"})).SHA
	w.call("commit_read", args{"ref": "search/index", "view": "METADATA"}).Has(`{"sha":%v}`, head)
	w.call("get_git_tree", args{"ref": "search/index"}).Has(w.call("get_git_tree", args{"sha": head}).Text)
	w.call("list_pull_requests", args{"state": "Open", "direction": "ASC", "pageSize": 1}).Has(`{"pullRequests":[{"number":1}]}`)

	w.invalid("get_repository", args{"repo": "icons"}, "repo", "name", "only one")
	w.invalid("get_repository", args{"name": "author/web"}, "owner", "only one")
	w.invalid("pull_request_read", args{"number": 1, "pull_number": 2}, "pull_number")
}

func TestValuesSentAsStringsAreTaken(t *testing.T) {
	w, _ := pullWorld(t)
	w.call("create_label", args{"label": "bug"}).OK()
	w.call("update_pull_request_labels", args{"number": "1", "labels": `["bug"]`}).Has(`{"labels":["bug"]}`)
	w.call("checks_read", args{"target": `{"type":"pull_request","number":"1"}`}).Has(`{"rollupStatus":"none"}`)
	w.call("update_pull_request", args{"number": 1, "draft": "true"}).Has(`{"draft":true}`)
	w.call("update_pull_request", args{"number": 1, "title": "", "body": "New"}).Has(`{"title":"Change feature/x","body":"New"}`)
	w.invalid("pull_request_read", args{"number": "12x"}, "number", "integer")
}

func TestNullAndBlankMeanAbsent(t *testing.T) {
	w := demoWorld(t)
	for tool, blanks := range map[string]args{
		"list_pull_requests": {"author": nil, "state": "", "head": "", "mergeCommitShas": []string{}, "mergedSince": "", "pageSize": 0},
		"list_branches":      {"pageToken": "", "prefix": ""},
		"list_commits":       {"ref": "", "authorEmails": nil, "since": "", "path": ""},
	} {
		plain := w.sentOne(func() { w.call(tool).OK() })
		equal(t, tool+" query", w.sentOne(func() { w.call(tool, blanks).OK() }).Query, plain.Query)
	}
}

func TestAMisspelledFilterIsRefusedNotDropped(t *testing.T) {
	w := demoWorld(t)
	w.invalid("list_commits", args{"revision": "dev"}, "revision", "ref", "authorEmails")
	w.invalid("list_pull_requests", args{"athor": "x", "state": "gone", "pageSize": -1}, "athor", "author", "state", "merged", "pageSize")
}

func TestTheContractsLimits(t *testing.T) {
	w := demoWorld(t)
	w.proxy.On("/repos/|/search/", harness.Refuse(404, 5, "it reached Origin"))
	text := func(n int) any { return strings.Repeat("é", n) }
	bytes := func(n int) any { return strings.Repeat("é", n/2) + strings.Repeat("x", n%2) }
	items := func(n int) any { return series(n, "item%d") }
	comments := func(n int) any {
		return mapped(series(n, "%d"), func(body string) args { return args{"body": body, "anchor": lines(1, 2)} })
	}
	query, pull := args{"query": "x"}, args{"number": 1}
	for _, c := range []struct {
		tool, param string
		limit       int
		of          func(int) any
		rest        args
	}{
		{"grep_contents", "query", 4096, bytes, nil},
		{"grep_contents", "query", 4092, bytes, args{"caseInsensitive": true}},
		{"grep_contents", "query", 4096, bytes, args{"caseInsensitive": true, "literal": true}},
		{"grep_contents", "filterPath", 4096, bytes, query},
		{"grep_contents", "includes", 4096, func(n int) any { return []any{bytes(n)} }, query},
		{"grep_contents", "excludes", 4096, func(n int) any { return []any{bytes(n)} }, query},
		{"grep_contents", "includes", 20, items, query},
		{"grep_contents", "excludes", 20, items, query},
		{"list_commits", "authorEmails", 100, items, nil},
		{"list_commits", "committerEmails", 100, items, nil},
		{"list_pull_requests", "mergeCommitShas", 100, func(n int) any { return series(n, "%040d") }, nil},
		{"search_pull_requests", "query", 1024, text, nil},
		{"pull_request_read", "threadIds", 20, items, args{"number": 1, "view": "threads"}},
		{"create_pull_request_review", "comments", 50, comments, args{"number": 1, "event": "COMMENT"}},
		{"create_pull_request_inline_comment", "anchor", 500, func(n int) any { return lines(1, n) }, args{"number": 1, "body": "x"}},
		{"update_pull_request_labels", "labels", 100, items, pull},
		{"create_label", "label", 50, func(n int) any { return " " + strings.Repeat("é", n) + " " }, nil},
		{"create_label", "description", 255, text, args{"label": "x"}},
		{"request_pull_request_reviewers", "users", 100, items, pull},
		{"request_pull_request_reviewers", "groups", 100, items, pull},
		{"remove_pull_request_reviewers", "users", 100, items, pull},
		{"remove_pull_request_reviewers", "groups", 100, items, pull},
		{"read_files", "paths", 20, items, nil},
	} {
		w.call(c.tool, c.rest, args{c.param: c.of(c.limit)}).Fails("not_found", "it reached Origin")
		w.invalid(c.tool, joined(c.rest, args{c.param: c.of(c.limit + 1)}), c.param)
	}

	w.invalid("grep_contents", args{"query": ""}, "query")
	w.invalid("search_pull_requests", args{"query": ""}, "query")
	w.invalid("merge_pull_request", args{"number": 1, "expectedHeadSha": ""}, "expectedHeadSha")
	w.invalid("reply_pull_request_review_thread", args{"number": 1, "threadId": "", "body": "x"}, "threadId")
	w.invalid("update_pull_request_review_thread", args{"threadId": "", "resolved": true}, "threadId")
	w.invalid("create_label", args{"label": "  "}, "label")
	w.invalid("pull_request_read", args{"number": 1, "view": "threads"}, "threadIds")
	w.invalid("request_pull_request_reviewers", pull, "users", "groups")
}
