// Package result writes what a tool produced, or how it failed, as the members
// of an MCP tool result. Every result passes through it.
package result

import (
	"bytes"
	"encoding/base64"
	"fmt"
	"strings"

	"origin-mcp/internal/edit/chunk"
	"origin-mcp/internal/fault"
	"origin-mcp/internal/tool"
	"origin-mcp/internal/tool/hidden"
	"origin-mcp/internal/wire"
)

// Success writes object, which has been through [Safe], both as text and as structured
// content. With an image, that takes the structured content's place.
func Success(out *wire.Writer, object []byte, image *tool.Image) {
	out.Expect(len(out.Buf) + 5*len(object)/2) // Twice, and once with more escapes.
	beginContent(out, object)
	if image == nil {
		endContent(out, object)
		return
	}
	out.BeginObject()
	out.Key("type").String("image")
	out.Key("mimeType").String(image.MIMEType)
	out.Key("data")
	out.Buf = append(base64.StdEncoding.AppendEncode(append(out.Buf, '"'), image.Data), '"')
	out.EndObject()
	out.EndArray()
}

// Failure writes a failed call's result, with a message of at most room bytes.
func Failure(out *wire.Writer, failure fault.Failure, requestID string, room int) {
	var data wire.Writer
	data.BeginObject()
	var text []byte
	if hidden.In([]byte(failure.Message)) {
		data.Key("warning").String(hidden.Warning)
		text = []byte(hidden.Warning + "\n")
	}
	failure.Message = Shorten(failure.Message, room)
	data.Key("data").BeginObject()
	data.Key("category").String(string(failure.Code.Category()))
	data.Key("message").String(failure.Error())
	data.Key("requestId").String(requestID)
	if failure.RetryAfterSeconds > 0 {
		data.Key("retryAfterSeconds").Int(failure.RetryAfterSeconds)
	}
	if limit := failure.RateLimit; limit != nil {
		data.Key("rateLimit").BeginObject()
		data.Key("limit").String(limit.Limit)
		data.Key("remaining").String(limit.Remaining)
		data.Key("reset").String(limit.Reset)
		data.EndObject()
	}
	data.EndObject()
	data.EndObject()

	text = fmt.Appendf(text, "%v (request ID: %s)", &failure, requestID)
	out.Key("isError").Bool(true)
	beginContent(out, bytes.ToValidUTF8(text, replacement))
	endContent(out, bytes.ToValidUTF8(data.Buf, replacement))
}

// Shorten spells out a message's hidden characters, and drops its middle if it
// takes more than room bytes of a result. Its start says what went wrong, and its
// end what to do.
func Shorten(message string, room int) string {
	const gap, tail = " […] ", 200
	message = string(hidden.Spell([]byte(message)))
	if len(chunk.Fit(message, room)) == len(message) {
		return message
	}
	end := strings.ToValidUTF8(message[max(len(message)-tail, 0):], "")
	return chunk.Fit(message, room-chunk.Size(end)-len(gap)) + gap + end
}

func beginContent(out *wire.Writer, text []byte) {
	out.Raw(`"content":[{"type":"text","text":`)
	out.Buf = append(wire.AppendQuotedBytes(out.Buf, text), '}')
}

func endContent(out *wire.Writer, structured []byte) {
	out.Buf = append(append(out.Buf, `],"structuredContent":`...), structured...)
}
