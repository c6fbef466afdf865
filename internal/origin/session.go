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

// A Session sends one tool call's requests, all with that caller's token and
// one request ID. It is safe for concurrent use.
type Session struct {
	client *Client
	// The values of the headers that differ between callers.
	authorization, requestID, traceparent [1]string
	wrote                                 atomic.Bool
}

const bearer = "Bearer "

// Session starts a session. traceparent, unless empty, is passed on to Origin.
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

func (s *Session) token() string { return s.authorization[0][len(bearer):] }

// RequestID returns the ID that the session sends with its requests.
func (s *Session) RequestID() string { return s.requestID[0] }

// Wrote reports whether the session has, or may have, changed anything.
func (s *Session) Wrote() bool { return s.wrote.Load() }

// Repos returns the repositories that the session may touch.
func (s *Session) Repos() allowlist.List { return s.client.repos }

// Do sends the request and decodes Origin's answer into reply. A read is
// retried after a lost connection or a 503; a write is sent at most once. The
// error is a [fault.Arguments] or a [*fault.Failure].
func (s *Session) Do(ctx context.Context, request *Request, reply wire.Decoder) error {
	if err := s.client.guard(request); err != nil {
		return err
	}
	answer, err := s.exchange(ctx, request)
	if request.Operation.Safe && worthRetrying(err) {
		answer, err = s.retry(ctx, request, err)
	}
	if err == nil {
		err = answer.decode(request.Operation, reply)
	}
	return s.settle(request.Operation, err)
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

// settle records what a request did, and readies its error for the caller.
func (s *Session) settle(operation *Operation, err error) error {
	failure, failed := errors.AsType[*fault.Failure](err)
	if failed {
		failure.Message = s.redact(failure.Message)
		failure.RequestID = s.redact(failure.RequestID)
		failure.MayHaveApplied = failure.MayHaveApplied && !operation.Safe
	}
	if !operation.Safe && (err == nil || failed && failure.MayHaveApplied) {
		s.wrote.Store(true)
	}
	return err
}

// exchange makes one attempt, and returns a successful answer.
func (s *Session) exchange(ctx context.Context, request *Request) (answer, error) {
	req, err := s.build(ctx, request)
	if err != nil {
		return answer{}, err
	}
	response, err := s.client.transport.RoundTrip(req)
	if err != nil {
		return answer{}, connectionFailure(ctx, err)
	}
	defer response.Body.Close()
	return s.receive(ctx, response)
}

func (s *Session) build(ctx context.Context, request *Request) (*http.Request, error) {
	var body io.Reader
	if request.Body != nil {
		w := wire.GetWriter()
		w.Widen()
		request.Body(w)
		// A copy, because the transport may read it after the answer is in.
		body = bytes.NewReader(bytes.Clone(w.Buf))
		w.Release()
	}
	req, err := request.Build(s.client.server, body)
	if err != nil {
		return nil, fault.New(fault.InvalidArgument, "cannot build the request for %s: %v", request.Operation.ID, err)
	}
	for _, p := range request.Path {
		p.respell(req.URL)
	}
	if !request.Operation.Safe {
		forbidReplay(req)
	}
	req.Header["Authorization"] = s.authorization[:]
	req.Header["X-Request-Id"] = s.requestID[:]
	req.Header["User-Agent"] = s.client.userAgent
	if s.traceparent[0] != "" {
		req.Header["Traceparent"] = s.traceparent[:]
	}
	return req.WithContext(ctx), nil
}

// forbidReplay gives a request a body that cannot be read twice. Otherwise
// net/http sends it again after an HTTP/2 reset, which does not promise that the
// first went unprocessed.
func forbidReplay(req *http.Request) {
	if req.GetBody = nil; req.Body == nil {
		req.Body = io.NopCloser(http.NoBody)
	}
}

// NameScope adds the operation's scopes to err if it is a refusal. It is for
// the operations that a tool needs only sometimes, whose scopes a caller cannot
// learn from the tool's own.
func NameScope(operation *Operation, err error) error {
	if failure, ok := errors.AsType[*fault.Failure](err); ok && failure.Code == fault.PermissionDenied {
		for _, scope := range operation.Scopes {
			failure.Message += fmt.Sprintf(" (%s needs the scope %s)", operation.ID, scope)
		}
	}
	return err
}
