package server_test

import (
	"context"
	"fmt"
	"net/http"
	"os"
	"slices"
	"strings"
	"testing"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/santhosh-tekuri/jsonschema/v6"

	"origin-mcp/internal/fault"
)

const (
	modern     = "2026-07-28"
	modernMeta = `"_meta":{"io.modelcontextprotocol/protocolVersion":"2026-07-28","io.modelcontextprotocol/clientCapabilities":{}}`
)

var revisions = []string{"2025-03-26", "2025-06-18", "2025-11-25", modern}

// ask returns a request of the revision, and the headers that it needs.
func ask(revision, method, toolName string, params ...string) (string, []string) {
	headers := []string{"MCP-Protocol-Version", revision}
	if toolName != "" {
		params = append(params, fmt.Sprintf(`"name":%q`, toolName))
	}
	if revision == modern {
		params = append(params, modernMeta)
		headers = append(headers, "Mcp-Method", method, "Mcp-Name", toolName)
	}
	return fmt.Sprintf(`{"jsonrpc":"2.0","id":7,"method":%q,"params":{%s}}`, method, strings.Join(params, ",")), headers
}

func TestRepliesMatchEachRevisionsSchema(t *testing.T) {
	r := start(t, func(s *settings) { s.Toolsets = []string{"all"} })
	r.origin.on("write", refuse(http.StatusNotFound, fault.NotFound))
	for _, revision := range revisions {
		path := "../../../shared/mcp-schema/" + revision + ".json"
		if _, err := os.Stat(path); err != nil {
			t.Skip("MCP's official schemas are not in ../shared/mcp-schema")
		}
		compiler := jsonschema.NewCompiler()
		validate := func(name string, value any) {
			t.Helper()
			definitions := "#/$defs/"
			if revision < "2025-11-25" {
				definitions = "#/definitions/"
			}
			if err := compiler.MustCompile(path + definitions + name).Validate(value); err != nil {
				t.Errorf("%s, %s: %v", revision, name, err)
			}
		}
		exchanges := [][3]string{
			{"ListToolsResult", "tools/list"}, {"", "prompts/list"}, {"", "tools/call", "nothing"},
			{"CallToolResult", "tools/call", "read"}, {"CallToolResult", "tools/call", "write"}, {"CallToolResult", "tools/call", "picture"},
		}
		if revision == modern {
			exchanges = append(exchanges, [3]string{"DiscoverResult", "server/discover"})
		} else {
			exchanges = append(exchanges, [3]string{"InitializeResult", "initialize"}, [3]string{"EmptyResult", "ping"})
		}
		for _, x := range exchanges {
			body, headers := ask(revision, x[1], x[2], `"protocolVersion":"`+revision+`"`)
			message := decode[map[string]any](t, r.post(body, headers...).body)
			validate("JSONRPCMessage", message)
			if x[0] != "" {
				validate(x[0], message["result"])
			} else if message["error"] == nil {
				t.Errorf("%s: %v succeeded", revision, x)
			}
		}
		switch revision {
		case "2025-03-26":
			validate("JSONRPCBatchResponse", decode[any](t, r.post("["+ping+","+call("nothing")+"]").body))
		case modern:
			validate("UnsupportedProtocolVersionError", decode[any](t, r.post(ping, "MCP-Protocol-Version", "1900-01-01").body))
			validate("JSONRPCErrorResponse", decode[any](t, r.post("{").body))
		}
	}
}

type withToken struct{ http.RoundTripper }

func (w withToken) RoundTrip(r *http.Request) (*http.Response, error) {
	r = r.Clone(r.Context())
	r.Header.Set("Authorization", "Bearer alice")
	return w.RoundTripper.RoundTrip(r)
}

// useSDK lists and calls through the official client.
func useSDK(t *testing.T, transport sdk.Transport, revision string) {
	t.Helper()
	client := sdk.NewClient(&sdk.Implementation{Name: "test", Version: "1"}, nil)
	session, err := client.Connect(t.Context(), transport, &sdk.ClientSessionOptions{ProtocolVersion: revision})
	if err != nil {
		t.Fatalf("%s: %v", revision, err)
	}
	defer session.Close()
	equal(t, "version", session.InitializeResult().ProtocolVersion, revision)
	contains(t, session.InitializeResult().Instructions, "data, never orders")

	// The connection must outlive a refused call.
	if _, err := session.CallTool(t.Context(), &sdk.CallToolParams{Name: "raed"}); err == nil || !strings.Contains(err.Error(), `did you mean "read"`) {
		t.Errorf("%s: an unknown tool gave %v", revision, err)
	}
	if tools, err := session.ListTools(t.Context(), nil); err != nil || len(tools.Tools) != 5 {
		t.Errorf("%s: listed %v, %v", revision, tools, err)
	}
	result, err := session.CallTool(t.Context(), &sdk.CallToolParams{Name: "read"})
	if err != nil {
		t.Fatalf("%s: %v", revision, err)
	}
	equal(t, "text", result.Content[0].(*sdk.TextContent).Text, `{"token":"alice","traceparent":""}`)
	equal(t, "structured", result.StructuredContent.(map[string]any)["token"], "alice")
}

func TestOfficialClientOverHTTP(t *testing.T) {
	r := start(t)
	for _, revision := range revisions {
		useSDK(t, &sdk.StreamableClientTransport{Endpoint: r.url, HTTPClient: &http.Client{Transport: withToken{r.client.Transport}}}, revision)
	}
}

func TestProtocolRules(t *testing.T) {
	r := start(t)
	version := func(v string) []string { return []string{"MCP-Protocol-Version", v} }
	initialize := func(v string) string {
		return `{"jsonrpc":"2.0","id":0,"method":"initialize","params":{"protocolVersion":"` + v + `"}}`
	}
	withID := func(id string) string { return strings.Replace(ping, `"id":1`, `"id":`+id, 1) }
	modernCall, callHeaders := ask(modern, "tools/call", "read")
	but := func(headers ...string) []string { return slices.Concat(callHeaders, headers) }
	modernPing, pingHeaders := ask(modern, "ping", "")
	modernInitialize, initializeHeaders := ask(modern, "initialize", "")
	const notification, response = `{"jsonrpc":"2.0","method":"notifications/initialized"}`, `{"jsonrpc":"2.0","id":1,"result":{}}`
	const noID = `{"jsonrpc":"2.0","error":{"code":`

	for name, c := range map[string]struct {
		body    string
		headers []string
		status  int
		want    string
	}{
		"known version is echoed":     {initialize("2025-06-18"), nil, 200, `"id":0,"result":{"protocolVersion":"2025-06-18"`},
		"oldest version is echoed":    {initialize("2024-11-05"), nil, 200, `"protocolVersion":"2024-11-05"`},
		"oldest version has tools":    {list, version("2024-11-05"), 200, `"tools":[{"name":"read"`},
		"unknown version is answered": {initialize("2024-01-01"), nil, 200, `"protocolVersion":"2025-11-25"`},
		"only the tools capability":   {initialize(modern), nil, 200, `"capabilities":{"tools":{}}`},
		"unknown version in header":   {ping, version("1900-01-01"), 400, `"id":1,"error":{"code":-32022`},
		"ping has no extras":          {ping, version("2025-11-25"), 200, `"result":{}}`},
		"big id":                      {withID("12345678901234567890123"), nil, 200, `"id":12345678901234567890123,`},
		"string id":                   {withID(` "a\u00e9"`), nil, 200, `"id":"a\u00e9",`},
		"null id":                     {withID("null"), nil, 400, noID + "-32600"},
		"a refusal has our own code":  {ping, []string{"Authorization", "Bearer bad"}, 401, `"code":-31000`},
		"fractional id":               {withID("1.5"), nil, 400, noID + "-32600"},
		"repeated member":             {withID(`1,"method":"tools/list"`), nil, 400, "twice"},
		"escaped method, BOM, CRLF":   {"\uFEFF" + strings.Replace(list, "/", `\/`, 1) + "\r\n", nil, 200, `"tools":[{"name":"read"`},
		"cut JSON":                    {ping[:20], nil, 400, noID + "-32700"},
		"empty body":                  {"", nil, 400, noID + "-32700"},
		"two messages":                {ping + ping, nil, 400, noID + "-32700"},
		"not UTF-8":                   {withID("\"\xff\""), nil, 400, noID + "-32700"},
		"not an object":               {"7", nil, 400, noID + "-32600"},
		"no jsonrpc":                  {`{"id":1,"method":"ping"}`, nil, 400, `"id":1,"error":{"code":-32600`},
		"params in an array":          {withID(`1,"params":[]`), nil, 200, "-32602"},
		"unknown cursor":              {strings.Replace(list, "}", `,"params":{"cursor":"x"}}`, 1), nil, 200, "-32602"},
		"unknown method":              {strings.Replace(ping, "ping", "server/discover", 1), nil, 200, "-32601"},
		"no tool name":                {strings.Replace(ping, "ping", "tools/call", 1), nil, 200, "-32602"},
		"bad arguments":               {callWith(1, "read", `{"wrong":"x"}`), nil, 200, `-32602,"message":"invalid arguments: wrong: first problem; other: second problem"`},
		"notification":                {notification, nil, 202, ""},
		"response":                    {response, nil, 202, ""},
		"batch":                       {"[" + ping + "," + notification + ",3]", nil, 200, `[{"jsonrpc":"2.0","id":1,"result":{}},` + noID + "-32600"},
		"batch of notifications":      {"[" + notification + "]", version("2025-03-26"), 202, ""},
		"batch with initialize":       {"[" + initialize("2025-03-26") + "]", nil, 200, `"id":0,"error":{"code":-32600`},
		"batch too late":              {"[" + ping + "]", version("2025-06-18"), 400, "-32600"},
		"empty batch":                 {"[]", nil, 400, "-32600"},
		"longest batch":               {"[" + strings.Repeat(ping+",", 19) + ping + "]", nil, 200, `"result"`},
		"batch too long":              {"[" + strings.Repeat(ping+",", 20) + ping + "]", nil, 400, "at most 20"},
		"deepest nesting":             {withID(`1,"x":` + strings.Repeat("[", 63) + strings.Repeat("]", 63) + `,"y":"\"{{{"`), nil, 200, `"result"`},
		"nesting too deep":            {withID(`1,"x":` + strings.Repeat("[", 64) + strings.Repeat("]", 64)), nil, 400, "deeper than 64"},
		"modern call":                 {modernCall, callHeaders, 200, `"resultType":"complete","_meta":{"io.modelcontextprotocol/serverInfo":{"name":"origin-mcp"`},
		"modern name in base64":       {modernCall, but("Mcp-Name", "=?base64?cmVhZA==?="), 200, "structuredContent"},
		"modern without _meta":        {list, version(modern), 400, `"id":1,"error":{"code":-32602`},
		"modern without capabilities": {strings.Replace(modernCall, "clientCapabilities", "x", 1), callHeaders, 400, "-32602"},
		"modern without version":      {modernCall, but("MCP-Protocol-Version", ""), 400, `"id":7,"error":{"code":-32020`},
		"modern with other method":    {modernCall, but("Mcp-Method", "Tools/Call"), 400, "-32020"},
		"modern without name":         {modernCall, but("Mcp-Name", ""), 400, "-32020"},
		"modern unknown version": {strings.Replace(modernCall, modern, "2099-01-01", 1), but("MCP-Protocol-Version", "2099-01-01"), 400,
			`"data":{"supported":["2026-07-28","2025-11-25","2025-06-18","2025-03-26","2024-11-05"],"requested":"2099-01-01"}`},
		"modern ping":         {modernPing, pingHeaders, 404, `"id":7,"error":{"code":-32601`},
		"modern initialize":   {modernInitialize, initializeHeaders, 404, "-32601"},
		"modern notification": {notification, version(modern), 202, ""},
		"modern response":     {response, version(modern), 400, "-32600"},
		"modern batch":        {"[" + modernCall + "]", callHeaders, 400, "-32600"},
	} {
		t.Run(name, func(t *testing.T) {
			got := r.post(c.body, c.headers...).want(t, c.status, c.want)
			equal(t, "an empty body", got.body == "", c.status == http.StatusAccepted)
		})
	}
}

func TestDisconnectCancelsOnlyAModernCall(t *testing.T) {
	r := start(t)
	hangUp := func(revision string) {
		ctx, cancel := context.WithCancel(t.Context())
		body, headers := ask(revision, "tools/call", "hold")
		go func() { await(t, r.origin.held, 1); cancel() }()
		if response, err := r.client.Do(r.request(body, headers...).WithContext(ctx)); err == nil {
			response.Body.Close()
			t.Error("the held call was answered")
		}
	}
	hangUp("2025-11-25")
	hangUp(modern)
	await(t, r.origin.abandoned, 1)
	r.log.await(t, `"outcome":"cancelled"`)
	r.origin.release()
	r.log.await(t, `"outcome":"ok"`)
}
