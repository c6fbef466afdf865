package streamable

import (
	"errors"
	"net/http"
	"strconv"
	"strings"

	"github.com/labstack/echo/v4"

	"origin-mcp/internal/auth"
	"origin-mcp/internal/auth/token"
	"origin-mcp/internal/fault"
	"origin-mcp/internal/mcp"
	"origin-mcp/internal/server/limit"
	"origin-mcp/internal/tool/chain"
	"origin-mcp/internal/wire"
)

// An exchange is the context of one request to an MCP endpoint. It holds what
// the middleware finds out, in one allocation.
type exchange struct {
	echo.Context
	bearer auth.Bearer
	ticket limit.Ticket[token.Hash]
	tools  chain.Request
}

// begin gives the request its exchange, and sends the *mcp.Error by which any
// later step refuses it.
func (h *Handler) begin(next echo.HandlerFunc) echo.HandlerFunc {
	return func(c echo.Context) error {
		err := next(&exchange{Context: c})
		refusal, refused := errors.AsType[*mcp.Error](err)
		if !refused {
			return err
		}
		out := wire.GetWriter()
		defer out.Release()
		refusal.Write(out, nil)
		h.send(c, refusal.Status, out.Buf)
		return nil
	}
}

func (h *Handler) admitHostAndOrigin(next echo.HandlerFunc) echo.HandlerFunc {
	return func(c echo.Context) error {
		if refusal := h.gate.admit(c.Response().Header(), c.Request()); refusal != nil {
			return refusal
		}
		return next(c)
	}
}

// answerPreflight tells an admitted page what it may send.
func (h *Handler) answerPreflight(next echo.HandlerFunc) echo.HandlerFunc {
	return func(c echo.Context) error {
		r := c.Request()
		if r.Method != http.MethodOptions || r.Header["Origin"] == nil {
			return next(c)
		}
		reply := c.Response().Header()
		reply.Set("Access-Control-Allow-Methods", http.MethodPost)
		reply.Set("Access-Control-Allow-Headers", field(r, "Access-Control-Request-Headers"))
		reply.Set("Access-Control-Max-Age", "600")
		h.send(c, http.StatusNoContent, nil)
		return nil
	}
}

// checkEnvelope refuses what can be refused without asking Origin.
func checkEnvelope(next echo.HandlerFunc) echo.HandlerFunc {
	return func(c echo.Context) error {
		r := c.Request()
		mediaType, _, _ := strings.Cut(field(r, "Content-Type"), ";")
		switch {
		case r.Method != http.MethodPost:
			return mcp.Refusal(http.StatusMethodNotAllowed, "this endpoint takes only POST: it has no sessions and no event stream")
		case !strings.EqualFold(strings.TrimSpace(mediaType), echo.MIMEApplicationJSON):
			return mcp.Refusal(http.StatusUnsupportedMediaType, "Content-Type must be application/json")
		case r.ContentLength > mcp.MaxPacket:
			return tooLarge()
		}
		return next(c)
	}
}

// authenticate finds out who is calling.
func (h *Handler) authenticate(next echo.HandlerFunc) echo.HandlerFunc {
	return func(c echo.Context) (err error) {
		x, r := c.(*exchange), c.Request()
		scheme, secret, _ := strings.Cut(field(r, "Authorization"), " ")
		if secret = strings.TrimLeft(secret, " "); !strings.EqualFold(scheme, "Bearer") || secret == "" {
			return mcp.Refusal(http.StatusUnauthorized, `send an Origin token or a Cursor API key in the header "Authorization: Bearer …"`)
		}
		if x.bearer, err = h.config.Verifier.Verify(r.Context(), secret, r.RemoteAddr); err != nil {
			return refuseCredential(c.Response().Header(), err)
		}
		return next(c)
	}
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

// limitCalls takes the request's slots, and holds them until the reply is sent,
// so that they bound the memory of a client that does not read it.
func (h *Handler) limitCalls(next echo.HandlerFunc) echo.HandlerFunc {
	return func(c echo.Context) error {
		x := c.(*exchange)
		x.ticket = h.config.Calls.Ticket(x.bearer.Hash)
		defer x.ticket.Release()
		if refusal := cover(&x.ticket, int(c.Request().ContentLength)); refusal != nil {
			return refusal
		}
		return next(c)
	}
}
