// Package mcp speaks the Model Context Protocol for a stateless server that
// offers tools and nothing else, in the revisions 2024-11-05 to 2026-07-28.
package mcp

import (
	"context"
	"fmt"
	"net/http"

	"origin-mcp/internal/wire"
)

const (
	methodInitialize = "initialize"
	methodPing       = "ping"
	methodDiscover   = "server/discover"
	methodList       = "tools/list"
	methodCall       = "tools/call"
	methodCancelled  = "notifications/cancelled"
)

// Tools is what the sender of one packet can list and call.
type Tools interface {
	// List writes the array of the tools' definitions.
	List(out *wire.Writer)
	// Call runs a tool and writes the members of its result. An error with
	// CodeRefused becomes the reply to the whole packet, even to a batch.
	Call(ctx context.Context, call Call, out *wire.Writer) *Error
}

// A Call is a tools/call request. It points into the packet's bytes.
type Call struct {
	Name []byte
	// Arguments is JSON, and empty if there are none.
	Arguments []byte
	// Traceparent is that of _meta, unchecked.
	Traceparent []byte
	Progress    *Progress

	message *message
	modern  bool
}

// A Server answers packets. It is safe for concurrent use.
type Server struct {
	// The members of results that never change.
	info, introduction, modernMembers wire.Raw
}

// NewServer returns a Server that introduces itself with the given words.
func NewServer(name, version, instructions string) *Server {
	quote := func(s string) []byte { return wire.AppendQuoted(nil, s) }
	info := fmt.Sprintf(`{"name":%s,"version":%s}`, quote(name), quote(version))
	return &Server{
		info:          wire.Raw(info),
		introduction:  wire.Raw(fmt.Sprintf(`"capabilities":{"tools":{}},"instructions":%s`, quote(instructions))),
		modernMembers: wire.Raw(`"_meta":{"io.modelcontextprotocol/serverInfo":` + info + `}`),
	}
}

// uncached tells a modern client not to keep a result, which depends on the
// token and headers of each request.
const uncached wire.Raw = `"ttlMs":0,"cacheScope":"private"`

// Respond writes the reply to p in out, which must be empty and stays so if no
// reply is due, and returns the HTTP status for it. The end of ctx means that
// the client has gone, which cancels a call in the modern revision alone.
func (s *Server) Respond(ctx context.Context, p *Packet, header Header, tools Tools, out *wire.Writer) (status int) {
	var refusal *Error
	switch {
	case p.unreadable != nil:
		refusal = p.unreadable
	case p.batch:
		refusal = s.answerBatch(ctx, p.messages, &header, tools, out)
	default:
		refusal = s.answer(ctx, &p.messages[0], &header, tools, out)
	}
	switch {
	case refusal != nil:
		out.Buf = out.Buf[:0]
		refusal.Write(out, p.ID())
		return refusal.Status
	case len(out.Buf) == 0:
		return http.StatusAccepted
	}
	return http.StatusOK
}

func (s *Server) answerBatch(ctx context.Context, batch []message, header *Header, tools Tools, out *wire.Writer) *Error {
	if header.Version != "" && header.Version != batchVersion {
		return badRequest(CodeInvalidRequest, "only protocol version %s has batches; send the messages one at a time", batchVersion)
	}
	out.BeginArray()
	for i := range batch {
		m := &batch[i]
		var failure *Error
		if m.id != nil && (m.is(methodInitialize) || m.metaVersion != nil) {
			failure = badRequest(CodeInvalidRequest, "neither initialize nor a request of version %s can be part of a batch", modernVersion)
		} else {
			failure = s.answer(ctx, m, header, tools, out)
		}
		if failure != nil && failure.Code == CodeRefused {
			return failure
		} else if failure != nil {
			failure.Write(out, m.replyID())
		}
	}
	out.EndArray()
	if len(out.Buf) == len("[]") {
		out.Buf = out.Buf[:0]
	}
	return nil
}

// answer appends the successful reply to m, if one is due.
func (s *Server) answer(ctx context.Context, m *message, header *Header, tools Tools, out *wire.Writer) *Error {
	if invalid := m.check(); invalid != nil {
		return invalid
	}
	if m.isResponse() && header.Version == modernVersion {
		return badRequest(CodeInvalidRequest, "a client sends no responses in version %s", modernVersion)
	}
	if m.isResponse() || m.id == nil {
		return header.checkVersion()
	}
	modern, refusal := header.revision(m)
	if refusal != nil {
		return refusal
	}

	switch {
	case m.ctx != nil:
		ctx = m.ctx
	case !modern && m.callsTool():
		ctx = context.WithoutCancel(ctx)
	}
	start := len(out.Buf)
	beginReply(out, m.id)
	out.Key("result").BeginObject()
	failure := s.result(ctx, m, modern, tools, out)
	if modern {
		resultType := "complete"
		if failure != nil && failure.question != nil {
			failure.question.writeResult(out)
			resultType, failure = "input_required", nil
		}
		out.Key("resultType").String(resultType)
		out.Raw(s.modernMembers)
	}
	out.EndObject()
	out.EndObject()

	if m.cancelled() {
		out.Buf = out.Buf[:start] // A cancelled call gets no reply.
		return nil
	}
	if failure != nil {
		out.Buf = out.Buf[:start]
	}
	return failure
}

// result writes the members of a request's result.
func (s *Server) result(ctx context.Context, m *message, modern bool, tools Tools, out *wire.Writer) *Error {
	if m.badParams {
		return InvalidParams("params and params._meta must be objects")
	}
	switch method := text(m.method); {
	case string(method) == methodCall:
		return callTool(ctx, m, modern, tools, out)
	case string(method) == methodList:
		if m.cursor != nil && string(m.cursor) != `""` {
			return InvalidParams("unknown cursor: the list of tools is one page, so send none")
		}
		tools.List(out.Key("tools"))
		if modern {
			out.Raw(uncached)
		}
	case modern && string(method) == methodDiscover:
		out.Key("supportedVersions").Raw(supportedVersions)
		out.Raw(s.introduction)
		out.Raw(uncached)
	case !modern && string(method) == methodInitialize:
		if text(m.protocolVersion) == nil {
			return InvalidParams("params.protocolVersion must be a string, such as " + legacyVersions[0])
		}
		out.Key("protocolVersion").String(negotiate(m))
		out.Key("serverInfo").Raw(s.info)
		out.Raw(s.introduction)
	case !modern && string(method) == methodPing:
	default:
		unknown := &Error{Code: CodeMethodNotFound, Status: http.StatusOK,
			Message: fmt.Sprintf("unknown method %.100q; this server offers only tools", method)}
		if modern {
			unknown.Status = http.StatusNotFound
		}
		return unknown
	}
	return nil
}

// callTool returns a question only to a modern client, which calls again with the
// answer. A legacy one is asked here.
func callTool(ctx context.Context, m *message, modern bool, tools Tools, out *wire.Writer) *Error {
	call := Call{Name: text(m.name), Arguments: m.arguments, Traceparent: text(m.traceparent), Progress: m.progress(), message: m, modern: modern}
	if call.Name == nil {
		return InvalidParams("params.name must be the name of a tool")
	}
	defer call.Progress.end()
	if modern {
		m.answer = m.retriedAnswer()
	}
	for {
		failure := tools.Call(ctx, call, out)
		if failure == nil || failure.question == nil {
			return failure
		}
		if refusal := call.CannotAsk(); refusal != nil {
			return refusal
		}
		if modern {
			return failure
		}
		if m.answer, failure = m.stream.ask(ctx, failure.question); failure != nil {
			return failure
		}
	}
}
