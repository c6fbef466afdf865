package api

import (
	"net/url"
	"slices"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v4"

	"origin-mcp/gen/diag"
)

// A Location is a path of keys and indexes into the spec.
type Location []string

func (l Location) to(steps ...string) Location {
	return slices.Concat(l, steps)
}

var pointerEscapes = strings.NewReplacer("~1", "/", "~0", "~")

// pointerLocation reads a JSON pointer, such as /components/schemas/Repo.
func pointerLocation(pointer string) (l Location) {
	for _, step := range strings.Split(pointer, "/")[1:] {
		l = append(l, pointerEscapes.Replace(step))
	}
	return l
}

// refLocation returns where a local $ref points.
func refLocation(ref string) Location {
	_, pointer, _ := strings.Cut(ref, "#")
	if plain, err := url.PathUnescape(pointer); err == nil {
		pointer = plain
	}
	return pointerLocation(pointer)
}

// A source is a YAML file. Applying the overlay loses line numbers, so they are
// looked up here.
type source struct {
	file *diag.File
	root *yaml.Node
	// keys indexes each mapping that has been searched.
	keys map[*yaml.Node]map[string]int
}

// parseSource reports a file that is not a YAML mapping. One with nothing to read
// counts as an empty mapping.
func parseSource(parse func(string, []byte, *diag.List) (*diag.File, *yaml.Node), name string, data []byte, problems *diag.List) *source {
	file, root := parse(name, data, problems)
	if root == nil {
		root = &yaml.Node{Kind: yaml.MappingNode}
	} else if root.Kind != yaml.MappingNode {
		problems.Addf(file.At(root), "want a YAML mapping, as OpenAPI files are")
	}
	return &source{file, root, map[*yaml.Node]map[string]int{}}
}

// find returns the node at a location and where it starts. If there is none, the
// place is that of the nearest thing around it.
func (s *source) find(at Location) (*yaml.Node, diag.Pos) {
	node, pos := s.root, s.file.Start()
	for _, step := range at {
		var start *yaml.Node
		if start, node = s.child(node, step); node == nil {
			break
		}
		pos = s.file.At(start)
	}
	return node, pos
}

// child returns a node's child, and the node at which it starts in the text.
func (s *source) child(parent *yaml.Node, step string) (start, value *yaml.Node) {
	switch parent.Kind {
	case yaml.AliasNode:
		return s.child(parent.Alias, step)
	case yaml.SequenceNode:
		if i, err := strconv.Atoi(step); err == nil && i >= 0 && i < len(parent.Content) {
			return parent.Content[i], parent.Content[i]
		}
	case yaml.MappingNode:
		if s.keys[parent] == nil {
			s.keys[parent] = map[string]int{}
			for i := 0; i < len(parent.Content); i += 2 {
				s.keys[parent][parent.Content[i].Value] = i
			}
		}
		if i, ok := s.keys[parent][step]; ok {
			return parent.Content[i], parent.Content[i+1]
		}
	}
	return nil, nil
}

// names lists the keys of the mapping at a location.
func (s *source) names(at Location) (names []string) {
	if node, _ := s.find(at); node != nil && node.Kind == yaml.MappingNode {
		for entry := range slices.Chunk(node.Content, 2) {
			names = append(names, entry[0].Value)
		}
	}
	return names
}

// Pos returns where a location is written: in the spec, or else in the overlay's
// action that adds it.
func (a *API) Pos(at Location) diag.Pos {
	node, pos := a.source.find(at)
	if node != nil {
		return pos
	}
	for _, action := range slices.Backward(a.actions) {
		if action.adds(a.published(), at) {
			return action.Pos
		}
	}
	return pos
}
