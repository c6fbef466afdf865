package harness

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"sync"
	"testing"

	"github.com/santhosh-tekuri/jsonschema/v6"
	"github.com/tidwall/gjson"
)

// Revisions are those of MCP that the server speaks, newest first.
var Revisions = []string{"2026-07-28", "2025-11-25", "2025-06-18", "2025-03-26"}

// compiled maps a schema's key to the func that compiles it, once.
var compiled sync.Map

// validate checks value against the schema at pointer in the document that
// load returns. name identifies that document.
func validate(name, pointer string, load func() ([]byte, error), value []byte) error {
	once, _ := compiled.LoadOrStore(name+pointer, sync.OnceValues(func() (*jsonschema.Schema, error) {
		text, err := load()
		if err != nil {
			return nil, err
		}
		document, err := jsonschema.UnmarshalJSON(bytes.NewReader(text))
		if err != nil {
			return nil, err
		}
		compiler := jsonschema.NewCompiler()
		compiler.AssertFormat()
		if err := compiler.AddResource("schema.json", document); err != nil {
			return nil, err
		}
		return compiler.Compile("schema.json#" + pointer)
	}))
	schema, err := once.(func() (*jsonschema.Schema, error))()
	if err != nil {
		return err
	}
	instance, err := jsonschema.UnmarshalJSON(bytes.NewReader(value))
	if err != nil {
		return err
	}
	return schema.Validate(instance)
}

func protocolSchemaFile(revision string) string {
	return filepath.Join(Root(), "..", "shared", "mcp-schema", revision+".json")
}

// NeedProtocolSchemas skips the test unless MCP's own schemas are at hand.
// Clients check every message against them whenever they are.
func NeedProtocolSchemas(t testing.TB) {
	t.Helper()
	if _, err := os.Stat(protocolSchemaFile(Revisions[0])); err != nil {
		t.Skipf("MCP's schemas are not beside the repository: %v", err)
	}
}

var resultTypes = map[string]string{
	"initialize":      "InitializeResult",
	"ping":            "EmptyResult",
	"server/discover": "DiscoverResult",
	"tools/call":      "CallToolResult",
	"tools/list":      "ListToolsResult",
}

var serverMessages = map[string]string{
	"elicitation/create":     "ElicitRequest",
	"notifications/progress": "ProgressNotification",
}

// A referee checks one connection's messages against MCP's schema.
type referee struct {
	t        testing.TB
	revision string
	// methods maps the ID of each unanswered request to its method.
	methods sync.Map
}

type message struct {
	ID, Result json.RawMessage
	Method     string
}

func (r *referee) sent(text []byte) {
	var request message
	if json.Unmarshal(text, &request) == nil && request.ID != nil && request.Method != "" {
		r.methods.Store(string(request.ID), request.Method)
	}
}

func (r *referee) received(text []byte) {
	var reply message
	if err := json.Unmarshal(text, &reply); err != nil {
		r.t.Errorf("the server sent what is not JSON-RPC: %v: %.300s", err, text)
		return
	}
	r.check("JSONRPCMessage", text)
	if definition := serverMessages[reply.Method]; definition != "" {
		r.check(definition, text)
	}
	if method, asked := r.methods.LoadAndDelete(string(reply.ID)); asked && reply.Result != nil {
		definition := resultTypes[method.(string)]
		if gjson.GetBytes(reply.Result, "resultType").Str == "input_required" {
			definition = "InputRequiredResult"
		}
		r.check(definition, reply.Result)
	}
}

func (r *referee) check(definition string, value []byte) {
	section := "$defs"
	if r.revision < "2025-11-25" {
		section = "definitions"
	}
	load := func() ([]byte, error) { return os.ReadFile(protocolSchemaFile(r.revision)) }
	err := validate(r.revision, fmt.Sprintf("/%s/%s", section, definition), load, value)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		r.t.Errorf("not a valid %s of %s: %v\n%.300s", definition, r.revision, err, value)
	}
}
