// Package attachment fetches the files that people upload to pull requests. It
// sends no credential, and reaches only the hosts that it is given.
package attachment

import (
	"context"
	"errors"
	"fmt"
	"io"
	"mime"
	"net/http"
	"net/url"
	"regexp"
	"slices"
	"strings"

	"origin-mcp/internal/fault"
	"origin-mcp/internal/origin"
)

const (
	// MaxImage is the size of the largest image that is returned inline.
	MaxImage     = 3 << 20
	maxRedirects = 5
	// SniffLength is how much [Sniff] looks at.
	SniffLength = 512
)

// inlineTypes are the formats that models can look at.
var inlineTypes = []string{"image/png", "image/jpeg", "image/gif", "image/webp"}

// Sniff returns a file's type, and whether models can look at it. The bytes
// decide: a model's API fails a whole conversation over an image that is not what
// it claims to be.
func Sniff(data []byte) (contentType string, viewable bool) {
	contentType = http.DetectContentType(data)
	return contentType, slices.Contains(inlineTypes, contentType)
}

var (
	hostSyntax = regexp.MustCompile(`^([a-z0-9.-]+|\[[0-9a-f:]+\])(:[0-9]+)?$`)
	// Uploads are under user-attachments, among an agent's artifacts, or in an
	// upload bucket.
	uploadShape = regexp.MustCompile(`(/user-attachments|/artifacts|uploads?[^/]*)/.`)
)

// A Fetcher fetches from a fixed set of hosts.
type Fetcher struct {
	hosts  []string
	client *http.Client
}

// NewFetcher returns a Fetcher for hosts, each a name with or without a port.
func NewFetcher(hosts []string, transport http.RoundTripper) (*Fetcher, error) {
	f := new(Fetcher)
	for _, host := range hosts {
		if host = strings.ToLower(strings.TrimSpace(host)); !hostSyntax.MatchString(host) {
			return nil, fmt.Errorf("%q is not a host: write a name such as cursor.com, with no scheme or path", host)
		}
		f.hosts = append(f.hosts, host)
	}
	f.client = &http.Client{Transport: transport, CheckRedirect: func(next *http.Request, via []*http.Request) error {
		if len(via) > maxRedirects || !f.allows(next.URL) {
			return http.ErrUseLastResponse
		}
		return nil
	}}
	return f, nil
}

func (f *Fetcher) allows(u *url.URL) bool {
	host := strings.ToLower(u.Host)
	return u.User == nil && origin.Confidential(u) &&
		(slices.Contains(f.hosts, host) || slices.Contains(f.hosts, strings.TrimSuffix(host, ":"+u.Port())))
}

// Check reports whether address is one that [Fetcher.Fetch] may be given.
func (f *Fetcher) Check(address string) error {
	u, err := url.Parse(address)
	switch {
	case err != nil || !f.allows(u):
		return fault.New(fault.InvalidArgument, "url must be an https address on a host in this server's --attachment-hosts (%s)", strings.Join(f.hosts, ", "))
	case !uploadShape.MatchString(u.Host+u.Path) || slices.Contains(strings.Split(u.Path, "/"), ".."):
		return fault.New(fault.InvalidArgument, "url is not that of a Cursor upload, such as https://cursor.com/user-attachments/…")
	}
	return nil
}

// A File is what an address holds.
type File struct {
	// URL is the address after redirects.
	URL         *url.URL
	ContentType string
	// Size is zero if it is unknown.
	Size int64
	// Viewable marks an image in a format that models can look at.
	Viewable bool
	// Data is set for a viewable image of at most MaxImage bytes.
	Data []byte
}

// Fetch looks at an address that passed [Fetcher.Check]. It downloads no more
// than it could return.
func (f *Fetcher) Fetch(ctx context.Context, address string) (*File, error) {
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, address, nil)
	if err != nil {
		return nil, unreachable(err)
	}
	response, err := f.client.Do(request)
	if err != nil {
		return nil, unreachable(err)
	}
	defer response.Body.Close()

	file := &File{URL: response.Request.URL, Size: max(response.ContentLength, 0)}
	file.ContentType, _, _ = mime.ParseMediaType(response.Header.Get("Content-Type"))
	if err := refusal(address, response, file.ContentType); err != nil {
		return nil, err
	}
	data, err := io.ReadAll(io.LimitReader(response.Body, SniffLength))
	if err != nil {
		return nil, unreachable(err)
	}
	if sniffed, viewable := Sniff(data); viewable {
		file.ContentType, file.Viewable = sniffed, true
	}
	if !file.Viewable || file.Size > MaxImage {
		return file, nil
	}
	rest, err := io.ReadAll(io.LimitReader(response.Body, MaxImage+1-int64(len(data))))
	if err != nil {
		return nil, unreachable(err)
	}
	if data = append(data, rest...); len(data) <= MaxImage {
		file.Data, file.Size = data, int64(len(data))
	}
	return file, nil
}

func refusal(address string, response *http.Response, contentType string) error {
	redirected := response.Request.Response != nil
	switch status := response.StatusCode; {
	case status/100 == 3:
		return fault.New(fault.PermissionDenied, "the attachment redirects off this server's --attachment-hosts, "+
			"most likely to a sign-in page, since uploads on cursor.com need a signed-in browser. A person can open %s", address)
	case status == http.StatusUnauthorized || status == http.StatusForbidden || redirected && contentType == "text/html":
		return fault.New(fault.PermissionDenied, "the attachment needs a signed-in browser, and API tokens do not open it. A person can open %s", address)
	case status == http.StatusNotFound || status == http.StatusGone:
		return fault.New(fault.NotFound, "the attachment no longer exists")
	case status != http.StatusOK:
		return fault.New(fault.Unknown, "the attachment's host answered HTTP %d", status)
	}
	return nil
}

func unreachable(err error) error {
	// The wrapper repeats the address, which may be signed.
	if wrapper, ok := errors.AsType[*url.Error](err); ok {
		err = wrapper.Err
	}
	return fault.New(fault.Unknown, "cannot fetch the attachment: %v", err)
}
