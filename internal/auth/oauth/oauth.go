// Package oauth makes the server an OAuth 2.1 authorization server and resource
// server for the members of one Origin namespace.
//
// A sign-in goes from the client to our consent page (authorize.go), to Origin's
// confirmation page, back with a receipt (callback.go), and to the client with a
// code, which it trades for tokens (token.go). Those tokens are good only here.
// Origin's own are minted for the person as needed, and stay in memory (member.go).
//
// All that is handed out is sealed (seal.go) and carries its own meaning, so
// nothing is stored for anyone whom Origin has not vouched for.
package oauth

import (
	"errors"
	"net/http"
	"net/url"
	"strings"
	"time"

	"github.com/labstack/echo/v4"

	"origin-mcp/internal/auth/credential"
	"origin-mcp/internal/auth/oauth/client"
	"origin-mcp/internal/auth/store"
	"origin-mcp/internal/origin"
)

const (
	authorizePath = "/oauth/authorize"
	// CallbackPath is where Origin sends a person who has confirmed.
	CallbackPath = "/oauth/callback"
	tokenPath    = "/oauth/token"
	registerPath = "/oauth/register"
	revokePath   = "/oauth/revoke"

	serverMetadataPath   = "/.well-known/oauth-authorization-server"
	resourceMetadataPath = "/.well-known/oauth-protected-resource"
)

// Config is what a [Server] is made of.
type Config struct {
	// PublicURL is the issuer, as [ParsePublicURL] gives it.
	PublicURL string
	// Endpoints are the paths that take tokens, each with whether it is read-only.
	Endpoints map[string]bool
	App       credential.App
	Origin    Origin
	// ReceiptIssuer is the iss of Origin's receipts. Its keys are at /keys.
	ReceiptIssuer string
	// ConfirmationURL is Origin's page on which a person confirms who they are.
	ConfirmationURL string
	// Transport reaches the keys.
	Transport http.RoundTripper
	// Documents is nil if clients must register, and may not have a URL as their ID.
	Documents *client.Documents
	Store     store.Store
	// ReadOnly makes every grant so.
	ReadOnly bool
	// AccessLife is how long an access token lasts.
	AccessLife time.Duration
	// Timeout bounds one minting, or one fetch of the keys.
	Timeout time.Duration
	// MaxMembers bounds the people whose Origin tokens are kept.
	MaxMembers int
	// Log is given an event, and pairs of a name and a value.
	Log func(message string, pairs ...string)
}

// A Server signs people in. Making one does no I/O.
type Server struct {
	config  Config
	sealer  sealer
	keys    *keySet
	members *members
	// requests is for each address and each grant, and signIns for each person.
	requests, signIns rateLimit
}

// New returns a Server.
func New(config Config) *Server {
	return &Server{
		config:  config,
		sealer:  newSealer(config.App.Secret("oauth " + config.PublicURL)),
		keys:    &keySet{url: config.ReceiptIssuer + "/keys", transport: config.Transport, timeout: config.Timeout},
		members: newMembers(config),

		requests: newRateLimit(requestInterval, requestBurst),
		signIns:  newRateLimit(signInInterval, signInBurst),
	}
}

// ParsePublicURL returns the scheme and host by which clients reach the server,
// in the form that they will compare.
func ParsePublicURL(address string) (string, error) {
	u, err := url.Parse(strings.ToLower(strings.TrimSpace(address)))
	switch {
	case err != nil || u.Hostname() == "" || strings.TrimSuffix(u.String(), "/") != u.Scheme+"://"+u.Host:
		return "", errors.New("want a scheme and a host with no path, not even /mcp, such as https://mcp.example.com")
	case !origin.Confidential(u):
		return "", errors.New("must be https, or http on loopback, because tokens are sent to it")
	}
	return WebOrigin(u), nil
}

// WebOrigin returns the scheme and host as a browser writes them: in lower case,
// and without a default port.
func WebOrigin(u *url.URL) string {
	defaultPort := map[string]string{"http": ":80", "https": ":443"}[u.Scheme]
	return u.Scheme + "://" + strings.TrimSuffix(strings.ToLower(u.Host), defaultPort)
}

// Mount adds the endpoints and pages, each within outer.
func (s *Server) Mount(e *echo.Echo, outer echo.MiddlewareFunc) {
	// For people's browsers.
	e.GET(authorizePath, s.askConsent, outer, s.asPage, s.limitByAddress)
	e.POST(authorizePath, s.takeConsent, outer, s.asPage, s.limitByAddress, readForm)
	e.GET(CallbackPath, s.finishSignIn, outer, s.asPage, s.limitByAddress)

	// For clients. The two that take tokens choose their own limit.
	api := func(method, path string, handler echo.HandlerFunc, middleware ...echo.MiddlewareFunc) {
		e.Match([]string{method, http.MethodOptions}, path, handler, append([]echo.MiddlewareFunc{outer, s.asAPI}, middleware...)...)
	}
	api(http.MethodGet, serverMetadataPath, s.describeServer)
	api(http.MethodGet, resourceMetadataPath, s.describeResource)
	api(http.MethodGet, resourceMetadataPath+"/*", s.describeResource)
	api(http.MethodPost, registerPath, s.register, s.limitByAddress)
	api(http.MethodPost, tokenPath, s.issueTokens, readForm)
	api(http.MethodPost, revokePath, s.revoke, readForm)
}
