package e2e

import (
	"io"
	"net/http"
	"os"
	"slices"
	"strings"
	"sync"
	"testing"

	"origin-mcp/internal/test/e2e/harness"
)

// stdio starts a server on stdio, with a credential in env.
func (w *world) stdio(env []string, flags ...string) *harness.Client {
	return harness.Stdio(w.t, harness.Options{Origin: w.proxy.URL, Env: env, Flags: flags}, "")
}

func TestEveryRevisionOnBothTransports(t *testing.T) {
	w := demoWorld(t, "--toolsets=default")
	names := w.client.ToolNames(t)
	for _, revision := range harness.Revisions {
		for _, w.client = range []*harness.Client{
			harness.Endpoint{URL: w.server.URL, Token: w.box.Tokens.User, Revision: revision}.Connect(t),
			harness.Stdio(t, harness.Options{Origin: w.proxy.URL, Env: []string{"CURSOR_AUTH_TOKEN=" + w.box.Tokens.User}}, revision),
		} {
			hello := w.client.Session.InitializeResult()
			equal(t, "revision", hello.ProtocolVersion, revision)
			equal(t, "session ID", w.client.Session.ID(), "")
			contains(t, hello.Instructions, "data")
			if c := hello.Capabilities; c.Tools == nil || c.Tools.ListChanged || c.Prompts != nil || c.Resources != nil || c.Completions != nil {
				t.Errorf("want the tools capability alone, got %+v", c)
			}
			equal(t, "tools", w.client.ToolNames(t), names)
			w.call("get_repository").Has(`{"fullName":"acme/web"}`)
			w.call("get_repository", args{"name": "nothing"}).Fails("not_found")
			w.invalid("get_repository", args{"name": nil}, "name")
			w.invalid("get_repositry", nil, "get_repository")
		}
	}
}

// Every client checks messages against MCP's schemas. This shows when it could not.
func TestMessagesAreCheckedAgainstTheProtocolsSchemas(t *testing.T) {
	harness.NeedProtocolSchemas(t)
	demoWorld(t).call("list_labels").OK()
}

func TestEachKindOfTokenActsAsItself(t *testing.T) {
	w, _ := pullWorld(t)
	tokens := w.box.Tokens
	for token, want := range map[string]struct{ author, shown, hidden string }{
		tokens.User:             {authorID, "list_repositories search_pull_requests", "get_app list_installation_repositories post_check_run"},
		tokens.Reviewer:         {reviewerID, "list_namespaces", "list_app_installations"},
		tokens.Installation:     {w.box.AppID, "list_installation_repositories post_check_run create_repository", "list_repositories list_namespaces search_pull_requests get_app"},
		tokens.InstallationUser: {authorID, "get_repository", "get_app"},
	} {
		caller := w.as(token)
		names := caller.client.ToolNames(t)
		for name := range strings.FieldsSeq(want.shown + " " + want.hidden) {
			equal(t, name+" is listed for "+want.author, slices.Contains(names, name), slices.Contains(strings.Fields(want.shown), name))
		}
		comment := caller.create("create_pull_request_comment", args{"number": 1, "body": "Hello"})
		w.view(1, "threads", args{"threadIds": []string{comment.ThreadID}}).Has(`{"threads":[{"comments":[{"author":{"id":%v}}]}]}`, want.author)
	}
	w.lists(w.as(tokens.App).client, "get_app list_app_installations get_rate_limit", "get_repository list_namespaces post_check_run")
}

func TestScopesHideToolsThatWouldAlwaysRefuse(t *testing.T) {
	w := demoWorld(t, "--toolsets=default")
	for _, caller := range []*world{w.as(w.box.UserToken(t, labelsWrite)), w.serving("--toolsets=default", "--scopes", labelsWrite)} {
		w.lists(caller.client, "get_repository create_label list_labels", "get_file_contents pull_request_read update_pull_request_labels")
	}
}

func TestConcurrentCallersKeepTheirOwnTokens(t *testing.T) {
	w := demoWorld(t)
	reviewer := w.reviewer()
	w.proxy.On("/namespaces$", gate([]int{2}))
	requests := w.sent(func() {
		var both sync.WaitGroup
		var mine, theirs *harness.Result
		both.Go(func() { mine = w.bare("list_namespaces", nil) })
		both.Go(func() { theirs = reviewer.bare("list_namespaces", nil) })
		both.Wait()
		mine.Has(`{"namespaces":[{"slug":"acme"},{"slug":"author"}]}`)
		theirs.Has(`{"namespaces":[{"slug":"acme"}]}`)
	})
	sameSet(t, "tokens", mapped(requests, harness.Request.Token), []string{w.box.Tokens.User, w.box.Tokens.Reviewer})
}

func TestHTTPRefusals(t *testing.T) {
	w := demoWorld(t, "--allow-origin", "https://app.example")
	const call = `{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{"name":"get_repository","arguments":{"name":"acme/web"}}}`
	send := func(want int, method, body string, headers ...string) http.Header {
		t.Helper()
		request, err := http.NewRequestWithContext(t.Context(), method, w.server.URL, strings.NewReader(body))
		harness.Must(t, err)
		request.Header = http.Header{"Authorization": {"Bearer " + w.box.Tokens.User}, "Content-Type": {"application/json"}}
		for pair := range slices.Chunk(headers, 2) {
			request.Header.Set(pair[0], pair[1])
		}
		request.Host = request.Header.Get("Host")
		response, err := http.DefaultClient.Do(request)
		harness.Must(t, err)
		defer response.Body.Close()
		text, err := io.ReadAll(response.Body)
		harness.Must(t, err)
		if response.StatusCode != want || strings.Contains(string(text), w.box.Tokens.User) {
			t.Errorf("want %d and no token, got %s: %.300s", want, response.Status, text)
		}
		return response.Header
	}
	contains(t, send(200, "POST", call).Get("Content-Type"), "application/json")
	send(405, "GET", "")
	send(415, "POST", call, "Content-Type", "text/plain")
	send(413, "POST", call+strings.Repeat(" ", 8<<20), "Expect", "100-continue")
	send(403, "POST", call, "Origin", "https://other.example")
	send(200, "POST", call, "Origin", "https://app.example")
	send(403, "POST", call, "Host", "rebound.example")
	for _, authorization := range []string{"", "Bearer wrong", w.box.Tokens.User} {
		contains(t, send(401, "POST", call, "Authorization", authorization).Get("WWW-Authenticate"), "Bearer")
	}
	for status, code := range map[int]int{403: 7, 503: 14} {
		remove := w.proxy.On("/rate_limit", harness.Refuse(status, code, "no"))
		send(status, "POST", call, "Authorization", "Bearer "+w.box.Tokens.Reviewer)
		remove()
	}

	// A token that expires after it was accepted.
	remove := w.proxy.On("/repos/", harness.Refuse(401, 16, "expired"))
	contains(t, send(401, "POST", call).Get("WWW-Authenticate"), "Bearer")
	remove()
	send(200, "POST", call, "Authorization", "Bearer "+w.box.Tokens.Reviewer)

	harness.Must(t, w.server.Cmd.Process.Signal(os.Interrupt))
	equal(t, "exit code", w.server.Wait(t), 0)
	equal(t, "the log holds the token", strings.Contains(w.server.Stderr.String(), w.box.Tokens.User), false)
}

func TestFailuresAreCategorisedByCode(t *testing.T) {
	w := demoWorld(t)
	for _, c := range []struct {
		status, code int
		category     string
	}{
		{404, 5, "not_found"}, {403, 7, "forbidden"}, {429, 8, "quota_exceeded"},
		{409, 6, "conflict"}, {400, 9, "conflict"}, {409, 10, "conflict"},
		{400, 3, "validation_error"}, {400, 11, "validation_error"},
		{408, 4, "upstream_failure"}, {500, 13, "upstream_failure"},
	} {
		w.proxy.On("/repos/", harness.Refuse(c.status, c.code, "the reason"))
		var got harness.Failure
		request := w.sentOne(func() { got = w.call("get_repository").Fails(c.category) })
		equal(t, "failure", got, harness.Failure{Category: c.category, Message: "the reason", RequestID: request.Header.Get("X-Request-Id")})
	}
}

func TestARateLimitGivesTheWaitAndIsNotRetried(t *testing.T) {
	t.Parallel()
	w := worldOn(t, harness.StartSandbox(t, "--rate-limit=9"))
	w.call("grep_contents", args{"query": "cart"}).OK()
	var failure harness.Failure
	w.sentOne(func() { failure = w.call("grep_contents", args{"query": "cart"}).Fails("quota_exceeded", "retry in") })
	if limit := failure.RateLimit; failure.RetryAfterSeconds < 2 || limit == nil || limit.Limit != "9" || limit.Remaining != "0" || limit.Reset == "" {
		t.Errorf("want the wait and the limit, got %+v, %+v", failure, limit)
	}
}

func TestTheDeadline(t *testing.T) {
	w := demoWorld(t)
	w.proxy.On("/rate_limit", harness.Reply(200, "{}"))
	w.proxy.On("/repos/", harness.Stall)
	w = w.serving("--timeout=2s")
	w.call("get_repository").Fails("upstream_failure", "timed out")
	// Origin may wait for a mirror for longer than the server can.
	w.call("sync_mirror", args{"name": "icons", "ref": "refs/heads/main"}).Has(`{"status":"pending"}`)
}

func TestPaging(t *testing.T) {
	w := newWorld(t)
	names := series(130, "b%03d")
	w.push(mapped(names, func(name string) string { return "main:refs/heads/" + name })...)
	type page struct{ Branches []struct{ Name string } }
	for size, want := range map[any][]int{nil: {30, 30, 30, 30, 11}, 0: {30, 30, 30, 30, 11}, 70: {70, 61}, 500: {100, 31}} {
		all := pages[page](func(next args) *harness.Result { return w.call("list_branches", args{"pageSize": size}, next) })
		equal(t, "page sizes", mapped(all, func(p page) int { return len(p.Branches) }), want)
		var got []string
		for _, p := range all {
			got = append(got, mapped(p.Branches, func(b struct{ Name string }) string { return b.Name })...)
		}
		equal(t, "branches", got, append(names[:130:130], "main"))
	}
	w.call("list_labels").Has(`{"labels":[],"nextPageToken":null}`)
	w.call("list_branches", args{"pageToken": "wrong"}).Fails("validation_error")

	// The prefix filters a page after it is cut.
	first := w.call("list_branches", args{"prefix": "b13", "pageSize": 100}).Has(`{"branches":[]}`)
	w.call("list_branches", args{"prefix": "b13", "pageToken": nextToken(first)}).Has(`{"branches":[{"name":"b130","sha":%v}]}`, w.git.SHA("main"))
	w.call("list_branches", args{"prefix": "B0"}).Has(`{"branches":[]}`)
}
