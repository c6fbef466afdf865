package e2e

import (
	"context"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"origin-mcp/internal/test/e2e/harness"
)

func TestAWaitReportsProgressOnStdio(t *testing.T) {
	for _, revision := range []string{"2025-11-25", "2026-07-28"} {
		t.Run(revision, func(t *testing.T) {
			w := newWorld(t)
			ci, sha := w.installation(), w.commit("main", nil)
			ci.post(sha, "test", "in_progress")
			reports := make(chan *mcp.ProgressNotificationParams, 99)
			local := w.local(revision, "", &mcp.ClientOptions{ProgressNotificationHandler: func(_ context.Context, request *mcp.ProgressNotificationClientRequest) {
				reports <- request.Params
			}})

			params := &mcp.CallToolParams{Name: "checks_read", Arguments: args{"owner": "acme", "name": w.name, "sha": sha, "waitSeconds": 30}}
			params.SetProgressToken("wait")
			var result *mcp.CallToolResult
			ended := make(chan error, 1)
			go func() {
				var err error
				result, err = local.client.Session.CallTool(t.Context(), params)
				ended <- err
			}()
			select {
			case err := <-ended:
				t.Fatalf("the call ended with no report: %+v, %v", result, err)
			case report := <-reports:
				if report.ProgressToken != "wait" || report.Progress != 1 || report.Message != "Waiting for 1 of 1 checks" {
					t.Errorf("got %+v", report)
				}
			}
			ci.post(sha, "test", "success")
			harness.Must(t, <-ended)
			harness.Match(t, result.Content[0].(*mcp.TextContent).Text, `{"rollupStatus":"success"}`)
		})
	}
}
