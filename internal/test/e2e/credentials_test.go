package e2e

import (
	"net/http"
	"strings"
	"sync/atomic"
	"testing"

	"origin-mcp/internal/test/e2e/harness"
)

func TestAnAgentFixesABugOverStdioAcrossATokensExpiry(t *testing.T) {
	t.Parallel()
	box := harness.SharedSandbox(t)
	for name, env := range map[string][]string{
		"API key": {"CURSOR_API_KEY=" + box.APIKey},
		"app":     {"ORIGIN_APP_ID=" + box.AppID, "ORIGIN_INSTALLATION_ID=" + box.InstallationID, "ORIGIN_APP_PRIVATE_KEY=" + box.AppPrivateKey},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			w := worldOn(t, box).withNewRepository()
			before := w.commit("main", files{"src/sum.js": "function sum(a, b) {\r\n  return a - b;\r\n}\r\n", "README.md": "Sums.\n"})
			w.client = w.stdio(env, "--commit-author", "Agent <agent@example.com>")

			var found *harness.Result
			requests := w.sent(func() { found = w.call("grep_contents", args{"query": "a - b", "literal": true}) })
			path := harness.As[struct{ Matches []struct{ Path string } }](found).Matches[0].Path
			start := w.create("create_branch", args{"branch": "fix/sum"})

			first := requests[len(requests)-1].Token()
			var refused atomic.Bool
			w.proxy.On("", func(reply http.ResponseWriter, r *http.Request, origin http.Handler) {
				if r.Header.Get("Authorization") != "Bearer "+first {
					origin.ServeHTTP(reply, r)
					return
				}
				refused.Store(true)
				harness.Refuse(http.StatusUnauthorized, 16, "the token has expired")(reply, r, origin)
			})

			w.call("commit_files", args{"branch": "fix/sum", "expectedHeadSha": start.SHA, "message": "Add", "files": []args{replacing(path, "a - b", "a + b")}}).OK()
			equal(t, "the first token was refused", refused.Load(), true)
			pull := args{"number": w.open("fix/sum", args{"draft": true})}
			blocked := w.call("get_pull_request_requirements", pull).Has(`{"mergeable":false,"blockers":[{"kind":"draft","fix":"~update_pull_request"}]}`)
			w.call("update_pull_request", pull, args{"draft": false}).OK()
			w.merge(1, harness.As[struct{ HeadSHA string }](blocked).HeadSHA).OK()

			clone := w.clone()
			equal(t, "the change", clone.Git("diff", "--numstat", before), "1\t1\tsrc/sum.js")
			equal(t, "the file", clone.Raw("show", "HEAD:src/sum.js"), "function sum(a, b) {\r\n  return a + b;\r\n}\r\n")
			harness.Must(t, w.client.Session.Close())
			equal(t, "exit code", w.client.Process.Wait(t), 0)
			if log := w.client.Process.Stderr.String(); strings.Contains(log, first) || strings.Contains(log, box.APIKey) {
				t.Error("the log holds a secret")
			}
		})
	}
}

func TestServeExchangesACallersAPIKey(t *testing.T) {
	w := demoWorld(t)
	caller := w.as(w.box.APIKey)
	request := w.sentOne(func() { caller.bare("list_namespaces", nil).Has(`{"namespaces":[{},{"slug":"author"}]}`) })
	equal(t, "the key is sent as a token", request.Token() == w.box.APIKey, false)
}

func TestCallAndDoctorFromAShell(t *testing.T) {
	w := demoWorld(t)
	run := func(key, command string, arguments ...string) (string, int) {
		options := harness.Options{Origin: w.box.URL, Env: []string{"CURSOR_API_KEY=" + key}}
		process := harness.Start(t, options.Command(t, command, arguments...))
		code := process.Wait(t)
		return process.Stdout.String(), code
	}
	output, code := run(w.box.APIKey, "call", "pull_request_read", "owner=acme", "name=web", "number=3", "view=stack")
	harness.Match(t, output, `{"parent":2,"children":[4]}`)
	equal(t, "exit code", code, 0)
	output, code = run(w.box.APIKey, "call", "get_repository", "name=acme/nothing")
	harness.Match(t, output, `{"data":{"category":"not_found"}}`)
	equal(t, "a failed call exits with 0", code == 0, false)

	output, code = run(w.box.APIKey, "doctor")
	contains(t, output, "CURSOR_API_KEY", "kind user", "expires in", "of 600 points", " listed", "get_app")
	equal(t, "exit code", code, 0)
	output, code = run("crsr_wrong", "doctor")
	contains(t, output, "FAIL", "Fix:")
	equal(t, "exit code", code, 1)
}
