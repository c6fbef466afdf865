// Command gosdk serves the timed tools on modelcontextprotocol/go-sdk.
package main

import (
	"context"
	"encoding/json"
	"net/http"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"origin-mcp/internal/test/bench/peers/forge"
)

func main() { forge.Main(serve) }

func serve(peer forge.Peer) error {
	var tools []forge.Definition[*mcp.ToolAnnotations]
	if err := json.Unmarshal(peer.Listing, &tools); err != nil {
		return err
	}
	server := mcp.NewServer(&mcp.Implementation{Name: "go-sdk", Version: "1"}, nil)
	for _, listed := range tools {
		tool := &mcp.Tool{Name: listed.Name, Description: listed.Description, InputSchema: listed.InputSchema, Annotations: listed.Annotations}
		if listed.OutputSchema != nil {
			tool.OutputSchema = listed.OutputSchema
		}
		// The generic mcp.AddTool would also validate each result, at a cost.
		server.AddTool(tool, adapt(peer.Handler(listed.Name)))
	}
	if peer.Stdio {
		return server.Run(context.Background(), &mcp.StdioTransport{})
	}
	options := &mcp.StreamableHTTPOptions{Stateless: true, JSONResponse: true}
	return forge.Serve(mcp.NewStreamableHTTPHandler(func(*http.Request) *mcp.Server { return server }, options))
}

func adapt(run forge.Handler) mcp.ToolHandler {
	return func(ctx context.Context, request *mcp.CallToolRequest) (*mcp.CallToolResult, error) {
		result, err := run(ctx, request.Extra.Header.Get("Authorization"), request.Params.Arguments)
		if err != nil {
			return nil, err
		}
		text, err := json.Marshal(result)
		return &mcp.CallToolResult{Content: []mcp.Content{&mcp.TextContent{Text: string(text)}}, StructuredContent: result}, err
	}
}
