package clients

import (
	"context"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"testing"

	"origin-mcp/internal/test/e2e/harness"
)

// An application is one maker's client, run without a terminal.
type application struct {
	// name is the one that origin-mcp config takes.
	name string
	// program is its path in node_modules.
	program string
	// setup returns the home's files, the variables and the arguments that point it
	// at the model and allow our server, as a person would.
	setup func(modelURL string) (files harness.Files, env, args []string)
}

const prompt = "Do the job."

var claudeCode = application{
	name: "claude-code",
	// Its install script, which is not run, would only link to this.
	program: "@anthropic-ai/claude-code-linux-" + map[string]string{"amd64": "x64", "arm64": "arm64"}[runtime.GOARCH] + "/claude",
	setup: func(modelURL string) (harness.Files, []string, []string) {
		return harness.Files{".claude/settings.json": `{"enabledMcpjsonServers": ["origin"]}`},
			[]string{"ANTHROPIC_BASE_URL=" + modelURL, "ANTHROPIC_API_KEY=mock", "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC=1"},
			[]string{"--print", prompt, "--allowedTools", "mcp__origin"}
	},
}

var codex = application{
	name:    "codex",
	program: ".bin/codex",
	setup: func(modelURL string) (harness.Files, []string, []string) {
		return harness.Files{".codex/config.toml": `model_provider = "mock"

[analytics]
enabled = false

[model_providers.mock] # config --write must keep all this.
name = "mock"
base_url = "` + modelURL + `/v1"
`}, nil, []string{"exec", prompt}
	},
}

var geminiCLI = application{
	name:    "gemini-cli",
	program: ".bin/gemini",
	setup: func(modelURL string) (harness.Files, []string, []string) {
		return harness.Files{".gemini/settings.json": `{
  // config --write must keep all this.
  "security": {"auth": {"selectedType": "gemini-api-key"}},
  "privacy": {"usageStatisticsEnabled": false}
}`},
			[]string{"GOOGLE_GEMINI_BASE_URL=" + modelURL, "GEMINI_API_KEY=mock", "GEMINI_CLI_TRUST_WORKSPACE=true"},
			[]string{"--model", "gemini-2.5-pro", "--allowed-tools", "mcp_origin_*", "--prompt", prompt}
	},
}

// run has config --write set the application up in a fresh home and project,
// with these flags for the server, and runs it until the model has done.
func (a application) run(t *testing.T, box *harness.Sandbox, m *model, flags ...string) {
	t.Helper()
	home, project := harness.NewCheckout(t), harness.NewCheckout(t)
	files, env, args := a.setup(m.URL)
	home.Write(files)
	server := harness.Binary(t, "origin-mcp")
	env = append(env, "HOME="+home.Dir, "PATH="+filepath.Dir(server)+":"+os.Getenv("PATH"), "CURSOR_API_KEY="+box.APIKey)
	program, err := filepath.Abs(filepath.Join("node_modules", a.program))
	harness.Must(t, err)

	ctx, cancel := context.WithTimeout(t.Context(), 2*harness.Patience)
	defer cancel()
	for _, command := range []*exec.Cmd{
		exec.CommandContext(ctx, server, append([]string{"config", a.name, "--write", "--origin-url", box.URL}, flags...)...),
		exec.CommandContext(ctx, program, args...),
	} {
		command.Dir, command.Env, command.WaitDelay = project.Dir, env, harness.Patience
		output, err := command.CombinedOutput()
		if err != nil {
			t.Fatalf("%s: %v\n%.3000s", command, err, output)
		}
	}
	m.mu.Lock()
	defer m.mu.Unlock()
	if !m.answered {
		t.Fatalf("the model got no result of %s; it was offered %v", m.tool, m.offered)
	}
}
