package streamable

import (
	"errors"
	"net/http"
	"strconv"
	"strings"

	"github.com/labstack/echo/v4"

	"origin-mcp/internal/fault"
	"origin-mcp/internal/mcp"
)

// checkOriginToken admits a caller whose own credential Origin accepts.
func (h *Handler) checkOriginToken(next echo.HandlerFunc) echo.HandlerFunc {
	return func(c echo.Context) (err error) {
		x, r := c.(*exchange), c.Request()
		secret := bearerToken(r)
		if secret == "" {
			return mcp.Refusal(http.StatusUnauthorized, `send an Origin token or a Cursor API key in the header "Authorization: Bearer …"`)
		}
		if x.bearer, err = h.config.Verifier.Verify(r.Context(), secret, r.RemoteAddr); err != nil {
			return refuseCredential(c.Response().Header(), err)
		}
		x.caller = x.bearer.Hash
		x.tools.Credential, x.tools.View = &x.bearer, h.config.Catalog.View(x.bearer.Usable())
		return next(c)
	}
}

// inviteToSignIn challenges a request with no token, whatever its form: some
// clients look for OAuth with a GET.
func (h *Handler) inviteToSignIn(next echo.HandlerFunc) echo.HandlerFunc {
	return func(c echo.Context) error {
		if h.config.OAuth != nil && bearerToken(c.Request()) == "" {
			return mcp.Refusal(http.StatusUnauthorized, "sign in with OAuth: add this URL to an MCP client, with no token")
		}
		return next(c)
	}
}

// checkAccessToken admits a person who has signed in with OAuth.
func (h *Handler) checkAccessToken(next echo.HandlerFunc) echo.HandlerFunc {
	return func(c echo.Context) error {
		x, r := c.(*exchange), c.Request()
		person, err := h.config.OAuth.Authenticate(r.Context(), bearerToken(r), c.Path())
		if err != nil {
			return refuseCredential(c.Response().Header(), err)
		}
		installation := person.Installation()
		x.caller, x.readOnly = person.Hash, x.readOnly || person.ReadOnly
		x.tools.Credential, x.tools.View = person.Source, h.config.Catalog.View(installation.Usable)
		x.tools.Author, x.tools.Team = person.Author, installation.Team
		return next(c)
	}
}

// bearerToken returns the request's, or "".
func bearerToken(r *http.Request) string {
	scheme, secret, _ := strings.Cut(field(r, "Authorization"), " ")
	if !strings.EqualFold(scheme, "Bearer") {
		return ""
	}
	return strings.TrimLeft(secret, " ")
}

func refuseCredential(reply http.Header, err error) *mcp.Error {
	failure, judged := errors.AsType[*fault.Failure](err)
	switch {
	case !judged:
		return mcp.Refusal(http.StatusServiceUnavailable, "too many new tokens are being checked; try again shortly")
	case failure.Code == fault.Unauthenticated:
		return mcp.Refusal(http.StatusUnauthorized, "the credential is invalid or has expired: %v", err)
	case failure.Code == fault.PermissionDenied:
		return mcp.Refusal(http.StatusForbidden, "this caller may not use Origin: %v", err)
	case failure.RetryAfterSeconds > 0:
		reply.Set("Retry-After", strconv.FormatInt(failure.RetryAfterSeconds, 10))
	}
	return mcp.Refusal(http.StatusServiceUnavailable, "the credential cannot be checked just now: %v", err)
}

// challenge returns the WWW-Authenticate header of a 401.
func (h *Handler) challenge(c echo.Context) string {
	if h.config.OAuth == nil {
		return `Bearer realm="mcp"`
	}
	return h.config.OAuth.Challenge(c.Path(), bearerToken(c.Request()) != "")
}
