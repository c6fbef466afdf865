package streamable

import (
	"errors"
	"net/http"
	"strings"

	"github.com/labstack/echo/v4"

	"origin-mcp/internal/auth"
	"origin-mcp/internal/auth/limit"
	"origin-mcp/internal/mcp"
	"origin-mcp/internal/origin/token"
	"origin-mcp/internal/server/chain"
	"origin-mcp/internal/wire"
)

// An exchange is the context of one request to an MCP endpoint. It holds what
// the middleware finds out, in one allocation.
type exchange struct {
	echo.Context
	// caller is whose slots the request takes.
	caller   token.Hash
	bearer   auth.Bearer
	readOnly bool
	ticket   limit.Ticket[token.Hash]
	tools    chain.Request
}

// begin gives the request its exchange, and sends the *mcp.Error by which any
// later step refuses it.
func (h *Handler) begin(next echo.HandlerFunc) echo.HandlerFunc {
	return func(c echo.Context) error {
		err := next(&exchange{
			Context:  c,
			readOnly: strings.HasPrefix(c.Path(), ReadOnlyPath),
			tools:    chain.Request{Dispatcher: h.config.Dispatcher, Challenge: true},
		})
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

// limitCalls takes the request's slots, and holds them until the reply is sent,
// so that they bound the memory of a client that does not read it.
func (h *Handler) limitCalls(next echo.HandlerFunc) echo.HandlerFunc {
	return func(c echo.Context) error {
		x := c.(*exchange)
		x.ticket = h.config.Calls.Ticket(x.caller)
		defer x.ticket.Release()
		if refusal := cover(&x.ticket, int(c.Request().ContentLength)); refusal != nil {
			return refusal
		}
		return next(c)
	}
}

// noteReply does for OAuth's replies what send does for MCP's.
func (h *Handler) noteReply(next echo.HandlerFunc) echo.HandlerFunc {
	return func(c echo.Context) error {
		reply := c.Response()
		reply.Before(func() { h.beforeReply(reply.Header(), reply.Status) })
		return next(c)
	}
}
