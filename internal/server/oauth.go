package server

import (
	"errors"
	"fmt"
	"net/http"
	"strings"
	"time"

	"origin-mcp/internal/auth/oauth"
	"origin-mcp/internal/auth/oauth/client"
	"origin-mcp/internal/auth/store"
	"origin-mcp/internal/server/streamable"
)

// OAuthFlags make the server sign people in itself.
type OAuthFlags struct {
	PublicURL           string        `placeholder:"URL" help:"Sign people in with OAuth at this address, such as https://mcp.example.com, and take no other token. It needs ORIGIN_APP_ID, ORIGIN_INSTALLATION_ID and ORIGIN_APP_PRIVATE_KEY."`
	AccessTokenLifetime time.Duration `default:"1h" help:"How long a client's token lasts before the client must refresh it."`
	NoClientDocuments   bool          `help:"Have every client register, for a server that cannot fetch their metadata from the internet."`
}

const (
	cursorWebURL     = "https://cursor.com"
	confirmationPath = "/codebase/apps/user-confirmation"
)

// buildOAuth leaves s.oauth nil unless there is a public URL.
func (s *Server) buildOAuth(transport http.RoundTripper) (err error) {
	config := &s.config
	switch {
	case config.PublicURL == "":
		return nil
	case config.App == nil:
		return errors.New("--public-url needs an Origin App's credentials")
	case config.AccessTokenLifetime < time.Second:
		return errors.New("--access-token-lifetime must be at least 1s")
	}
	if config.PublicURL, err = oauth.ParsePublicURL(config.PublicURL); err != nil {
		return fmt.Errorf("--public-url: %w", err)
	}
	var documents *client.Documents
	if !config.NoClientDocuments {
		documents = client.NewDocuments(client.PublicTransport())
	}
	s.oauth = oauth.New(oauth.Config{
		PublicURL:       config.PublicURL,
		Endpoints:       map[string]bool{streamable.Path: false, streamable.ReadOnlyPath: true},
		App:             *config.App,
		Origin:          newApp(s, *config.App),
		ReceiptIssuer:   strings.TrimRight(config.OriginURL, "/") + "/v1/origin",
		ConfirmationURL: strings.TrimRight(config.beside("", cursorWebURL), "/") + confirmationPath,
		Transport:       transport,
		Documents:       documents,
		Store:           s.sharedOr(store.NewMemory(maxSignInKeys)),
		ReadOnly:        config.ReadOnly,
		AccessLife:      config.AccessTokenLifetime,
		Timeout:         s.issuers.Timeout,
		MaxMembers:      config.MaxTokens,
		Log:             s.dispatcher.Log.Info,
	})
	return nil
}
