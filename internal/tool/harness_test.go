package tool_test

import (
	"bytes"
	"encoding/json"
	"io"
	"net/http"
	"slices"
	"sync"
	"testing"

	"origin-mcp/generated/tools"
	"origin-mcp/internal/hooks"
	"origin-mcp/internal/origin"
	"origin-mcp/internal/test/tooltest"
	"origin-mcp/internal/tool"
	"origin-mcp/internal/wire"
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

// A schema is as much of an input schema as making up arguments takes.
type schema struct {
	Type       string
	Enum       []string
	Properties map[string]schema
	Required   []string
	Items      *schema
}

// example returns a value with just what the schema requires.
func (s schema) example() json.RawMessage {
	var out []byte
	switch {
	case s.Enum != nil:
		out = wire.AppendQuoted(nil, s.Enum[0])
	case s.Type == "object":
		members := map[string]json.RawMessage{}
		for _, name := range s.Required {
			members[name] = s.Properties[name].example()
		}
		out, _ = json.Marshal(members)
	case s.Type == "array":
		out = slices.Concat([]byte("["), s.Items.example(), []byte("]"))
	default:
		out = []byte(map[string]string{"string": `"0123456789012345678901234567890123456789"`, "integer": "1", "boolean": "true"}[s.Type])
	}
	return out
}

// A trial is a tool or view, with arguments for it.
type trial struct {
	tool      *tool.Tool
	arguments []byte
}

// oneOfSeveral holds what tools need beyond what their schemas can require.
var oneOfSeveral = map[string]string{
	"search_pull_requests":           `{"owner":"acme"}`,
	"pull_request_read threads":      `{"threadIds":["cth_1"]}`,
	"create_pull_request":            `{"parentPullNumber":2}`,
	"update_pull_request_base":       `{"base":"main"}`,
	"request_pull_request_reviewers": `{"users":["user_1"]}`,
	"remove_pull_request_reviewers":  `{"users":["user_1"]}`,
	"checks_read":                    `{"number":1}`,
	"commit_files":                   `{"files":[{"path":"a/b","replacements":[{"oldText":"h","newText":"H"}]}]}`,
	"add_comment_reaction":           `{"emoji":"✅"}`,
	"remove_comment_reaction":        `{"emoji":"✅"}`,
	"grant_repository_access":        `{"user":"user_1"}`,
	"revoke_repository_access":       `{"user":"user_1"}`,
}

var trials = sync.OnceValue(func() (all []trial) {
	for i := range allTools() {
		target := &allTools()[i]
		var definition struct{ InputSchema schema }
		if err := json.Unmarshal([]byte(target.Definition), &definition); err != nil {
			panic(err)
		}
		views := definition.InputSchema.Properties["view"].Enum
		if views == nil {
			views = []string{""}
		}
		for _, view := range views {
			var arguments map[string]json.RawMessage
			_ = json.Unmarshal(definition.InputSchema.example(), &arguments)
			key := target.Name
			if view != "" {
				key, arguments["view"] = key+" "+view, wire.AppendQuoted(nil, view)
			}
			_ = json.Unmarshal([]byte(oneOfSeveral[key]), &arguments)
			data, _ := json.Marshal(arguments)
			all = append(all, trial{target, data})
		}
	}
	return all
})
