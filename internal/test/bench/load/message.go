// Package load calls an MCP server, over HTTP or stdio, and checks every reply.
// It uses no SDK, so that the callers leave the machine to the server.
package load

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
)

const protocolVersion = "2025-06-18"

// firstID is the id of the first caller's requests. The others count on from
// it, all with as many digits.
const firstID = 100000

// A Request is a JSON-RPC request, as the first caller sends it.
type Request []byte

// ListTools returns a tools/list request.
func ListTools() Request { return request("tools/list", []byte("{}")) }

// CallTool returns a tools/call request.
func CallTool(name string, arguments []byte) Request {
	return request("tools/call", fmt.Appendf(nil, `{"name":%q,"arguments":%s}`, name, arguments))
}

func request(method string, params []byte) Request {
	return fmt.Appendf(nil, `{"jsonrpc":"2.0","id":%d,"method":%q,"params":%s}`, firstID, method, params)
}

// forCaller gives a request or reply of the first caller another's id.
func forCaller(message []byte, caller int) []byte {
	return bytes.Replace(message, fmt.Appendf(nil, `"id":%d`, firstID), fmt.Appendf(nil, `"id":%d`, firstID+caller), 1)
}

// A Result is that of tools/list or tools/call.
type Result struct {
	Tools             json.RawMessage
	Content           []struct{ Type, Text string }
	StructuredContent json.RawMessage
	IsError           bool
}

// Parse returns the result in a reply, or an error if it is not a success.
func Parse(reply []byte) (*Result, error) {
	var message struct{ Result *Result }
	if err := json.Unmarshal(reply, &message); err != nil {
		return nil, fmt.Errorf("%w in the reply %.300s", err, reply)
	}
	switch result := message.Result; {
	case result == nil || result.IsError:
		return nil, fmt.Errorf("the call failed: %.600s", reply)
	case len(result.Tools) == 0 && len(result.Content) == 0:
		return nil, errors.New("the result is empty")
	default:
		return result, nil
	}
}
