package tool_test

import (
	"encoding/json"
	"errors"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"origin-mcp/internal/fault"
)

func TestArgumentsBecomeRequests(t *testing.T) {
	const repo = `"owner":"acme","name":"web"`
	for _, c := range []struct{ tool, arguments, want string }{
		{"list_namespaces", ``, "GET /namespaces"},
		{"list_namespaces", `null`, "GET /namespaces"},
		{"list_namespaces", `"{\"pageSize\": 5}"`, "GET /namespaces?pageSize=5"},
		{"list_namespaces", `{"pageSize":0,"pageToken":""}`, "GET /namespaces"},
		{"list_namespaces", `{ "pageSize" : 500.0 , "pageToken" : "a&b=c" }`, "GET /namespaces?pageSize=100&pageToken=a%26b%3Dc"},

		{"get_repository", `{"owner":"acme","repo":"web"}`, "GET /repos/acme/web"},
		{"get_repository", `{"full_name":"acme/web"}`, "GET /repos/acme/web"},
		{"get_repository", `{"owner":"","name":"acme/web"}`, "GET /repos/acme/web"},
		{"get_repository", `{"owner":"acme","name":"web","repo":"ACME/Web"}`, "GET /repos/acme/web"},
		{"get_repository", `{"repository":{"id":"repo_1","owner":"acme","name":"web","fullName":"acme/web"}}`, "GET /repos/acme/web"},
		{"get_repository", `{"repository":{"owner":{"slug":"acme","id":"ns_1"},"name":"web"}}`, "GET /repos/acme/web"},
		{"get_repository", `{"owner":"a b","name":"w?x#y%2F"}`, "GET /repos/a%20b/w%3Fx%23y%252F"},

		{"list_pull_requests", `{` + repo + `,"author":null,"state":"","direction":"ASC"}`, "GET /repos/acme/web/pulls?direction=asc"},
		{"list_pull_requests", `{` + repo + `,"mergeCommitShas":"[\"` + strings.Repeat("a", 40) + `\"]"}`, "GET /repos/acme/web/pulls?state=merged&mergeCommitShas=" + strings.Repeat("a", 40)},
		{"get_git_tree", `{` + repo + `,"ref":"v1","recursive":"true"}`, "GET /repos/acme/web/git/trees/v1?recursive=true"},
		{"get_git_tree", `{` + repo + `,"sha":""}`, "GET /repos/acme/web/git/trees/HEAD"},

		{"update_pull_request", `{` + repo + `,"pull_number":"12","number":12,"draft":false}`, `PATCH /repos/acme/web/pulls/12 {"draft":false}`},
		{"update_pull_request", `{` + repo + `,"number":12,"body":""}`, `PATCH /repos/acme/web/pulls/12 {"body":""}`},
		{
			"create_pull_request", `{` + repo + `,"title":"0","head":"a","base":"b","parentPullNumber":"0"}`,
			"GET /repos/acme/web/pulls?head=b&state=all&pageSize=100\n" + `POST /repos/acme/web/pulls {"title":"0","head":"a","base":"b"}`,
		},
		{"update_pull_request_labels", `{` + repo + `,"number":1,"labels":[]}`, `PUT /repos/acme/web/pulls/1/labels {"labels":[]}`},
		{"create_label", `{` + repo + `,"label":" bug ","color":"#A0b1c2"}`, `POST /repos/acme/web/labels {"name":"bug","color":"A0b1c2"}`},
		{"delete_label", `{` + repo + `,"label":"area/ui:syncMirror"}`, "DELETE /repos/acme/web/labels/area%2Fui%3AsyncMirror"},
		{"delete_branch", `{` + repo + `,"branch":"refs/heads/fix/a b"}`, "DELETE /repos/acme/web/git/refs/heads/fix/a%20b"},
	} {
		origin := &cannedOrigin{reply: []byte(`{}`)}
		if _, err := origin.run(t, find(t, c.tool), []byte(c.arguments)); err != nil {
			t.Errorf("%s %s: %v", c.tool, c.arguments, err)
		} else if !slices.Equal(slices.Sorted(slices.Values(origin.requests)), strings.Split(c.want, "\n")) {
			t.Errorf("%s %s\n got %q\nwant %q", c.tool, c.arguments, origin.requests, c.want)
		}
	}
}

func TestBadArgumentsAreExplainedAndNothingIsSent(t *testing.T) {
	const repo = `"owner":"acme","name":"web"`
	for _, c := range []struct {
		tool, arguments string
		want            []string
	}{
		{"get_repository", `[]`, []string{"arguments: must be an object, not []"}},
		{"get_repository", `{"ownr":"acme","name":5}`, []string{
			"owner: is required (a string)",
			"name: must be a string, not 5",
			`ownr: unknown parameter; did you mean "owner"? (the parameters are owner, name)`,
		}},
		{"get_repository", `{"owner":"acme","name":"other/web"}`, []string{`owner: owner gives "acme" but name gives "other"; give only one`}},
		{"get_repository", `{"owner":"..","name":"web:syncMirror"}`, []string{
			`owner: must not be or hold the path segment ".."`,
			`name: must not hold "/", ":" or "\"`,
		}},
		{"get_repository", `{"owner":"acme","name":""}`, []string{"name: must not be empty"}},
		{"delete_branch", `{` + repo + `,"branch":"fix/"}`, []string{"branch: must be a git ref, which has no empty segment"}},
		{"delete_label", `{` + repo + `,"label":"a/../.."}`, []string{`label: must not be or hold the path segment ".."`}},
		{"update_pull_request", `{` + repo + `,"number":"12x","state":"merged","draft":"yes"}`, []string{
			`number: must be an integer, not "12x"`,
			`state: must be one of open, closed, not "merged"`,
			`draft: must be true or false, not "yes"`,
		}},
		{"update_pull_request", `{` + repo + `,"number":1,"pull_number":2}`, []string{"number: number gives 1 but pull_number gives 2; give only one"}},
		{"update_pull_request", `{` + repo + `,"number":1.5}`, []string{"number: must be an integer, not 1.5"}},
		{"update_pull_request", `{` + repo + `,"number":0}`, []string{"number: must be at least 1, not 0"}},
		{"update_pull_request_labels", `{` + repo + `,"number":1,"labels":"bug"}`, []string{`labels: must be a list, each item a string, not "bug"`}},
		{"update_pull_request_base", `{` + repo + `,"number":1,"base":"a","parentPullNumber":2}`, []string{"arguments: give only one of base, parentPullNumber"}},
		{"update_pull_request_base", `{` + repo + `,"number":1,"parentPullNumber":"0"}`, []string{"arguments: give one of base, parentPullNumber"}},
		{"pull_request_read", `{` + repo + `,"number":1,"view":"threads","path":"a"}`, []string{
			"path: applies only with view files",
			"threadIds: is required with view threads",
		}},
		{"create_pull_request_review", `{` + repo + `,"number":1,"event":"approve","comments":[{"body":"b","anchor":{"kind":"file"}},null]}`, []string{
			"comments[0].anchor.path: is required (a string)",
			"comments[1]: must be an object, not null",
		}},
	} {
		origin := new(cannedOrigin)
		_, err := origin.run(t, find(t, c.tool), []byte(c.arguments))
		if got, _ := errors.AsType[fault.Arguments](err); !slices.Equal(got, c.want) || origin.requests != nil {
			t.Errorf("%s %s\n got %v, after sending %q\nwant %q", c.tool, c.arguments, err, origin.requests, c.want)
		}
	}
}

func TestTheErrorForHugeArgumentsIsShort(t *testing.T) {
	files := strings.Repeat(`{"`+strings.Repeat("x", 1000)+`":1},`, 999)
	_, err := new(cannedOrigin).run(t, find(t, "commit_files"), []byte(`{"files":[`+files+`{}]}`))
	if err == nil || len(err.Error()) > 8<<10 || !strings.HasSuffix(err.Error(), "and more") {
		t.Errorf("got %.200v", err)
	}
}

// FuzzArguments checks that any arguments are either refused before a write is
// sent, or become requests whose bodies are JSON.
func FuzzArguments(f *testing.F) {
	for i, trial := range trials() {
		f.Add(uint8(i), trial.arguments)
	}
	f.Add(uint8(0), []byte(`{"repository":{"owner":{},"full_name":"a/b/c"},"repo":"\u0000","":[]}`))
	f.Fuzz(func(t *testing.T, which uint8, arguments []byte) {
		// The protocol lets nothing else through.
		if !json.Valid(arguments) || !utf8.Valid(arguments) {
			t.Skip()
		}
		target, origin := trials()[int(which)%len(trials())].tool, &cannedOrigin{reply: []byte(replies[0])}
		_, err := origin.run(t, target, arguments)

		_, invalid := errors.AsType[fault.Arguments](err)
		if _, failed := errors.AsType[*fault.Failure](err); err != nil && !invalid && !failed {
			t.Fatalf("%s returned a %T", target.Name, err)
		}
		for _, body := range origin.bodies {
			if !json.Valid(body) || !utf8.Valid(body) {
				t.Fatalf("%s sent %q", target.Name, body)
			}
		}
		for _, request := range origin.requests {
			if invalid && !target.ReadOnly && !strings.HasPrefix(request, "GET ") {
				t.Fatalf("%s refused its arguments after it sent %s", target.Name, request)
			}
		}
	})
}
