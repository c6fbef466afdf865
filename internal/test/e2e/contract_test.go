package e2e

import (
	"encoding/json"
	"maps"
	"os"
	"slices"
	"strings"
	"sync"
	"testing"

	"go.yaml.in/yaml/v4"

	"origin-mcp/internal/test/e2e/harness"
)

// A promise is what the hosted server's reference says of one tool.
type promise struct {
	Name, Access   string
	Confirm, Paged bool
	OpenWorld      bool `yaml:"openWorld"`
	Scopes         []string
	Params         map[string]string
	Returns        yaml.Node
}

func contract(t *testing.T) (promises []promise) {
	text, err := os.ReadFile("testdata/tool-contract.yaml")
	harness.Must(t, err)
	harness.Must(t, yaml.Unmarshal(text, &promises))
	equal(t, "tools in the contract", len(promises), 36)
	return promises
}

// fields returns the promised fields of each view; without views, of "".
func (p promise) fields(t *testing.T) (byView map[string][]string) {
	if p.Returns.Kind == yaml.MappingNode {
		harness.Must(t, p.Returns.Decode(&byView))
		return byView
	}
	var fields []string
	harness.Must(t, p.Returns.Decode(&fields))
	return map[string][]string{"": fields}
}

// listed returns the caller's tools as Ts.
func listed[T any](w *world) []T {
	text, err := json.Marshal(w.client.Tools(w.t))
	harness.Must(w.t, err)
	return harness.Decode[[]T](w.t, text)
}

func TestListingKeepsTheContract(t *testing.T) {
	definitions := listed[definition](demoWorld(t, "--toolsets=default"))
	for i, p := range contract(t) {
		t.Run(p.Name, func(t *testing.T) {
			d := definitions[i]
			equal(t, "name in this place", d.Name, p.Name)
			equal(t, "readOnlyHint", *d.Annotations.ReadOnlyHint, p.Access == "read")
			equal(t, "destructiveHint", *d.Annotations.DestructiveHint, p.Access == "destructive")
			equal(t, "openWorldHint", *d.Annotations.OpenWorldHint, p.OpenWorld)
			equal(t, "confirmation", d.confirms(), p.Confirm)

			params := maps.Clone(p.Params)
			if p.Paged {
				params["pageSize"], params["pageToken"] = "integer", "string"
			}
			if p.Name == "checks_read" {
				params["target"] = "object" // It has shortcuts.
			}
			if kind := params["anchor.kind"]; kind != "" {
				params["anchor.kind"] = strings.TrimSuffix(kind, "!") // It is inferred.
			}
			for name, declared := range params {
				checkParam(t, d.InputSchema, name, declared)
			}
			for _, name := range d.InputSchema.Required {
				if params[name] == "" {
					t.Errorf("%s is required, but the hosted server has no such parameter", name)
				}
			}
		})
	}
}

func checkParam(t *testing.T, parent schema, path, declared string) {
	outer, name, nested := strings.Cut(path, ".")
	if nested {
		parent = parent.Properties[outer]
	} else {
		name = outer
	}
	got := parent.Properties[name]
	kind, required := strings.CutSuffix(declared, "!")
	equal(t, path+" is required", slices.Contains(parent.Required, name), required)
	switch values := strings.Split(kind, "|"); {
	case name == "view":
		equal(t, "views", slices.DeleteFunc(got.Enum, func(view string) bool { return !slices.Contains(values, view) }), values)
	case len(values) > 1:
		sameSet(t, path, got.Enum, values)
	case kind == "string[]":
		equal(t, path, got.Type+" of "+got.Items.Type, "array of string")
	default:
		equal(t, path, got.Type, kind)
	}
}

// notePaths adds the paths of a value's members to seen, spelled as in the contract.
func notePaths(seen *sync.Map, at string, value any) {
	switch value := value.(type) {
	case map[string]any:
		for name, member := range value {
			seen.Store(at+name, true)
			notePaths(seen, at+name+".", member)
		}
	case []any:
		for _, item := range value {
			notePaths(seen, strings.TrimSuffix(at, ".")+"[].", item)
		}
	}
}

func TestResultsKeepTheContract(t *testing.T) {
	var seen sync.Map
	// A cleanup runs once both scenes have.
	t.Cleanup(func() { checkSeen(t, &seen) })
	inBothScenes(t, func(_ *testing.T, s *scene) {
		s.each(func(s *scene, r row) {
			notePaths(&seen, r.tool+" "+r.view()+" ", harness.As[any](s.callerOf(r).perform(r)))
		})
	})
}

func checkSeen(t *testing.T, seen *sync.Map) {
	for _, p := range contract(t) {
		for view, fields := range p.fields(t) {
			for _, field := range fields {
				// The reference names convergence without defining it.
				path := p.Name + " " + view + " " + field
				if _, found := seen.Load(path); found == (field == "convergence") {
					t.Errorf("%s: in a result: %t", path, found)
				}
			}
		}
	}
}

func TestTheContractsScopesAreEnough(t *testing.T) {
	inBothScenes(t, func(t *testing.T, s *scene) {
		scopes := map[string][]string{}
		for _, p := range contract(t) {
			scopes[p.Name] = p.Scopes
		}
		s.each(func(s *scene, r row) {
			if scopes[r.tool] == nil {
				s.callerOf(r).perform(r).OK()
				return
			}
			caller := s.holding(r, scopes[r.tool]...)
			if !slices.Contains(caller.client.ToolNames(s.t), r.tool) {
				s.t.Errorf("it is not listed for %s", scopes[r.tool])
			}
			// What the hosted server looks up itself takes one more scope in the public API.
			lacks := func(category, scope string) {
				caller.perform(r).Fails(category, scope)
				caller = s.holding(r, append(scopes[r.tool], scope)...)
			}
			if r.args["parentPullNumber"] != nil {
				lacks("forbidden", contentsRead)
			} else if r.tool == "create_repository" && r.args["owner"] == nil {
				lacks("validation_error", "namespace:repositories:read")
			}
			caller.perform(r).OK()
		})
	})
}
