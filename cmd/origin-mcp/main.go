// Command origin-mcp is an MCP server for the Origin code forge.
package main

import (
	"context"
	"os"
	"os/signal"
	"runtime"
	"syscall"

	"origin-mcp/internal/cli"
)

// heapFloor is memory that is allocated but never touched, to space out garbage
// collections. The live heap is so small that they would come every few hundred
// calls, and a higher GOGC would multiply a large heap too.
const heapFloor = 16 << 20

func main() {
	floor := make([]byte, heapFloor)
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	// The first signal drains; a second then ends the process at once.
	context.AfterFunc(ctx, stop)
	// A reader that has gone must not end the process in the middle of a write
	// to Origin, before it is logged.
	signal.Ignore(syscall.SIGPIPE)
	status := cli.Run(ctx, os.Args[1:], cli.System{Stdin: os.Stdin, Stdout: os.Stdout, Stderr: os.Stderr})
	runtime.KeepAlive(floor)
	os.Exit(status)
}
