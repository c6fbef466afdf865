// Package client knows OAuth clients: what one says of itself, where it may be
// sent a code, and how its metadata document is fetched.
package client

import (
	"cmp"
	"errors"
	"net/url"
	"slices"
	"strings"
	"unicode"

	"origin-mcp/internal/origin"
)

const (
	maxName     = 80 // characters
	maxRedirect = 512
)

// Metadata is what a client says of itself, as far as it matters here. Every
// client is a public one, whatever else it says.
type Metadata struct {
	Name         string   `json:"client_name,omitempty"`
	RedirectURIs []string `json:"redirect_uris"`
}

// DisplayName returns the name on one short line, without the characters that
// hide or reorder text.
func (m Metadata) DisplayName() string {
	visible := strings.Map(func(r rune) rune {
		if unicode.IsPrint(r) {
			return r
		}
		return ' '
	}, m.Name)
	name := []rune(strings.Join(strings.Fields(visible), " "))
	if len(name) > maxName {
		name = append(name[:maxName-1], '…')
	}
	return cmp.Or(string(name), "An unnamed client")
}

// Redirect returns the requested address if it is one of the client's. A client
// with only one need not name it.
func (m Metadata) Redirect(requested string) (*url.URL, error) {
	if requested == "" && len(m.RedirectURIs) == 1 {
		requested = m.RedirectURIs[0]
	}
	u, err := ParseRedirect(requested)
	if err != nil {
		return nil, err
	}
	if !slices.ContainsFunc(m.RedirectURIs, func(own string) bool { return own == requested || sameButForPort(own, u) }) {
		return nil, errors.New("is not one that the client has registered")
	}
	return u, nil
}

// sameButForPort lets a program on loopback listen on whichever port is free.
func sameButForPort(registered string, u *url.URL) bool {
	own, err := ParseRedirect(registered)
	return err == nil && own.Scheme == "http" && u.Scheme == "http" && own.Hostname() == u.Hostname() && own.RequestURI() == u.RequestURI()
}

// editorSchemes are those in use that are not a reversed domain name, as RFC 8252
// asks. Any other might be javascript:, or one that the system itself acts on.
var editorSchemes = []string{"cursor", "vscode", "vscode-insiders"}

// ParseRedirect reads an address that is fit to be sent a code.
func ParseRedirect(address string) (*url.URL, error) {
	u, err := parsePlain(address)
	switch {
	case err != nil:
		return nil, err
	case origin.Confidential(u) && u.Hostname() != "", slices.Contains(editorSchemes, u.Scheme), strings.Contains(u.Scheme, "."):
		return u, nil
	}
	return nil, errors.New("must be https, http on loopback, or an application's own scheme such as com.example.app")
}

// parsePlain reads an address that every browser reads alike, and whose host
// cannot be written in look-alike letters.
func parsePlain(address string) (*url.URL, error) {
	unfit := func(r rune) bool { return r <= ' ' || r > '~' || r == '#' || r == '\\' }
	u, err := url.Parse(address)
	if err != nil || len(address) > maxRedirect || u.User != nil || u.String() != address || strings.ContainsFunc(address+u.Host, unfit) {
		return nil, errors.New("must be a well-formed URL of at most 512 ASCII characters, with no user or fragment")
	}
	return u, nil
}

// OnDevice reports whether a redirect leads to a program on the person's own
// machine, and not to a web site.
func OnDevice(redirect *url.URL) bool {
	return redirect.Scheme != "https" || origin.IsLoopback(redirect.Hostname())
}

// Destination returns the part of a redirect that decides who receives it: the
// host, or for an application's scheme, that scheme.
func Destination(redirect *url.URL) string {
	if origin.Confidential(redirect) {
		return redirect.Host
	}
	return "the application that opens " + redirect.Scheme + ": links"
}
