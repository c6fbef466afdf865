package cli

import (
	"context"

	"origin-mcp/internal/server"
)

type serveCommand struct {
	server.ListenFlags `group:"HTTP"`
	server.HTTPFlags   `group:"HTTP"`
	Server             serverFlags `embed:""`
	server.LogFlags
}

func (*serveCommand) Help() string {
	return `Each request carries its caller's Origin token or Cursor API key as a bearer token. The endpoints are /mcp and /mcp/readonly.

Examples:

	origin-mcp serve
	origin-mcp serve --read-only --repos 'acme/web,acme/tools-*'
	origin-mcp serve --listen :8443 --tls-cert cert.pem --tls-key key.pem`
}

func (c *serveCommand) Run(ctx context.Context, system System) error {
	s, err := c.Server.open(func(config *server.Config) {
		config.HTTPFlags, config.LogFlags, config.LogTo = c.HTTPFlags, c.LogFlags, system.Stderr
	})
	if err != nil {
		return err
	}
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
	s, err := c.Server.open(func(config *server.Config) { config.LogFlags, config.LogTo = c.LogFlags, system.Stderr })
	if err != nil {
		return err
	}
	source, err := c.Server.source(s)
	if err != nil {
		return err
	}
	return s.ServeStdio(ctx, source, system.Stdin, system.Stdout)
}
