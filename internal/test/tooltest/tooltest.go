// Package tooltest runs a generated tool by itself, without the server's chain.
package tooltest

import (
	"context"

	"origin-mcp/internal/origin"
	"origin-mcp/internal/tool"
	"origin-mcp/internal/tool/input"
	"origin-mcp/internal/wire"
)

// Run reads the arguments, runs the tool and returns its whole result as JSON.
func Run(ctx context.Context, t *tool.Tool, client *origin.Client, arguments []byte) ([]byte, error) {
	call := &tool.Call{Tool: t, JSON: arguments, Origin: client.Session("token", ""), Arguments: t.Arguments()}
	defer call.Origin.Close()
	if err := input.Parse(arguments, call.Arguments); err != nil {
		return nil, err
	}
	result, err := t.Run(ctx, call)
	if err != nil {
		return nil, err
	}
	var out wire.Writer
	result.Value.Encode(&out)
	return out.Buf, nil
}
