package api

import (
	"encoding/json"
	"maps"
	"path"
	"reflect"
	"slices"
	"strconv"
	"strings"

	yamljson "github.com/oasdiff/yaml"
	"github.com/theory/jsonpath"
	"go.yaml.in/yaml/v4"

	"origin-mcp/gen/diag"
	"origin-mcp/spec"
)

// OverlayFile is what messages call the overlay.
var OverlayFile = path.Join(spec.Dir, spec.Overlay)

// An Action is one of the overlay's corrections. oapi-codegen applies them; they
// are read here too because its errors have no lines, and it ignores a
// misspelled key.
type Action struct {
	Pos         diag.Pos
	Description string

	target *jsonpath.Path
	// update is nil if the action removes its target.
	update any
}

func readActions(overlay *source, problems *diag.List) (actions []Action) {
	overlay.checkKeys(nil, problems, "overlay", "info", "extends", "actions")
	list, _ := overlay.find(Location{"actions"})
	if list == nil || list.Kind != yaml.SequenceNode {
		return nil // oapi-codegen says what is missing.
	}
	for i := range list.Content {
		at := Location{"actions", strconv.Itoa(i)}
		if overlay.checkKeys(at, problems, "description", "target", "update", "remove") {
			actions = append(actions, readAction(overlay, at, problems))
		}
	}
	return actions
}

func readAction(overlay *source, at Location, problems *diag.List) Action {
	node, pos := overlay.find(at)
	fields, _ := values(jsonOf(node)).(map[string]any)
	action := Action{Pos: pos, update: fields["update"]}
	action.Description, _ = fields["description"].(string)
	target, hasTarget := fields["target"].(string)
	if !hasTarget || (action.update != nil) == (fields["remove"] == true) {
		problems.Addf(pos, "an action needs a target, and either an update or remove: true")
		return action
	}
	var err error
	if action.target, err = jsonpath.Parse(target); err != nil {
		_, pos = overlay.find(at.to("target"))
		problems.Addf(pos, "the target is not JSONPath (RFC 9535): %s", strings.TrimPrefix(err.Error(), "jsonpath: "))
	}
	return action
}

// checkKeys reports whether a mapping has only extensions and the valid keys.
func (s *source) checkKeys(at Location, problems *diag.List, valid ...string) bool {
	before := len(*problems)
	for _, key := range s.names(at) {
		if !slices.Contains(valid, key) && key != "<<" && !strings.HasPrefix(key, "x-") {
			_, pos := s.find(at.to(key))
			problems.Unknown(pos, "key", key, valid)
		}
	}
	return len(*problems) == before
}

// adds reports whether the action writes the location, which the document lacks.
func (a Action) adds(document any, at Location) bool {
	update, _ := a.update.(map[string]any)
	for _, node := range a.target.SelectLocated(document) {
		target := pointerLocation(node.Path.Pointer())
		if len(target) < len(at) && slices.Equal(target, at[:len(target)]) && update[at[len(target)]] != nil {
			return true
		}
	}
	return false
}

// NeedlessActions lists the overlay's actions that change nothing.
func (a *API) NeedlessActions() (needless []Action) {
	data, _ := json.Marshal(a.document) // It was read from JSON.
	published, corrected := a.published(), values(data)
	for _, action := range a.actions {
		before := action.target.Select(published)
		// More targets afterwards are ones that an earlier action added.
		changes := len(action.target.Select(corrected)) > len(before) ||
			slices.ContainsFunc(before, func(node any) bool { return action.update == nil || !holds(node, action.update) })
		if !changes {
			needless = append(needless, action)
		}
	}
	return needless
}

// holds reports whether node already has all that is in update.
func holds(node, update any) bool {
	switch node := node.(type) {
	case map[string]any:
		members, ok := update.(map[string]any)
		return ok && !slices.ContainsFunc(slices.Collect(maps.Keys(members)), func(key string) bool { return !holds(node[key], members[key]) })
	case []any:
		items, ok := update.([]any)
		if !ok {
			items = []any{update}
		}
		return !slices.ContainsFunc(items, func(item any) bool {
			return !slices.ContainsFunc(node, func(present any) bool { return holds(present, item) })
		})
	}
	return reflect.DeepEqual(node, update)
}

// jsonOf returns a node as JSON, or nothing for one that JSON cannot hold, with
// which the spec fails to load.
func jsonOf(n *yaml.Node) []byte {
	var value any
	_ = n.Decode(&value)
	text, _ := yaml.Marshal(value)
	data, _ := yamljson.YAMLToJSON(text)
	return data
}

// values decodes JSON into what JSONPath walks.
func values(data []byte) (decoded any) {
	_ = json.Unmarshal(data, &decoded)
	return decoded
}
