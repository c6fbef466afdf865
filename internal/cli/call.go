package cli

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"math"

	"origin-mcp/internal/mcp"
	"origin-mcp/internal/server"
	"origin-mcp/internal/wire"
)

type callCommand struct {
	Tool      string     `arg:"" predictor:"tool" help:"The tool to run."`
	Arguments []string   `arg:"" optional:"" sep:"none" help:"key=value pairs, or one JSON object, or - to read that from stdin."`
	Server    localFlags `embed:""`
}

func (*callCommand) Help() string {
	return `It uses the same credential as stdio, and asks for no confirmation. A dotted key sets a member of an object, and a list takes its key once for each item. The exit status is 1 if the tool fails, and 2 if the arguments are wrong.

Examples:

	origin-mcp call get_file_contents owner=acme name=web path=README.md
	origin-mcp call update_pull_request_labels owner=acme name=web number=7 labels=bug labels=ui
	origin-mcp call commit_files - < change.json`
}

// A toolResult is what MCP would send a client.
type toolResult struct {
	IsError bool
	Content []struct {
		Text string `json:"text,omitempty"`
		picture
	}
	StructuredContent json.RawMessage
}

type picture struct {
	MIMEType string `json:"mimeType"`
	Data     string `json:"data"`
}

func (c *callCommand) Run(ctx context.Context, system System) error {
	s, err := c.Server.open(func(config *server.Config) {
		// No client stands between this and its reader.
		config.MaxResult = cmp.Or(config.MaxResult, math.MaxInt32)
		config.Confirm = server.ConfirmNever
	})
	if err != nil {
		return err
	}
	system.interruptIfKilled(s)
	t, err := s.Catalog.Find(c.Tool)
	if err != nil {
		return usageError{err}
	}
	arguments, err := readArguments(c.Arguments, t, system.Stdin)
	if err != nil {
		return usageError{err}
	}
	source, err := c.Server.source(s)
	if err != nil {
		return err
	}

	var out wire.Writer
	out.BeginObject()
	if refusal := s.ToolsFor(source)().Call(ctx, mcp.Call{Name: []byte(c.Tool), Arguments: arguments}, &out); refusal != nil {
		return usageError{refusal}
	}
	out.EndObject()
	var result toolResult
	if err := json.Unmarshal(out.Buf, &result); err != nil {
		return err
	}
	if result.StructuredContent == nil {
		return printJSON(system.Stdout, struct {
			Result json.RawMessage `json:"result"`
			Image  picture         `json:"image"`
		}{json.RawMessage(result.Content[0].Text), result.Content[1].picture})
	}
	if err := printJSON(system.Stdout, result.StructuredContent); err != nil || !result.IsError {
		return err
	}
	return errors.New(result.Content[0].Text)
}
