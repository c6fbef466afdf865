// Command origin-mcp is an MCP server for the Origin code forge.
package main

import (
	"os"
	"runtime"

	"origin-mcp/internal/cli"
)

// heapFloor is memory that is allocated but never touched, to space out garbage
// collections. The live heap is so small that they would come every few hundred
// calls, and a higher GOGC would multiply a large heap too.
const heapFloor = 16 << 20

func main() {
	floor := make([]byte, heapFloor)
	ctx, beforeKill := stopOnSignals()
	status := cli.Run(ctx, os.Args[1:], cli.System{Stdin: os.Stdin, Stdout: os.Stdout, Stderr: os.Stderr, BeforeKill: beforeKill})
	runtime.KeepAlive(floor)
	os.Exit(status)
}
