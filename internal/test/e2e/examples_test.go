package e2e

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"origin-mcp/gen/api"
	"origin-mcp/gen/emit"
	"origin-mcp/internal/origin/token"
	"origin-mcp/internal/test/e2e/harness"
	"origin-mcp/internal/tool"
)

// exampleScene is a fresh demo, with a row for each example in tools.yaml.
func exampleScene(t *testing.T) *scene {
	t.Parallel()
	s := &scene{world: worldOn(t, harness.StartSandbox(t, "--no-live-demo")), check: holds}
	s.id = s.create("get_repository", nil).ID
	text, err := os.ReadFile(filepath.Join(harness.Root(), emit.ExamplesFile))
	harness.Must(t, err)
	for _, example := range harness.Decode[[]emit.Example](t, text) {
		s.table = append(s.table, rowOf(t, example))
	}
	return s
}

// rowOf adds to an example what follows from its entry and the spec.
func rowOf(t *testing.T, example emit.Example) row {
	r := row{tool: example.Tool, args: harness.Decode[args](t, []byte(example.Arguments)), want: string(example.Returns)}
	if example.Token != token.User {
		r.token = string(example.Token)
	}
	_, view := viewOf(t, r)
	for _, request := range view.Requests() {
		for _, scope := range request.Operation.Scopes {
			if r.scope == "" && scope != metadataRead && r.token != app && !request.Operation.Ambient && tool.Covers(view.Scopes, scope) {
				r.scope = scope
			}
		}
	}
	if view.Hook {
		// Which of its requests is refused first is the hook's affair.
		r.scope = r.scope[:strings.Index(r.scope, ":")+1]
		return r
	}
	r.trips = one
	// The last thing that the path names is the most particular.
	for _, bound := range view.Path {
		switch p := bound.Param; {
		case r.args[p.Name] == nil || p.Enum != nil || p.Regexp != nil || p == view.Repository || bound.Field.Name == "emoji":
		case p.Type.Kind == api.Integer:
			r.missing = args{p.Name: 99}
		case p != view.Owner || view.Repository == nil:
			r.missing = args{p.Name: "none"}
		}
	}
	return r
}

// holds checks that a call succeeded, and that an example's returns is part of its result.
func holds(t *testing.T, result *harness.Result, returns string) {
	t.Helper()
	if !isPart(harness.Decode[any](t, returns), harness.As[any](result)) {
		t.Errorf("the example in tools.yaml promises %s: %s", returns, result)
	}
}

func isPart(part, whole any) bool {
	switch part := part.(type) {
	case map[string]any:
		members, ok := whole.(map[string]any)
		for name := range part {
			ok = ok && isPart(part[name], members[name])
		}
		return ok
	case []any:
		items, ok := whole.([]any)
		if len(part) == 0 {
			return ok && len(items) == 0
		}
		for _, item := range items {
			if len(part) > 0 && isPart(part[0], item) {
				part = part[1:]
			}
		}
		return len(part) == 0
	case string:
		text, ok := whole.(string)
		return ok && regexp.MustCompile(`(?s)^`+strings.ReplaceAll(regexp.QuoteMeta(part), `\.\.\.`, ".*")+`$`).MatchString(text)
	}
	return part == whole
}

func TestWhatCountsAsPartOfAResult(t *testing.T) {
	whole := harness.Decode[any](t, `{"n":1,"text":"one\ntwo","list":[{"a":1,"b":2},{"a":3}],"none":[]}`)
	for part, want := range map[string]bool{
		`{}`: true, `{"n":1,"other":null}`: true, `{"text":"one..."}`: true, `{"list":[{"b":2},{"a":3}]}`: true, `{"none":[]}`: true,
		`{"n":2}`: false, `{"n":null}`: false, `{"text":"one"}`: false, `{"list":[{"a":3},{"a":1}]}`: false, `{"list":[]}`: false, `{"other":{}}`: false,
	} {
		equal(t, part, isPart(harness.Decode[any](t, part), whole), want)
	}
}
