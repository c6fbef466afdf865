package cli

import (
	"context"

	"origin-mcp/internal/cli/checkout"
	"origin-mcp/internal/server"
)

// localFlags are those of a command that acts for the one person who runs it.
type localFlags struct {
	Credential string `default:"auto" enum:"auto,cli,api-key,token,app" help:"Where the token comes from: cli, api-key, token or app (default: the variable that is set, or else Origin's CLI)."`
	serverFlags
}

// open also tells the Server of the checkout that the working directory is in.
func (f *localFlags) open(adjust func(*server.Config)) (*server.Server, error) {
	return f.serverFlags.open(func(config *server.Config) {
		if found, ok := checkout.Find(context.Background(), ".", f.GitServerURL()); ok {
			config.Checkout = new(server.Checkout(found))
		}
		if adjust != nil {
			adjust(config)
		}
	})
}
