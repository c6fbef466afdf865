package cli

import (
	"errors"
	"fmt"
	"os"
	"strings"

	"github.com/alecthomas/kong"

	"origin-mcp/internal/auth/credential"
	"origin-mcp/internal/cli/clientconfig"
	"origin-mcp/internal/origin"
)

type configCommand struct {
	Client     string      `arg:"" predictor:"client" help:"claude-code, claude-desktop, cursor, vscode, codex or gemini-cli."`
	URL        string      `placeholder:"URL" help:"Use the server at this address, such as https://mcp.example.com/mcp (default: start one on stdio)."`
	Credential string      `default:"api-key" enum:"api-key,token,app" help:"What the settings refer to: api-key, token or app."`
	Server     serverFlags `embed:""`
}

func (*configCommand) Help() string {
	return `The settings refer to the secret and never hold it. The flags for tools and Origin are passed on to the server that the client starts.

Examples:

	origin-mcp config claude-code > .mcp.json
	origin-mcp config cursor --read-only --repos 'acme/*'
	origin-mcp config vscode --url https://mcp.example.com/mcp`
}

var credentialVariables = map[string][]string{
	"api-key": {credential.APIKeyVariable},
	"token":   {credential.TokenVariable},
	"app":     {credential.AppIDVariable, credential.InstallationVariable, credential.PrivateKeyVariable},
}

func (c *configCommand) Run(command *kong.Context, system System) error {
	client, err := clientconfig.Find(c.Client)
	if err != nil {
		return usageError{err}
	}
	if _, err := c.Server.open(nil); err != nil {
		return err
	}
	setup := clientconfig.Setup{URL: c.URL, Variables: credentialVariables[c.Credential]}
	if flags := changedServerFlags(command); c.URL != "" {
		if err := c.checkRemote(flags); err != nil {
			return usageError{err}
		}
	} else {
		setup.Args = append([]string{"stdio"}, flags...)
		if setup.Command, err = os.Executable(); err != nil {
			return err
		}
	}
	fmt.Fprintf(system.Stderr, "Put this in %s.\n"+client.Secret+"\n", client.File, strings.Join(setup.Variables, ", "))
	_, err = system.Stdout.Write(client.Settings(setup))
	return err
}

func (c *configCommand) checkRemote(flags []string) error {
	switch err := origin.CheckURL(c.URL); {
	case err != nil:
		return fmt.Errorf("--url: %w", err)
	case c.Credential == "app":
		return errors.New("an app's key cannot be sent to a server: with --url, use --credential api-key or token")
	case len(flags) > 0:
		return fmt.Errorf("%s has no effect with --url: give it to origin-mcp serve", flags[0])
	}
	return nil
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
