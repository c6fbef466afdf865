// Package streamable is MCP's Streamable HTTP transport, in its stateless form:
// a POST of JSON, answered with JSON.
package streamable

import (
	"net/http"
	"slices"
	"strconv"
	"sync/atomic"

	"github.com/labstack/echo/v4"

	"origin-mcp/internal/auth"
	"origin-mcp/internal/auth/limit"
	"origin-mcp/internal/auth/oauth"
	"origin-mcp/internal/mcp"
	"origin-mcp/internal/origin/token"
	"origin-mcp/internal/server/chain"
	"origin-mcp/internal/tool/catalog"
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
	// Verifier checks the tokens that callers bring, unless OAuth is set: then
	// only those that it has issued pass.
	Verifier *auth.Verifier
	OAuth    *oauth.Server
	// Calls bounds the requests in flight, by token.
	Calls *limit.Limiter[token.Hash]
	// AllowOrigins are the browser origins admitted, and AllowHosts the names,
	// besides loopback's, by which a loopback socket may be reached.
	AllowOrigins, AllowHosts []string
}

// A Handler serves the MCP endpoints, /healthz, /readyz and OAuth's paths. Any other
// is a 404 without a challenge, which tells clients when there is no OAuth to try.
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

	authenticate := h.checkOriginToken
	if config.OAuth != nil {
		authenticate = h.checkAccessToken
		config.OAuth.Mount(h.Echo, h.noteReply)
	}
	endpoint := compose(h.respond,
		h.begin,
		h.admitHostAndOrigin,
		h.answerPreflight,
		h.inviteToSignIn,
		checkEnvelope,
		authenticate,
		h.limitCalls,
	)
	for _, path := range []string{Path, ReadOnlyPath} {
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

// compose wraps a handler in middleware, the first outermost. Given the list,
// echo would do that anew for each request.
func compose(handler echo.HandlerFunc, middleware ...echo.MiddlewareFunc) echo.HandlerFunc {
	for _, wrap := range slices.Backward(middleware) {
		handler = wrap(handler)
	}
	return handler
}

// Drain makes /readyz fail, and every reply close its connection, so that
// clients and load balancers move elsewhere. Requests are still served.
func (h *Handler) Drain() { h.draining.Store(true) }

// respond answers a request that every middleware has let through.
func (h *Handler) respond(c echo.Context) error {
	x, r := c.(*exchange), c.Request()
	body := wire.GetWriter()
	if refusal := readBody(r, body, &x.ticket); refusal != nil {
		body.Release()
		return refusal
	}
	out := wire.GetWriter()
	defer out.Release()
	status := h.answer(x, body.Buf, out)
	body.Release() // Before the reply, which a client may be slow to take.
	h.send(c, status, out.Buf)
	return nil
}

// answer writes the reply to a packet, and returns its status.
func (h *Handler) answer(x *exchange, body []byte, out *wire.Writer) int {
	r, packet := x.Request(), mcp.Parse(body)
	x.tools.Traceparent = field(r, "Traceparent")
	if refusal := narrow(&x.tools.View, r, x.readOnly); refusal != nil {
		refusal.Write(out, packet.ID())
		return refusal.Status
	}
	header := mcp.Header{Version: field(r, "Mcp-Protocol-Version"), Method: field(r, "Mcp-Method"), Name: field(r, "Mcp-Name")}
	return h.config.Protocol.Respond(r.Context(), &packet, header, &x.tools, out)
}

var jsonContent = []string{echo.MIMEApplicationJSON}

// send writes the reply in one piece and with its length, so it is not chunked.
func (h *Handler) send(c echo.Context, status int, body []byte) {
	w := c.Response().Writer
	header := w.Header()
	switch status {
	case http.StatusUnauthorized:
		header.Set("WWW-Authenticate", h.challenge(c))
	case http.StatusMethodNotAllowed:
		header.Set("Allow", http.MethodPost)
	case http.StatusTooManyRequests, http.StatusServiceUnavailable:
		if header.Get("Retry-After") == "" {
			header.Set("Retry-After", "1")
		}
	}
	if len(body) > 0 {
		header["Content-Type"] = jsonContent
		header["Content-Length"] = []string{strconv.Itoa(len(body))}
	}
	h.beforeReply(header, status)
	w.WriteHeader(status)
	_, _ = w.Write(body) // It fails only when the client has gone.
}

// beforeReply counts a reply, and has it close its connection during a drain.
func (h *Handler) beforeReply(header http.Header, status int) {
	if h.draining.Load() {
		header.Set("Connection", "close")
	}
	h.config.Dispatcher.Metrics.Response(status)
}
