// Package clientconfig writes the settings with which an MCP client reaches this
// server. They refer to a secret in the client's own way, and never hold it.
package clientconfig

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os"
	"slices"
	"strings"

	"origin-mcp/internal/fault/suggest"
)

// serverName is short because clients prefix it to tools' names, and limit those.
const serverName = "origin"

// A Setup is how the server is reached: at URL, or else by running Command.
type Setup struct {
	URL     string
	Command string
	Args    []string
	// Variables hold the credential. With a URL the first is the bearer token.
	// There are none if the server uses the login of Origin's CLI, or OAuth.
	Variables []string
}

// A Client is an application that speaks MCP.
type Client struct {
	Name string
	// File is where its settings go, and Secret says how it gets the credential.
	File, Secret string

	// userFile returns the file that holds one person's settings, and projectFile
	// is the one that a project shares. A client may lack either.
	userFile    func() (string, error)
	projectFile string
	format      format
	// reference is a format that turns a variable's name into what stands for it.
	reference string
	settings  func(Client, Setup) []byte
}

const fromEnvironment = "Set %s in the environment that the client starts in."

// Clients lists those whose settings are known.
var Clients = []Client{
	{
		Name: "claude-code", File: ".mcp.json in the project", Secret: fromEnvironment,
		projectFile: ".mcp.json",
		format:      jsonFormat, reference: "${%s}", settings: claudeCode,
	},
	{
		Name: "claude-desktop", File: `claude_desktop_config.json in ~/Library/Application Support/Claude or %APPDATA%\Claude`,
		Secret:   "Claude Desktop expands no variables: replace the placeholder for %s.",
		userFile: under(os.UserConfigDir, "Claude/claude_desktop_config.json"),
		format:   jsonFormat, reference: "<your %s>", settings: claudeDesktop,
	},
	{
		Name: "cursor", File: "~/.cursor/mcp.json, or .cursor/mcp.json in the project", Secret: fromEnvironment,
		userFile: under(os.UserHomeDir, ".cursor/mcp.json"), projectFile: ".cursor/mcp.json",
		format: jsonFormat, reference: "${env:%s}", settings: cursor,
	},
	{
		Name: "vscode", File: ".vscode/mcp.json in the project", Secret: "VS Code asks for %s once, and stores it.",
		projectFile: ".vscode/mcp.json",
		format:      jsonFormat, reference: "${input:%s}", settings: vsCode,
	},
	{
		Name: "codex", File: "~/.codex/config.toml, or .codex/config.toml in the project", Secret: fromEnvironment,
		userFile: under(codexHome, "config.toml"), projectFile: ".codex/config.toml",
		format: tomlFormat, settings: codex,
	},
	{
		Name: "gemini-cli", File: "~/.gemini/settings.json, or .gemini/settings.json in the project", Secret: fromEnvironment,
		userFile: under(os.UserHomeDir, ".gemini/settings.json"), projectFile: ".gemini/settings.json",
		format: jsonFormat, reference: "${%s}", settings: gemini,
	},
}

// Names lists the clients' names.
func Names() []string {
	var names []string
	for _, client := range Clients {
		names = append(names, client.Name)
	}
	return names
}

// Find returns the named client.
func Find(name string) (Client, error) {
	names := Names()
	if i := slices.Index(names, name); i >= 0 {
		return Clients[i], nil
	}
	return Client{}, fmt.Errorf("unknown client %q (known: %s)%s", name, strings.Join(names, ", "), suggest.Hint(name, names))
}

// Settings returns the text of the client's file.
func (c Client) Settings(setup Setup) []byte { return c.settings(c, setup) }

// An entry is one server in a JSON file. Clients differ in the members they use.
type entry struct {
	Type    string            `json:"type,omitempty"`
	URL     string            `json:"url,omitempty"`
	HTTPURL string            `json:"httpUrl,omitempty"`
	Headers map[string]string `json:"headers,omitempty"`
	Command string            `json:"command,omitempty"`
	Args    []string          `json:"args,omitempty"`
	Env     map[string]string `json:"env,omitempty"`
}

type file struct {
	MCPServers map[string]entry `json:"mcpServers,omitempty"`
	Servers    map[string]entry `json:"servers,omitempty"`
	Inputs     []prompt         `json:"inputs,omitempty"`
}

type prompt struct {
	Type        string `json:"type"`
	ID          string `json:"id"`
	Description string `json:"description"`
	Password    bool   `json:"password"`
}

// entry returns the form that most clients share.
func (c Client) entry(setup Setup) entry {
	if setup.URL != "" && len(setup.Variables) == 0 {
		return entry{Type: "http", URL: setup.URL}
	}
	if setup.URL != "" {
		bearer := "Bearer " + fmt.Sprintf(c.reference, setup.Variables[0])
		return entry{Type: "http", URL: setup.URL, Headers: map[string]string{"Authorization": bearer}}
	}
	env := map[string]string{}
	for _, variable := range setup.Variables {
		env[variable] = fmt.Sprintf(c.reference, variable)
	}
	return entry{Type: "stdio", Command: setup.Command, Args: setup.Args, Env: env}
}

func claudeCode(c Client, setup Setup) []byte { return mcpServers(c.entry(setup)) }

func cursor(c Client, setup Setup) []byte {
	e := c.entry(setup)
	e.Type = ""
	return mcpServers(e)
}

func gemini(c Client, setup Setup) []byte {
	e := c.entry(setup)
	e.Type, e.URL, e.HTTPURL = "", "", e.URL
	return mcpServers(e)
}

// bridgeVariable holds the Authorization header for mcp-remote.
const bridgeVariable = "AUTH"

// claudeDesktop reaches a URL through a bridge, since its file takes only commands.
func claudeDesktop(c Client, setup Setup) []byte {
	e := c.entry(setup)
	e.Type = ""
	if setup.URL == "" {
		return mcpServers(e)
	}
	bridge := entry{Command: "npx", Args: []string{"-y", "mcp-remote", setup.URL}}
	if bearer := e.Headers["Authorization"]; bearer != "" {
		// The space after "Bearer" is in a variable, or Windows would split there.
		bridge.Args = append(bridge.Args, "--header", "Authorization:${"+bridgeVariable+"}")
		bridge.Env = map[string]string{bridgeVariable: bearer}
	}
	return mcpServers(bridge)
}

func vsCode(c Client, setup Setup) []byte {
	f := file{Servers: map[string]entry{serverName: c.entry(setup)}}
	for _, variable := range setup.Variables {
		f.Inputs = append(f.Inputs, prompt{"promptString", variable, variable + " for Origin", true})
	}
	return encode(f, "  ")
}

// codex is TOML, whose strings and arrays of them are written as in JSON.
func codex(_ Client, setup Setup) []byte {
	table := "[mcp_servers." + serverName + "]\n"
	switch {
	case setup.URL == "" && len(setup.Variables) == 0:
		setup.Variables = []string{"XDG_CONFIG_HOME"} // Origin's CLI may keep its login there, and Codex passes on little.
	case len(setup.Variables) == 0:
		return fmt.Appendf(nil, "%surl = %s", table, encode(setup.URL, ""))
	case setup.URL != "":
		return fmt.Appendf(nil, "%surl = %sbearer_token_env_var = %s", table, encode(setup.URL, ""), encode(setup.Variables[0], ""))
	}
	return fmt.Appendf(nil, "%scommand = %sargs = %senv_vars = %s", table, encode(setup.Command, ""), encode(setup.Args, ""), encode(setup.Variables, ""))
}

func mcpServers(e entry) []byte {
	return encode(file{MCPServers: map[string]entry{serverName: e}}, "  ")
}

// encode returns JSON and a line break, leaving < and > as they are.
func encode(value any, indent string) []byte {
	var out bytes.Buffer
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", indent)
	_ = encoder.Encode(value) // It is given nothing that JSON cannot hold.
	return out.Bytes()
}
