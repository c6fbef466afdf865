package credential

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"origin-mcp/internal/origin/token"
)

// The variables that hold a credential, in the order in which they are tried.
const (
	TokenVariable        = "CURSOR_AUTH_TOKEN"
	APIKeyVariable       = "CURSOR_API_KEY"
	AppIDVariable        = "ORIGIN_APP_ID"
	InstallationVariable = "ORIGIN_INSTALLATION_ID"
	PrivateKeyVariable   = "ORIGIN_APP_PRIVATE_KEY"
)

// Variables lists them all.
var Variables = []string{TokenVariable, APIKeyVariable, AppIDVariable, InstallationVariable, PrivateKeyVariable}

// ErrNone means that none of the variables is set.
var ErrNone = errors.New("no credential: set " + APIKeyVariable + ", or " + TokenVariable + ", or " +
	AppIDVariable + " with " + InstallationVariable + " and " + PrivateKeyVariable)

// Issuers are where tokens come from.
type Issuers struct {
	Exchange Exchange
	// Mint asks Origin, as the app, for an installation's token.
	Mint func(ctx context.Context, appJWT, installationID string) (token string, expires time.Time, err error)
	// Timeout bounds one attempt to obtain a token.
	Timeout time.Duration
}

// FromEnvironment returns a Source for the first credential that is set.
func (i Issuers) FromEnvironment(getenv func(string) string) (*Source, error) {
	get := trimmed(getenv)
	for _, name := range []string{TokenVariable, APIKeyVariable} {
		if secret := get(name); secret != "" {
			return i.fromSecret(name, secret)
		}
	}

	if get(AppIDVariable)+get(InstallationVariable)+get(PrivateKeyVariable) == "" {
		return nil, ErrNone
	}
	app, err := AppFromEnvironment(getenv)
	if err != nil {
		return nil, err
	}
	return i.FromApp(app), nil
}

// FromApp returns a Source of the installation's own tokens.
func (i Issuers) FromApp(app App) *Source {
	return &Source{
		Variable:    AppIDVariable,
		Info:        token.Info{Kind: token.Installation},
		fingerprint: token.HashOf(app.Installation).Fingerprint(),
		obtain:      func(ctx context.Context) (Grant, error) { return app.obtain(ctx, i) },
		timeout:     i.Timeout,
	}
}

// AppFromEnvironment returns the app that its three variables describe.
func AppFromEnvironment(getenv func(string) string) (App, error) {
	get := trimmed(getenv)
	for _, name := range []string{AppIDVariable, InstallationVariable, PrivateKeyVariable} {
		if get(name) == "" {
			return App{}, fmt.Errorf("%s is not set: an app needs %s, %s and %s", name, AppIDVariable, InstallationVariable, PrivateKeyVariable)
		}
		if err := checkFilled(name, get(name)); err != nil {
			return App{}, err
		}
	}
	key, err := readPrivateKey(get(PrivateKeyVariable))
	if err != nil {
		return App{}, fmt.Errorf("%s %w", PrivateKeyVariable, err)
	}
	return App{get(AppIDVariable), get(InstallationVariable), key}, nil
}

// trimmed reads variables without what an editor or a shell leaves around them.
func trimmed(getenv func(string) string) func(string) string {
	return func(name string) string { return strings.TrimSpace(strings.TrimPrefix(getenv(name), byteOrderMark)) }
}

// checkFilled refuses what a client's settings have in place of a value.
func checkFilled(variable, value string) error {
	switch {
	case strings.HasPrefix(value, "$"):
		return fmt.Errorf("%s holds a reference that the client did not fill in: set that variable where the client starts", variable)
	case strings.HasPrefix(value, "<"):
		return fmt.Errorf("%s still holds a placeholder: replace it, angle brackets and all, in the client's settings", variable)
	}
	return nil
}

func (i Issuers) fromSecret(variable, secret string) (*Source, error) {
	if err := checkFilled(variable, secret); err != nil {
		return nil, err
	}
	if !token.WellFormed(secret) {
		return nil, fmt.Errorf(`%s holds a space or another character that no token has: give the secret alone, without "Bearer"`, variable)
	}
	source := &Source{Variable: variable, fingerprint: token.HashOf(secret).Fingerprint(), timeout: i.Timeout}
	if variable == APIKeyVariable || token.IsAPIKey(secret) {
		source.Info = token.Info{Kind: token.User}
		source.obtain = func(ctx context.Context) (Grant, error) { return i.Exchange.Trade(ctx, secret) }
	} else {
		source.Info, source.fixed = token.Inspect(secret), secret
	}
	return source, nil
}
