package tool_test

import (
	"bytes"
	"encoding/json"
	"errors"
	"io"
	"net/http"
	"os"
	"slices"
	"sync"
	"testing"

	"origin-mcp/generated/tools"
	"origin-mcp/internal/hooks"
	"origin-mcp/internal/origin"
	"origin-mcp/internal/test/tooltest"
	"origin-mcp/internal/tool"
)

// These tests run the generated handlers in process, which is what lets the
// fuzzer see their coverage. Package e2e runs them through the binaries.

var allTools = sync.OnceValue(func() []tool.Tool {
	h, err := hooks.New(hooks.Config{CommitAuthor: "Agent <agent@example.com>"})
	if err != nil {
		panic(err)
	}
	return tools.All(h)
})

func find(t *testing.T, name string) *tool.Tool {
	t.Helper()
	i := slices.IndexFunc(allTools(), func(candidate tool.Tool) bool { return candidate.Name == name })
	if i < 0 {
		t.Fatalf("there is no tool %s", name)
	}
	return &allTools()[i]
}

// A cannedOrigin gives every request the same reply, and notes what was sent.
type cannedOrigin struct {
	reply []byte

	mu sync.Mutex
	// requests are each a method, a path from /v1/origin on, and any body.
	requests []string
	bodies   [][]byte
}

func (o *cannedOrigin) RoundTrip(r *http.Request) (*http.Response, error) {
	line := r.Method + " " + r.URL.RequestURI()[len("/v1/origin"):]
	o.mu.Lock()
	defer o.mu.Unlock()
	if r.Body != nil {
		body, err := io.ReadAll(r.Body)
		if err != nil {
			return nil, err
		}
		if len(body) > 0 {
			line, o.bodies = line+" "+string(body), append(o.bodies, body)
		}
	}
	o.requests = append(o.requests, line)
	return &http.Response{StatusCode: http.StatusOK, ContentLength: -1, Body: io.NopCloser(bytes.NewReader(o.reply))}, nil
}

func (o *cannedOrigin) run(t *testing.T, target *tool.Tool, arguments []byte) ([]byte, error) {
	t.Helper()
	client, err := origin.New(origin.Config{URL: "http://127.0.0.1", Transport: o})
	if err != nil {
		t.Fatal(err)
	}
	result, err := tooltest.Run(t.Context(), target, client, arguments)
	if err == nil && !json.Valid(result) {
		t.Fatalf("%s wrote %q, which is not JSON", target.Name, result)
	}
	return result, err
}

// A trial is a tool or view, with arguments for it.
type trial struct {
	tool      *tool.Tool
	arguments []byte
}

// trials are the examples in tools.yaml.
var trials = sync.OnceValue(func() (all []trial) {
	var examples []struct {
		Tool      string
		Arguments json.RawMessage
	}
	text, err := os.ReadFile("../../generated/examples.json")
	if err := errors.Join(err, json.Unmarshal(text, &examples)); err != nil {
		panic(err)
	}
	for _, example := range examples {
		i := slices.IndexFunc(allTools(), func(candidate tool.Tool) bool { return candidate.Name == example.Tool })
		all = append(all, trial{&allTools()[i], example.Arguments})
	}
	return all
})
