package client

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/netip"
	"path"
	"strings"
	"time"

	"code.dny.dev/ssrf"
	lru "github.com/hashicorp/golang-lru/v2"

	"origin-mcp/internal/auth/limit"
)

const (
	maxDocument  = 5 << 10
	documentLife = 5 * time.Minute
	maxDocuments = 1000
	fetchTimeout = 5 * time.Second
	// maxFetches is more than one address can start within fetchTimeout, at the
	// rate that it is allowed.
	maxFetches, maxFetchesPerRoute = 512, 16
)

// HasDocument reports whether a client's ID is meant as the URL of its metadata.
func HasDocument(id string) bool { return strings.Contains(id, "://") }

// Documents fetches client ID metadata documents, and keeps the good ones a while.
type Documents struct {
	transport http.RoundTripper
	cache     *lru.Cache[string, document]
	fetches   *limit.Limiter[route]
}

// A route is who asks, and at which host. Neither a flood nor a slow host then
// holds up the others.
type route struct {
	caller netip.Addr
	host   string
}

type document struct {
	Metadata
	ID      string `json:"client_id"`
	expires time.Time
}

// NewDocuments returns Documents that use the transport directly, and so follow
// no redirect. Anyone can name a URL: outside tests, use [PublicTransport].
func NewDocuments(transport http.RoundTripper) *Documents {
	cache, _ := lru.New[string, document](maxDocuments) // Only a size below 1 fails.
	return &Documents{transport, cache, limit.New[route](maxFetches, maxFetchesPerRoute)}
}

// publicOnly judges the address that is about to be dialled, so no answer from
// DNS can get around it.
var publicOnly = ssrf.New(ssrf.WithAnyPort()).Safe

// PublicTransport connects only to public addresses. It uses no proxy, which
// would connect anywhere.
func PublicTransport() http.RoundTripper {
	return &http.Transport{
		DialContext:            (&net.Dialer{Timeout: fetchTimeout, Control: publicOnly}).DialContext,
		TLSHandshakeTimeout:    fetchTimeout,
		DisableKeepAlives:      true,
		MaxResponseHeaderBytes: 32 << 10,
	}
}

// Get returns the metadata at a client's ID, for a request from the given
// host:port. Its error is fit to show anyone.
func (d *Documents) Get(ctx context.Context, id, remoteAddress string) (Metadata, error) {
	if known, ok := d.cache.Get(id); ok && time.Now().Before(known.expires) {
		return known.Metadata, nil
	}
	u, err := parsePlain(id)
	if err != nil || u.Scheme != "https" || u.Hostname() == "" || len(u.Path) < 2 || path.Clean(u.Path) != strings.TrimSuffix(u.Path, "/") {
		return Metadata{}, errors.New("its address must be https and have a path, with no dot segments, user or fragment")
	}
	ticket := d.fetches.Ticket(route{limit.Network(remoteAddress), strings.ToLower(u.Hostname())})
	defer ticket.Release()
	if ticket.Cover(0) != nil {
		return Metadata{}, errors.New("too many are being fetched just now")
	}
	body, err := d.fetch(ctx, id)
	if err != nil {
		return Metadata{}, err
	}
	doc := document{expires: time.Now().Add(documentLife)}
	switch {
	case len(body) > maxDocument:
		return Metadata{}, fmt.Errorf("it is larger than %d KiB", maxDocument>>10)
	case json.Unmarshal(body, &doc) != nil || len(doc.RedirectURIs) == 0:
		return Metadata{}, errors.New("it is not a JSON object with redirect_uris")
	case doc.ID != id:
		return Metadata{}, errors.New("its client_id is not its own address")
	}
	d.cache.Add(id, doc)
	return doc.Metadata, nil
}

// errUnreachable is one error for all causes, which would map the server's network.
var errUnreachable = errors.New("its host cannot be reached at a public address")

func (d *Documents) fetch(ctx context.Context, address string) ([]byte, error) {
	// A caller who could end the fetch by leaving could start any number.
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), fetchTimeout)
	defer cancel()
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, address, nil)
	if err != nil {
		return nil, errUnreachable
	}
	request.Header.Set("Accept", "application/json")
	response, err := d.transport.RoundTrip(request)
	if err != nil {
		return nil, errUnreachable
	}
	defer response.Body.Close()
	if response.StatusCode != http.StatusOK {
		return nil, fmt.Errorf("its host answered HTTP %d", response.StatusCode)
	}
	body, err := io.ReadAll(io.LimitReader(response.Body, maxDocument+1))
	if err != nil {
		return nil, errors.New("it did not arrive whole")
	}
	return body, nil
}
