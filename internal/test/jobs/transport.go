package jobs

import (
	"bufio"
	"os/exec"

	"github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/tidwall/gjson"
	"golang.org/x/oauth2"
)

// A Transport is a way to reach a new server, which ends with stop at the latest.
type Transport func(r *Rig, flags []string) (_ mcp.Transport, stop func())

// Stdio reaches `origin-mcp stdio`.
func Stdio(r *Rig, flags []string) (_ mcp.Transport, stop func()) {
	server := r.server("stdio", flags)
	server.Env = append(server.Env, "CURSOR_AUTH_TOKEN="+r.origin.Tokens.User)
	return &mcp.CommandTransport{Command: server}, func() { kill(server) }
}

// HTTP reaches `origin-mcp serve`.
func HTTP(r *Rig, flags []string) (_ mcp.Transport, stop func()) {
	server := r.server("serve", append([]string{"--listen=127.0.0.1:0"}, flags...))
	// The pipe has room for the few lines that are logged later.
	log := bufio.NewScanner(must(server.StderrPipe()))
	check(server.Start())
	var last string
	for log.Scan() {
		last = log.Text()
		if address := gjson.Get(last, "address").String(); address != "" {
			client := oauth2.NewClient(r.ctx, oauth2.StaticTokenSource(&oauth2.Token{AccessToken: r.origin.Tokens.User}))
			return &mcp.StreamableClientTransport{Endpoint: "http://" + address + "/mcp", HTTPClient: client}, func() { kill(server) }
		}
	}
	kill(server)
	failf("the server did not start to listen: %s", last)
	return nil, nil
}

func (r *Rig) server(subcommand string, flags []string) *exec.Cmd {
	args := []string{subcommand, "--origin-url", r.proxy.URL, "--auth-url", r.proxy.URL, "--commit-author", "Author <author@acme.example>"}
	return r.command(r.Server, append(args, flags...)...)
}

// kill ends a program, if it was started.
func kill(program *exec.Cmd) {
	if program != nil && program.Process != nil {
		_ = program.Process.Kill() // It fails if the program has ended already.
		_ = program.Wait()         // It reports the kill.
	}
}
