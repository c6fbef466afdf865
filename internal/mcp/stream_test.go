package mcp_test

import (
	"context"
	"strings"
	"testing"

	"origin-mcp/internal/mcp"
	"origin-mcp/internal/wire"
)

// oneTool is called whatever the name.
type oneTool func(mcp.Call) *mcp.Error

func (oneTool) List(out *wire.Writer) { out.Raw("[]") }

func (tool oneTool) Call(_ context.Context, call mcp.Call, _ *wire.Writer) *mcp.Error {
	return tool(call)
}

// A client is the far end of a stream, and gets every message in order.
type client struct {
	t        *testing.T
	stream   *mcp.Stream
	tool     oneTool
	received chan string
}

func connect(t *testing.T, tool oneTool) *client {
	c := &client{t: t, tool: tool, received: make(chan string, 10)}
	c.stream = mcp.NewServer("test", "1", "").NewStream(c.receive)
	c.send(`{"jsonrpc":"2.0","id":0,"method":"initialize","params":{"protocolVersion":"2025-11-25","capabilities":{"elicitation":{}}}}`)
	<-c.received
	return c
}

func (c *client) receive(compose func(*wire.Writer)) {
	var out wire.Writer
	if compose(&out); len(out.Buf) > 0 {
		c.received <- string(out.Buf)
	}
}

func (c *client) send(message string) {
	packet := mcp.Parse([]byte(message))
	respond := c.stream.Accept(c.t.Context(), &packet)
	go c.receive(func(out *wire.Writer) { respond(c.tool, out) })
}

func (c *client) expect(part string) {
	c.t.Helper()
	if message := <-c.received; !strings.Contains(message, part) {
		c.t.Errorf("got %s, want %s", message, part)
	}
}

func TestProgressRisesAndEndsWithItsCall(t *testing.T) {
	var last *mcp.Progress
	c := connect(t, func(call mcp.Call) *mcp.Error {
		last = call.Progress
		last.Report("one")
		last.Report("two")
		return nil
	})
	c.send(`{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{"name":"wait","_meta":{"progressToken":"p"}}}`)
	c.expect(`"method":"notifications/progress","params":{"progressToken":"p","progress":1,"message":"one"}`)
	c.expect(`"progress":2`)
	c.expect(`"id":1,"result"`)
	last.Report("late")
	c.send(`{"jsonrpc":"2.0","id":2,"method":"tools/call","params":{"name":"wait"}}`)
	c.expect(`"id":2,"result"`)
}

func TestAQuestionThatIsNotAnsweredIsNoYes(t *testing.T) {
	c := connect(t, func(call mcp.Call) *mcp.Error {
		switch answer := call.Answer(); {
		case answer == nil:
			return mcp.Ask("Merge?", "state")
		case answer.Yes:
			t.Error("the tool was told yes")
		}
		return nil
	})
	call := func(id string) {
		c.send(`{"jsonrpc":"2.0","id":` + id + `,"method":"tools/call","params":{"name":"merge"}}`)
		c.expect(`"id":"question-` + id + `","method":"elicitation/create"`)
	}
	call("1")
	c.send(`{"jsonrpc":"2.0","id":"question-1","error":{"code":-32601,"message":"no"}}`)
	c.expect(`"id":1,"result"`)

	call("2")
	c.send(`{"jsonrpc":"2.0","method":"notifications/cancelled","params":{"requestId":2}}`)
	c.expect(`"method":"notifications/cancelled","params":{"requestId":"question-2"}`)
	c.send(`{"jsonrpc":"2.0","id":"question-2","result":{"action":"accept","content":{"confirm":true}}}`)

	call("3")
	c.stream.Close()
	c.expect(`"requestId":"question-3"`)
	c.expect(`"id":3,"error"`)
}
