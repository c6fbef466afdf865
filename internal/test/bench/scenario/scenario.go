// Package scenario says what is called, and what Origin holds when it is.
package scenario

import (
	"cmp"
	_ "embed" // For cases.yaml.
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"

	"go.yaml.in/yaml/v4"

	"origin-mcp/internal/test/bench/canned"
	"origin-mcp/internal/test/bench/load"
	"origin-mcp/internal/test/bench/sample"
)

//go:embed cases.yaml
var casesFile []byte

// A Book is all the cases. cases.yaml describes each key.
type Book struct {
	Required  map[string]any
	Workloads []Case
	Review    []Case
	Cases     []Case
}

// A Case is one call of a tool, or with no tool, tools/list.
type Case struct {
	Tool, View, Variant string
	Token               string
	Args                map[string]any
	Grow, Sizes         map[string]int
	Set                 map[string]string
	With                []string
	Relay               string
}

// A Tool is as much of a listed tool as cases need.
type Tool struct {
	Name        string
	InputSchema struct {
		Required   []string
		Properties struct{ View struct{ Enum []string } }
	}
}

// Load returns the cases, with the arguments that the tools require.
func Load(tools []Tool) (*Book, error) {
	book := new(Book)
	if err := yaml.Load(casesFile, book, yaml.WithKnownFields()); err != nil {
		return nil, fmt.Errorf("cases.yaml: %w", err)
	}
	for _, cases := range [][]Case{book.Workloads, book.Review, book.Cases} {
		for i := range cases {
			cases[i].complete(tools, book.Required)
		}
	}
	return book, nil
}

func (c *Case) complete(tools []Tool, required map[string]any) {
	args := map[string]any{}
	if i := slices.IndexFunc(tools, func(t Tool) bool { return t.Name == c.Tool }); i >= 0 {
		for _, name := range tools[i].InputSchema.Required {
			args[name] = required[name]
		}
	}
	if c.View != "" {
		args["view"] = c.View
	}
	maps.Copy(args, c.Args)
	c.Args = args
}

// Examples returns a case for each entry of generated/examples.json whose tool
// and view have none in the book.
func (b *Book) Examples(file []byte) (cases []Case, err error) {
	var examples []struct {
		Tool, View, Token string
		Arguments         map[string]any
	}
	if err := json.Unmarshal(file, &examples); err != nil {
		return nil, fmt.Errorf("examples.json: %w", err)
	}
	for _, e := range examples {
		if e.Token == "user" {
			e.Token = ""
		}
		if !b.has(e.Tool, e.View) {
			cases = append(cases, Case{Tool: e.Tool, View: e.View, Token: e.Token, Args: e.Arguments})
		}
	}
	return cases, nil
}

func (b *Book) has(tool, view string) bool {
	return slices.ContainsFunc(b.Cases, func(c Case) bool { return c.Tool == tool && c.View == view })
}

// Unmeasured names each tool and view without a case.
func (b *Book) Unmeasured(tools []Tool) (names []string) {
	for _, tool := range tools {
		views := tool.InputSchema.Properties.View.Enum
		if views == nil {
			views = []string{""}
		}
		for _, view := range views {
			if !b.has(tool.Name, view) {
				names = append(names, Case{Tool: tool.Name, View: view}.Name())
			}
		}
	}
	return names
}

// Name is how reports and flags spell the case.
func (c Case) Name() string {
	name := strings.TrimSpace(cmp.Or(c.Tool, "tools/list") + " " + c.View)
	if c.Variant != "" {
		name += ", " + c.Variant
	}
	return name
}

// A Size says how far a case's reply is grown.
type Size string

// The sizes. A case with nothing to grow is always small.
const (
	Small Size = "small"
	Tenth Size = "tenth"
	Large Size = "large"
)

// Data picks the data that a case runs on.
type Data struct {
	Seed   uint64
	Script sample.Script
	Size   Size
	// Scale multiplies whatever grows.
	Scale float64
	// OriginURL is where attachments are.
	OriginURL string
}

// Build returns the request to send, and what Origin must hold for it.
func (c Case) Build(data Data) (load.Request, canned.Scene, error) {
	// Each gets SHAs of its own, or the server would answer it from another's cached replies.
	data.Seed = sample.New(data.Seed, fmt.Sprint(c.Name(), data.Size, data.Script), data.Script).Uint64()
	scene := canned.Scene{Seed: data.Seed, Script: data.Script, Sizes: map[string]int{}, Set: map[string]string{}, With: c.With}
	maps.Copy(scene.Sizes, c.Sizes)
	if share, grows := map[Size]float64{Tenth: 0.1, Large: 1}[data.Size]; grows {
		for path, large := range c.Grow {
			scene.Sizes[path] = max(int(float64(large)*share*data.Scale), 1)
		}
	}
	if c.Tool == "" {
		return load.ListTools(), scene, nil
	}

	source := sample.New(data.Seed, "arguments", data.Script)
	texts := map[string]string{
		"$words":      source.Words(2),
		"$sha":        source.SHA(),
		"$markdown":   source.Markdown(cmp.Or(scene.Sizes["$markdown"], 300)),
		"$code":       source.Code(cmp.Or(scene.Sizes["$code"], 400)),
		"$firstLine":  canned.FirstLine,
		"$attachment": data.OriginURL + "/user-attachments/screenshot.png",
	}
	for path, text := range c.Set {
		scene.Set[path] = cmp.Or(texts[text], text)
	}
	var arguments strings.Builder
	encoder := json.NewEncoder(&arguments)
	encoder.SetEscapeHTML(false)
	err := encoder.Encode(substitute(c.Args, texts))
	return load.CallTool(c.Tool, []byte(strings.TrimSpace(arguments.String()))), scene, err
}

// substitute returns a copy of a YAML value with texts in place of their names.
func substitute(value any, texts map[string]string) any {
	switch value := value.(type) {
	case string:
		return cmp.Or(texts[value], value)
	case []any:
		items := make([]any, len(value))
		for i, item := range value {
			items[i] = substitute(item, texts)
		}
		return items
	case map[string]any:
		members := make(map[string]any, len(value))
		for name, member := range value {
			members[name] = substitute(member, texts)
		}
		return members
	}
	return value
}
