// Package chain runs a tool for a caller. Each rule that holds for every call, on
// every transport, is one link of the chain, in a file of its own.
package chain

import (
	"context"
	"time"

	"origin-mcp/internal/auth/store"
	"origin-mcp/internal/mcp"
	"origin-mcp/internal/origin"
	"origin-mcp/internal/server/telemetry"
	"origin-mcp/internal/tool"
	"origin-mcp/internal/tool/cut"
	"origin-mcp/internal/tool/weblink"
	"origin-mcp/internal/wire"
)

// links are in order, from the client to the tool.
var links = []link{
	record,       // one line in the log, whatever happens
	deadline,     // --timeout
	signIn,       // the caller's token, renewed once; the call's budget
	guardWrites,  // none that is forbidden or cannot be logged; a failure names those made
	containPanic, // a bug ends one call, not the server
	resume,       // a pageToken from a cut result becomes the arguments that made it
	expandLink,   // a pasted url becomes the arguments that it stands for
	parse,        // JSON becomes validated arguments
	allow,        // --repos
	confirm,      // --confirm server: the person is asked
	fit,          // the result is encoded, and cut to --max-result
}

// A link does its part of a call, and has next do the rest.
type link func(next handler) handler

type handler func(context.Context, *call) error

var run = func() handler {
	run := runTool
	for i := range links {
		run = links[len(links)-1-i](run)
	}
	return run
}()

func runTool(ctx context.Context, c *call) (err error) {
	c.result, err = c.Tool.Run(tool.WithCaller(ctx, &c.caller), &c.Call)
	return err
}

// A call is a tool's call, with what only the links know of it.
type call struct {
	tool.Call
	request     *Request
	message     mcp.Call
	caller      tool.Caller
	traceparent string
	// token is the one that the call last used.
	token string
	// cursor says how to make the result again, and where its piece starts.
	cursor cut.Cursor
	// confirmed outlasts a renewal of the token, which the spent answer would not.
	confirmed bool
	record    telemetry.Call

	// result is what the tool returned, and piece the JSON that the client gets of it.
	result tool.Result
	piece  *wire.Writer
}

// A Dispatcher is what all calls share.
type Dispatcher struct {
	Origin *origin.Client
	// Lookup returns what answers for a pasted link, as the session's caller.
	Lookup func(*origin.Session) weblink.Lookup
	// Timeout bounds all the calls of one request together.
	Timeout time.Duration
	// MaxResult bounds the text of each result, in bytes, unless it is zero.
	MaxResult int
	// Questions keeps those that were put to a person. If it is nil, none is asked.
	Questions store.Store
	// DescribePull returns the lines by which a question names a pull request.
	DescribePull func(ctx context.Context, session *origin.Session, owner, name string, number int64) ([]string, error)
	Log          *telemetry.Log
	Metrics      *telemetry.Metrics
}
