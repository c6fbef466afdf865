package chain_test

import (
	"context"
	"fmt"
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

// renewing is the credential of a named caller, who always has another token.
type renewing string

func (renewing) Token(context.Context) (string, error) { return "token", nil }
func (renewing) Reject(string) bool                    { return true }
func (r renewing) Fingerprint() string                 { return string(r) }

// An asker is a server that offers one tool, and asks before it runs it.
type asker struct {
	*testing.T
	tool       string
	view       catalog.View
	dispatcher *chain.Dispatcher
	// ran says that the tool, whose first token is refused, ran with time to spare.
	ran bool
}

func withAsker(t *testing.T, name string, test func(*asker)) {
	a, runs := &asker{tool: name}, 0
	all := tools.All(must(hooks.New(hooks.Config{})))
	all[slices.IndexFunc(all, func(t tool.Tool) bool { return t.Name == name })].Run = func(ctx context.Context, _ *tool.Call) (tool.Result, error) {
		if runs++; runs == 1 {
			return tool.Result{}, fault.New(fault.Unauthenticated, "expired")
		}
		a.ran = ctx.Err() == nil
		return tool.Result{}, io.EOF
	}
	offered := must(catalog.New(all, catalog.Selection{Tools: []string{name}}, nil))
	a.view = offered.View(offered.Usable(token.Info{}))

	synctest.Test(t, func(t *testing.T) {
		client := must(origin.New(origin.Config{URL: "http://127.0.0.1"}))
		defer client.Close()
		a.T = t
		a.dispatcher = &chain.Dispatcher{Origin: client, Timeout: time.Minute, Questions: store.NewEvictingMemory(2), Log: telemetry.NewLog(io.Discard, false)}
		test(a)
	})
}

// call calls the tool for a person who answers as decide does, and returns the questions.
func (a *asker) call(caller renewing, arguments string, decide func() bool) (questions []string) {
	request := &chain.Request{Dispatcher: a.dispatcher, View: a.view, Credential: caller}
	var stream *mcp.Stream
	send := func(message string) {
		packet := mcp.Parse([]byte(message))
		stream.Accept(a.Context(), &packet)(request, new(wire.Writer))
	}
	stream = mcp.NewServer("test", "1", "").NewStream(func(compose func(*wire.Writer)) {
		var out wire.Writer
		compose(&out)
		questions = append(questions, gjson.GetBytes(out.Buf, "params.message").Str)
		send(fmt.Sprintf(`{"jsonrpc":"2.0","id":%s,"result":{"action":"accept","content":{"confirm":%t}}}`, gjson.GetBytes(out.Buf, "id").Raw, decide()))
	})
	send(`{"jsonrpc":"2.0","id":1,"method":"initialize","params":{"protocolVersion":"2025-11-25","capabilities":{"elicitation":{}}}}`)
	send(`{"jsonrpc":"2.0","id":2,"method":"tools/call","params":{"name":"` + a.tool + `","arguments":` + arguments + `}}`)
	return questions
}

func decline() bool { return false }

const oldBranch = `{"name":"acme/web","branch":"old"}`

func TestAnAnswerMayOutlastTheTimeoutButNotItsLife(t *testing.T) {
	for delay, want := range map[time.Duration]bool{9 * time.Minute: true, 11 * time.Minute: false} {
		withAsker(t, "delete_branch", func(a *asker) {
			questions := a.call("alice", oldBranch, func() bool {
				time.Sleep(delay / 2)
				a.call("alice", oldBranch, decline) // A later question gives this one no more time.
				time.Sleep(delay / 2)
				return true
			})
			if len(questions) != 1 || a.ran != want {
				t.Errorf("after %s: asked %d times, and ran: %t", delay, len(questions), a.ran)
			}
		})
	}
}

func TestQuestionsCrowdOutOnlyTheirOwnCallers(t *testing.T) {
	for _, c := range []struct {
		other     renewing
		questions int
		want      bool
	}{{"bob", 300, true}, {"alice", 99, true}, {"alice", 100, false}} {
		withAsker(t, "delete_branch", func(a *asker) {
			for _, earlier := range []renewing{"carol", "dave", c.other} { // They fill the store.
				a.call(earlier, oldBranch, decline)
			}
			a.call("alice", oldBranch, func() bool {
				for range c.questions {
					a.call(c.other, oldBranch, decline)
				}
				return true
			})
			if a.ran != c.want {
				t.Errorf("after %d questions to %s, alice's yes ran the tool: %t", c.questions, c.other, a.ran)
			}
		})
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
		withAsker(t, c.tool, func(a *asker) {
			questions := a.call("alice", `{"name":"web",`+c.arguments+`}`, func() bool { return true })
			if len(questions) != 1 || !strings.HasSuffix(questions[0], c.want) {
				t.Errorf("%s %s: asked %q", c.tool, c.arguments, questions)
			}
		})
	}
}
