package cli

import (
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"strings"

	"github.com/alecthomas/kong"

	"origin-mcp/internal/auth/credential"
	"origin-mcp/internal/cli/clientconfig"
	"origin-mcp/internal/origin"
	"origin-mcp/internal/server"
)

type configCommand struct {
	Client     string      `arg:"" predictor:"client" help:"claude-code, claude-desktop, cursor, vscode, codex or gemini-cli."`
	Write      bool        `help:"Merge the settings into the client's file, which keeps its other servers and its comments."`
	Project    bool        `help:"Make them for the file that this directory's project shares, not for your own."`
	URL        string      `placeholder:"URL" help:"Use the server at this address, such as https://mcp.example.com/mcp (default: start one on stdio)."`
	Credential string      `default:"auto" enum:"auto,cli,api-key,token,app,oauth" help:"What the settings refer to: cli, api-key, token, app, or with --url oauth (default: cli if stdio would use it, else api-key)."`
	Server     serverFlags `embed:""`
}

func (*configCommand) Help() string {
	return `The settings refer to the secret and never hold it. The flags for tools and Origin are passed on to the server that the client starts.

Examples:

	origin-mcp config claude-code --write
	origin-mcp config cursor --write --read-only --repos 'acme/*'
	origin-mcp config vscode --url https://mcp.example.com/mcp --credential oauth`
}

func (c *configCommand) Run(command *kong.Context, system System) error {
	client, err := clientconfig.Find(c.Client)
	if err != nil {
		return usageError{err}
	}
	if _, err := c.Server.open(nil); err != nil {
		return err
	}
	setup, err := c.setup(changedServerFlags(command))
	if err != nil {
		return usageError{err}
	}
	var file clientconfig.File
	if c.Write || c.Project {
		if file, err = client.Locate(c.Project); err != nil {
			return usageError{err}
		}
	}
	if setup.URL == "" {
		if setup.Command, err = program(file.Shared); err != nil {
			return err
		}
	}

	if c.Write {
		if err := client.Write(file, setup); err != nil {
			return err
		}
		fmt.Fprintf(system.Stderr, "The server \"origin\" is now in %s.\n", file.Path)
	} else {
		if _, err := system.Stdout.Write(client.Settings(setup)); err != nil {
			return err
		}
		fmt.Fprintf(system.Stderr, "Put this in %s, or let --write do it.\n", client.File)
	}
	c.advise(system.Stderr, client, setup)
	return nil
}

// setup settles the credential, and checks that the flags go together.
func (c *configCommand) setup(flags []string) (clientconfig.Setup, error) {
	switch {
	case c.Credential == "auto" && c.URL == "" && c.Server.defaultsToLogin():
		c.Credential = "cli"
	case c.Credential == "auto":
		c.Credential = "api-key"
	}
	setup := clientconfig.Setup{URL: c.URL, Variables: credentialVariables[c.Credential]}
	switch {
	case c.URL != "":
		return setup, c.checkRemote(flags)
	case c.Credential == "oauth":
		return setup, errors.New("--credential oauth needs --url, the address of a server that signs people in")
	case c.Credential != "api-key":
		// Left unsaid, a missing variable would make the server act as the person.
		flags = append([]string{"--credential=" + c.Credential}, flags...)
	}
	setup.Args = append([]string{"stdio"}, flags...)
	return setup, nil
}

func (c *configCommand) checkRemote(flags []string) error {
	switch err := origin.CheckURL(c.URL); {
	case err != nil:
		return fmt.Errorf("--url: %w", err)
	case c.Credential == "app" || c.Credential == "cli":
		return fmt.Errorf("--credential %s stays on this machine: with --url, use oauth, api-key or token", c.Credential)
	case len(flags) > 0:
		return fmt.Errorf("%s has no effect with --url: give it to origin-mcp serve", flags[0])
	}
	return nil
}

// program returns how a client's file names this program: by its path, unless
// other people use that file too.
func program(shared bool) (string, error) {
	if shared {
		return server.Name, nil
	}
	return os.Executable()
}

// advise says what is left for the person to do.
func (c *configCommand) advise(w io.Writer, client clientconfig.Client, setup clientconfig.Setup) {
	if _, err := exec.LookPath(setup.Command); err != nil && setup.Command == server.Name {
		fmt.Fprintln(w, "Put origin-mcp on your PATH: a file that a project shares names it without a path.")
	}
	switch c.Credential {
	case "oauth":
		fmt.Fprintln(w, "The client opens a page where you sign in.")
	case "cli":
		if _, err := credential.FromLogin(); err != nil {
			fmt.Fprintf(w, "%v: install it and sign in, or give --credential api-key.\n", err)
		} else {
			fmt.Fprintln(w, "It uses the login of Origin's CLI, which `origin-mcp doctor` checks.")
		}
	default:
		fmt.Fprintf(w, client.Secret+"\n", strings.Join(setup.Variables, ", "))
	}
}

// changedServerFlags spells out the serverFlags that differ from their defaults,
// also by a variable, since a client passes little of the environment on.
func changedServerFlags(command *kong.Context) (args []string) {
	for _, flag := range command.Selected().Flags {
		if flag.Group == nil || !flag.Target.IsValid() || flag.Target.IsZero() && !flag.HasDefault {
			continue
		}
		value := fmt.Sprint(flag.Target.Interface())
		if list, ok := flag.Target.Interface().([]string); ok {
			value = kong.JoinEscaped(list, ',')
		}
		switch {
		case flag.IsBool():
			args = append(args, "--"+flag.Name)
		case value != flag.Default:
			args = append(args, "--"+flag.Name+"="+value)
		}
	}
	return args
}
