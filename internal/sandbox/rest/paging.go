package rest

import (
	"cmp"
	"crypto/hmac"
	"crypto/sha256"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"net/url"
	"strconv"
	"strings"

	"origin-mcp/internal/sandbox/forge"
	"origin-mcp/internal/sandbox/status"
)

const (
	defaultPageSize = 30
	maxPageSize     = 100
)

// cursor is a place in a list, and what a page token holds.
type cursor struct {
	Offset, Size int
	Remembered   url.Values `json:",omitempty"`
}

// sign binds a token's payload to the operation, its resource and boundTo.
func (c *call) sign(payload, boundTo string) string {
	mac := hmac.New(sha256.New, c.tokenKey)
	fmt.Fprintf(mac, "%q %q %q %q", c.route.Operation.OperationID, strings.ToLower(c.request.URL.Path), boundTo, payload)
	return base64.RawURLEncoding.EncodeToString(mac.Sum(nil)[:12])
}

func (c *call) pageToken(at cursor, boundTo string) string {
	encoded, _ := json.Marshal(at) // numbers and strings
	payload := base64.RawURLEncoding.EncodeToString(encoded)
	return payload + "." + c.sign(payload, boundTo)
}

// cursor reads pageToken and pageSize.
func (c *call) cursor(boundTo string) (at cursor, err error) {
	if token := c.query.Get("pageToken"); token != "" {
		payload, signature, _ := strings.Cut(token, ".")
		encoded, err := base64.RawURLEncoding.DecodeString(payload)
		if err != nil || signature != c.sign(payload, boundTo) || json.Unmarshal(encoded, &at) != nil {
			return at, status.Invalid("pageToken", "is not from this list with these filters, or what it listed has changed")
		}
	}
	size, err := strconv.ParseInt(cmp.Or(c.query.Get("pageSize"), "0"), 10, 32)
	if err != nil || size < 0 {
		return at, status.Invalid("pageSize", "must be a 32-bit integer, not negative")
	}
	at.Size = min(cmp.Or(int(size), at.Size, defaultPageSize), maxPageSize)
	return at, nil
}

// page cuts the page asked for from items. Its token is good only with the
// same filters and the same state.
func page[T any](c *call, items []T, state ...string) (_ []T, nextToken string, err error) {
	boundTo := fmt.Sprint(c.filters().Encode(), state)
	at, err := c.cursor(boundTo)
	if err != nil {
		return nil, "", err
	}
	start := min(at.Offset, len(items))
	if at.Offset = min(start+at.Size, len(items)); at.Offset < len(items) {
		nextToken = c.pageToken(at, boundTo)
	}
	return items[start:at.Offset], nextToken, nil
}

// list replies with a page of items, as the member called name.
func list[T, V any](c *call, name string, items []T, view func(T) V, state ...string) (object, error) {
	shown, next, err := page(c, items, state...)
	return object{name: forge.Map(shown, view), "nextPageToken": next}, err
}

func asIs[T any](v T) T { return v }
