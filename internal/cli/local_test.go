package cli_test

import (
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"origin-mcp/internal/auth/credential"
)

// useLogin unsets every credential, and installs as Origin's CLI a shell script.
func useLogin(t *testing.T, script string) (home string) {
	if runtime.GOOS == "windows" {
		t.Skip("the stand-in for Origin's CLI is a shell script")
	}
	home = t.TempDir()
	t.Setenv("HOME", home)
	t.Setenv("PATH", home)
	for _, name := range append([]string{"CODEX_HOME", "CURSOR_ORIGIN_ENDPOINT"}, credential.Variables...) {
		t.Setenv(name, "")
		os.Unsetenv(name)
	}
	put(t, filepath.Join(home, ".local/bin/origin"), "#!/bin/sh\ntest \"$*\" = 'auth token' || exit 9\n"+script)
	return home
}

func put(t *testing.T, path, text string) {
	t.Helper()
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(path, []byte(text), 0o755); err != nil {
		t.Fatal(err)
	}
}

func read(t *testing.T, path string) string {
	t.Helper()
	text, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

const getRepository = "call get_repository owner=acme name=web"

func TestTheLoginIsRenewed(t *testing.T) {
	useOrigin(t)
	home := useLogin(t, `test -f ~/runs && echo "fresh-SECRET$CURSOR_API_KEY" || echo expired-SECRET; echo run >> ~/runs`)
	t.Setenv("CURSOR_API_KEY", "crsr_expired") // It must not reach the CLI, which would prefer it.
	run(t, getRepository+" --credential=cli", "", 0, `"defaultBranch": "main"`)
	if runs := read(t, filepath.Join(home, "runs")); runs != "run\nrun\n" {
		t.Errorf("the CLI's runs: %q", runs)
	}
	run(t, "doctor --credential=cli --read-only", "", 0, "found in origin auth token", "renewed automatically")
}

func TestABrokenLoginIsExplained(t *testing.T) {
	useOrigin(t)
	for script, want := range map[string]string{"echo SECRET >&2; exit 1": "nobody is signed in", "echo Token: SECRET": "other than one token"} {
		useLogin(t, script)
		run(t, "doctor --credential=cli", "", 1, want, "Fix: sign in with `origin auth login`")
	}
	t.Setenv("HOME", t.TempDir())
	run(t, "doctor --credential=cli", "", 1, "neither on PATH", "Fix: install")
}

func TestTheLoginIsTheDefaultOnlyForCursor(t *testing.T) {
	useOrigin(t)
	useLogin(t, "echo SECRET")
	run(t, getRepository, "", 1, "no credential", "--credential cli")
	run(t, "config cursor", "", 0, "CURSOR_API_KEY")

	// From here on the address is Cursor's, so nothing may make a request.
	os.Unsetenv("ORIGIN_MCP_ORIGIN_URL")
	run(t, "stdio", "", 0)
	run(t, "config cursor", "", 0, `"--credential=cli"`)
	run(t, "stdio --credential=app", "", 1, "--credential app needs ORIGIN_APP_ID")
	run(t, "stdio --git-url=https://git.example.com", "", 1, "no credential")
	t.Setenv("ORIGIN_APP_ID", "")
	run(t, "stdio", "", 1, "no credential")
}

func TestAnEmptyVariableLiftsNoRestriction(t *testing.T) {
	useOrigin(t)
	for _, name := range []string{"REPOS", "TOOLS", "TOOLSETS", "EXCLUDE_TOOLS", "READ_ONLY", "CREDENTIAL", "LISTEN", "TLS_CERT"} {
		for _, value := range []string{"", " ", ","} {
			t.Run(name, func(t *testing.T) {
				t.Setenv("ORIGIN_MCP_"+name, value)
				switch name {
				case "LISTEN", "TLS_CERT":
					if value != "," {
						// The deadline is bad too, so that no mistake here could start a server.
						run(t, "serve --timeout=0s", "", 2, "ORIGIN_MCP_"+name)
					}
				case "CREDENTIAL":
					run(t, "tools", "", 2, "--credential")
				default:
					run(t, "tools", "", 2, "ORIGIN_MCP_"+name)
				}
			})
		}
	}
	t.Setenv("ORIGIN_MCP_REPOS", "")
	t.Setenv("ORIGIN_MCP_COMMIT_AUTHOR", "")
	run(t, "tools --repos=acme/web", "", 0)
}

func TestConfigWritesTheClientsFile(t *testing.T) {
	useOrigin(t)
	home, project := useLogin(t, ""), t.TempDir()
	t.Chdir(project)
	self, _ := os.Executable()

	put(t, ".mcp.json", `{"mcpServers": {"jira": {"command": "jira"}}}`)
	run(t, "config claude-code --write --credential=cli", "", 0, ".mcp.json", "on your PATH")
	run(t, "config codex --write --project", "", 0)
	run(t, "config codex --write", "", 0, "Set CURSOR_API_KEY")
	for path, parts := range map[string][]string{
		".mcp.json":                  {`"jira": {"command": "jira"}`, `"command": "origin-mcp"`},
		".codex/config.toml":         {`command = "origin-mcp"`},
		home + "/.codex/config.toml": {`command = "` + self},
	} {
		for _, part := range parts {
			if text := read(t, path); !strings.Contains(text, part) {
				t.Errorf("no %s in %s:\n%s", part, path, text)
			}
		}
	}
	run(t, "config claude-desktop --project", "", 2, "leave out --project")

	os.Unsetenv("ORIGIN_MCP_ORIGIN_URL")
	run(t, "config cursor --credential=oauth", "", 2, "needs --url")
	run(t, "config cursor --credential=cli --url=https://mcp.example.com/mcp", "", 2, "stays on this machine")
	for _, client := range []string{"claude-code", "claude-desktop", "codex"} {
		if settings := run(t, "config "+client+" --credential=oauth --url=https://mcp.example.com/mcp", "", 0); strings.Contains(settings, "CURSOR") {
			t.Errorf("OAuth needs no secret:\n%s", settings)
		}
	}
}
