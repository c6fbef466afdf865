package mcp

import (
	"fmt"
	"net/http"
	"strings"

	"origin-mcp/internal/wire"
)

// The error codes of JSON-RPC and MCP.
const (
	CodeParse              = -32700
	CodeInvalidRequest     = -32600
	CodeMethodNotFound     = -32601
	CodeInvalidParams      = -32602
	CodeHeaderMismatch     = -32020
	CodeMissingCapability  = -32021
	CodeUnsupportedVersion = -32022
)

// CodeRefused is this server's own. MCP asks that such codes lie outside the
// range that JSON-RPC reserves, -32768 to -32000.
const CodeRefused = -31000

// An Error is a JSON-RPC error.
type Error struct {
	Code int64
	// Message holds every detail, since clients hide the data member.
	Message string
	// Status is the HTTP status of a reply that holds this error alone.
	Status int
	// requested is the version that a CodeUnsupportedVersion is about.
	requested string
	// question is set by [Ask], whose result is no failure.
	question *question
}

func (e *Error) Error() string { return e.Message }

// Refusal returns an error that turns a whole packet away, for a reason that
// the HTTP status names.
func Refusal(status int, format string, values ...any) *Error {
	return &Error{Code: CodeRefused, Message: fmt.Sprintf(format, values...), Status: status}
}

// InvalidParams returns the error for an unknown tool or bad arguments. It
// travels with HTTP 200, because clients take any other status for a broken
// transport and keep the message from the model.
func InvalidParams(message string) *Error {
	return &Error{Code: CodeInvalidParams, Message: message, Status: http.StatusOK}
}

func badRequest(code int64, format string, values ...any) *Error {
	return &Error{Code: code, Message: fmt.Sprintf(format, values...), Status: http.StatusBadRequest}
}

// Write writes the error as the reply to the request with the given id. With no
// id the member is left out: some clients reject a null one.
func (e *Error) Write(out *wire.Writer, id []byte) {
	beginReply(out, id)
	out.Key("error").BeginObject()
	out.Key("code").Int(e.Code)
	out.Key("message").String(strings.ToValidUTF8(e.Message, "\uFFFD"))
	if e.Code == CodeUnsupportedVersion {
		out.Key("data").BeginObject()
		out.Key("supported").Raw(supportedVersions)
		out.Key("requested").String(strings.ToValidUTF8(e.requested, "\uFFFD"))
		out.EndObject()
	}
	if e.Code == CodeMissingCapability {
		out.Key("data").Raw(`{"requiredCapabilities":{"elicitation":{"form":{}}}}`)
	}
	out.EndObject()
	out.EndObject()
}

func beginReply(out *wire.Writer, id []byte) {
	out.BeginObject()
	out.Buf = append(out.Buf, `"jsonrpc":"2.0"`...)
	if id != nil {
		out.Buf = append(append(out.Buf, `,"id":`...), id...)
	}
}
