package e2e

import (
	"context"
	"net/http"
	"regexp"
	"strings"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"origin-mcp/internal/test/e2e/harness"
)

// local returns the world with the official client, with these options, on a
// server that starts in dir.
func (w world) local(revision, dir string, options *mcp.ClientOptions, flags ...string) *world {
	w.client = harness.Stdio(w.t, harness.Options{
		Origin: w.proxy.URL, Flags: append([]string{"--toolsets=all"}, flags...), Env: []string{"CURSOR_AUTH_TOKEN=" + w.box.Tokens.User}, Dir: dir, Client: options,
	}, revision)
	return &w
}

func wrote(requests []harness.Request) bool {
	for _, request := range requests {
		if request.Method != http.MethodGet {
			return true
		}
	}
	return false
}

func TestConfirmChoosesTheFlags(t *testing.T) {
	w := demoWorld(t)
	for confirm, want := range map[string]any{"client": true, "server": true, "never": nil} {
		for _, tool := range w.serving("--confirm="+confirm, "--tools=merge_pull_request", "--toolsets=git").client.Tools(t) {
			if tool.Name == "merge_pull_request" && (tool.Meta["cursor/requiresConfirmation"] != want || tool.Meta["anthropic/requiresUserInteraction"] != want) {
				t.Errorf("--confirm %s: _meta is %v", confirm, tool.Meta)
			}
		}
	}
}

func TestTheServerAsksBeforeAMerge(t *testing.T) {
	for _, way := range []string{"2026-07-28", "2025-11-25", "2025-06-18", "HTTP"} {
		t.Run(way, func(t *testing.T) {
			w, head := pullWorld(t, "--confirm=server")
			questions, answers := make(chan string, 9), make(chan *mcp.ElicitResult, 1)
			options := &mcp.ClientOptions{ElicitationHandler: func(_ context.Context, request *mcp.ElicitRequest) (*mcp.ElicitResult, error) {
				questions <- request.Params.Message
				return <-answers, nil
			}}
			if way == "HTTP" {
				w.client = harness.Endpoint{URL: w.server.URL, Token: w.box.Tokens.User, Client: options}.Connect(t)
			} else {
				w = w.local(way, "", options, "--confirm=server")
			}
			merge := args{"number": 1, "expectedHeadSha": head}

			for _, no := range []*mcp.ElicitResult{{Action: "decline"}, {Action: "cancel"}, {Action: "accept", Content: args{"confirm": false}}} {
				answers <- no
				if wrote(w.sent(func() { w.call("merge_pull_request", merge).Fails("forbidden", "did not agree") })) {
					t.Errorf("the answer %+v merged", no)
				}
			}
			answers <- &mcp.ElicitResult{Action: "accept", Content: args{"confirm": true}}
			w.call("merge_pull_request", merge).OK()
			if merged := w.clone().Git("show", "main:src/app.txt"); !strings.HasSuffix(merged, "added") {
				t.Error("a yes did not merge")
			}
			if question := <-questions; len(questions) != 3 || !strings.HasPrefix(question, "Run merge_pull_request on acme/"+w.name+"?\nMerge ") ||
				!strings.HasSuffix(question, "\nexpectedHeadSha: \""+head+"\"\nnumber: 1") {
				t.Errorf("asked %d times: %s", len(questions)+1, question)
			}
		})
	}
}

func TestAClientThatCannotAskIsRefused(t *testing.T) {
	w, head := pullWorld(t, "--confirm=server")
	merge := args{"number": 1, "expectedHeadSha": head}
	if wrote(w.sent(func() {
		w.local("2025-11-25", "", nil, "--confirm=server").call("merge_pull_request", merge).Fails("forbidden", "--confirm server", "elicitation")
		if err := w.call("merge_pull_request", merge).Err; err == nil || !strings.Contains(err.Error(), "elicitation") {
			t.Errorf("got %v", err)
		}
		w.client = harness.Endpoint{URL: w.server.URL, Token: w.box.Tokens.User, Revision: "2025-11-25"}.Connect(t)
		w.call("merge_pull_request", merge).Fails("forbidden", "2026-07-28")
	})) {
		t.Error("it merged")
	}

	options := harness.Options{Origin: w.proxy.URL, Flags: []string{"--confirm=server"}, Env: []string{"CURSOR_AUTH_TOKEN=" + w.box.Tokens.User}}
	if output, err := options.Command(t, "call", "merge_pull_request", "name=acme/"+w.name, "number=1", "expectedHeadSha="+head).CombinedOutput(); err != nil {
		t.Errorf("call must not ask: %s", output)
	}
}

// answer calls a tool with a yes to the question that had the state, or with no
// answer if form is nil, and returns the result as it comes.
func (w *world) answer(token, tool string, arguments args, state string, form args) *mcp.CallToolResult {
	w.t.Helper()
	params := &mcp.CallToolParams{Name: tool, Arguments: joined(args{"owner": "acme", "name": w.name}, arguments), RequestState: state}
	if form != nil {
		params.InputResponses = mcp.InputResponseMap{"confirm": &mcp.ElicitResult{Action: "accept", Content: form}}
	}
	options := &mcp.ClientOptions{
		Capabilities:   &mcp.ClientCapabilities{Elicitation: &mcp.ElicitationCapabilities{}},
		MultiRoundTrip: &mcp.MultiRoundTripOptions{Disabled: true},
	}
	result, err := harness.Endpoint{URL: w.server.URL, Token: token, Client: options}.Connect(w.t).Session.CallTool(w.t.Context(), params)
	harness.Must(w.t, err)
	return result
}

var yes = args{"confirm": true}

func TestAnAnswerIsGoodOnceForItsCallerAndArguments(t *testing.T) {
	w := newWorld(t, "--confirm=server")
	w.branch("a", files{"a": "a"})
	user, a := w.box.Tokens.User, args{"branch": "a"}
	state := w.answer(user, "delete_branch", a, "", nil).RequestState

	if wrote(w.sent(func() {
		for name, result := range map[string]*mcp.CallToolResult{
			"other arguments": w.answer(user, "delete_branch", args{"branch": "b"}, state, yes),
			"another caller":  w.answer(w.box.Tokens.Reviewer, "delete_branch", a, state, yes),
			"no answer":       w.answer(user, "delete_branch", a, state, nil),
		} {
			if result.RequestState == "" {
				t.Errorf("with %s, it did not ask again: %+v", name, result)
			}
		}
		for name, result := range map[string]*mcp.CallToolResult{
			"an empty form":  w.answer(user, "delete_branch", a, state, args{}),
			"no state":       w.answer(user, "delete_branch", a, "", yes),
			"another server": w.serving("--confirm=server").answer(user, "delete_branch", a, state, yes),
		} {
			if !result.IsError {
				t.Errorf("with %s, got %+v", name, result)
			}
		}
	})) {
		t.Error("the branch was deleted")
	}
	if result := w.answer(user, "delete_branch", a, state, yes); result.IsError || result.RequestState != "" {
		t.Errorf("the answer was not taken: %+v", result)
	}
	if result := w.answer(user, "delete_branch", a, state, yes); result.RequestState == "" {
		t.Errorf("the answer was taken twice: %+v", result)
	}
}

func TestReplicasShareAQuestionAboutAStack(t *testing.T) {
	flags := []string{"--confirm=server", "--redis-url=" + harness.StartRedis(t).URL}
	w, _ := pullWorld(t, flags...)
	replica, user := w.serving(flags...), w.box.Tokens.User
	w.call("commit_files", args{"branch": "top", "base": "feature/x", "message": "Add b", "files": []args{{"path": "b", "content": "b"}}}).OK()
	w.call("create_pull_request", args{"head": "top", "parentPullNumber": 1, "title": "On\u202etop"}).OK()
	merge := args{"pull_number": "2", "expectedHeadSha": strings.Repeat("0", 40)}

	asked := w.answer(user, "merge_pull_request", merge, "", nil)
	question := asked.InputRequests["confirm"].(*mcp.ElicitParams).Message
	if want := regexp.MustCompile(`\nPull request #2 "On\\u202etop", from top into \S+\nBelow it: #1 ".+", from \S+ into main\n\n`); !want.MatchString(question) {
		t.Errorf("asked: %s", question)
	}
	if !wrote(w.sent(func() { replica.answer(user, "merge_pull_request", merge, asked.RequestState, yes) })) {
		t.Error("another replica did not take the answer")
	}
	if asked = w.answer(user, "merge_pull_request", merge, asked.RequestState, yes); asked.RequestState == "" {
		t.Fatalf("the answer was taken twice: %+v", asked)
	}

	w.box.REST(t, user, http.MethodPatch, "/repos/acme/"+w.name+"/pulls/2", `{"base":"main"}`)
	if result := w.answer(user, "merge_pull_request", merge, asked.RequestState, yes); result.RequestState == "" {
		t.Errorf("the answer held for another base: %+v", result)
	}
}
