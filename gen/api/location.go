package api

import (
	"slices"
	"strconv"
	"strings"
	"sync"

	"go.yaml.in/yaml/v4"

	"origin-mcp/gen/diag"
)

// A Location is a path of keys and indexes into the spec.
type Location []string

func (l Location) to(steps ...string) Location {
	return slices.Concat(l, steps)
}

// refLocation returns where a local $ref points.
func refLocation(ref string) (l Location) {
	_, pointer, _ := strings.Cut(ref, "#/")
	for step := range strings.SplitSeq(pointer, "/") {
		l = append(l, strings.NewReplacer("~1", "/", "~0", "~").Replace(step))
	}
	return l
}

// A source is the spec's text. Applying the overlay loses line numbers, so they
// are looked up here, and only when there is something to report.
type source struct {
	file *diag.File
	root func() *yaml.Node
}

func newSource(name string, data []byte) *source {
	return &source{diag.NewFile(name, string(data)), sync.OnceValue(func() *yaml.Node {
		var document yaml.Node
		if err := yaml.Unmarshal(data, &document); err != nil || len(document.Content) == 0 {
			return &document
		}
		return document.Content[0]
	})}
}

// Pos returns the place in the spec's file for a location. For something that
// the overlay added, that is the nearest thing around it.
func (a *API) Pos(at Location) diag.Pos { return a.source.pos(at) }

func (s *source) pos(at Location) diag.Pos {
	pos := diag.Pos{File: s.file, Line: 1, Column: 1}
	node := s.root()
	for _, step := range at {
		var start *yaml.Node
		if start, node = child(node, step); node == nil {
			break
		}
		pos.Line, pos.Column = start.Line, start.Column
	}
	return pos
}

// child returns a node's child, and the node at which it starts in the text.
func child(parent *yaml.Node, step string) (start, value *yaml.Node) {
	if parent.Kind == yaml.SequenceNode {
		if i, err := strconv.Atoi(step); err == nil && i < len(parent.Content) {
			return parent.Content[i], parent.Content[i]
		}
		return nil, nil
	}
	for entry := range slices.Chunk(parent.Content, 2) {
		if entry[0].Value == step {
			return entry[0], entry[1]
		}
	}
	return nil, nil
}
