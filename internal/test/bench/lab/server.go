package lab

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"os"
	"os/exec"
	"time"

	"origin-mcp/internal/test/bench/load"
	"origin-mcp/internal/test/bench/process"
)

// A Kind is one of the programs that are measured.
type Kind string

// The product and its peers.
const (
	Product Kind = "origin-mcp"
	GoSDK   Kind = "go-sdk"
	MCPGo   Kind = "mcp-go"
	Relay   Kind = "relay"
)

// Kinds is in the order of the reports' columns.
var Kinds = []Kind{Product, GoSDK, MCPGo, Relay}

var sources = map[Kind]string{
	Product: "cmd/origin-mcp",
	GoSDK:   "internal/test/bench/peers/gosdk",
	MCPGo:   "internal/test/bench/peers/mcpgo",
	Relay:   "internal/test/bench/peers/relay",
}

// AllTools is the product's flag to offer every tool.
const AllTools = "--toolsets=all"

// Endpoint is the path that MCP is served on.
const Endpoint = "/mcp"

const startTimeout = 30 * time.Second

// A Server is a running program that takes calls.
type Server struct {
	*process.Process
	Kind Kind
	listening

	client *http.Client
	// stdio is nil for a server that listens.
	stdio *load.Stdio
}

// listening is the line that a server logs once it accepts connections.
type listening struct {
	Address    string
	MetricsURL string `json:"metrics_url"`
}

// Conn returns a way to call the server. Over stdio, the token is the one that
// it was started with, and there is no path.
func (s *Server) Conn(token, path string) load.Conn {
	if s.stdio != nil {
		return s.stdio
	}
	return load.HTTP{Client: s.client, URL: "http://" + s.Address + path, Token: token}
}

// command inherits no variable, so that no setting or credential leaks in.
func (l *Lab) command(ctx context.Context, kind Kind, stdio bool) *exec.Cmd {
	cmd := exec.CommandContext(ctx, l.Binary(kind))
	if kind != Product {
		cmd.Args = append(cmd.Args, "--origin-url", l.Origin.URL, "--tools", l.listingFile(), fmt.Sprint("--stdio=", stdio))
		cmd.Env = append([]string{}, l.PeerEnv...)
		return cmd
	}
	if stdio {
		cmd.Args = append(cmd.Args, "stdio")
	} else {
		cmd.Args = append(cmd.Args, "serve", "--listen=127.0.0.1:0")
	}
	cmd.Args = append(cmd.Args, "--origin-url", l.Origin.URL, "--auth-url", l.Origin.URL, "--attachment-hosts", l.Origin.Listener.Addr().String())
	// It returns the same bytes as the peers, and fetches them for every call as they do.
	cmd.Env = append([]string{"ORIGIN_MCP_MAX_RESULT=16000000", "ORIGIN_MCP_NO_CACHE=true"}, l.ProductEnv...)
	return cmd
}

// launch starts cmd with its log in a new file, whose name it returns.
func (l *Lab) launch(kind Kind, cmd *exec.Cmd) (server *Server, logFile string, err error) {
	log, err := os.CreateTemp(l.Temp, string(kind)+"-*.log")
	if err != nil {
		return nil, "", err
	}
	defer log.Close()
	cmd.Stderr = log
	running, err := process.Start(cmd)
	return &Server{Process: running, Kind: kind, client: l.client}, log.Name(), err
}

// Start starts a server on HTTP, and waits until it listens. The caller stops it.
func (l *Lab) Start(ctx context.Context, kind Kind, flags ...string) (*Server, error) {
	cmd := l.command(ctx, kind, false)
	cmd.Args = append(cmd.Args, flags...)
	server, logFile, err := l.launch(kind, cmd)
	if err != nil {
		return nil, err
	}
	var logged []byte
	for start := time.Now(); time.Since(start) < startTimeout && ctx.Err() == nil; time.Sleep(5 * time.Millisecond) {
		logged, _ = os.ReadFile(logFile) // Unreadable is as good as empty.
		for line := range bytes.Lines(logged) {
			if json.Unmarshal(line, &server.listening) == nil && server.Address != "" {
				return server, nil
			}
		}
	}
	server.Stop()
	return nil, fmt.Errorf("%s did not start to listen: %s", kind, logged)
}

// StartStdio starts a server on stdio, and initializes it. The caller stops it.
func (l *Lab) StartStdio(ctx context.Context, kind Kind, token string, flags ...string) (*Server, error) {
	cmd := l.command(ctx, kind, true)
	cmd.Args, cmd.Env = append(cmd.Args, flags...), append(cmd.Env, "CURSOR_AUTH_TOKEN="+token)
	in, err := cmd.StdinPipe()
	if err != nil {
		return nil, err
	}
	out, err := cmd.StdoutPipe()
	if err != nil {
		return nil, err
	}
	server, logFile, err := l.launch(kind, cmd)
	if err != nil {
		return nil, err
	}
	if server.stdio, err = load.Connect(ctx, in, out); err != nil {
		server.Stop()
		logged, _ := os.ReadFile(logFile) // It only adds detail.
		return nil, fmt.Errorf("%s: %w: %s", kind, err, logged)
	}
	return server, nil
}

// A Fleet is servers that stop together.
type Fleet []*Server

// Stop stops every server.
func (f Fleet) Stop() {
	for _, server := range f {
		server.Stop()
	}
}
