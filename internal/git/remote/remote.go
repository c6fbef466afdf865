// Package remote carries packs to and from Origin over git's smart HTTP
// protocol: see gitprotocol-http(5).
//
// The git program could do that itself, at two or three round trips and a new
// connection for each fetch and each push. Here each is one request, the token
// never leaves this process, and a failure keeps its HTTP status.
package remote

import (
	"bytes"
	"context"
	"errors"
	"io"
	"net/http"
	"net/http/httptrace"
	"net/url"
	"strconv"
	"strings"
	"sync/atomic"

	"origin-mcp/internal/fault"
)

// maxReason is the most that an error quotes of what Origin said.
const maxReason = 1000

// A Remote is one repository on Origin, as one caller sees it.
type Remote struct {
	// URL is the repository's whole address, and the only one that gets Token.
	URL, Token string
	UserAgent  string
	// Transport is used directly, so no redirect is followed.
	Transport http.RoundTripper
}

// send asks for a service's advertisement if body is nil, and else calls it.
func (r *Remote) send(ctx context.Context, service Service, version2 bool, body []byte) (*http.Response, *fault.Failure) {
	method, path := http.MethodPost, "/"+string(service)
	if body == nil {
		method, path = http.MethodGet, "/info/refs?service="+string(service)
	}
	var connected atomic.Bool
	trace := &httptrace.ClientTrace{GotConn: func(httptrace.GotConnInfo) { connected.Store(true) }}
	request, err := http.NewRequestWithContext(httptrace.WithClientTrace(ctx, trace), method, r.URL+path, bytes.NewReader(body))
	if err != nil {
		return nil, r.broken(ctx, err)
	}
	request.SetBasicAuth("x-access-token", r.Token)
	request.Header.Set("User-Agent", r.UserAgent)
	request.Header.Set("Cache-Control", "no-cache")
	if version2 {
		request.Header.Set("Git-Protocol", "version=2")
	}
	if body != nil {
		request.Header.Set("Content-Type", "application/x-"+string(service)+"-request")
		request.Header.Set("Accept", "application/x-"+string(service)+"-result")
		request.Header.Set("Accept-Encoding", "identity") // a pack is compressed already
	}
	pushing := service == ReceivePack && body != nil
	response, err := r.Transport.RoundTrip(request)
	if err != nil {
		failure := r.broken(ctx, err)
		failure.MayHaveApplied = pushing && connected.Load()
		return nil, failure
	}
	if status := response.StatusCode; status != http.StatusOK {
		defer response.Body.Close()
		failure := r.refusal(response)
		failure.MayHaveApplied = pushing && (status/100 == 2 || status/100 == 5 || status == http.StatusRequestTimeout)
		return nil, failure
	}
	return response, nil
}

var statusCodes = map[int]fault.Code{
	http.StatusBadRequest:            fault.FailedPrecondition,
	http.StatusUnauthorized:          fault.Unauthenticated,
	http.StatusForbidden:             fault.PermissionDenied,
	http.StatusNotFound:              fault.NotFound,
	http.StatusConflict:              fault.Aborted,
	http.StatusRequestEntityTooLarge: fault.OutOfRange,
	http.StatusTooManyRequests:       fault.ResourceExhausted,
}

func (r *Remote) refusal(response *http.Response) *fault.Failure {
	status := response.StatusCode
	code, known := statusCodes[status]
	if !known {
		code = fault.Unavailable
	}
	var reason []byte
	switch {
	case status/100 == 3:
		code, reason = fault.FailedPrecondition, []byte("no redirect is followed; if the repository was renamed, use its new name")
	case !strings.Contains(response.Header.Get("Content-Type"), "html"):
		reason, _ = io.ReadAll(io.LimitReader(response.Body, 4*maxReason)) // the status is enough
	}
	failure := r.failure(code, "Origin's git server answered "+strconv.Itoa(status), string(reason))
	failure.RequestID = response.Header.Get("X-Request-Id")
	if status == http.StatusTooManyRequests {
		failure.RetryAfterSeconds, _ = strconv.ParseInt(response.Header.Get("Retry-After"), 10, 64) // 0 is unknown
	}
	return failure
}

// broken describes an exchange that did not come to its end.
func (r *Remote) broken(ctx context.Context, err error) *fault.Failure {
	if failure, ok := errors.AsType[*fault.Failure](err); ok {
		return failure
	}
	if failure := Interrupted(ctx); failure != nil {
		return failure
	}
	if wrapped, ok := errors.AsType[*url.Error](err); ok {
		err = wrapped.Err
	}
	return r.failure(fault.Unavailable, "the exchange with Origin's git server failed", err.Error())
}

// failure quotes a reason from outside, on one line and without the token.
func (r *Remote) failure(code fault.Code, message, reason string) *fault.Failure {
	if r.Token != "" {
		reason = strings.ReplaceAll(reason, r.Token, "[token]")
	}
	if reason = strings.Join(strings.Fields(reason), " "); reason != "" {
		message += ": " + strings.ToValidUTF8(reason[:min(len(reason), maxReason)], "")
	}
	return &fault.Failure{Code: code, Message: message}
}

// Interrupted says why ctx has ended, and returns nil if it has not.
func Interrupted(ctx context.Context) *fault.Failure {
	switch err := ctx.Err(); {
	case err == nil:
		return nil
	case errors.Is(err, context.DeadlineExceeded):
		return &fault.Failure{Code: fault.DeadlineExceeded, Message: "the work in git did not finish within the call's time limit"}
	}
	return &fault.Failure{Code: fault.Cancelled, Message: "the call was cancelled"}
}
