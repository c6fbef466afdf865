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
	"origin-mcp/internal/auth/credential"
	"origin-mcp/internal/hooks"
	"origin-mcp/internal/mcp"
	"origin-mcp/internal/origin"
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

// deleteBranch calls that tool for a person who says yes after each delay. It
// returns the questions, and whether the tool ran with time to spare.
func deleteBranch(t *testing.T, arguments string, delays ...time.Duration) (questions []string, ran bool) {
	all := tools.All(must(hooks.New(hooks.Config{})))
	all[slices.IndexFunc(all, func(t tool.Tool) bool { return t.Name == "delete_branch" })].Run = func(ctx context.Context, _ *tool.Call) (tool.Result, error) {
		ran = ctx.Err() == nil
		return tool.Result{}, io.EOF
	}
	offered := must(catalog.New(all, catalog.Selection{Tools: []string{"delete_branch"}}, nil))
	source := must(credential.Issuers{}.FromEnvironment(func(string) string { return "token" }))

	synctest.Test(t, func(t *testing.T) {
		client := must(origin.New(origin.Config{URL: "http://127.0.0.1"}))
		defer client.Close()
		request := &chain.Request{
			Dispatcher: &chain.Dispatcher{Origin: client, Timeout: time.Minute, ConfirmKey: []byte("key"), Log: telemetry.NewLog(io.Discard, false)},
			View:       offered.View(offered.Usable(source.Info)),
			Credential: source,
		}
		var stream *mcp.Stream
		send := func(message string) {
			packet := mcp.Parse([]byte(message))
			stream.Accept(t.Context(), &packet)(request, new(wire.Writer))
		}
		stream = mcp.NewServer("test", "1", "").NewStream(func(compose func(*wire.Writer)) {
			var out wire.Writer
			compose(&out)
			time.Sleep(delays[len(questions)])
			questions = append(questions, gjson.GetBytes(out.Buf, "params.message").Str)
			send(`{"jsonrpc":"2.0","id":` + gjson.GetBytes(out.Buf, "id").Raw + `,"result":{"action":"accept","content":{"confirm":true}}}`)
		})
		send(`{"jsonrpc":"2.0","id":1,"method":"initialize","params":{"protocolVersion":"2025-11-25","capabilities":{"elicitation":{}}}}`)
		send(`{"jsonrpc":"2.0","id":2,"method":"tools/call","params":{"name":"delete_branch","arguments":` + arguments + `}}`)
	})
	return questions, ran
}

func TestAnAnswerMayOutlastTheTimeoutButNotItsLife(t *testing.T) {
	if questions, ran := deleteBranch(t, `{"name":"acme/web","branch":"old"}`, 11*time.Minute, 9*time.Minute); len(questions) != 2 || !ran {
		t.Errorf("asked %d times, and ran: %t", len(questions), ran)
	}
}

func TestAQuestionHidesNoArgument(t *testing.T) {
	for arguments, want := range map[string]string{
		`"branch":"main","branch":null`: `branch: "main"`,
		`"branch":"main","branch":""`:   `branch: "main"`,
		`"branch":"\u00e9\u202ex"`:      `branch: "é\u202ex"`,
	} {
		questions, _ := deleteBranch(t, `{"owner":"acme","name":"web",`+arguments+`}`, 0)
		if len(questions) != 1 || !strings.HasSuffix(questions[0], "\n"+want) {
			t.Errorf("%s: asked %q", arguments, questions)
		}
	}
}
