package cli

import (
	"context"
	"fmt"
	"os"

	"origin-mcp/internal/auth/credential"
	"origin-mcp/internal/server"
)

type serveCommand struct {
	server.ListenFlags `group:"HTTP"`
	server.HTTPFlags   `group:"HTTP"`
	server.OAuthFlags  `group:"OAuth"`
	Server             serverFlags `embed:""`
	server.LogFlags
}

func (*serveCommand) Help() string {
	return `Each request carries its caller's Origin token or Cursor API key as a bearer token, or with --public-url, people sign in through their browser. The endpoints are /mcp and /mcp/readonly.

Examples:

	origin-mcp serve
	origin-mcp serve --read-only --repos 'acme/web,acme/tools-*'
	origin-mcp serve --listen :8443 --tls-cert cert.pem --tls-key key.pem
	origin-mcp serve --public-url https://mcp.example.com`
}

func (c *serveCommand) Run(ctx context.Context, system System) error {
	var app *credential.App
	if c.PublicURL != "" {
		found, err := credential.AppFromEnvironment(os.Getenv)
		if err != nil {
			return usageError{fmt.Errorf("--public-url: %w", err)}
		}
		app = &found
	}
	s, err := c.Server.open(func(config *server.Config) {
		config.OAuthFlags, config.App = c.OAuthFlags, app
		config.HTTPFlags, config.LogFlags, config.LogTo = c.HTTPFlags, c.LogFlags, system.Stderr
	})
	if err != nil {
		return err
	}
	system.interruptIfKilled(s)
	return s.ListenAndServe(ctx, c.ListenFlags)
}

type stdioCommand struct {
	Server localFlags `embed:""`
	server.LogFlags
}

func (*stdioCommand) Help() string {
	return `The credential is CURSOR_AUTH_TOKEN, or else CURSOR_API_KEY, or else ORIGIN_APP_ID with ORIGIN_INSTALLATION_ID and ORIGIN_APP_PRIVATE_KEY, or else the login of Origin's CLI. All but the first stay signed in.

Examples:

	origin-mcp stdio
	origin-mcp stdio --toolsets all --commit-author 'Build Bot <bot@example.com>'`
}

func (c *stdioCommand) Run(ctx context.Context, system System) error {
	s, err := c.Server.open(func(config *server.Config) {
		config.LogFlags, config.LogTo, config.FindGit = c.LogFlags, system.Stderr, system.findGit
	})
	if err != nil {
		return err
	}
	source, err := c.Server.source(s)
	if err != nil {
		return err
	}
	system.interruptIfKilled(s)
	return s.ServeStdio(ctx, source, system.Stdin, system.Stdout)
}
