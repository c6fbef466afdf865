package oauth

import (
	"context"
	"crypto/rand"
	"net/http"
	"net/url"
	"strings"

	"github.com/labstack/echo/v4"

	"origin-mcp/internal/fault"
)

// finishSignIn takes Origin's receipt, and sends the client its code. It is the
// only place where a grant is made.
func (s *Server) finishSignIn(c echo.Context) error {
	ctx := c.Request().Context()
	r, ok := signInCookie.open(s.sealer, s.cookie(c, signInCookieName))
	if !ok {
		return refuse("invalid_request", "This sign-in has expired, is already finished, or was not started in this browser.")
	}
	receipt, err := s.verifyReceipt(ctx, c.QueryParam("confirmation_receipt"))
	if err != nil {
		return err
	}
	if !same(receipt.State, r.Nonce) {
		return refuse("invalid_request", "Origin confirmed another sign-in than the one last started in this browser.")
	}

	if err := s.signIns.charge(receipt.Subject); err != nil {
		return err
	}
	if err := s.useOnce(ctx, "receipt:"+digest(receipt.ID), "state:"+digest(r.Nonce)); err != nil {
		return err
	}
	s.setCookie(c, signInCookieName, "", 0)

	g := grant{ID: rand.Text(), User: receipt.Subject, Email: receipt.Email, Client: r.Client, Endpoint: r.Endpoint, ReadOnly: r.ReadOnly}
	// Minting now shows what is wrong to a person, rather than to a program.
	member, err := s.members.admit(ctx, g.User, g.ReadOnly)
	if fault.Is(err, fault.Unauthenticated) {
		return &problem{http.StatusForbidden, "access_denied",
			"Origin does not let this server act for you. You may have left the team, or the app may lack the scope " + mintingScope + "."}
	}
	if err != nil {
		return err
	}
	if err := s.begin(ctx, g); err != nil {
		return err
	}
	s.config.Log("signed in", "user", g.User, "caller", member.Fingerprint(), "client", r.ClientName, "scope", strings.Join(scopes(g.ReadOnly), " "))
	code := authCode.seal(s.sealer, ticket{grant: g, Redirect: r.Redirect, Challenge: r.Challenge}, codeLife)
	return c.Redirect(http.StatusSeeOther, s.answerURL(r, url.Values{"code": {code}}))
}

// useOnce refuses any key that it has been given before. It remembers them for
// longer than a receipt or a state lasts.
func (s *Server) useOnce(ctx context.Context, keys ...string) error {
	for _, key := range keys {
		first, err := s.config.Store.Swap(ctx, key, "", "used", stepLife+maxClockSkew)
		if err != nil {
			return err
		}
		if !first {
			return refuse("invalid_request", "This confirmation has already been used.")
		}
	}
	return nil
}
