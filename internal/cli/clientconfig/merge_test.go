package clientconfig

import (
	"bytes"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

var (
	local  = Setup{Command: "origin-mcp", Args: []string{"stdio"}}
	keyed  = Setup{Command: "origin-mcp", Args: []string{"stdio"}, Variables: []string{"CURSOR_API_KEY"}}
	remote = Setup{URL: "https://mcp.example.com/mcp"}
)

var merges = []struct {
	name, client string
	setup        Setup
	old, want    string
}{
	{"other servers and comments stay", "cursor", remote, `// Mine.
{
	"mcpServers": {
		/* The tracker. */
		"jira": {"command": "jira",   "port": 1.50e3} // Slow.
	},
}
// The end.`, `// Mine.
{
	"mcpServers": {
		/* The tracker. */
		"jira": {"command": "jira",   "port": 1.50e3}, // Slow.
		"origin": {
			"url": "https://mcp.example.com/mcp"
		}
	},
}
// The end.`},
	{"a file without servers", "gemini-cli", remote, "{\n  \"theme\": \"dark\"\n}\n", `{
  "theme": "dark",
  "mcpServers": {
    "origin": {
      "httpUrl": "https://mcp.example.com/mcp"
    }
  }
}
`},
	{"a filled placeholder and additions stay", "claude-desktop", keyed,
		`{"mcpServers": {"origin": {"command": "/old", "args": ["stdio"], "timeout": 9, "env": {"CURSOR_API_KEY": "crsr_1", "HTTPS_PROXY": "p", "CURSOR_AUTH_TOKEN": "t"}}}}`,
		`{"mcpServers": {"origin": {"command": "origin-mcp", "args": ["stdio"], "timeout": 9, "env": {"CURSOR_API_KEY": "crsr_1", "HTTPS_PROXY": "p"}}}}`},
	{"a restricting header stays", "cursor", remote,
		`{"mcpServers": {"origin": {"url": "https://mcp.example.com/mcp", "headers": {"X-MCP-Readonly": "true", "Authorization": "Bearer x"}}}}`,
		`{"mcpServers": {"origin": {"url": "https://mcp.example.com/mcp", "headers": {"X-MCP-Readonly": "true"}}}}`},
	{"no header moves to another address", "cursor", remote,
		`{"mcpServers": {"origin": {"url": "https://old.example.com/mcp", "headers": {"X-Key": "k"}, "headersHelper": "keys"}}}`,
		`{"mcpServers": {"origin": {"url": "https://mcp.example.com/mcp"}}}`},
	{"nor does the bridge's secret", "claude-desktop", Setup{URL: remote.URL, Variables: keyed.Variables},
		`{"mcpServers": {"origin": {"command": "npx", "args": ["mcp-remote", "https://old.example.com/mcp"],
    "env": {"AUTH": "Bearer crsr_1"}}}}`,
		`{"mcpServers": {"origin": {"command": "npx", "args": [
        "-y",
        "mcp-remote",
        "https://mcp.example.com/mcp",
        "--header",
        "Authorization:${AUTH}"
      ],
    "env": {"AUTH": "Bearer <your CURSOR_API_KEY>"}}}}`},
	{"nor does the key of another Origin", "claude-desktop", keyed,
		`{"mcpServers": {"origin": {"command": "origin-mcp", "args": ["stdio", "--origin-url=https://old.example.com"],
    "env": {"CURSOR_API_KEY": "crsr_1", "NO_PROXY": "x"}}}}`,
		`{"mcpServers": {"origin": {"command": "origin-mcp", "args": [
        "stdio"
      ],
    "env": {"CURSOR_API_KEY": "<your CURSOR_API_KEY>", "NO_PROXY": "x"}}}}`},
	{"other prompts stay", "vscode", Setup{URL: remote.URL, Variables: keyed.Variables}, `{
  "servers": {"origin": {"type": "http", "url": "https://mcp.example.com/mcp", "headers": {"Authorization": "x"}}},
  "inputs": [
    {"id": "jira"} // Ask.
  ]
}`, `{
  "servers": {"origin": {"type": "http", "url": "https://mcp.example.com/mcp", "headers": {"Authorization": "Bearer ${input:CURSOR_API_KEY}"}}},
  "inputs": [
    {"id": "jira"}, // Ask.
    {
      "description": "CURSOR_API_KEY for Origin",
      "id": "CURSOR_API_KEY",
      "password": true,
      "type": "promptString"
    }
  ]
}`},
	{"a new table", "codex", remote, "# Mine.\nnote = '''\n[mcp_servers.origin]\n'''\n[mcp_servers.jira]\ncommand = \"jira\" # Slow.", `# Mine.
note = '''
[mcp_servers.origin]
'''
[mcp_servers.jira]
command = "jira" # Slow.

[mcp_servers.origin]
url = 'https://mcp.example.com/mcp'
`},
	{"an old table", "codex", local, `[mcp_servers."origin"] # Ours.
command = "/old" # Built here.
args = [
  "stdio", "--read-only",
]
env_vars = ["CURSOR_API_KEY", "HTTPS_PROXY"]
disabled_tools = ["merge_pull_request"]

[mcp_servers.origin.env]
NO_PROXY = "x"
`, `[mcp_servers."origin"] # Ours.
args = ['stdio']
command = 'origin-mcp'
env_vars = ['XDG_CONFIG_HOME', 'HTTPS_PROXY']
# Built here.
disabled_tools = ["merge_pull_request"]

[mcp_servers.origin.env]
NO_PROXY = "x"
`},
}

func find(t testing.TB, name string) Client {
	client, err := Find(name)
	if err != nil {
		t.Fatal(err)
	}
	return client
}

func TestMerge(t *testing.T) {
	fromWindows := func(text string) string { return byteOrderMark + strings.ReplaceAll(text, "\n", "\r\n") }
	for _, m := range merges {
		for old, want := range map[string]string{m.old: m.want, fromWindows(m.old): fromWindows(m.want)} {
			got, err := find(t, m.client).Merge([]byte(old), m.setup)
			if diff := cmp.Diff(want, string(got)); err != nil || diff != "" {
				t.Errorf("%s: %v\n%s", m.name, err, diff)
			}
		}
	}
}

func TestAFileThatCannotBeMergedIsLeftAlone(t *testing.T) {
	for _, c := range []struct{ client, old, want string }{
		{"cursor", "{\n\"a\": 1\n\"b\": 2}", "line 3"},
		{"cursor", "[]", "JSON object"},
		{"cursor", "\xff\xfe{\x00}\x00", "UTF-8"},
		{"cursor", `{"mcpServers": []}`, `"mcpServers"`},
		{"cursor", `{"mcpServers": {}, "mcpServers": {}}`, "twice"},
		{"codex", "a = 1\nb = \n", "line 2"},
		{"codex", `mcp_servers = {jira = {command = "jira"}}`, "paste"},
	} {
		file := File{Path: filepath.Join(t.TempDir(), "settings")}
		if err := os.WriteFile(file.Path, []byte(c.old), 0o600); err != nil {
			t.Fatal(err)
		}
		err := find(t, c.client).Write(file, local)
		if text, _ := os.ReadFile(file.Path); err == nil || !strings.Contains(err.Error(), c.want) || string(text) != c.old {
			t.Errorf("%q: got %v, and the file is %q", c.old, err, text)
		}
	}
}

func TestWriteKeepsALinkAndItsTargetsMode(t *testing.T) {
	target, link := filepath.Join(t.TempDir(), "dotfile"), filepath.Join(t.TempDir(), "mcp.json")
	if err := os.WriteFile(target, []byte("{}"), 0o400); err != nil {
		t.Fatal(err)
	}
	if err := os.Symlink(target, link); err != nil {
		t.Skip(err)
	}
	if err := find(t, "cursor").Write(File{Path: link, Shared: true}, local); err != nil {
		t.Fatal(err)
	}
	text, _ := os.ReadFile(target)
	if info, _ := os.Stat(target); !bytes.Contains(text, []byte("stdio")) || info.Mode() != 0o400 {
		t.Errorf("the target is %v and holds %s", info.Mode(), text)
	}
}

func TestALinkToNothingIsNamedAndLeftAlone(t *testing.T) {
	link := filepath.Join(t.TempDir(), "mcp.json")
	if err := os.Symlink("absent", link); err != nil {
		t.Skip(err)
	}
	err := find(t, "cursor").Write(File{Path: link}, local)
	if target, _ := os.Readlink(link); err == nil || !strings.Contains(err.Error(), link) || target != "absent" {
		t.Errorf("got %v, and a link to %q", err, target)
	}
}

// FuzzMerge holds a merge to being refused or final: a second changes nothing.
func FuzzMerge(f *testing.F) {
	for _, m := range merges {
		f.Add(m.old)
	}
	f.Fuzz(func(t *testing.T, old string) {
		for _, client := range Clients {
			for _, setup := range []Setup{keyed, remote} {
				once, err := client.Merge([]byte(old), setup)
				if err != nil {
					continue
				}
				if twice, err := client.Merge(once, setup); err != nil || !bytes.Equal(once, twice) {
					t.Errorf("%s: %q became %q: %v", client.Name, once, twice, err)
				}
			}
		}
	})
}
