// Package streamable is MCP's Streamable HTTP transport, in its stateless form:
// a POST of JSON, answered with JSON.
package streamable

import (
	"errors"
	"net/http"
	"strconv"
	"strings"
	"sync/atomic"

	"github.com/labstack/echo/v4"

	"origin-mcp/internal/auth"
	"origin-mcp/internal/auth/token"
	"origin-mcp/internal/fault"
	"origin-mcp/internal/mcp"
	"origin-mcp/internal/server/limit"
	"origin-mcp/internal/tool/catalog"
	"origin-mcp/internal/tool/chain"
	"origin-mcp/internal/wire"
)

// The MCP endpoints.
const (
	Path         = "/mcp"
	ReadOnlyPath = "/mcp/readonly"
)

// Config is what a [Handler] is made of.
type Config struct {
	Protocol   *mcp.Server
	Catalog    *catalog.Catalog
	Dispatcher *chain.Dispatcher
	Verifier   *auth.Verifier
	// Calls bounds the requests in flight, by token.
	Calls *limit.Limiter[token.Hash]
	// AllowOrigins are the browser origins admitted, and AllowHosts the names,
	// besides loopback's, by which a loopback socket may be reached.
	AllowOrigins, AllowHosts []string
}

// A Handler serves the MCP endpoints, /healthz and /readyz. Any other path is a
// 404 without a challenge, which tells clients that there is no OAuth to try.
type Handler struct {
	*echo.Echo
	config   Config
	gate     gate
	draining atomic.Bool
}

// New returns a Handler.
func New(config Config) (*Handler, error) {
	gate, err := newGate(config.AllowOrigins, config.AllowHosts)
	if err != nil {
		return nil, err
	}
	h := &Handler{Echo: echo.New(), config: config, gate: gate}
	h.Logger.SetOutput(config.Dispatcher.Log.Standard().Writer())
	for path, readOnly := range map[string]bool{Path: false, ReadOnlyPath: true} {
		endpoint := func(c echo.Context) error {
			h.serve(c.Response().Writer, c.Request(), readOnly)
			return nil
		}
		// Matches every method, where Any would match only those echo knows.
		h.RouteNotFound(path, endpoint)
		h.RouteNotFound(path+"/", endpoint)
		h.POST(path, endpoint)
	}
	probe := []string{http.MethodGet, http.MethodHead}
	h.Match(probe, "/healthz", func(c echo.Context) error { return c.String(http.StatusOK, "ok\n") })
	h.Match(probe, "/readyz", func(c echo.Context) error {
		if h.draining.Load() {
			return c.String(http.StatusServiceUnavailable, "draining\n")
		}
		return c.String(http.StatusOK, "ok\n")
	})
	return h, nil
}

// Drain makes /readyz fail, and every reply close its connection, so that
// clients and load balancers move elsewhere. Requests are still served.
func (h *Handler) Drain() { h.draining.Store(true) }

// An exchange is the state of one request, in one allocation.
type exchange struct {
	bearer auth.Bearer
	tools  chain.Request
	ticket limit.Ticket[token.Hash]
}

func (h *Handler) serve(w http.ResponseWriter, r *http.Request, readOnly bool) {
	out := wire.GetWriter()
	defer out.Release()
	refusal := h.gate.admit(w.Header(), r)
	switch {
	case refusal == nil && isPreflight(r):
		allowPreflight(w.Header(), r)
		h.send(w, http.StatusNoContent, nil)
		return
	case refusal == nil:
		refusal = checkEnvelope(r)
	}

	x := new(exchange)
	if refusal == nil {
		x.bearer, refusal = h.authenticate(w.Header(), r)
	}
	if refusal != nil {
		refusal.Write(out, nil)
		h.send(w, refusal.Status, out.Buf)
		return
	}

	// The slots are held until the reply is sent, so that they bound the
	// memory of a client that does not read it.
	x.ticket = h.config.Calls.Ticket(x.bearer.Hash)
	defer x.ticket.Release()
	status := h.respond(x, r, readOnly, out)
	h.send(w, status, out.Buf)
}

// respond writes the reply to an authenticated request, and returns its status.
func (h *Handler) respond(x *exchange, r *http.Request, readOnly bool, out *wire.Writer) int {
	body := wire.GetWriter()
	defer body.Release()
	if refusal := readBody(r, body, &x.ticket); refusal != nil {
		refusal.Write(out, nil)
		return refusal.Status
	}
	packet := mcp.Parse(body.Buf)

	x.tools = chain.Request{
		Dispatcher:  h.config.Dispatcher,
		View:        h.config.Catalog.View(x.bearer.Usable()),
		Credential:  &x.bearer,
		Traceparent: field(r, "Traceparent"),
		Challenge:   true,
	}
	if refusal := narrow(&x.tools.View, r, readOnly); refusal != nil {
		refusal.Write(out, packet.ID())
		return refusal.Status
	}
	header := mcp.Header{Version: field(r, "Mcp-Protocol-Version"), Method: field(r, "Mcp-Method"), Name: field(r, "Mcp-Name")}
	return h.config.Protocol.Respond(r.Context(), &packet, header, &x.tools, out)
}

func (h *Handler) authenticate(reply http.Header, r *http.Request) (auth.Bearer, *mcp.Error) {
	scheme, secret, _ := strings.Cut(field(r, "Authorization"), " ")
	if secret = strings.TrimLeft(secret, " "); !strings.EqualFold(scheme, "Bearer") || secret == "" {
		return auth.Bearer{}, mcp.Refusal(http.StatusUnauthorized, `send an Origin token or a Cursor API key in the header "Authorization: Bearer …"`)
	}
	bearer, err := h.config.Verifier.Verify(r.Context(), secret, r.RemoteAddr)
	if err == nil {
		return bearer, nil
	}
	failure, judged := errors.AsType[*fault.Failure](err)
	switch {
	case !judged:
		return bearer, mcp.Refusal(http.StatusServiceUnavailable, "too many new tokens are being checked; try again shortly")
	case failure.Code == fault.Unauthenticated:
		return bearer, mcp.Refusal(http.StatusUnauthorized, "the credential is invalid or has expired: %v", err)
	case failure.Code == fault.PermissionDenied:
		return bearer, mcp.Refusal(http.StatusForbidden, "this caller may not use Origin: %v", err)
	case failure.RetryAfterSeconds > 0:
		reply.Set("Retry-After", strconv.FormatInt(failure.RetryAfterSeconds, 10))
	}
	return bearer, mcp.Refusal(http.StatusServiceUnavailable, "the credential cannot be checked just now: %v", err)
}

var jsonContent = []string{echo.MIMEApplicationJSON}

// send writes the reply in one piece and with its length, so it is not chunked.
func (h *Handler) send(w http.ResponseWriter, status int, body []byte) {
	header := w.Header()
	switch status {
	case http.StatusUnauthorized:
		header.Set("WWW-Authenticate", `Bearer realm="mcp"`)
	case http.StatusMethodNotAllowed:
		header.Set("Allow", http.MethodPost)
	case http.StatusTooManyRequests, http.StatusServiceUnavailable:
		if header.Get("Retry-After") == "" {
			header.Set("Retry-After", "1")
		}
	}
	if h.draining.Load() {
		header.Set("Connection", "close")
	}
	if len(body) > 0 {
		header["Content-Type"] = jsonContent
		header["Content-Length"] = []string{strconv.Itoa(len(body))}
	}
	h.config.Dispatcher.Metrics.Response(status)
	w.WriteHeader(status)
	_, _ = w.Write(body) // It fails only when the client has gone.
}
