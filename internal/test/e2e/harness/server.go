package harness

import (
	"io"
	"os/exec"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"
)

// Options say how to run origin-mcp.
type Options struct {
	// Origin is --origin-url. It is required, since the default is the real Origin.
	Origin string
	Flags  []string
	// Env holds NAME=value pairs to add to a clean environment.
	Env []string
	// Dir is the working directory. Stderr, unless nil, takes the log.
	Dir    string
	Stderr io.Writer
	// Client is for the client of [Stdio].
	Client *mcp.ClientOptions
}

// Command prepares `origin-mcp subcommand`, with args after the flags.
func (o Options) Command(t testing.TB, subcommand string, args ...string) *exec.Cmd {
	t.Helper()
	if o.Origin == "" {
		t.Fatal("harness.Options.Origin is empty")
	}
	all := append([]string{subcommand, "--origin-url", o.Origin}, o.Flags...)
	command := Command(t, "origin-mcp", o.Env, append(all, args...)...)
	command.Dir, command.Stderr = o.Dir, o.Stderr
	return command
}

// A Server is a running `origin-mcp serve`.
type Server struct {
	*Process `json:"-"`
	// URL ends in /mcp, and Address is its host and port.
	URL, Address string
	MetricsURL   string `json:"metrics_url"`
}

// Serve starts a server on a free loopback port.
func Serve(t testing.TB, options Options) *Server {
	t.Helper()
	options.Env = append([]string{"ORIGIN_MCP_LISTEN=127.0.0.1:0"}, options.Env...)
	process := Start(t, options.Command(t, "serve"))
	server := Decode[Server](t, process.AwaitLog(t, `"message":"listening"`))
	server.Process = process
	return &server
}

// Connect returns a client of the server, on the newest revision.
func (s *Server) Connect(t testing.TB, token string) *Client {
	t.Helper()
	return Endpoint{URL: s.URL, Token: token}.Connect(t)
}
