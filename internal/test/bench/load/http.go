package load

import (
	"bytes"
	"context"
	"fmt"
	"net/http"
	"time"
)

// MaxCallers is the most callers that may share a [Conn].
const MaxCallers = 1000

// A Conn carries requests to a server.
type Conn interface {
	// Call sends a request with the caller's id, and appends the reply to into.
	Call(ctx context.Context, caller int, request []byte, into *bytes.Buffer) error
}

// HTTP is a Conn that posts to an endpoint.
type HTTP struct {
	Client     *http.Client
	URL, Token string
}

// NewClient returns a client that keeps a connection open for every caller.
func NewClient() *http.Client {
	return &http.Client{Transport: &http.Transport{MaxIdleConnsPerHost: MaxCallers, DisableCompression: true, ResponseHeaderTimeout: time.Minute}}
}

// Call implements [Conn].
func (h HTTP) Call(ctx context.Context, _ int, request []byte, into *bytes.Buffer) error {
	post, err := http.NewRequestWithContext(ctx, http.MethodPost, h.URL, bytes.NewReader(request))
	if err != nil {
		return err
	}
	post.Header = http.Header{
		"Authorization":        {"Bearer " + h.Token},
		"Content-Type":         {"application/json"},
		"Accept":               {"application/json, text/event-stream"},
		"Mcp-Protocol-Version": {protocolVersion},
	}
	response, err := h.Client.Do(post)
	if err != nil {
		return err
	}
	defer response.Body.Close()
	if _, err := into.ReadFrom(response.Body); err != nil {
		return err
	}
	if response.StatusCode != http.StatusOK {
		return fmt.Errorf("HTTP %d: %.300s", response.StatusCode, into)
	}
	return nil
}
