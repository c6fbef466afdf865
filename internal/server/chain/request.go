package chain

import (
	"cmp"
	"context"
	"errors"
	"net/http"
	"time"

	"origin-mcp/internal/fault"
	"origin-mcp/internal/mcp"
	"origin-mcp/internal/server/telemetry"
	"origin-mcp/internal/tool"
	"origin-mcp/internal/tool/catalog"
	"origin-mcp/internal/tool/result"
	"origin-mcp/internal/wire"
)

// A Request is the [mcp.Tools] of one packet, whose calls run one at a time.
type Request struct {
	Dispatcher *Dispatcher
	catalog.View
	Credential Credential
	// Author returns the caller's own identity for commits. It may be, or return, nil.
	Author func() *tool.Identity
	// Team is nil unless the caller has signed in with OAuth.
	Team *tool.Team
	// Traceparent is the transport's, unchecked.
	Traceparent string
	// Challenge says that the client can renew its token and send the request
	// again. It is then told to, with a 401, unless something has been written.
	Challenge bool

	deadline time.Time
	wrote    bool
}

// Call implements [mcp.Tools].
func (r *Request) Call(ctx context.Context, request mcp.Call, out *wire.Writer) *mcp.Error {
	t, err := r.Lookup(request.Name)
	c := &call{
		Call:        tool.Call{Tool: t, JSON: request.Arguments},
		request:     r,
		message:     request,
		caller:      tool.Caller{MaxResult: r.Dispatcher.MaxResult, Author: r.Author, Team: r.Team},
		traceparent: chooseTraceparent(string(request.Traceparent), r.Traceparent),
		record:      telemetry.Call{Tool: "unknown", Caller: r.Credential.Fingerprint(), Start: time.Now()},
		piece:       wire.GetWriter(),
	}
	defer c.piece.Release()
	if request.Progress != nil {
		c.caller.Progress = request.Progress.Report
	}
	if t != nil {
		c.record.Tool, c.record.Writes = t.Name, !t.ReadOnly
	}
	if err != nil {
		c.end(outcomeRefused)
		return mcp.InvalidParams(err.Error())
	}
	if err := run(ctx, c); err != nil {
		return c.fail(err, out)
	}
	result.Success(out, c.piece.Buf, c.result.Image)
	return nil
}

// fail reports a call's error to the client.
func (c *call) fail(err error, out *wire.Writer) *mcp.Error {
	if reply, ok := errors.AsType[*mcp.Error](err); ok {
		return reply
	}
	if problems, ok := errors.AsType[fault.Arguments](err); ok {
		return mcp.InvalidParams(result.Shorten(problems.Error(), c.caller.Room()))
	}
	failure := failureOf(err)
	switch {
	case c.challenges(failure):
		return mcp.Refusal(http.StatusUnauthorized, "Origin no longer accepts the token: %s (request ID: %s)", failure.Message, c.record.RequestID)
	case failure.Code == fault.Unauthenticated && c.request.wrote:
		failure.Message += ". The token stopped working after something had been written: check what was done before you try again"
	case failure.Code == fault.Unauthenticated:
		failure.Message += ". The credential has expired or is wrong: `origin-mcp doctor` says how to fix it"
	}
	result.Failure(out, failure, cmp.Or(failure.RequestID, c.record.RequestID), c.caller.Room())
	return nil
}

// challenges reports whether the failure is to be a 401.
func (c *call) challenges(failure fault.Failure) bool {
	return failure.Code == fault.Unauthenticated && c.request.Challenge && !c.request.wrote
}

// failureOf returns a copy, since those who waited for one token share its failure.
func failureOf(err error) fault.Failure {
	if failure, ok := errors.AsType[*fault.Failure](err); ok {
		return *failure
	}
	return fault.Failure{Code: fault.Unknown, Message: err.Error()}
}
