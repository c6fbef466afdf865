// Command gen compiles the spec and tools.yaml into the folder generated, and
// helps to edit them. Run it from the repository's root.
package main

import (
	"context"
	"fmt"
	"io"
	"os"
	"os/signal"

	"github.com/alecthomas/kong"

	"origin-mcp/gen/assist"
	"origin-mcp/gen/compiler"
	"origin-mcp/gen/update"
)

type commandLine struct {
	Generate struct{} `cmd:"" default:"1" help:"Compile the spec and tools.yaml. This is what go generate runs."`
	Ops      struct{} `cmd:"" help:"List the operations, with their scopes and the tools that use them."`
	Scaffold struct {
		Operation string `arg:"" help:"An operation's name, as ops lists it."`
	} `cmd:"" help:"Print an entry to append to tools.yaml."`
	SpecUpdate struct {
		From string `arg:"" optional:"" default:"https://cursor.com/docs/api/origin/openapi.yaml" help:"A URL or a file. Default: ${default}."`
	} `cmd:"" help:"Take a new spec, and report what it changes. If anything fails, the old one stays."`
}

func main() {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	status := run(ctx, ".", os.Args[1:], os.Stdout, os.Stderr)
	stop()
	os.Exit(status)
}

// run works on the repository at root, and returns the exit status.
func run(ctx context.Context, root string, arguments []string, stdout, stderr io.Writer) int {
	var line commandLine
	parser := kong.Must(&line, kong.Name("go run ./gen"), kong.Writers(stdout, stderr))
	parsed, err := parser.Parse(arguments)
	if err != nil {
		parser.Errorf("%v", err)
		return 2
	}
	if err := line.execute(ctx, parsed.Selected().Name, root, stdout, stderr); err != nil {
		fmt.Fprintln(stderr, err)
		return 1
	}
	return 0
}

func (line *commandLine) execute(ctx context.Context, command, root string, stdout, stderr io.Writer) error {
	switch command {
	case "generate":
		return compiler.Generate(root, stderr)
	case "spec-update":
		return update.Run(ctx, root, line.SpecUpdate.From, stdout)
	}
	// These two are of most use while the manifest has mistakes, so they allow them.
	project, err := compiler.Load(root)
	if err != nil {
		return err
	}
	if command == "ops" {
		return assist.Operations(stdout, project.Program)
	}
	entry, err := assist.Scaffold(project, line.Scaffold.Operation)
	if err == nil {
		_, err = io.WriteString(stdout, entry)
	}
	return err
}
