// Command mcpgo serves the timed tools on mark3labs/mcp-go.
package main

import (
	"context"
	"encoding/json"

	"github.com/mark3labs/mcp-go/mcp"
	"github.com/mark3labs/mcp-go/server"

	"origin-mcp/internal/test/bench/peers/forge"
)

func main() { forge.Main(serve) }

func serve(peer forge.Peer) error {
	var tools []forge.Definition[mcp.ToolAnnotation]
	if err := json.Unmarshal(peer.Listing, &tools); err != nil {
		return err
	}
	s := server.NewMCPServer("mcp-go", "1", server.WithToolCapabilities(false))
	for _, listed := range tools {
		s.AddTool(mcp.Tool{
			Name: listed.Name, Description: listed.Description, Annotations: listed.Annotations,
			RawInputSchema: listed.InputSchema, RawOutputSchema: listed.OutputSchema,
		}, adapt(peer.Handler(listed.Name)))
	}
	if peer.Stdio {
		return server.ServeStdio(s)
	}
	return forge.Serve(server.NewStreamableHTTPServer(s, server.WithStateLess(true), server.WithDisableStreaming(true)))
}

func adapt(run forge.Handler) server.ToolHandlerFunc {
	return func(ctx context.Context, request mcp.CallToolRequest) (*mcp.CallToolResult, error) {
		result, err := run(ctx, request.Header.Get("Authorization"), request.Params.RawArguments)
		if err != nil {
			return nil, err
		}
		return mcp.NewToolResultStructuredOnly(result), nil
	}
}
