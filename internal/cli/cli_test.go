package cli_test

import (
	"bytes"
	"crypto/ed25519"
	"crypto/x509"
	"encoding/json"
	"encoding/pem"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"regexp"
	"strings"
	"testing"

	"origin-mcp/internal/cli"
	"origin-mcp/internal/cli/clientconfig"
)

// useOrigin points the commands at a small Origin, with no credential set.
func useOrigin(t *testing.T) string {
	mux := http.NewServeMux()
	answer := func(pattern string, status int, body string) {
		mux.HandleFunc(pattern, func(w http.ResponseWriter, r *http.Request) {
			if strings.Contains(r.Header.Get("Authorization"), "expired") {
				http.Error(w, `{"code":16,"message":"expired"}`, http.StatusUnauthorized)
				return
			}
			w.WriteHeader(status)
			fmt.Fprint(w, body)
		})
	}
	answer("/", 404, `{"code":5,"message":"not found"}`)
	answer("POST /auth/exchange_user_api_key", 200, `{"accessToken":"traded-SECRET"}`)
	answer("POST /v1/origin/app/installations/i_1/access_tokens", 200, `{"token":"oit_SECRET","expiresAt":"2100-01-01T00:00:00Z"}`)
	answer("POST /v1/origin/app/installations/i_down/access_tokens", 502, "<html>")
	answer("GET /v1/origin/rate_limit", 200, `{"resources":{"core":{"limit":600,"remaining":598}}}`)
	answer("GET /v1/origin/repos/acme/web", 200, `{"id":"repo_1","name":"web","defaultBranch":"main"}`)
	origin := httptest.NewServer(mux)
	t.Cleanup(origin.Close)
	t.Setenv("ORIGIN_MCP_ORIGIN_URL", origin.URL)
	for _, name := range []string{"CURSOR_AUTH_TOKEN", "CURSOR_API_KEY", "ORIGIN_APP_ID", "ORIGIN_INSTALLATION_ID", "ORIGIN_APP_PRIVATE_KEY"} {
		t.Setenv(name, "")
	}
	return origin.URL
}

// run runs a command line, checks its status and that its output holds each part
// and no secret, and returns its stdout.
func run(t *testing.T, line, stdin string, status int, parts ...string) string {
	t.Helper()
	var stdout, stderr bytes.Buffer
	got := cli.Run(t.Context(), strings.Fields(line), cli.System{Stdin: strings.NewReader(stdin), Stdout: &stdout, Stderr: &stderr})
	output := stdout.String() + stderr.String()
	if got != status || strings.Contains(output, "SECRET") {
		t.Errorf("%s: status %d, want %d, and no secret in:\n%.2000s", line, got, status, output)
	}
	for _, part := range parts {
		if !strings.Contains(output, part) {
			t.Errorf("%s: no %s in:\n%.2000s", line, part, output)
		}
	}
	return stdout.String()
}

func wantJSON(t *testing.T, text string) {
	t.Helper()
	if !json.Valid([]byte(text)) {
		t.Errorf("not JSON: %.500s", text)
	}
}

func TestUsage(t *testing.T) {
	useOrigin(t)
	run(t, "", "", 0, "Examples:", "doctor")
	run(t, "--version", "", 0, "origin-mcp ")
	for _, command := range []string{"serve", "stdio", "config", "doctor", "tools", "call"} {
		run(t, command+" --help", "", 0, "Examples:", "ORIGIN_MCP_EXCLUDE_TOOLS")
	}
	run(t, "sreve", "", 2, `"serve"`)
	run(t, "tools --toolsets=gti", "", 2, `did you mean "git"`)
	run(t, "tools --tools=,", "", 2, "--tools is empty")
	run(t, "doctor --origin-url=http://127.0.0.1:1/v1/origin/", "", 2, "must not end in /v1/origin", "give http://127.0.0.1:1\n")
	run(t, "tools --repos=", "", 2, "--repos is empty")
	run(t, "tools --commit-author=nobody", "", 2, "--commit-author")
	run(t, "serve --listen=127.0.0.1:0 --tls-cert=cert.pem", "", 1, "give both")
	run(t, "stdio", "", 1, "set CURSOR_API_KEY")
}

func TestManualNamesEveryFlag(t *testing.T) {
	manual, err := os.ReadFile("../../docs/configuration.md")
	if err != nil {
		t.Fatal(err)
	}
	help := run(t, "serve --help", "", 0) + run(t, "config --help", "", 0)
	for _, flag := range regexp.MustCompile(`--[a-z][a-z-]+`).FindAllString(help, -1) {
		if !bytes.Contains(manual, []byte("`"+flag)) {
			t.Errorf("docs/configuration.md lacks %s", flag)
		}
	}
}

func TestCompletion(t *testing.T) {
	t.Setenv("SHELL", "/bin/bash")
	run(t, "completion", "", 0, "-C origin-mcp")
	run(t, "completion fish", "", 0, "COMP_LINE")
	run(t, "completion csh", "", 2, "bash, zsh or fish")
	for line, want := range map[string]string{"doc": "doctor", "serve --read-o": "--read-only", "call grep_c": "grep_contents", "config vs": "vscode",
		"tools --read-only --toolsets default,gi": "default,git", "stdio --log=w": "--log=writes", "call --repos a/b grep_c": "grep_contents",
		"serve --tls-key cli_t": "cli_test.go", "config --write cod": "codex"} {
		t.Setenv("COMP_LINE", "origin-mcp "+line)
		if got := run(t, "", "", 0); got != want+"\n" {
			t.Errorf("%q is completed with %q", line, got)
		}
	}
}

func TestTools(t *testing.T) {
	useOrigin(t)
	wantJSON(t, run(t, "tools delete_branch", "", 0, `"inputSchema"`))
	run(t, "tools grep_content", "", 2, `did you mean "grep_contents"`)
	t.Setenv("ORIGIN_MCP_TOOLS", "get_repository,merge_pull_request")
	t.Setenv("ORIGIN_MCP_READ_ONLY", "true")
	if list := run(t, "tools", "", 0, `"name": "get_repository"`, `"toolset": "default"`); strings.Count(list, `"name"`) != 1 {
		t.Errorf("listed %s", list)
	}
}

func TestCall(t *testing.T) {
	useOrigin(t)
	t.Setenv("CURSOR_API_KEY", "crsr_SECRET")
	const object = `{"owner":"acme","name":"web"}`
	for _, arguments := range []string{"owner=acme name=web", object, "-"} {
		wantJSON(t, run(t, "call get_repository "+arguments, "\uFEFF"+object+"\r\n", 0, `"defaultBranch": "main"`))
	}
	wantJSON(t, run(t, "call get_repository owner=acme name=other", "", 1, `"category": "not_found"`, "request ID"))
	run(t, "call get_repository owner=acme nam=web", "", 2, `"name"`)
	run(t, "call get_repository acme", "", 2, "key=value")
	run(t, "call get_repository -", "[]", 2, "JSON object")
	run(t, "call get_repository -", "{\n\"name\": \"acme/web\",\n}\n", 2, "line 3: invalid character '}'")
	run(t, "call get_repository -", "", 2, "line 1: unexpected end")
	run(t, "call get_repository -", "\xff\xfe{\x00}\x00", 2, "not in UTF-8")
	run(t, "call merge_pull_request --read-only", "", 2, "read-only")
}

func TestStdio(t *testing.T) {
	useOrigin(t)
	t.Setenv("CURSOR_AUTH_TOKEN", "SECRET")
	request := `{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{"name":"get_repository","arguments":{"owner":"acme","name":"web"}}}`
	wantJSON(t, run(t, "stdio", request, 0, `"defaultBranch":"main"`, `"repository":"acme/web"`))
}

func TestDoctor(t *testing.T) {
	useOrigin(t)
	run(t, "doctor", "", 1, "no credential", "Fix: export the variable")

	der, _ := x509.MarshalPKCS8PrivateKey(ed25519.NewKeyFromSeed(make([]byte, ed25519.SeedSize)))
	t.Setenv("ORIGIN_APP_PRIVATE_KEY", string(pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: der})))
	t.Setenv("ORIGIN_APP_ID", "app_1")
	run(t, "doctor", "", 1, "ORIGIN_INSTALLATION_ID is not set", "Fix: correct that variable")
	t.Setenv("ORIGIN_INSTALLATION_ID", "i_1")
	run(t, "doctor --repos=acme/web", "", 0, "kind installation", "renewed automatically", "installation tokens use it: list_repositories")
	t.Setenv("ORIGIN_INSTALLATION_ID", "i_2")
	run(t, "doctor", "", 1, "Fix: check that ORIGIN_INSTALLATION_ID")
	t.Setenv("ORIGIN_INSTALLATION_ID", "i_down")
	if report := run(t, "doctor", "", 1, "HTTP 502", "Fix: check the network"); strings.Contains(report, "may have been applied") {
		t.Errorf("a failure to sign in warns of a write:\n%s", report)
	}

	t.Setenv("CURSOR_API_KEY", "crsr_expired_SECRET")
	run(t, "doctor", "", 1, "Fix: make a new API key")
	t.Setenv("CURSOR_API_KEY", "crsr_SECRET")
	run(t, "doctor --read-only", "", 0, "found in CURSOR_API_KEY", "kind user", "598 of 600", "read-only: create_repository")
	t.Setenv("CURSOR_AUTH_TOKEN", "expired_SECRET")
	run(t, "doctor", "", 1, "cannot be renewed", "Fix: put a fresh token")
}

func TestConfig(t *testing.T) {
	origin := useOrigin(t)
	t.Setenv("CURSOR_API_KEY", "crsr_SECRET")
	for _, client := range clientconfig.Names() {
		settings := run(t, "config "+client+" --read-only --repos=acme/web,acme/x-* --timeout=50s", "", 0, "CURSOR_API_KEY")
		if want := `["stdio","--read-only","--repos=acme/web,acme/x-*","--origin-url=` + origin + `"]`; !strings.Contains(strings.Join(strings.Fields(settings), ""), want) {
			t.Errorf("no %s in %s", want, settings)
		}
		if client != "codex" {
			wantJSON(t, settings)
		}
	}
	run(t, "config cursor --credential=app", "", 0, `"ORIGIN_APP_PRIVATE_KEY": "${env:ORIGIN_APP_PRIVATE_KEY}"`)
	run(t, "config cursro", "", 2, `did you mean "cursor"`)

	const remote = " --url=https://mcp.example.com/mcp"
	run(t, "config cursor --read-only"+remote, "", 2, "--read-only has no effect")
	run(t, "config cursor --url=http://mcp.example.com/mcp", "", 2, "must be https")
	os.Unsetenv("ORIGIN_MCP_ORIGIN_URL")
	for client, parts := range map[string][]string{
		"claude-code":    {`"type": "http"`, `"Bearer ${CURSOR_API_KEY}"`},
		"claude-desktop": {`"mcp-remote"`, `"AUTH": "Bearer <your CURSOR_API_KEY>"`},
		"cursor":         {`"url": "https:`, `"Bearer ${env:CURSOR_API_KEY}"`},
		"vscode":         {`"servers"`, `"Bearer ${input:CURSOR_API_KEY}"`, `"password": true`},
		"codex":          {"[mcp_servers.origin]\nurl = \"https://mcp.example.com/mcp\"\nbearer_token_env_var = \"CURSOR_API_KEY\"\n"},
		"gemini-cli":     {`"httpUrl": "https:`},
	} {
		run(t, "config "+client+remote, "", 0, parts...)
	}
}
