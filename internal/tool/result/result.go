// Package result writes what a tool produced, or how it failed, as the members
// of an MCP tool result. Every result passes through it.
package result

import (
	"encoding/base64"
	"fmt"

	"origin-mcp/internal/fault"
	"origin-mcp/internal/tool"
	"origin-mcp/internal/wire"
)

// Success writes object, which is compact JSON, both as text and as structured
// content. With an image, that takes the structured content's place.
func Success(out *wire.Writer, object []byte, image *tool.Image) {
	object = safeObject(object)
	out.Widen()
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

// Failure writes a failed call's result.
func Failure(out *wire.Writer, failure *fault.Failure, requestID string) {
	var data wire.Writer
	data.BeginObject()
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

	text, revealed := safeText(fmt.Appendf(nil, "%v (request ID: %s)", failure, requestID))
	if revealed {
		text = append([]byte(warning+"\n"), text...)
	}
	out.Key("isError").Bool(true)
	beginContent(out, text)
	endContent(out, safeObject(data.Buf))
}

func beginContent(out *wire.Writer, text []byte) {
	out.Raw(`"content":[{"type":"text","text":`)
	out.Buf = append(wire.AppendQuotedBytes(out.Buf, text), '}')
}

func endContent(out *wire.Writer, structured []byte) {
	out.Buf = append(append(out.Buf, `],"structuredContent":`...), structured...)
}
