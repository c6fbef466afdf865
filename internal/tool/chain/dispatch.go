// Package chain runs a tool for a caller: with that caller's token, within
// the deadline, and on the record. Every transport's calls go through it.
package chain

import (
	"cmp"
	"context"
	"errors"
	"net/http"
	"time"

	"origin-mcp/internal/fault"
	"origin-mcp/internal/mcp"
	"origin-mcp/internal/origin"
	"origin-mcp/internal/server/telemetry"
	"origin-mcp/internal/tool"
	"origin-mcp/internal/tool/catalog"
	"origin-mcp/internal/tool/result"
	"origin-mcp/internal/wire"
)

// The outcomes that the log knows besides the failures' categories.
const (
	outcomeOK              = "ok"
	outcomeRefused         = "refused"
	outcomeInvalid         = "invalid_arguments"
	outcomeUnauthenticated = "unauthenticated"
	outcomeCancelled       = "cancelled"
)

// A Dispatcher is what all calls share.
type Dispatcher struct {
	Origin *origin.Client
	// Timeout bounds all the calls of one request together.
	Timeout time.Duration
	Log     *telemetry.Log
	Metrics *telemetry.Metrics
}

// A Credential is the source of one caller's tokens.
type Credential interface {
	// Token returns what to send to Origin. Its error is a *fault.Failure.
	Token(ctx context.Context) (string, error)
	// Reject is told of a token that Origin has refused, and reports whether
	// Token can give another.
	Reject(token string) bool
	// Fingerprint identifies the caller in the log.
	Fingerprint() string
}

// A Request is the [mcp.Tools] of one packet, whose calls run one at a time.
type Request struct {
	Dispatcher *Dispatcher
	catalog.View
	Credential Credential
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
	record := telemetry.Call{Tool: "unknown", Outcome: outcomeRefused, Caller: r.Credential.Fingerprint(), Start: time.Now()}
	defer r.Dispatcher.record(&record)

	t, err := r.Lookup(request.Name)
	if t != nil {
		record.Tool, record.Writes = t.Name, !t.ReadOnly
	}
	if err != nil {
		return mcp.InvalidParams(err.Error())
	}

	if r.deadline.IsZero() {
		r.deadline = record.Start.Add(r.Dispatcher.Timeout)
	}
	ctx, cancel := context.WithDeadline(ctx, r.deadline)
	defer cancel()
	call := &tool.Call{Arguments: request.Arguments, Result: wire.GetWriter()}
	defer call.Result.Release()

	secret, err := r.runSignedIn(ctx, t, call, chooseTraceparent(string(request.Traceparent), r.Traceparent))
	record.Owner, record.Name = loggable(call.Owner, secret), loggable(call.Name, secret)
	record.RequestID, record.Wrote = call.Origin.RequestID(), call.Origin.Wrote()
	r.wrote = r.wrote || record.Wrote
	if err != nil {
		return r.fail(ctx, err, &record, out)
	}
	record.Outcome = outcomeOK
	result.Success(out, call.Result.Buf, call.Image)
	return nil
}

// runSignedIn runs the tool, and once more if Origin refuses a token that can be
// replaced before anything is written. It returns the token that it last used.
func (r *Request) runSignedIn(ctx context.Context, t *tool.Tool, call *tool.Call, traceparent string) (token string, err error) {
	for range 2 {
		token, err = r.Credential.Token(ctx)
		call.Origin = r.Dispatcher.Origin.Session(token, traceparent)
		if err != nil {
			break
		}
		call.Result.Buf, call.Image = call.Result.Buf[:0], nil
		err = r.Dispatcher.run(ctx, t, call)
		if !fault.Is(err, fault.Unauthenticated) || !r.Credential.Reject(token) || call.Origin.Wrote() {
			break
		}
	}
	return token, err
}

// run confines a panic to its call.
func (d *Dispatcher) run(ctx context.Context, t *tool.Tool, call *tool.Call) (err error) {
	defer func() {
		if value := recover(); value != nil {
			d.Log.Panic(fault.Recovered(value), t.Name, call.Origin.RequestID())
			message := "origin-mcp met an internal error, which its log describes"
			if call.Origin.Wrote() {
				message += ". A write had been sent: check before you try it again"
			}
			err = &fault.Failure{Code: fault.Unknown, Message: message}
		}
	}()
	return t.Run(ctx, call)
}

// fail reports a call's error to the client, and completes its record.
func (r *Request) fail(ctx context.Context, err error, record *telemetry.Call, out *wire.Writer) *mcp.Error {
	if problems, ok := errors.AsType[fault.Arguments](err); ok {
		record.Outcome = outcomeInvalid
		return mcp.InvalidParams(problems.Error())
	}
	failure := fault.Failure{Code: fault.Unknown, Message: err.Error()}
	if cause, ok := errors.AsType[*fault.Failure](err); ok {
		failure = *cause // A copy: those who waited for one token share its failure.
	}
	record.RequestID = cmp.Or(failure.RequestID, record.RequestID)
	record.Outcome = string(failure.Code.Category())

	switch {
	case failure.Code == fault.Unauthenticated && r.Challenge && !r.wrote:
		record.Outcome = outcomeUnauthenticated
		return mcp.Refusal(http.StatusUnauthorized, "Origin no longer accepts the token: %s (request ID: %s)", failure.Message, record.RequestID)
	case failure.Code == fault.Unauthenticated && r.wrote:
		failure.Message += ". The token stopped working after something had been written: check what was done before you try again"
	case failure.Code == fault.Unauthenticated:
		failure.Message += ". The credential has expired or is wrong: `origin-mcp doctor` says how to fix it"
	case errors.Is(ctx.Err(), context.Canceled):
		record.Outcome = outcomeCancelled
	}
	result.Failure(out, &failure, record.RequestID)
	return nil
}

func (d *Dispatcher) record(call *telemetry.Call) {
	call.End = time.Now()
	d.Log.Call(call)
	d.Metrics.Call(call)
}
