// Command gen compiles the spec and tools.yaml into the folder generated. Run it
// from the repository's root, with `go generate`.
package main

import (
	"fmt"
	"os"

	"origin-mcp/gen/compiler"
)

func main() {
	files, err := compiler.Compile(".")
	if err == nil {
		err = compiler.Write(".", files)
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}
