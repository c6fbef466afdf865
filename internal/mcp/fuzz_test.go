package mcp_test

import (
	"bytes"
	"context"
	"encoding/json"
	"net/http"
	"strings"
	"testing"
	"unicode/utf8"

	"origin-mcp/internal/mcp"
	"origin-mcp/internal/wire"
)

type echoTools struct{ t *testing.T }

func (echoTools) List(out *wire.Writer) { out.Raw("[]") }

func (e echoTools) Call(_ context.Context, call mcp.Call, out *wire.Writer) *mcp.Error {
	if len(call.Arguments) > 0 && !json.Valid(call.Arguments) {
		e.t.Errorf("a tool got the arguments %q", call.Arguments)
	}
	if string(call.Name) != "echo" {
		return mcp.InvalidParams("unknown tool " + string(call.Name))
	}
	out.Key("content").Raw("[]")
	return nil
}

// FuzzRespond holds the reader to encoding/json's idea of what is JSON, and every
// reply to being one line of JSON-RPC.
func FuzzRespond(f *testing.F) {
	const meta = `"_meta":{"io.modelcontextprotocol/protocolVersion":"2026-07-28","io.modelcontextprotocol/clientCapabilities":{}}`
	for _, seed := range []string{
		`{"jsonrpc":"2.0","id":0,"method":"initialize","params":{"protocolVersion":"2025-11-25"}}`,
		`{"jsonrpc":"2.0","id":"\ud800","method":"tools\/call","params":{"name":"\u0065cho","arguments":{"a":[1.5e3,null]},` + meta + `}}`,
		`[{"jsonrpc":"2.0","id":-1,"method":"tools/list"}, {"jsonrpc":"2.0","method":"notifications/cancelled","params":{"requestId":-1}},7]`,
		`{"jsonrpc":"2.0","id":null,"error":{}}`, `{"id":1,"id":2}`, `{"params":{"_meta":3},}`, "\uFEFF{}", "[]", "[1,]", "{} x", "\xff", "",
		strings.Repeat("[", 100), `"` + strings.Repeat(`{\"`, 100) + `"`,
	} {
		for _, version := range []string{"", "2025-06-18", "2026-07-28", "\xff"} {
			f.Add([]byte(seed), version)
		}
	}
	server := mcp.NewServer("test", "1", "")
	f.Fuzz(func(t *testing.T, data []byte, version string) {
		packet := mcp.Parse(data)
		var out, streamed wire.Writer
		status := server.Respond(t.Context(), &packet, mcp.Header{Version: version, Method: "tools/call", Name: "echo"}, echoTools{t}, &out)
		if (status == http.StatusAccepted) != (len(out.Buf) == 0) {
			t.Errorf("status %d with the reply %q", status, out.Buf)
		}
		server.NewStream(func(func(*wire.Writer)) {}).Accept(t.Context(), &packet)(echoTools{t}, &streamed)
		checkReply(t, streamed.Buf)

		code := checkReply(t, out.Buf)
		switch valid := utf8.Valid(data) && json.Valid(bytes.TrimPrefix(data, []byte("\uFEFF"))); {
		case valid && code == mcp.CodeParse:
			t.Errorf("JSON was refused as unreadable: %s", out.Buf)
		case !valid && code != mcp.CodeParse && code != mcp.CodeInvalidRequest:
			t.Errorf("what is not JSON got the reply %q", out.Buf)
		}
	})
}

// checkReply returns the code of a reply that is a lone error, and otherwise 0.
func checkReply(t *testing.T, reply []byte) (code int) {
	if len(reply) == 0 {
		return 0
	}
	batch := reply[0] == '['
	if !batch {
		reply = []byte("[" + string(reply) + "]")
	}
	var messages []struct {
		JSONRPC    string
		ID, Result json.RawMessage
		Error      *struct{ Code int }
	}
	if err := json.Unmarshal(reply, &messages); err != nil || !utf8.Valid(reply) || bytes.ContainsAny(reply, "\r\n") {
		t.Fatalf("not one line of JSON: %q (%v)", reply, err)
	}
	for _, m := range messages {
		if m.JSONRPC != "2.0" || (m.Result == nil) == (m.Error == nil) || m.Result != nil && m.ID == nil || string(m.ID) == "null" {
			t.Errorf("not JSON-RPC: %s", reply)
		}
		if m.Error != nil && !batch {
			code = m.Error.Code
		}
	}
	return code
}
