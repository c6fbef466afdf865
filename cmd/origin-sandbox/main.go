// Command origin-sandbox runs a local, disposable Origin over real git, with
// the MCP server beside it.
package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net"
	"net/http"
	"os"
	"os/signal"
	"slices"
	"strings"
	"syscall"
	"time"

	"github.com/alecthomas/kong"

	"origin-mcp/internal/auth/credential"
	"origin-mcp/internal/sandbox"
	"origin-mcp/internal/server"
)

// shutdownGrace is how long requests in progress get to finish.
const shutdownGrace = 3 * time.Second

type options struct {
	Listen            string         `default:"127.0.0.1:8080" placeholder:"ADDR" help:"Address to listen on (${default}). Port 0 picks a free one."`
	Repo              []sandbox.Repo `sep:"none" placeholder:"owner/name=PATH" help:"Serve a temporary copy of the git repository at PATH. Can be repeated."`
	JSON              bool           `help:"Print the URL and the credentials as one line of JSON."`
	RateLimit         int32          `placeholder:"POINTS" help:"Points a minute for each caller. By default nobody is refused."`
	TokenLifetime     time.Duration  `default:"1h" help:"Lifetime of exchanged and minted tokens. Minted ones last 15m at most."`
	VersionDelay      time.Duration  `placeholder:"DURATION" help:"How long a push takes to become a pull request's version. By default no time."`
	IgnoreGitFilter   bool           `help:"Send every object to a git fetch with --filter, as Origin may."`
	LiveDemo          bool           `default:"true" negatable:"" help:"Have a CI test the pull requests of acme/web, and its reviewer approve those that pass."`
	OAuth             bool           `name:"oauth" help:"Have people sign in to /mcp through their browser, and play Origin's part in that."`
	NoClientDocuments bool           `help:"With --oauth, fetch no client's metadata from the internet: each must register."`

	server.ToolFlags `group:"MCP server"`
	server.HTTPFlags `group:"MCP server"`
	server.LogFlags  `group:"MCP server"`
}

func (o *options) Validate() error {
	if o.RateLimit < 0 {
		return errors.New("--rate-limit must not be negative")
	}
	if o.TokenLifetime <= 0 {
		return errors.New("--token-lifetime must be positive")
	}
	if o.VersionDelay < 0 {
		return errors.New("--version-delay must not be negative")
	}
	return nil
}

func main() {
	var opts options
	cli := kong.Parse(&opts, kong.Name("origin-sandbox"), kong.Description("Run a local, disposable Origin over real git, with the MCP server at /mcp."))
	cli.FatalIfErrorf(opts.run())
}

func (o *options) run() (err error) {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	defer stop()
	listener, err := net.Listen("tcp", o.Listen)
	if err != nil {
		return err
	}
	defer listener.Close()
	box, err := sandbox.New(ctx, sandbox.Config{
		URL: baseURL(listener), Repos: o.Repo, RateLimit: int(o.RateLimit), TokenLifetime: o.TokenLifetime,
		VersionDelay: o.VersionDelay, IgnoreGitFilter: o.IgnoreGitFilter, LiveDemo: o.LiveDemo, SignIn: o.OAuth,
	})
	if errors.Is(err, context.Canceled) {
		return errors.New("stopped before it was ready")
	}
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, box.Close()) }()
	config := o.serverConfig(box.URL)
	if o.OAuth {
		if err := o.addOAuth(&config, box.Info); err != nil {
			return err
		}
	}
	mcp, err := server.New(config)
	if err != nil {
		return fmt.Errorf("the MCP server at %s: %w", box.URL, err)
	}
	defer mcp.Close()
	for _, path := range []string{"/mcp", "/mcp/readonly", "/healthz", "/readyz", "/oauth/", "/.well-known/"} {
		box.Handle(path, mcp.Handler())
	}
	if err := announce(os.Stdout, box.Info, o.JSON, o.OAuth); err != nil {
		return err
	}
	return serve(ctx, listener, box)
}

// serverConfig points the MCP server at the sandbox, and at no other host
// unless the flags name one.
func (o *options) serverConfig(url string) server.Config {
	config := server.Config{ToolFlags: o.ToolFlags, HTTPFlags: o.HTTPFlags, LogFlags: o.LogFlags, LogTo: os.Stderr}
	config.OriginURL = url
	config.CommitAuthor = cmp.Or(o.CommitAuthor, "Author <author@acme.example>")
	if slices.Equal(o.AttachmentHosts, server.Defaults().AttachmentHosts) {
		config.AttachmentHosts = nil
	}
	config.AttachmentHosts = append(config.AttachmentHosts, strings.TrimPrefix(url, "http://"))
	return config
}

// addOAuth has the MCP server sign people in, as the sandbox's app.
func (o *options) addOAuth(config *server.Config, info sandbox.Info) error {
	variables := map[string]string{
		credential.AppIDVariable: info.AppID, credential.InstallationVariable: info.InstallationID, credential.PrivateKeyVariable: info.AppPrivateKey,
	}
	app, err := credential.AppFromEnvironment(func(name string) string { return variables[name] })
	config.App, config.OAuthFlags = &app, server.Defaults().OAuthFlags
	config.PublicURL, config.NoClientDocuments = info.URL, o.NoClientDocuments
	return err
}

// baseURL returns an address at which this machine reaches the listener.
func baseURL(listener net.Listener) string {
	addr := *listener.Addr().(*net.TCPAddr)
	if addr.IP.IsUnspecified() {
		addr.IP = net.IPv4(127, 0, 0, 1)
	}
	return "http://" + addr.String()
}

func serve(ctx context.Context, listener net.Listener, handler http.Handler) error {
	web := &http.Server{Handler: handler, ReadHeaderTimeout: 10 * time.Second}
	failed := make(chan error, 1)
	go func() { failed <- web.Serve(listener) }()
	select {
	case err := <-failed:
		return err
	case <-ctx.Done():
	}
	grace, cancel := context.WithTimeout(context.Background(), shutdownGrace)
	defer cancel()
	_ = web.Shutdown(grace) // whatever has not finished is cut off next
	return web.Close()
}
