// Package cli is origin-mcp's command line.
package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"strings"
	"sync"

	"github.com/alecthomas/kong"

	"origin-mcp/internal/git"
	"origin-mcp/internal/origin"
	"origin-mcp/internal/server"
)

// The exit statuses besides 0.
const (
	exitFailure = 1
	exitUsage   = 2
)

// System is what a command has of its process.
type System struct {
	Stdin          io.Reader
	Stdout, Stderr io.Writer
	// BeforeKill, unless nil, takes what must run if a signal ends the process at once.
	BeforeKill func(func())

	findGit func() (*git.Program, error)
}

// interruptIfKilled lets a server log its writes and remove its files before a signal ends it.
func (system System) interruptIfKilled(s *server.Server) {
	if system.BeforeKill != nil {
		system.BeforeKill(s.Interrupt)
	}
}

type globalFlags struct {
	Version kong.VersionFlag `env:"-" help:"Print the version."`
}

// commands returns the command that word names, or else all of them. Building
// all their flags would be the largest part of stdio's start-up.
func commands(word string) (options []kong.Option) {
	for _, c := range []struct {
		name    string
		command any
		help    string
	}{
		{"serve", new(serveCommand), "Serve MCP over HTTP, to callers who bring a token or sign in."},
		{"stdio", new(stdioCommand), "Serve MCP on stdin and stdout, as whoever runs it."},
		{"config", new(configCommand), "Print the settings for an MCP client, or write them to its file."},
		{"doctor", new(doctorCommand), "Check the credential and the setup, and say which tools are hidden and why."},
		{"tools", new(toolsCommand), "List the tools, or show one, as JSON."},
		{"call", new(callCommand), "Run a tool and print its result as JSON."},
		{"completion", new(completionCommand), "Print the script that completes commands in bash, zsh or fish."},
	} {
		option := kong.DynamicCommand(c.name, c.help, "", c.command)
		if c.name == word {
			return []kong.Option{option}
		}
		options = append(options, option)
	}
	return options
}

const description = `An MCP server for the Origin code forge.

Examples:

	origin-mcp doctor
	origin-mcp config claude-code --write
	origin-mcp call get_repository owner=acme name=web
	origin-mcp serve --read-only

Every flag is also a variable: --read-only is ORIGIN_MCP_READ_ONLY.`

// A usageError is the fault of the command line, not of the work.
type usageError struct{ error }

// Run runs the command that args name, and returns the exit status. The end of
// ctx asks it to finish what it is doing and stop.
func Run(ctx context.Context, args []string, system System) int {
	if len(args) == 0 {
		args = []string{"--help"}
	}
	system.findGit = sync.OnceValues(git.Find)
	if args[0] == "stdio" {
		// Running git is the slowest part of the start, so the rest goes on meanwhile.
		go func() { _, _ = system.findGit() }()
	}
	line, completing := unfinishedLine()
	// --help and --version do their work while parsing, and ask to exit.
	status := -1
	parser := kong.Must(new(globalFlags), append(commands(args[0]),
		kong.Name(server.Name),
		kong.Description(description),
		kong.DefaultEnvars("ORIGIN_MCP"),
		kong.Vars{"version": server.Name + " " + server.Version()},
		kong.ConfigureHelp(kong.HelpOptions{Compact: true}),
		kong.Writers(system.Stdout, system.Stderr),
		kong.Exit(func(code int) { status = code }),
		kong.Bind(system),
		kong.BindTo(ctx, (*context.Context)(nil)),
	)...)
	if completing {
		for _, word := range complete(parser.Model.Node, line, args) {
			fmt.Fprintln(system.Stdout, word)
		}
		return 0
	}
	command, err := parser.Parse(args)
	if status >= 0 {
		return status
	}
	if err == nil {
		err = refuseEmpty(command.Flags())
	}
	if err != nil {
		err = usageError{fmt.Errorf("%w (see %s --help)", err, server.Name)}
	} else if err = command.Run(); err == nil {
		return 0
	}
	fmt.Fprintf(system.Stderr, "%s: %s\n", server.Name, printable(err.Error()))
	if _, ok := errors.AsType[usageError](err); ok {
		return exitUsage
	}
	return exitFailure
}

// serverFlags are those of every command that has tools.
type serverFlags struct {
	server.ToolFlags   `group:"Tools"`
	server.OriginFlags `group:"Origin"`
}

// open makes a Server of the flags, once adjust has added the command's own.
func (f *serverFlags) open(adjust func(*server.Config)) (*server.Server, error) {
	if base, ok := strings.CutSuffix(strings.TrimRight(f.OriginURL, "/"), "/v1/origin"); ok && origin.CheckURL(base) == nil {
		return nil, usageError{fmt.Errorf("--origin-url must not end in /v1/origin, which is added to it: give %s", base)}
	}
	config := server.Defaults()
	config.ToolFlags, config.OriginFlags = f.ToolFlags, f.OriginFlags
	if adjust != nil {
		adjust(&config)
	}
	s, err := server.New(config)
	if err != nil {
		return nil, usageError{err}
	}
	return s, nil
}
