package e2e

import (
	"context"
	"net/http"
	"os/exec"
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
	if _, err := options.Command(t, "call", "merge_pull_request", "name=acme/"+w.name, "number=1", "expectedHeadSha="+head).Output(); err != nil {
		t.Errorf("call must not ask: %s", err.(*exec.ExitError).Stderr)
	}
}

func TestAnAnswerIsBoundToItsCallerAndArguments(t *testing.T) {
	const secret = "--confirm-secret=0123456789abcdef0123456789abcdef"
	w := newWorld(t, "--confirm=server", secret)
	w.branch("a", files{"a": "a"})
	options := &mcp.ClientOptions{
		Capabilities:   &mcp.ClientCapabilities{Elicitation: &mcp.ElicitationCapabilities{}},
		MultiRoundTrip: &mcp.MultiRoundTripOptions{Disabled: true},
	}
	remove := func(server *world, token, branch, state string, form args) *mcp.CallToolResult {
		t.Helper()
		params := &mcp.CallToolParams{Name: "delete_branch", Arguments: args{"owner": "acme", "name": w.name, "branch": branch}, RequestState: state}
		if form != nil {
			params.InputResponses = mcp.InputResponseMap{"confirm": &mcp.ElicitResult{Action: "accept", Content: form}}
		}
		result, err := harness.Endpoint{URL: server.server.URL, Token: token, Client: options}.Connect(t).Session.CallTool(t.Context(), params)
		harness.Must(t, err)
		return result
	}
	user, yes := w.box.Tokens.User, args{"confirm": true}
	state := remove(w, user, "a", "", nil).RequestState

	if wrote(w.sent(func() {
		for name, result := range map[string]*mcp.CallToolResult{
			"other arguments": remove(w, user, "b", state, yes),
			"another caller":  remove(w, w.box.Tokens.Reviewer, "a", state, yes),
			"no answer":       remove(w, user, "a", state, nil),
		} {
			if result.RequestState == "" {
				t.Errorf("with %s, it did not ask again: %+v", name, result)
			}
		}
		for name, result := range map[string]*mcp.CallToolResult{
			"an empty form":  remove(w, user, "a", state, args{}),
			"no state":       remove(w, user, "a", "", yes),
			"another secret": remove(w.serving("--confirm=server"), user, "a", state, yes),
		} {
			if !result.IsError {
				t.Errorf("with %s, got %+v", name, result)
			}
		}
	})) {
		t.Error("the branch was deleted")
	}
	if result := remove(w.serving("--confirm=server", secret), user, "a", state, yes); result.IsError || result.RequestState != "" {
		t.Errorf("another replica did not take the answer: %+v", result)
	}
}
