package assist

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v4"

	"origin-mcp/gen/api"
	"origin-mcp/gen/compiler"
	"origin-mcp/gen/diag"
	"origin-mcp/gen/manifest"
	"origin-mcp/gen/model"
	"origin-mcp/gen/resolve"
)

// Scaffold returns an entry for the operation, to be appended to the manifest.
func Scaffold(project *compiler.Project, operation string) (string, error) {
	p := project.Program
	o := p.API.Operation(operation)
	if o == nil {
		return "", fmt.Errorf("unknown operation %q%s", operation, diag.Hint(api.ShortName(operation), p.API.Names()))
	}
	if reason := refusal(p, o); reason != "" {
		return "", fmt.Errorf("operation %s cannot be a tool: %s", o.Name, reason)
	}

	if err := tryOut(p.API, o); err != nil {
		return "", err
	}

	const descriptionLimit = 200
	lines := []string{
		"- name: " + flow(freeName(project.Manifest, o)),
		"  description: " + flow(cmp.Or(api.Summary(o.Description, descriptionLimit), o.Method+" "+o.Path)),
		"  operation: " + flow(o.Name),
	}
	if !p.Safe[o] {
		lines = append(lines, "  destructive: true # Make it false if nothing can be lost.")
	}
	var params []any
	for _, draft := range resolve.DraftParams(o) {
		if draft.To == "" {
			params = append(params, draft.Name)
		} else {
			params = append(params, map[string]string{draft.Name: draft.To})
		}
	}
	if params != nil {
		lines = append(lines, "  # params: "+flow(params))
	}
	if o.Reply != nil && o.Reply.Kind == api.Object && o.Reply.Fields != nil {
		lines = append(lines, "  # result: "+flow(api.FieldNames(o.Reply.Fields)))
	}

	indent := "  "
	if tools := project.Manifest.Tools; len(tools) > 0 && tools[0].IsSet() {
		indent = tools[0].Indentation()
	}
	// The first line break is for a manifest that does not end with one.
	return "\n" + indent + strings.Join(lines, "\n"+indent) + "\n", nil
}

// tryOut returns the obstacles that show only once an operation's parameters and
// result are resolved.
func tryOut(spec *api.API, o *api.Operation) error {
	trial, err := compiler.Resolve([]byte("tools:\n- name: draft\n  description: Draft.\n  operation: "+flow(o.Name)), spec)
	if err != nil || len(trial.Problems) == 0 {
		return err
	}
	return fmt.Errorf("%s\nAn entry for %s needs params or result, so write it by hand", trial.Problems[0].Message, o.Name)
}

// freeName names a tool after its operation, and numbers it if need be.
func freeName(m *manifest.Manifest, o *api.Operation) string {
	const room = 60
	stem := model.SnakeCase(o.Name)
	if stem == "" || stem[0] < 'a' {
		stem = "call_" + stem
	}
	stem = stem[:min(len(stem), room)]
	name := stem
	for n := 2; slices.ContainsFunc(m.Tools, func(t manifest.Tool) bool { return strings.EqualFold(t.Name.Value, name) }); n++ {
		name = stem + "_" + strconv.Itoa(n)
	}
	return name
}

// flow writes text, or a list, as YAML on one line.
func flow(value any) string {
	var node yaml.Node
	_ = node.Encode(value) // Text always encodes.
	node.Style |= yaml.FlowStyle
	data, _ := yaml.Dump(&node, yaml.WithLineWidth(-1))
	return strings.Join(strings.Fields(string(data)), " ")
}
