package cli

import (
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"origin-mcp/internal/auth/credential"
	"origin-mcp/internal/server"
)

// credentialVariables are those that each value of --credential reads.
var credentialVariables = map[string][]string{
	"auto":    credential.Variables,
	"api-key": {credential.APIKeyVariable},
	"token":   {credential.TokenVariable},
	"app":     {credential.AppIDVariable, credential.InstallationVariable, credential.PrivateKeyVariable},
}

// A noCredential is credential.ErrNone in words that fit the case.
type noCredential string

func (n noCredential) Error() string { return "no credential: " + string(n) }
func (noCredential) Unwrap() error   { return credential.ErrNone }

// source returns the credential that the flags choose.
func (f *localFlags) source(s *server.Server) (*credential.Source, error) {
	switch {
	case f.Credential == "cli":
		return credential.FromLogin()
	case f.Credential == "auto" && f.defaultsToLogin():
		source, err := credential.FromLogin()
		if err != nil {
			err = noCredential("install Origin's CLI and sign in to it, or set " + credential.APIKeyVariable)
		}
		return source, err
	}
	variables := credentialVariables[f.Credential]
	source, err := s.Credential(func(name string) string {
		if slices.Contains(variables, name) {
			return os.Getenv(name)
		}
		return ""
	})
	switch {
	case !errors.Is(err, credential.ErrNone):
		return source, err
	case f.Credential != "auto":
		return nil, noCredential(fmt.Sprintf("--credential %s needs %s", f.Credential, strings.Join(variables, ", ")))
	}
	return nil, fmt.Errorf("%w; or give --credential cli for the login of Origin's CLI", err)
}

// defaultsToLogin reports whether the CLI's login may be used unasked. It goes
// only to Cursor's own hosts, and never stands in for a variable that was left
// empty by mistake, which may have been meant for a lesser identity.
func (f *serverFlags) defaultsToLogin() bool {
	for _, name := range credential.Variables {
		if _, set := os.LookupEnv(name); set {
			return false
		}
	}
	// With this set, the login is for some other Origin.
	return os.Getenv("CURSOR_ORIGIN_ENDPOINT") == "" && f.IsCursors() &&
		strings.TrimRight(f.GitServerURL(), "/") == (server.OriginFlags{OriginURL: f.OriginURL}).GitServerURL()
}
