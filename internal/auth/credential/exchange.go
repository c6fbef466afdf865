package credential

import (
	"context"
	"encoding/json"
	"io"
	"net/http"
	"strings"

	"origin-mcp/internal/fault"
	"origin-mcp/internal/origin/token"
)

const (
	exchangePath     = "/auth/exchange_user_api_key"
	maxExchangeReply = 64 << 10
)

// An Exchange trades API keys for tokens.
type Exchange struct {
	// URL is the service's address, and must be fit to receive credentials.
	URL       string
	UserAgent string
	// Transport is used directly, so that a key follows no redirect.
	Transport http.RoundTripper
}

// Trade returns a token for the key. The error is a [*fault.Failure], and
// quotes nothing of the reply, which might quote the key.
func (e Exchange) Trade(ctx context.Context, key string) (Grant, error) {
	address := strings.TrimSuffix(strings.TrimRight(e.URL, "/"), exchangePath) + exchangePath
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, address, strings.NewReader("{}"))
	if err != nil {
		return Grant{}, fault.New(fault.Unknown, "cannot exchange the API key: %v", err)
	}
	request.Header.Set("Authorization", "Bearer "+key)
	request.Header.Set("Content-Type", "application/json")
	request.Header.Set("User-Agent", e.UserAgent)
	response, err := e.Transport.RoundTrip(request)
	if err != nil {
		return Grant{}, fault.New(fault.Unavailable, "cannot reach %s (--auth-url) to exchange the API key: %.200s",
			e.URL, strings.ReplaceAll(err.Error(), key, "[key]"))
	}
	defer response.Body.Close()

	var reply struct {
		AccessToken string `json:"accessToken"`
	}
	// Whatever else is wrong with the reply, it then holds no token.
	_ = json.NewDecoder(io.LimitReader(response.Body, maxExchangeReply)).Decode(&reply)
	switch status := response.StatusCode; {
	case status == http.StatusBadRequest || status == http.StatusUnauthorized:
		return Grant{}, fault.New(fault.Unauthenticated, "the API key was not accepted (HTTP %d)", status)
	case status == http.StatusForbidden:
		return Grant{}, fault.New(fault.PermissionDenied, "the API key is not allowed to sign in (HTTP %d)", status)
	case status != http.StatusOK || !token.WellFormed(reply.AccessToken):
		return Grant{}, fault.New(fault.Unavailable, "%s (--auth-url) gave no token for the API key (HTTP %d)", e.URL, status)
	}
	return newGrant(reply.AccessToken, token.Inspect(reply.AccessToken).Expires), nil
}
