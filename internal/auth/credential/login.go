package credential

import (
	"context"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"origin-mcp/internal/fault"
	"origin-mcp/internal/origin/token"
)

// LoginCommand prints a token of whoever is signed in to Origin's CLI.
const LoginCommand = "origin auth token"

// loginTimeout bounds one run of it, which may have to renew the login.
const loginTimeout = 20 * time.Second

// ErrNoCLI means that Origin's CLI is not installed.
var ErrNoCLI = errors.New("Origin's CLI, origin, is neither on PATH nor in ~/.local/bin") //nolint:staticcheck // Origin is a name.

// FromLogin returns a Source for the login of Origin's CLI.
func FromLogin() (*Source, error) {
	program, err := exec.LookPath("origin")
	if home, homeErr := os.UserHomeDir(); err != nil && homeErr == nil {
		// Its installer puts it here, which a desktop launcher's PATH leaves out.
		program, err = exec.LookPath(filepath.Join(home, ".local", "bin", "origin"))
	}
	if err != nil {
		return nil, ErrNoCLI
	}
	return &Source{
		Variable:    LoginCommand,
		Info:        token.Info{Kind: token.User},
		fingerprint: token.HashOf(LoginCommand).Fingerprint(),
		obtain:      func(ctx context.Context) (Grant, error) { return askCLI(ctx, program) },
		timeout:     loginTimeout,
	}, nil
}

// askCLI quotes nothing that the program prints, since that might hold the token.
func askCLI(ctx context.Context, program string) (Grant, error) {
	command := exec.CommandContext(ctx, program, "auth", "token")
	command.WaitDelay = time.Second
	// The CLI would prefer these to its login.
	command.Env = slices.DeleteFunc(os.Environ(), func(pair string) bool {
		name, _, _ := strings.Cut(pair, "=")
		return name == TokenVariable || name == APIKeyVariable
	})
	output, err := command.Output()
	secret := strings.TrimSpace(string(output))
	switch {
	case ctx.Err() != nil:
		return Grant{}, fault.New(fault.Unavailable, "`%s` did not end within %s", LoginCommand, loginTimeout)
	case err != nil && !errors.Is(err, exec.ErrWaitDelay):
		return Grant{}, fault.New(fault.Unauthenticated, "`%s` failed (%v), as it does when nobody is signed in", LoginCommand, err)
	case !token.WellFormed(secret):
		return Grant{}, fault.New(fault.Unauthenticated, "`%s` printed something other than one token", LoginCommand)
	}
	return newGrant(secret, token.Inspect(secret).Expires), nil
}
