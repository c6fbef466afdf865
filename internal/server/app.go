package server

import (
	"context"
	"crypto/aes"
	"crypto/cipher"
	"strings"
	"time"

	"origin-mcp/generated/tools"
	"origin-mcp/internal/auth/credential"
	"origin-mcp/internal/auth/oauth"
	"origin-mcp/internal/fault"
	"origin-mcp/internal/tool"
)

// maxTeamPages bounds the listing of a team to 10,000 repositories.
const maxTeamPages = 100

// personExceptions are where the spec misleads about a signed-in person: hooks
// stand in for the two lists, and Origin does not let such a token enable auto-merge.
var personExceptions = map[string]bool{"list_namespaces": true, "list_repositories": true, "enable_pull_request_auto_merge": false}

// An app is the [oauth.Origin]: all that the server asks of Origin in its own name.
type app struct {
	server *Server
	// own gives the installation's token, which is used only to list names.
	own     *credential.Source
	cursors cipher.Block
}

func newApp(s *Server, credentials credential.App) *app {
	cursors, _ := aes.NewCipher(credentials.Secret("page tokens")) // Only a key of another size fails.
	return &app{s, s.issuers.FromApp(credentials), cursors}
}

func (a *app) Installation(ctx context.Context, appJWT, installationID string) (oauth.Installation, error) {
	session := a.server.dispatcher.Origin.Session(appJWT, "")
	defer session.Close()
	reply, err := tools.Client{Session: session}.GetInstallation(ctx, &tools.GetInstallationRequest{InstallationID: installationID})
	if err != nil {
		return oauth.Installation{}, err
	}
	repositories := func(ctx context.Context) ([]string, error) { return a.repositories(ctx, reply.Slug) }
	return oauth.Installation{
		Team:   &tool.Team{Slug: reply.Slug, Type: reply.Type, Scopes: reply.Scopes, Repositories: repositories, Cipher: a.cursors},
		Usable: a.server.Catalog.UsableByPerson(reply.Scopes, personExceptions),
	}, nil
}

func (a *app) MintUserToken(ctx context.Context, appJWT, installationID, userID string, scopes []string) (string, time.Time, error) {
	session := a.server.dispatcher.Origin.Session(appJWT, "")
	defer session.Close()
	reply, err := tools.Client{Session: session}.MintUserToken(ctx, &tools.MintUserTokenRequest{InstallationID: installationID, UserID: &userID, Scopes: scopes})
	if err != nil {
		return "", time.Time{}, err
	}
	expires, _ := time.Parse(time.RFC3339, reply.ExpiresAt) // Zero stands for unknown.
	return reply.Token, expires, nil
}

func (a *app) repositories(ctx context.Context, owner string) (names []string, _ error) {
	token, err := a.own.Token(ctx)
	if err != nil {
		return nil, oauth.AppFailure(err)
	}
	session := a.server.dispatcher.Origin.Session(token, "")
	defer session.Close()
	found, complete, err := tools.Client{Session: session}.ListInstalledPages(ctx, &tools.ListInstalledRequest{}).All(maxTeamPages)
	if fault.Is(err, fault.Unauthenticated) {
		a.own.Reject(token)
	}
	switch {
	case err != nil:
		return nil, oauth.AppFailure(err)
	case !complete:
		return nil, fault.New(fault.FailedPrecondition, "the team has too many repositories to list; get_repository takes one by its name")
	}
	for _, repository := range found {
		if strings.EqualFold(repository.FullName, owner+"/"+repository.Name) {
			names = append(names, repository.Name)
		}
	}
	return names, nil
}
