package chain_test

import (
	"context"
	"io"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/tidwall/gjson"

	"origin-mcp/generated/tools"
	"origin-mcp/internal/auth/store"
	"origin-mcp/internal/fault"
	"origin-mcp/internal/hooks"
	"origin-mcp/internal/mcp"
	"origin-mcp/internal/origin"
	"origin-mcp/internal/origin/token"
	"origin-mcp/internal/server/chain"
	"origin-mcp/internal/server/telemetry"
	"origin-mcp/internal/tool"
	"origin-mcp/internal/tool/catalog"
	"origin-mcp/internal/wire"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// renewing is a credential that always has another token.
type renewing struct{}

func (renewing) Token(context.Context) (string, error) { return "token", nil }
func (renewing) Reject(string) bool                    { return true }
func (renewing) Fingerprint() string                   { return "caller" }

// agree calls a tool for a person who says yes after a delay. It returns the
// questions, and whether the tool, whose first token is refused, ran with time to spare.
func agree(t *testing.T, name, arguments string, delay time.Duration) (questions []string, ran bool) {
	runs := 0
	all := tools.All(must(hooks.New(hooks.Config{})))
	all[slices.IndexFunc(all, func(t tool.Tool) bool { return t.Name == name })].Run = func(ctx context.Context, _ *tool.Call) (tool.Result, error) {
		if runs++; runs == 1 {
			return tool.Result{}, fault.New(fault.Unauthenticated, "expired")
		}
		ran = ctx.Err() == nil
		return tool.Result{}, io.EOF
	}
	offered := must(catalog.New(all, catalog.Selection{Tools: []string{name}}, nil))

	synctest.Test(t, func(t *testing.T) {
		client := must(origin.New(origin.Config{URL: "http://127.0.0.1"}))
		defer client.Close()
		request := &chain.Request{
			Dispatcher: &chain.Dispatcher{Origin: client, Timeout: time.Minute, Questions: store.NewMemory(9), Log: telemetry.NewLog(io.Discard, false)},
			View:       offered.View(offered.Usable(token.Info{})),
			Credential: renewing{},
		}
		var stream *mcp.Stream
		send := func(message string) {
			packet := mcp.Parse([]byte(message))
			stream.Accept(t.Context(), &packet)(request, new(wire.Writer))
		}
		stream = mcp.NewServer("test", "1", "").NewStream(func(compose func(*wire.Writer)) {
			var out wire.Writer
			compose(&out)
			time.Sleep(delay)
			questions = append(questions, gjson.GetBytes(out.Buf, "params.message").Str)
			send(`{"jsonrpc":"2.0","id":` + gjson.GetBytes(out.Buf, "id").Raw + `,"result":{"action":"accept","content":{"confirm":true}}}`)
		})
		send(`{"jsonrpc":"2.0","id":1,"method":"initialize","params":{"protocolVersion":"2025-11-25","capabilities":{"elicitation":{}}}}`)
		send(`{"jsonrpc":"2.0","id":2,"method":"tools/call","params":{"name":"` + name + `","arguments":` + arguments + `}}`)
	})
	return questions, ran
}

func TestAnAnswerMayOutlastTheTimeoutButNotItsLife(t *testing.T) {
	for delay, want := range map[time.Duration]bool{9 * time.Minute: true, 11 * time.Minute: false} {
		if questions, ran := agree(t, "delete_branch", `{"name":"acme/web","branch":"old"}`, delay); len(questions) != 1 || ran != want {
			t.Errorf("after %s: asked %d times, and ran: %t", delay, len(questions), ran)
		}
	}
}

func TestAQuestionHidesNothing(t *testing.T) {
	const deletion = "Run delete_branch on acme/web?\nDelete a branch, which closes the pull requests from it and to it.\n\n"
	for _, c := range []struct{ tool, arguments, want string }{
		{"delete_branch", `"owner":"acme","branch":"main","branch":null`, deletion + `branch: "main"`},
		{"delete_branch", `"owner":"acme","branch":"main","branch":""`, "\nbranch: \"main\""},
		{"delete_branch", `"owner":"acme","branch":"\u00e9\u202ex"`, deletion + `branch: "é\u202ex"`},
		{"create_tag", `"owner":"acme","tag":"v1"`, "Tag a commit.\n\nref: the default branch\ntag: \"v1\""},
		{"create_tag", `"owner":"acme","tag":"v1","sha":"old"`, "Tag a commit.\n\nsha: \"old\"\ntag: \"v1\""},
		{"create_repository", `"defaultBranch":"trunk"`, "\n\ndefaultBranch: \"trunk\"\nowner: your personal namespace"},
	} {
		questions, _ := agree(t, c.tool, `{"name":"web",`+c.arguments+`}`, 0)
		if len(questions) != 1 || !strings.HasSuffix(questions[0], c.want) {
			t.Errorf("%s %s: asked %q", c.tool, c.arguments, questions)
		}
	}
}
