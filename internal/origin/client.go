// Package origin sends requests to Origin on a caller's behalf. It guards
// each request, retries reads, and turns whatever goes wrong into a fault.
package origin

import (
	"cmp"
	"fmt"
	"net"
	"net/http"
	"net/netip"
	"net/url"
	"strings"
	"time"

	"github.com/klauspost/compress/gzhttp"
	"golang.org/x/net/http2"

	"origin-mcp/internal/origin/allowlist"
)

// Config says where Origin is and what may be asked of it.
type Config struct {
	// URL is Origin's address, without /v1/origin.
	URL string
	// GitURL is the address of its git server. Default: URL.
	GitURL    string
	UserAgent string
	Repos     allowlist.List
	NoCache   bool
	// Transport must unzip replies, as that of [NewTransport] does.
	Transport http.RoundTripper
}

// A Client is shared by all callers, and holds no credential.
type Client struct {
	server, gitURL string
	userAgent      []string
	repos          allowlist.List
	transport      http.RoundTripper
	lanes          *lanes
	cache          *cache
}

// New returns a Client for the Origin that config names.
func New(config Config) (*Client, error) {
	if err := CheckURL(config.URL); err != nil {
		return nil, err
	}
	return &Client{
		server:    strings.TrimRight(config.URL, "/") + "/",
		userAgent: []string{config.UserAgent},
		repos:     config.Repos,
		transport: config.Transport,
		gitURL:    cmp.Or(config.GitURL, config.URL),
		lanes:     newLanes(),
		cache:     newCache(!config.NoCache),
	}, nil
}

// NewTransport returns a transport that reuses connections, speaks HTTP/2 and
// gzip, and honours the proxy variables. Used directly, rather than through an
// [http.Client], it follows no redirect.
func NewTransport() http.RoundTripper {
	transport := &http.Transport{
		Proxy:               http.ProxyFromEnvironment,
		DialContext:         (&net.Dialer{Timeout: 10 * time.Second}).DialContext,
		TLSHandshakeTimeout: 10 * time.Second,
		HTTP2: &http.HTTP2Config{
			SendPingTimeout: 30 * time.Second,
			// This much of a reply arrives even while it waits for a lane.
			MaxReceiveBufferPerStream: 512 << 10,
		},
		MaxIdleConnsPerHost: 2048,
		// Shorter than load balancers' usual minute: a write that meets a
		// connection as it closes cannot be sent again.
		IdleConnTimeout:        50 * time.Second,
		MaxResponseHeaderBytes: 1 << 20,
	}
	//nolint:staticcheck // Go 1.26's own client never calls HTTP2Config.CountError for a reset.
	if h2, err := http2.ConfigureTransports(transport); err == nil {
		h2.CountError = countHTTP2Error
	}
	return gzhttp.Transport(transport, gzhttp.TransportEnableZstd(false), gzhttp.TransportAlwaysDecompress(true))
}

// CheckURL reports whether address is fit to receive credentials.
func CheckURL(address string) error {
	u, err := url.Parse(address)
	switch {
	case err != nil || u.Host == "" || u.User != nil || u.RawQuery != "" || u.Fragment != "":
		// Not quoted: a malformed address may hold a password.
		return fmt.Errorf("want an address such as https://api.cursor.com, with no user, query or fragment")
	case !Confidential(u):
		return fmt.Errorf("%s must be https, or http on loopback, because credentials are sent to it", address)
	}
	return nil
}

// Confidential reports whether a request to u is hidden from the network.
func Confidential(u *url.URL) bool {
	return u.Scheme == "https" || u.Scheme == "http" && IsLoopback(u.Hostname())
}

// IsLoopback reports whether host, a name or an address, is this machine.
func IsLoopback(host string) bool {
	address, err := netip.ParseAddr(host)
	return err == nil && address.IsLoopback() || strings.EqualFold(host, "localhost")
}
