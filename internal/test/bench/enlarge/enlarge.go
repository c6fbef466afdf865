// Package enlarge makes the compiler's inputs several times their size, by
// adding copies of every operation, schema, shape, call and tool under new names.
package enlarge

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"go.yaml.in/yaml/v4"
)

const (
	operationPrefix = "OriginService_"
	apiRoot         = "/v1/origin"
	schemaRoot      = "#/components/schemas/"
)

// An input is one of the compiler's files.
type input struct {
	file string
	// rename turns the document into one copy.
	rename func(copier, *yaml.Node)
	// collections are the paths of the mappings and lists that copies add to.
	collections [][]string
}

var inputs = []input{
	{"spec/origin.openapi.yaml", copier.spec, [][]string{{"paths"}, {"components", "schemas"}}},
	{"spec/overlay.yaml", copier.overlay, [][]string{{"actions"}}},
	{"tools.yaml", copier.manifest, [][]string{{"safe"}, {"barred"}, {"shapes"}, {"calls"}, {"groups"}, {"tools"}}},
}

// Inputs rewrites the inputs under root to hold the given number of copies, at
// most 26, counting the original.
func Inputs(root string, copies int) error {
	for _, in := range inputs {
		if err := in.enlarge(filepath.Join(root, in.file), copies); err != nil {
			return fmt.Errorf("%s: %w", in.file, err)
		}
	}
	return nil
}

func (in input) enlarge(file string, copies int) error {
	data, err := os.ReadFile(file)
	if err != nil {
		return err
	}
	documents := make([]yaml.Node, copies)
	for i := range documents {
		if err := yaml.Unmarshal(data, &documents[i]); err != nil {
			return err
		}
	}
	whole := documents[0].Content[0]
	for i, document := range documents[1:] {
		in.rename(copier{mark: "z" + string(rune('b'+i))}, document.Content[0])
		for _, path := range in.collections {
			collection := at(whole, path...)
			collection.Content = append(collection.Content, at(document.Content[0], path...).Content...)
		}
	}
	// Indented as the originals are, or the copies would hold a quarter more bytes.
	if data, err = yaml.Dump(whole, yaml.WithIndent(2), yaml.WithCompactSeqIndent(true)); err != nil {
		return err
	}
	return os.WriteFile(file, data, 0o600)
}

// A copier puts its mark at the start of names.
type copier struct{ mark string }

// upper marks the name of an operation or a schema.
func (c copier) upper(name string) string {
	rest, _ := strings.CutPrefix(name, operationPrefix)
	return strings.TrimSuffix(name, rest) + "Z" + c.mark[1:] + rest
}

func (c copier) spec(document *yaml.Node) {
	eachPair(at(document, "paths"), func(key, _ *yaml.Node) {
		key.Value = strings.Replace(key.Value, apiRoot, apiRoot+"/"+c.mark, 1)
	})
	eachPair(at(document, "components", "schemas"), func(key, _ *yaml.Node) { key.Value = c.upper(key.Value) })
	c.references(document)
}

func (c copier) references(document *yaml.Node) {
	walk(document, func(key string, value *yaml.Node) {
		if name, isSchema := strings.CutPrefix(value.Value, schemaRoot); isSchema {
			value.Value = schemaRoot + c.upper(name)
		} else if key == "operationId" {
			value.Value = c.upper(value.Value)
		}
	})
}

// targetName matches an operation's or a schema's name in a JSONPath.
var targetName = regexp.MustCompile(`\b[A-Z]\w+`)

// overlay keeps only the actions that name something. The others reach every copy already.
func (c copier) overlay(document *yaml.Node) {
	actions := at(document, "actions")
	actions.Content = slices.DeleteFunc(actions.Content, func(action *yaml.Node) bool { return !targetName.MatchString(at(action, "target").Value) })
	for _, action := range actions.Content {
		target := at(action, "target")
		target.Value = targetName.ReplaceAllStringFunc(target.Value, c.upper)
	}
	c.references(document)
}

func (c copier) manifest(document *yaml.Node) {
	mark := func(name *yaml.Node) {
		if !strings.HasPrefix(name.Value, "git.") { // Those calls are built in.
			name.Value = c.mark + name.Value
		}
	}
	for _, operation := range at(document, "safe").Content {
		operation.Value = c.upper(operation.Value)
	}
	eachPair(at(document, "barred"), func(key, _ *yaml.Node) { key.Value = c.upper(key.Value) })
	for _, named := range []string{"shapes", "calls"} {
		eachPair(at(document, named), func(key, _ *yaml.Node) { mark(key) })
	}
	eachPair(at(document, "groups"), func(key, calls *yaml.Node) {
		mark(key)
		for _, call := range calls.Content {
			mark(call)
		}
	})
	for _, tool := range at(document, "tools").Content {
		mark(at(tool, "name"))
	}
	walk(document, func(key string, value *yaml.Node) {
		spread, isSpread := strings.CutPrefix(value.Value, "...")
		switch {
		case isSpread:
			value.Value = "..." + c.mark + spread
		case key == "operation":
			value.Value = c.upper(value.Value)
		case key == "uses[]", key == "mayUse[]", key == "shape", key == "result":
			mark(value)
		}
	})
}
