package e2e

import (
	"io"
	"net/http"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"

	"origin-mcp/internal/test/e2e/harness"
	"origin-mcp/internal/test/recorded"
)

// A replay answers as the real Origin did.
type replay struct {
	t         *testing.T
	mu        sync.Mutex
	exchanges []recorded.Exchange
	played    map[int]bool
}

// find returns the first exchange on a route that has not been played, or else the last.
func (p *replay) find(method, path string) (found recorded.Exchange, ok bool) {
	p.mu.Lock()
	defer p.mu.Unlock()
	for i, e := range p.exchanges {
		if e.Method == method && e.Path == path {
			if found, ok = e, true; !p.played[i] {
				p.played[i] = true
				break
			}
		}
	}
	return found, ok
}

func (p *replay) serve(w http.ResponseWriter, r *http.Request, origin http.Handler) {
	e, ok := p.find(r.Method, r.URL.Path)
	if !ok {
		p.t.Logf("not recorded: %s %s", r.Method, r.URL)
		harness.Refuse(http.StatusNotFound, 5, "not recorded")(w, r, origin)
		return
	}
	// A write must hold all that the recorded one did, bar what is the default.
	if body, _ := io.ReadAll(r.Body); len(body) > 0 {
		sent := harness.Decode[args](p.t, body)
		for name, want := range harness.Decode[args](p.t, []byte(e.Request)) {
			if want != "" && want != false {
				equal(p.t, e.Step+": "+name, sent[name], want)
			}
		}
	}
	var headers []string
	for name, value := range e.Headers {
		headers = append(headers, name, value)
	}
	harness.Reply(e.Status, strings.TrimPrefix(string(e.Body), "null"), headers...)(w, r, origin)
}

func TestToolsReadWhatOriginReallySent(t *testing.T) {
	const (
		root   = "cc956befe8047311d4b75c434de1d29aceae4ae6"
		head   = "8296b0e3bcb9cbfbeb790fabe52516d1c1c0bd73"
		run    = "20261104184701"
		bo     = "user_mBzrHJNYttwcLd8fsGa5UpKEx4"
		edited = "cmt_01m6ky5vt8eqbsxs8ee5pc5hq4"
		label  = "oak-fixture-" + run
	)
	p := &replay{t: t, exchanges: recorded.Exchanges(t), played: map[int]bool{}}
	w := demoWorld(t)
	w.proxy.On("/repos/oak|/namespaces$", p.serve)
	// The tools also read these, which the recording has only as the replies to writes.
	for route, step := range map[string]string{"/pulls/4/requested_reviewers": "request-review", "/pulls/6": "pull-reopen"} {
		i := slices.IndexFunc(p.exchanges, func(e recorded.Exchange) bool { return e.Step == step })
		w.proxy.On("^GET .*"+route+"$", harness.Reply(http.StatusOK, string(p.exchanges[i].Body)))
	}
	w.proxy.On("/check-suites$", harness.Reply(http.StatusOK, `{"checkSuites":[]}`))
	four := func(a args) args { return joined(args{"number": 4}, a) }
	leftover := regexp.MustCompile(`_UNSPECIFIED|"(previousFilename|mergeCommitSha|side)":""`)

	for _, step := range []struct {
		tool string
		args args
		want string
	}{
		{"list_namespaces", args{"owner": nil, "name": nil}, `{"namespaces":[{"slug":"oak","type":"team"}],"nextPageToken":null}`},
		{"list_repositories", args{"name": nil}, `{"repositories":[{"fullName":"oak/kiln","mirror":null}]}`},
		{"get_repository", nil, `{"owner":"oak","defaultBranch":"main","visibility":"internal"}`},
		{"list_branches", nil, `{"branches":[{"name":"main","sha":"~d5ef60"}]}`},
		{"list_tags", nil, `{"tags":[]}`},
		{"list_commits", nil, `{"commits":[{"author":{"date":"2026-11-04T18:48:45+00:00"}},{},{"parents":["` + root + `","` + head + `"]}],"nextPageToken":"~"}`},
		{"list_commits", args{"view": "oneline"}, `{"nextPageToken":"~"}`},
		{"list_commits", args{"ref": "main"}, `{"commits":[{},{},{},{},{"parents":[]}],"nextPageToken":null}`},
		{"get_git_tree", nil, `{"entries":[{"path":"README.md","size":99},{"type":"tree","size":null},{}]}`},
		{"get_file_contents", args{"path": "README.md"}, `{"type":"file","size":99,"content":"~# kiln\n"}`},
		{"commit_read", args{"sha": "main"}, `{"sha":"~d5ef60","stats":{"total":3}}`},
		{"commit_read", args{"sha": head}, `{"parents":["` + root + `"]}`},
		{"commit_read", args{"sha": head, "view": "files", "path": "kiln/" + run + "-1.md"}, `{"files":[{"patch":"~+Added by the oak write recording","truncated":false}]}`},
		{"compare_commits", args{"base": root, "head": "main"}, `{"status":"ahead","aheadBy":4,"mergeBase":"` + root + `"}`},
		{"compare_commits", args{"base": "main", "head": head}, `{"status":"behind","behindBy":3}`},
		{"compare_commits", args{"base": "main", "head": head, "view": "files"}, `{"files":[]}`},
		{"checks_read", args{"sha": head}, `{"rollupStatus":"none","runs":[]}`},
		{"list_pull_requests", nil, `{"pullRequests":[]}`},
		{"list_pull_requests", args{"state": "closed"}, `{"pullRequests":[{"number":6,"closedAt":"~2026"},{},{"merged":true,"closedAt":null,"mergeCommitSha":"~6789d6"}]}`},
		{"pull_request_read", four(args{"view": "summary"}), `{"merged":true,"author":{"kind":"user","email":"ash@oak.example"},"requestedReviewers":{"users":[{"id":"` + bo + `"}]}}`},
		{"pull_request_read", four(args{"view": "files"}), `{"files":[{"status":"added","additions":1,"patch":"~+Added"}]}`},
		{"pull_request_read", four(args{"view": "commits"}), `{"commits":[{"sha":"` + head + `"}]}`},
		{"pull_request_read", four(args{"view": "comments"}), `{"comments":[{"side":null,"path":null,"versionNumber":1}]}`},
		{"pull_request_read", four(args{"view": "reviews"}), `{"reviews":[{"verdict":"comment"},{"verdict":"approve","versionNumber":1}]}`},

		{"create_label", args{"label": label, "color": "0e8a16", "description": "Created by run " + run}, `{"name":"` + label + `"}`},
		{"create_pull_request", args{"title": "oak fixture " + run + ": pull 1", "body": "Opened by run " + run + ".", "head": "kiln/" + run + "-1", "base": "main"},
			`{"number":4,"state":"open","needsRestack":false}`},
		{"create_pull_request_comment", four(args{"body": "A comment from run " + run + "."}), `{"id":"` + edited + `","threadId":"~cth_"}`},
		{"update_pull_request_comment", args{"commentId": edited, "body": "An edited comment from run " + run + "."}, `{"body":"~An edited"}`},
		{"delete_pull_request_comment", args{"commentId": edited}, `{"status":"completed"}`},
		{"update_pull_request_labels", four(args{"labels": []string{label}}), `{"labels":["` + label + `"]}`},
		{"update_pull_request", four(args{"title": "oak fixture " + run + ": pull, edited", "body": "Edited by run " + run + "."}), `{"body":"~Edited"}`},
		{"request_pull_request_reviewers", four(args{"users": []string{bo}}), `{"users":[{"displayName":"Bo Example"}],"groups":[]}`},
		{"create_pull_request_review", args{"number": 6, "event": "APPROVE"}, `{"state":"approve"}`},
		{"create_pull_request_review", four(args{"event": "COMMENT", "body": "A review comment from run " + run + "."}), `{"state":"comment"}`},
		{"create_pull_request_review", four(args{"event": "APPROVE"}), `{"state":"approve"}`},
		{"merge_pull_request", four(args{"expectedHeadSha": head, "mergeMethod": "merge"}), `{"merged":true,"mergedPrefix":[4],"queued":null,"note":null}`},
		{"update_pull_request", args{"number": 6, "state": "closed"}, `{"state":"closed"}`},
		{"update_pull_request", args{"number": 6, "state": "open"}, `{"state":"open"}`},
	} {
		result := w.bare(step.tool, joined(args{"owner": "oak", "name": "kiln"}, step.args)).Has(step.want)
		if found := leftover.FindString(result.Text); found != "" {
			t.Errorf("%s in %s", found, result)
		}
	}
	for i, e := range p.exchanges {
		// No tool returns one comment by its id. It has the form of a listed one.
		if !p.played[i] && e.Step != "pull-getcomment" {
			t.Errorf("no tool made the exchange %s: %s %s", e.Step, e.Method, e.Path)
		}
	}
}
