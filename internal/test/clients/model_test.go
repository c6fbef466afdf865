package clients

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"regexp"
	"strings"
	"sync"
	"testing"

	"github.com/tidwall/gjson"
)

// A model stands in for a maker's API. It finds our tools in the way that its
// application offers them, calls one, and then stops.
type model struct {
	URL string
	// tool is its name on our server, and arguments is JSON.
	tool, arguments string

	mu sync.Mutex
	// offered names those of our tools that the application showed it.
	offered []string
	// result is what came back of the call, once answered is set.
	result   string
	answered bool
}

func startModel(t *testing.T, tool, arguments string) *model {
	m := &model{tool: tool, arguments: arguments}
	server := httptest.NewServer(m)
	t.Cleanup(server.Close)
	m.URL = server.URL
	return m
}

func (m *model) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	body, _ := io.ReadAll(r.Body) // A broken request offers nothing, which fails the test.
	m.mu.Lock()
	defer m.mu.Unlock()
	var events []string
	switch request := gjson.ParseBytes(body); {
	case strings.HasSuffix(r.URL.Path, "/messages"):
		events = m.anthropic(request)
	case strings.HasSuffix(r.URL.Path, "/responses"):
		events = m.openAI(request)
	case strings.HasSuffix(r.URL.Path, ":streamGenerateContent"):
		events = m.gemini(request)
	default:
		http.NotFound(w, r)
		return
	}
	w.Header().Set("Content-Type", "text/event-stream")
	for _, event := range events {
		if kind := gjson.Get(event, "type"); kind.Exists() {
			fmt.Fprintf(w, "event: %s\n", kind)
		}
		fmt.Fprintf(w, "data: %s\n\n", event)
	}
}

// ourTool matches an application's name for one of our tools.
var ourTool = regexp.MustCompile(`mcp__?origin__?(\w+)`)

func (m *model) offer(text string) {
	for _, name := range ourTool.FindAllStringSubmatch(text, -1) {
		m.offered = append(m.offered, name[1])
	}
}

// answer takes in the call's result, a string or a list of blocks, if there is one.
func (m *model) answer(content gjson.Result) bool {
	if content.Exists() {
		m.answered, m.result = true, content.Str
		for _, text := range content.Get("#.text").Array() {
			m.result += text.Str
		}
	}
	return content.Exists()
}

// anthropic is told the tools' names, and must load one before it calls it.
func (m *model) anthropic(request gjson.Result) []string {
	m.offer(request.Get("messages").Raw)
	name := "mcp__origin__" + m.tool
	use := func(id, name, input string) []string {
		return anthropicEvents(id, "tool_use", fmt.Sprintf(`{"type":"tool_use","id":%q,"name":%q,"input":{}}`, id, name),
			fmt.Sprintf(`{"type":"input_json_delta","partial_json":%q}`, input))
	}
	blocks := request.Get("messages.#.content|@flatten")
	switch {
	case m.answer(blocks.Get(`#(tool_use_id=="call").content`)):
	case request.Get(`tools.#(name=="` + name + `")`).Exists():
		return use("call", name, m.arguments)
	case !blocks.Get(`#(tool_use_id=="load")`).Exists():
		return use("load", "ToolSearch", `{"query":"select:`+name+`"}`)
	}
	return anthropicEvents("done", "end_turn", `{"type":"text","text":""}`, `{"type":"text_delta","text":"Done."}`)
}

func anthropicEvents(id, stop, block, delta string) []string {
	return []string{
		`{"type":"message_start","message":{"id":"msg_` + id + `","type":"message","role":"assistant","model":"mock","content":[],"usage":{"input_tokens":1,"output_tokens":1}}}`,
		`{"type":"content_block_start","index":0,"content_block":` + block + `}`,
		`{"type":"content_block_delta","index":0,"delta":` + delta + `}`,
		`{"type":"content_block_stop","index":0}`,
		`{"type":"message_delta","delta":{"stop_reason":"` + stop + `"},"usage":{"output_tokens":1}}`,
		`{"type":"message_stop"}`,
	}
}

// openAI reaches tools only from JavaScript that Codex runs for it.
func (m *model) openAI(request gjson.Result) []string {
	output := func(id string) gjson.Result {
		return request.Get(`input.#(type=="custom_tool_call_output")#|#(call_id=="` + id + `").output`)
	}
	run := func(id, script string) string {
		return fmt.Sprintf(`{"type":"custom_tool_call","call_id":%q,"namespace":"functions","name":"exec","input":%q}`, id, script)
	}
	item := `{"type":"message","role":"assistant","content":[{"type":"output_text","text":"Done."}]}`
	switch list := output("list"); {
	case m.answer(output("call")):
	case list.Exists():
		m.offer(list.Raw)
		item = run("call", "const result = await tools.mcp__origin__"+m.tool+"("+m.arguments+"); text(result.structuredContent ?? result)")
	default:
		item = run("list", "text(ALL_TOOLS.map(tool => tool.name))")
	}
	return []string{
		`{"type":"response.created","response":{"id":"resp"}}`,
		`{"type":"response.output_item.done","item":` + item + `}`,
		`{"type":"response.completed","response":{"id":"resp"}}`,
	}
}

// gemini is given every tool in every request.
func (m *model) gemini(request gjson.Result) []string {
	m.offer(request.Get("tools.#.functionDeclarations.#.name").Raw)
	part := fmt.Sprintf(`{"functionCall":{"name":"mcp_origin_%s","args":%s}}`, m.tool, m.arguments)
	if m.answer(request.Get(`contents.#.parts.#.functionResponse.response.@values|@flatten:{"deep":true}|0`)) {
		part = `{"text":"Done."}`
	}
	return []string{`{"candidates":[{"content":{"role":"model","parts":[` + part + `]},"finishReason":"STOP"}]}`}
}
