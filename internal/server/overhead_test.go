package server_test

import (
	"context"
	"io"
	"net/http"
	"strings"
	"testing"

	"origin-mcp/internal/tool"
	"origin-mcp/internal/wire"
)

// A sink is a ResponseWriter that keeps only the status.
type sink struct {
	header http.Header
	status int
}

func (s *sink) Header() http.Header         { return s.header }
func (s *sink) WriteHeader(status int)      { s.status = status }
func (s *sink) Write(p []byte) (int, error) { return len(p), nil }

// BenchmarkOverhead measures what the server adds to net/http and to a tool's
// own work, logging included, for a known token as long as a real one.
func BenchmarkOverhead(b *testing.B) {
	idle := []tool.Tool{{
		Name: "idle", Toolsets: []string{tool.DefaultToolset}, ReadOnly: true, Arguments: newAnyArguments,
		Run: func(context.Context, *tool.Call) (tool.Result, error) {
			return tool.Result{Value: wire.Raw(`{"name":"web"}`)}, nil
		},
	}}
	for name, c := range map[string]struct {
		tools []tool.Tool
		body  string
	}{"list": {nil, list}, "call": {idle, callWith(1, "idle", `{"owner":"acme","name":"web"}`)}} {
		b.Run(name, func(b *testing.B) {
			r, _ := build(b, func(s *settings) { s.Catalog, s.LogTo = c.tools, io.Discard })
			r.url = "http://127.0.0.1:8080/mcp"
			request := r.request(c.body, as(strings.Repeat("t", 600))...)
			body, w := strings.NewReader(""), &sink{header: http.Header{}}
			request.Body = io.NopCloser(body)
			b.ReportAllocs()
			for b.Loop() {
				body.Reset(c.body)
				r.server.Handler().ServeHTTP(w, request)
			}
			equal(b, "status", w.status, http.StatusOK)
		})
	}
}
