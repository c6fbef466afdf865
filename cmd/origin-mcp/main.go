// Command origin-mcp is an MCP server for the Origin code forge.
package main

import (
	"os"
	"sync/atomic"
	"time"

	"origin-mcp/internal/cli"
)

// heapFloor is memory that is allocated but never touched, to space out garbage
// collections. The live heap is so small that they would come every few hundred
// calls, and a higher GOGC would multiply a large heap too.
var heapFloor atomic.Pointer[[16 << 20]byte]

func main() {
	// Allocating it starts a collection, which the first reply should not wait for.
	time.AfterFunc(50*time.Millisecond, func() { heapFloor.Store(new([16 << 20]byte)) })
	ctx, beforeKill := stopOnSignals()
	os.Exit(cli.Run(ctx, os.Args[1:], cli.System{Stdin: os.Stdin, Stdout: os.Stdout, Stderr: os.Stderr, BeforeKill: beforeKill}))
}
