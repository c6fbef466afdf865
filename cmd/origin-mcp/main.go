// Command origin-mcp is an MCP server for the Origin code forge.
package main

import (
	"context"
	"os"
	"os/signal"
	"syscall"

	"origin-mcp/internal/cli"
)

func main() {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	// The first signal drains; a second then ends the process at once.
	context.AfterFunc(ctx, stop)
	// A reader that has gone must not end the process in the middle of a write
	// to Origin, before it is logged.
	signal.Ignore(syscall.SIGPIPE)
	os.Exit(cli.Run(ctx, os.Args[1:], cli.System{Stdin: os.Stdin, Stdout: os.Stdout, Stderr: os.Stderr}))
}
