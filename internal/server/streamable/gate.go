package streamable

import (
	"fmt"
	"net"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"origin-mcp/internal/auth/oauth"
	"origin-mcp/internal/mcp"
	"origin-mcp/internal/origin"
)

// A gate keeps web pages from using a server that their visitor can reach,
// whether across origins or by rebinding a name to loopback.
type gate struct {
	origins, hosts []string
}

func newGate(origins, hosts []string) (gate, error) {
	var g gate
	for _, origin := range origins {
		u, err := url.Parse(strings.ToLower(strings.TrimSpace(origin)))
		if err != nil || u.Scheme == "" || u.Host == "" || strings.Contains(u.Host, "*") || strings.Trim(u.Path, "/") != "" {
			return g, fmt.Errorf("--allow-origin: %q is not an origin: write scheme://host[:port], such as https://app.example.com", origin)
		}
		g.origins = append(g.origins, oauth.WebOrigin(u))
	}
	for _, host := range hosts {
		name := hostname(strings.TrimSpace(host))
		if name == "" || strings.ContainsAny(name, "/*") {
			return g, fmt.Errorf("--allow-host: %q is not a host name: write it alone, such as mcp.example.com", host)
		}
		g.hosts = append(g.hosts, name)
	}
	return g, nil
}

// admit checks Host and Origin, and lets an admitted page read the reply.
func (g *gate) admit(reply http.Header, r *http.Request) *mcp.Error {
	host := hostname(r.Host)
	local := origin.IsLoopback(host)
	if !local && onLoopback(r) && !slices.Contains(g.hosts, host) {
		return mcp.Refusal(http.StatusForbidden, "the host %.100q is not allowed; behind a reverse proxy, start the server with --allow-host", host)
	}
	if r.Header["Origin"] == nil {
		return nil
	}
	origin := field(r, "Origin")
	_, authority, _ := strings.Cut(origin, "://")
	// A rebound name is also the same as Host, but it is not a loopback one.
	itself := local && authority == r.Host
	if !itself && !slices.Contains(g.origins, strings.ToLower(origin)) {
		return mcp.Refusal(http.StatusForbidden, "the origin %.100q is not allowed; to admit it, start the server with --allow-origin", origin)
	}
	reply.Set("Access-Control-Allow-Origin", origin)
	reply.Set("Access-Control-Expose-Headers", "WWW-Authenticate, Retry-After")
	reply.Set("Vary", "Origin")
	return nil
}

func hostname(hostport string) string {
	return strings.ToLower((&url.URL{Host: hostport}).Hostname())
}

func onLoopback(r *http.Request) bool {
	address, ok := r.Context().Value(http.LocalAddrContextKey).(*net.TCPAddr)
	return ok && address.IP.IsLoopback()
}
