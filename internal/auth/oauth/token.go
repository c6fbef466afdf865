package oauth

import (
	"cmp"
	"errors"
	"net/http"
	"net/url"
	"strings"

	"github.com/labstack/echo/v4"

	"origin-mcp/internal/auth/oauth/client"
)

// minVerifier is the least length of a PKCE verifier, by RFC 7636.
const minVerifier = 43

// issueTokens trades a code or a refresh token for new tokens.
func (s *Server) issueTokens(c echo.Context) error {
	ctx, form := c.Request().Context(), c.Request().PostForm
	t, err := s.presented(form)
	if err := cmp.Or(s.chargeRequest(c, t.ID), s.checkClient(c.Request(), t), err); err != nil {
		return err
	}
	endpoint, readOnly, p := s.resourceEndpoint(form.Get("resource"))
	switch {
	case p != nil:
		return p
	case endpoint != "" && !t.covers(endpoint):
		return refuse("invalid_target", "The sign-in was for another endpoint.")
	}
	// Before the ticket is spent, so that it survives an outage at Origin.
	if _, err := s.admit(ctx, t.grant); err != nil {
		return err
	}
	if err := s.keepAmongLatest(ctx, t.grant); err != nil {
		return err
	}
	serial, err := s.spend(ctx, t)
	if err != nil {
		return err
	}

	access := t.grant
	access.Endpoint = cmp.Or(endpoint, t.Endpoint)
	access.ReadOnly = t.ReadOnly || readOnly || asksOnlyToRead(form.Get("scope"))
	return c.JSON(http.StatusOK, echo.Map{
		"token_type":    "Bearer",
		"access_token":  accessToken.seal(s.sealer, ticket{grant: access}, s.config.AccessLife),
		"expires_in":    int(s.config.AccessLife.Seconds()),
		"refresh_token": refreshToken.seal(s.sealer, ticket{grant: t.grant, Serial: serial}, idleLife),
		"scope":         strings.Join(scopes(access.ReadOnly), " "),
	})
}

// covers reports whether the grant is for that endpoint, or for the whole server.
func (g grant) covers(endpoint string) bool { return g.Endpoint == "" || g.Endpoint == endpoint }

// presented returns the ticket that a form proves its sender to hold.
func (s *Server) presented(form url.Values) (ticket, error) {
	switch form.Get("grant_type") {
	case "refresh_token":
		if t, ok := refreshToken.open(s.sealer, form.Get("refresh_token")); ok {
			return t, nil
		}
		return ticket{}, errEnded
	case "authorization_code":
		t, ok := authCode.open(s.sealer, form.Get("code"))
		verifier := form.Get("code_verifier")
		switch {
		case !ok:
			return ticket{}, refuse("invalid_grant", "The code is not valid, or has expired.")
		case len(verifier) < minVerifier || !same(digest(verifier), t.Challenge):
			return ticket{}, refuse("invalid_grant", "The code_verifier does not match the code_challenge.")
		case form.Has("redirect_uri") && form.Get("redirect_uri") != t.Redirect:
			return ticket{}, refuse("invalid_grant", "The redirect_uri is not the one that the code was sent to.")
		}
		return t, nil
	}
	return ticket{}, refuse("unsupported_grant_type", "The grant_type must be authorization_code or refresh_token.")
}

// checkClient refuses a client that is unknown, which tells it to register again,
// or that the ticket, if there is one, was not given to.
func (s *Server) checkClient(r *http.Request, t ticket) error {
	// Some libraries send a public client's ID as a user name.
	user, _, _ := r.BasicAuth()
	user, _ = url.QueryUnescape(user)
	id := cmp.Or(r.PostForm.Get("client_id"), user)
	switch _, registered := clientID.open(s.sealer, id); {
	case id == "":
		return refuse("invalid_request", "The client_id is missing.")
	case !registered && !client.HasDocument(id):
		return errUnknownClient
	case t.ID != "" && t.Client != digest(id):
		return refuse("invalid_grant", "The code or token was issued to another client.")
	}
	return nil
}

// revoke serves RFC 7009. Either of a grant's tokens ends it, whoever sends it:
// one who holds a token could do worse.
func (s *Server) revoke(c echo.Context) error {
	token := c.Request().PostForm.Get("token")
	t, ok := refreshToken.open(s.sealer, token)
	if !ok {
		t, ok = accessToken.open(s.sealer, token)
	}
	switch err := s.chargeRequest(c, t.ID); {
	case err != nil:
		return err
	case token == "":
		return refuse("invalid_request", "The token is missing.")
	case ok:
		if err := s.end(c.Request().Context(), t.grant, "the client revoked its token"); err != nil && !errors.Is(err, errEnded) {
			return err
		}
	}
	return c.NoContent(http.StatusOK)
}
