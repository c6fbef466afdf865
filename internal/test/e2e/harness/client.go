package harness

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"
)

// Args are a tool's arguments, which tests must be free to get wrong.
type Args = map[string]any

// A Client is the official SDK's, with checks on everything that it receives.
type Client struct {
	Session *mcp.ClientSession
	// Process is the server, on stdio.
	Process *Process
}

// Tools returns what tools/list gives.
func (c *Client) Tools(t testing.TB) []*mcp.Tool {
	t.Helper()
	listed, err := c.Session.ListTools(t.Context(), nil)
	Must(t, err)
	return listed.Tools
}

// ToolNames returns the names in [Client.Tools].
func (c *Client) ToolNames(t testing.TB) (names []string) {
	t.Helper()
	for _, tool := range c.Tools(t) {
		names = append(names, tool.Name)
	}
	return names
}

// Call calls a tool. Whatever the outcome, it must fit the tool's outputSchema,
// and its text must agree with its structured content. Any goroutine may call it.
func (c *Client) Call(t testing.TB, tool string, args Args) *Result {
	t.Helper()
	ctx, cancel := context.WithTimeout(t.Context(), Patience)
	defer cancel()
	result := &Result{t: t, call: fmt.Sprintf("%s %.300s", tool, encode(args))}
	reply, err := c.Session.CallTool(ctx, &mcp.CallToolParams{Name: tool, Arguments: args})
	if result.Err = err; err != nil {
		return result
	}
	if err := result.read(tool, reply); err != nil {
		t.Errorf("%s: %.2000v", result.call, err)
	}
	return result
}

func encode(value any) []byte {
	text, _ := json.Marshal(value) // Tests give only what encodes.
	return text
}

// Definition returns a tool's entry in tools/list, as the compiler wrote it.
// Reading it here spares each client a listing.
func Definition(tool string) ([]byte, error) {
	return os.ReadFile(filepath.Join(Root(), "generated", "tools", "definitions", tool+".json"))
}

func (r *Result) read(tool string, reply *mcp.CallToolResult) error {
	for _, block := range reply.Content {
		switch block := block.(type) {
		case *mcp.TextContent:
			r.Text += block.Text
		case *mcp.ImageContent:
			r.Image = block
		}
	}
	if r.Image != nil {
		return nil
	}
	structured := encode(reply.StructuredContent)
	if reply.IsError {
		var content struct{ Data Failure }
		if err := json.Unmarshal(structured, &content); err != nil {
			return err
		}
		r.Failure = &content.Data
		if r.Failure.RequestID == "" || !strings.HasSuffix(r.Text, r.Failure.RequestID+")") {
			return fmt.Errorf("the text %q does not end with the request ID of %s", r.Text, structured)
		}
	} else {
		var text any
		if err := json.Unmarshal([]byte(r.Text), &text); err != nil || !reflect.DeepEqual(text, reply.StructuredContent) {
			return fmt.Errorf("the text %.300s is not the structured content %.300s", r.Text, structured)
		}
	}
	return validate(tool, "", func() ([]byte, error) { return outputSchema(tool) }, structured)
}

func outputSchema(tool string) ([]byte, error) {
	text, err := Definition(tool)
	if err != nil {
		return nil, err
	}
	// A tool that may return an image declares none.
	definition := struct{ OutputSchema json.RawMessage }{[]byte(`{"type":"object"}`)}
	err = json.Unmarshal(text, &definition)
	return definition.OutputSchema, err
}

// A Failure is the data of a result with isError.
type Failure struct {
	Category, Message, RequestID string
	RetryAfterSeconds            int
	RateLimit                    *struct{ Limit, Remaining, Reset string }
}

// A Result is a call's outcome: a success, a Failure or an Err.
type Result struct {
	t    testing.TB
	call string

	// Text is the text block, which on success is the result's JSON.
	Text    string
	Image   *mcp.ImageContent
	Failure *Failure
	// Err is a JSON-RPC or transport error.
	Err error
}

func (r *Result) String() string {
	if r.Err != nil {
		return fmt.Sprintf("%s\n=> %v", r.call, r.Err)
	}
	if r.Failure != nil {
		return fmt.Sprintf("%s\n=> %s: %s", r.call, r.Failure.Category, r.Text)
	}
	return fmt.Sprintf("%s\n=> %.1500s", r.call, r.Text)
}

// OK stops the test unless the call succeeded.
func (r *Result) OK() *Result {
	r.t.Helper()
	if r.Err != nil || r.Failure != nil {
		r.t.Fatalf("want success: %s", r)
	}
	return r
}

// As returns a successful result as a T.
func As[T any](r *Result) T {
	r.t.Helper()
	return Decode[T](r.t, r.OK().Text)
}

// Fails checks that the call failed in the category, with each part in its message.
func (r *Result) Fails(category string, parts ...string) Failure {
	r.t.Helper()
	if r.Failure == nil || r.Failure.Category != category {
		r.t.Errorf("want %s: %s", category, r)
		return Failure{}
	}
	r.mentions(r.Failure.Message, parts)
	return *r.Failure
}

// Invalid checks that the call drew JSON-RPC's -32602, with each part in its message.
func (r *Result) Invalid(parts ...string) {
	r.t.Helper()
	refusal, ok := errors.AsType[*jsonrpc.Error](r.Err)
	if !ok || refusal.Code != jsonrpc.CodeInvalidParams {
		r.t.Errorf("want invalid params: %s", r)
		return
	}
	r.mentions(refusal.Message, parts)
}

func (r *Result) mentions(message string, parts []string) {
	r.t.Helper()
	for _, part := range parts {
		if !strings.Contains(message, part) {
			r.t.Errorf("want a message with %q: %s", part, r)
		}
	}
}
