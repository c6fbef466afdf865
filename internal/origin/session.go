package origin

import (
	"bytes"
	"context"
	"encoding/binary"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"net/http"
	"strings"
	"sync/atomic"
	"time"

	"github.com/cenkalti/backoff/v5"

	"origin-mcp/internal/fault"
	"origin-mcp/internal/origin/allowlist"
	"origin-mcp/internal/wire"
)

const (
	readAttempts = 3
	firstBackoff = 100 * time.Millisecond
)

// A Session sends one tool call's requests, all with that caller's token and one
// request ID, and from one budget. It is safe for concurrent use.
type Session struct {
	// BeforeWrite, if it is set, is asked before each write and can refuse it.
	BeforeWrite func(what string) error

	client *Client
	// The values of the headers that differ between callers.
	authorization, requestID, traceparent [1]string

	budget budget
	permit permit
	writes writes
	// largestReply is the size of the largest that was decoded.
	largestReply atomic.Int64
}

const bearer = "Bearer "

var acceptJSON, acceptGzip = []string{"application/json"}, []string{"gzip"}

// Session starts a session, which must be closed. traceparent, unless empty, is
// passed on to Origin.
func (c *Client) Session(token, traceparent string) *Session {
	var id [16]byte
	binary.LittleEndian.PutUint64(id[:8], rand.Uint64())
	binary.LittleEndian.PutUint64(id[8:], rand.Uint64())
	return &Session{
		client:        c,
		authorization: [1]string{bearer + token},
		requestID:     [1]string{hex.EncodeToString(id[:])},
		traceparent:   [1]string{traceparent},
	}
}

// Close says that the call is done with what it read, so that others can read
// their huge replies.
func (s *Session) Close() { s.permit.release() }

func (s *Session) token() string { return s.authorization[0][len(bearer):] }

// RequestID returns the ID that the session sends with its requests.
func (s *Session) RequestID() string { return s.requestID[0] }

// LargestReplySize is a guess at the size of the call's result.
func (s *Session) LargestReplySize() int { return int(s.largestReply.Load()) }

// noteReply may miss one of two that end together, which a guess can afford.
func (s *Session) noteReply(body []byte) {
	s.largestReply.Store(max(s.largestReply.Load(), int64(len(body))))
}

// Repos returns the repositories that the session may touch.
func (s *Session) Repos() allowlist.List { return s.client.repos }

// Do sends the request and decodes Origin's answer into reply. A read is
// retried after a lost connection or a 502, 503 or 504, and comes from the cache if it cannot
// have changed; a write is sent at most once. The error is a [fault.Arguments] or
// a [*fault.Failure].
func (s *Session) Do(ctx context.Context, request *Request, reply wire.Decoder) error {
	if err := s.client.guard(request); err != nil {
		return err
	}
	if !request.Operation.Safe {
		return s.write(request.describe(), func() error { return s.send(ctx, request, reply, "") })
	}
	name := s.cacheName(request)
	if name != "" {
		if body, ok := s.Recall(name); ok {
			s.noteReply(body)
			return request.Operation.decode(body, reply)
		}
	}
	return s.send(ctx, request, reply, name)
}

// send pays for a request and makes it. Its reply is kept under cacheName, if any.
func (s *Session) send(ctx context.Context, request *Request, reply wire.Decoder, cacheName string) error {
	if err := s.budget.begin(ctx, request.Operation); err != nil {
		return err
	}
	defer s.budget.end()

	got, err := s.exchange(ctx, request)
	if request.Operation.Safe && worthRetrying(err) {
		got, err = s.retry(ctx, request, err)
	}
	if err != nil {
		return s.forCaller(request, err)
	}
	defer got.release()
	s.noteReply(got.body.Buf)
	if err = got.decode(request.Operation, reply); err == nil && cacheName != "" {
		s.Keep(cacheName, got.body.Buf)
	}
	return s.forCaller(request, err)
}

func worthRetrying(err error) bool {
	return fault.Is(err, fault.Unavailable)
}

// retry makes the remaining attempts at a read whose first ended in failed.
func (s *Session) retry(ctx context.Context, request *Request, failed error) (answer, error) {
	waits := backoff.NewExponentialBackOff()
	waits.InitialInterval = firstBackoff
	for range readAttempts - 1 {
		select {
		case <-ctx.Done():
			return answer{}, failed
		case <-time.After(waits.NextBackOff()):
		}
		got, err := s.exchange(ctx, request)
		if !worthRetrying(err) {
			return got, err
		}
		failed = err
	}
	return answer{}, failed
}

// forCaller readies a request's error to be shown.
func (s *Session) forCaller(request *Request, err error) error {
	failure, failed := errors.AsType[*fault.Failure](err)
	if !failed {
		return err
	}
	operation := request.Operation
	failure.Message = s.redact(failure.Message)
	failure.RequestID = s.redact(failure.RequestID)
	failure.MayHaveApplied = failure.MayHaveApplied && !operation.Safe
	for _, scope := range operation.Scopes {
		if request.ByHook && failure.Code == fault.PermissionDenied && !strings.Contains(failure.Message, scope) {
			failure.Message += fmt.Sprintf(" (%s needs the scope %s)", operation.ID, scope)
		}
	}
	return err
}

// exchange makes one attempt, and returns a successful answer.
func (s *Session) exchange(ctx context.Context, request *Request) (answer, error) {
	req, err := s.build(ctx, request)
	if err != nil {
		return answer{}, err
	}
	var write *delivery
	if !request.Operation.Safe {
		if ctx.Err() != nil {
			return answer{}, unsent(ctx)
		}
		req, write = follow(req)
		defer write.stop(nil)
	}
	response, err := s.client.transport.RoundTrip(req)
	switch {
	case err != nil && write != nil:
		return answer{}, write.failure(ctx, err)
	case err != nil:
		return answer{}, connectionFailure(ctx, err)
	}
	defer response.Body.Close()
	if response.StatusCode/100 == 3 {
		return answer{}, s.client.redirected(request, response)
	}
	return s.receive(ctx, response)
}

func (s *Session) build(ctx context.Context, request *Request) (*http.Request, error) {
	var body io.Reader
	if request.Body != nil {
		body = bytes.NewReader(request.body())
	}
	req, err := request.Build(s.client.server, body)
	if err != nil {
		return nil, fault.New(fault.InvalidArgument, "cannot build the request for %s: %v", request.Operation.ID, err)
	}
	for _, p := range request.Path {
		p.respell(req.URL)
	}
	req.Header["Authorization"] = s.authorization[:]
	req.Header["X-Request-Id"] = s.requestID[:]
	req.Header["Accept"] = acceptJSON
	req.Header["Accept-Encoding"] = acceptGzip // Or the transport would copy the request to add it.
	req.Header["User-Agent"] = s.client.userAgent
	if s.traceparent[0] != "" {
		req.Header["Traceparent"] = s.traceparent[:]
	}
	return req.WithContext(ctx), nil
}
