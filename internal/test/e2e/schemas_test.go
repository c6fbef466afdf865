package e2e

import (
	"encoding/json"
	"regexp"
	"slices"
	"strings"
	"testing"

	"origin-mcp/internal/test/e2e/harness"
)

// Every model pays for the default list in every conversation.
func TestTheDefaultListFitsItsBudget(t *testing.T) {
	const maxTools, maxBytes = 55, 36_000
	type shown struct {
		Name        string          `json:"name"`
		Description string          `json:"description"`
		InputSchema json.RawMessage `json:"inputSchema"`
	}
	tools := listed[shown](demoWorld(t, "--toolsets=default"))
	text, err := json.Marshal(tools)
	harness.Must(t, err)
	t.Logf("%d tools, %d bytes", len(tools), len(text))
	if len(tools) > maxTools || len(text) > maxBytes {
		t.Errorf("want at most %d tools and %d bytes of names, descriptions and input schemas: shorten some, or give a tool a toolset", maxTools, maxBytes)
	}
}

var (
	toolName     = regexp.MustCompile(`^[a-zA-Z0-9_-]{1,48}$`) // Cursor allows 60 with the server's name.
	propertyName = regexp.MustCompile(`^[a-zA-Z0-9_.-]{1,64}$`)
	// portable are the keywords that every client and model takes in an inputSchema.
	portable = []string{
		"type", "description", "default", "enum", "properties", "required", "additionalProperties", "items", "format",
		"minimum", "maximum", "minLength", "maxLength", "pattern", "minItems", "maxItems",
	}
)

func TestSchemasArePortable(t *testing.T) {
	w := demoWorld(t)
	for _, token := range []string{w.box.Tokens.User, w.box.Tokens.Installation, w.box.Tokens.App} {
		for _, tool := range listed[struct {
			Name, Description         string
			InputSchema, OutputSchema json.RawMessage
		}](w.as(token)) {
			if !toolName.MatchString(tool.Name) || tool.Description == "" || len(tool.Description) > 2048 {
				t.Errorf("some clients refuse the name or description of %s", tool.Name)
			}
			// A closed object would make clients that validate refuse the aliases.
			harness.Match(t, string(tool.InputSchema), `{"type":"object","additionalProperties":null}`)
			checkPortable(t, tool.Name, tool.InputSchema)
			if tool.Name == "get_pull_request_attachment" || tool.Name == "get_image" {
				// Given structured content, some clients drop an image.
				equal(t, "outputSchema", string(tool.OutputSchema), "")
				continue
			}
			harness.Match(t, string(tool.OutputSchema), `{"type":"object","$schema":null,"anyOf":[{},{"required":["data"]},{"required":["piece"]}]}`)
		}
	}
}

func checkPortable(t *testing.T, at string, text json.RawMessage) {
	for keyword := range harness.Decode[map[string]json.RawMessage](t, text) {
		if !slices.Contains(portable, keyword) {
			t.Errorf("%s has the keyword %s", at, keyword)
		}
	}
	// Decoding fails on a list of types, or an enum of numbers.
	s := harness.Decode[struct {
		Type, Format string
		Enum         []string
		Properties   map[string]json.RawMessage
		Items        json.RawMessage
	}](t, text)
	if s.Type == "" || s.Type == "object" && s.Properties == nil || s.Type == "array" && s.Items == nil {
		t.Errorf("%s lacks a type, properties or items: %s", at, text)
	}
	if s.Format != "" && s.Format != "date-time" {
		t.Errorf("some models refuse the format %s of %s", s.Format, at)
	}
	for name, property := range s.Properties {
		if !propertyName.MatchString(name) {
			t.Errorf("some models refuse the name %s.%s", at, name)
		}
		checkPortable(t, at+"."+name, property)
	}
	if s.Items != nil {
		checkPortable(t, at+"[]", s.Items)
	}
}

func TestWhatDeletesOrChangesAccessAsksForConfirmation(t *testing.T) {
	risky := regexp.MustCompile(`^delete_|^enable_.*auto_merge|^(create|update)_ruleset|^(grant|revoke)_|^update_repository$`)
	for name, d := range demoWorld(t).definitions() {
		if (risky.MatchString(name) || *d.Annotations.DestructiveHint) && !d.confirms() {
			t.Errorf("%s asks for no confirmation", name)
		}
		if strings.Contains(name, "token") {
			t.Errorf("%s may return a credential", name)
		}
	}
}

func TestFieldsThatOriginSetsAreNotInputs(t *testing.T) {
	var names []string
	for name := range demoWorld(t).definitions()["create_repository"].InputSchema.Properties {
		names = append(names, name)
	}
	sameSet(t, "parameters", names, []string{"owner", "name", "defaultBranch"})
}

func TestValuesThatOriginAddsBreakNothing(t *testing.T) {
	w, _ := pullWorld(t)
	w.proxy.On("/pulls(/1)?$", harness.Edit(strings.NewReplacer(
		`"state":"open"`, `"state":"parked","novel":{"a":[null]}`, `"body":""`, `"body":null`,
	).Replace))
	w.view(1, "summary").Has(`{"state":"parked","body":"","novel":null}`)
	w.commit("feature/y", nil)
	w.call("create_pull_request", args{"title": "Y", "head": "feature/y", "base": "main"}).Has(`{"number":2}`)
}
