package rest

import (
	"cmp"
	"net/http"
	"time"

	"origin-mcp/internal/sandbox/auth"
	"origin-mcp/internal/sandbox/forge"
	"origin-mcp/internal/sandbox/status"
)

func getApp(c *call) (reply, error) {
	f := c.forge
	return object{
		"id": f.App.ID, "displayName": f.App.DisplayName, "namespaceSlug": f.Home.Slug,
		"description": "Reports the sandbox's checks.", "webhookUrl": "", "websiteUrl": "",
		"events": []string{}, "installationRedirectUris": []string{}, "defaultScopes": c.issuer.Scopes(auth.Installation),
		"createdAt": f.CreatedAt, "updatedAt": f.CreatedAt,
	}, nil
}

func (c *call) installation() object {
	f := c.forge
	return object{
		"id": f.InstallationID, "appId": f.App.ID, "target": f.Home.Owner, "repoSelectionMode": "all",
		"scopes": c.issuer.Scopes(auth.Installation), "createdAt": f.CreatedAt, "updatedAt": f.CreatedAt,
	}
}

func listInstallations(c *call) (reply, error) {
	return list(c, "installations", []object{c.installation()}, asIs)
}

func getInstallation(c *call) (reply, error) {
	if id := c.path["installationId"]; id != c.forge.InstallationID {
		return nil, status.Missing("installation", id)
	}
	return c.installation(), nil
}

func mintInstallationToken(c *call, in auth.Narrowing) (reply, error) {
	if id := c.path["installationId"]; id != c.forge.InstallationID {
		return nil, status.Missing("installation", id)
	}
	return c.issuer.Mint(c.principal, nil, in)
}

func mintUserToken(c *call, in struct {
	auth.Narrowing
	UserID, UserEmail string
}) (reply, error) {
	if (in.UserID == "") == (in.UserEmail == "") {
		return nil, status.Invalid("userId", "give exactly one of userId and userEmail")
	}
	if c.path["installationId"] != c.forge.InstallationID {
		return nil, status.PermissionDenied.Errorf("the installation is not this app's")
	}
	user := c.forge.User(cmp.Or(in.UserID, in.UserEmail))
	if user == nil || user.Role == "" {
		return nil, status.PermissionDenied.Errorf("the user is not a member of the installation's namespace")
	}
	return c.issuer.Mint(c.principal, user, in.Narrowing)
}

// ExchangeKey trades the API key, sent as the bearer, for a user token.
func (a *API) ExchangeKey(w http.ResponseWriter, r *http.Request) {
	respond(w, r, func() (response, error) {
		token, err := a.issuer.Exchange(bearer(r))
		return encode(object{"accessToken": token.Token}, err)
	})
}

// NarrowToken gives a user a token with fewer scopes or a shorter life. Origin
// has no such endpoint.
func (a *API) NarrowToken(w http.ResponseWriter, r *http.Request) {
	respond(w, r, func() (response, error) { return encode(a.narrowToken(r)) })
}

func (a *API) narrowToken(r *http.Request) (reply, error) {
	principal, err := a.issuer.Check(bearer(r))
	if err != nil {
		return nil, err
	}
	var in struct {
		Scopes   []string
		Lifetime string
	}
	body, err := readBody(r)
	if err := cmp.Or(err, unmarshal(body, &in)); err != nil {
		return nil, err
	}
	lifetime, err := time.ParseDuration(cmp.Or(in.Lifetime, "0"))
	if err != nil {
		return nil, status.Invalid("lifetime", `must be a duration, such as "90s"`)
	}
	return a.issuer.Derive(principal, in.Scopes, lifetime)
}

// user hides the email from a caller who may not read members.
func (c *call) user(u *forge.User) forge.User {
	shown := *u
	if !c.caller.Holds(forge.ScopeMembersRead) {
		shown.Email = ""
	}
	return shown
}

func (c *call) actor(a forge.Actor) forge.Actor {
	if a.User != nil {
		a.User = &forge.UserActor{User: c.user(&a.User.User), PerformedVia: a.User.PerformedVia}
	}
	return a
}
