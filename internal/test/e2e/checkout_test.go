package e2e

import (
	"encoding/json"
	"strings"
	"testing"

	"origin-mcp/internal/test/e2e/harness"
)

func TestACheckoutsRepositoryIsTheDefault(t *testing.T) {
	w := newWorld(t)
	w.git.Git("remote", "add", "origin", w.proxy.URL+"/acme/"+w.name+".git")
	w.git.Git("switch", "--quiet", "--create", "fix/login")
	local := w.local("2025-11-25", w.git.Dir, nil)

	for _, a := range []args{{}, {"owner": "", "name": ""}, {"owner": "ACME"}} {
		local.bare("get_repository", a).Has(`{"name":%s}`, w.name)
	}
	for _, a := range []args{{"name": "web"}, {"repo": "acme/web"}, {"repository": args{"owner": "acme", "name": "web"}}} {
		local.bare("get_repository", a).Has(`{"name":"web"}`)
	}
	local.bare("get_repository", args{"owner": "other"}).Invalid("name")
	local.bare("create_repository", args{}).Invalid("name")

	first, _, _ := strings.Cut(local.client.Session.InitializeResult().Instructions, "\n")
	if !strings.Contains(first, "acme/"+w.name) || !strings.Contains(first, `"fix/login"`) {
		t.Errorf("the instructions begin: %s", first)
	}
	for _, tool := range local.client.Tools(t) {
		if tool.Name == "get_repository" {
			schema, err := json.Marshal(tool.InputSchema)
			harness.Must(t, err)
			harness.Match(t, string(schema), `{"required":[],"properties":{"owner":{"default":"acme"},"name":{"default":%s}}}`, w.name)
		}
	}

	options := harness.Options{Origin: w.proxy.URL, Env: []string{"CURSOR_AUTH_TOKEN=" + w.box.Tokens.User}, Dir: w.git.Dir}
	if output, err := options.Command(t, "call", "get_repository").CombinedOutput(); err != nil || !strings.Contains(string(output), w.name) {
		t.Errorf("call: %v\n%s", err, output)
	}
	w.local("", w.git.Dir, nil, "--repos=acme/web").bare("get_repository", args{}).Invalid("owner", "name")
	w.local("", w.git.Dir, nil, "--git-url=http://127.0.0.1:1").bare("get_repository", args{}).Invalid("owner", "name")
}

func TestDoctorChecksTheAuthorAndGitAccess(t *testing.T) {
	w := newWorld(t)
	doctor := func(status int, args []string, parts ...string) {
		t.Helper()
		options := harness.Options{Origin: w.proxy.URL, Env: []string{"CURSOR_API_KEY=" + w.box.APIKey}, Dir: w.git.Dir}
		process := harness.Start(t, options.Command(t, "doctor", args...))
		got := process.Wait(t)
		for _, part := range parts {
			if got != status || !strings.Contains(process.Stdout.String(), part) {
				t.Errorf("doctor %v: status %d, want %d and %q in:\n%s", args, got, status, part, &process.Stdout)
			}
		}
	}
	doctor(0, nil, "warn  author", "Fix: set git's user.name", "git access  not tried")
	doctor(1, []string{"acme/absent"}, "FAIL  git access", "Fix: check the repository's name")

	w.git.Git("config", "user.name", "Au\x1bthor")
	w.git.Git("config", "user.email", "author@example.com")
	w.git.Git("remote", "add", "origin", w.proxy.URL+"/acme/"+w.name+".git")
	doctor(0, nil, `Au\u001bthor <author@example.com>, from git`, "default to acme/"+w.name, "ok    git access")
}
