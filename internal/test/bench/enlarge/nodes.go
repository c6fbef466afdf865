package enlarge

import (
	"slices"

	"go.yaml.in/yaml/v4"
)

// at returns the value under the given keys, or an empty node.
func at(node *yaml.Node, keys ...string) *yaml.Node {
	for _, name := range keys {
		found := new(yaml.Node)
		eachPair(node, func(key, value *yaml.Node) {
			if key.Value == name {
				found = value
			}
		})
		node = found
	}
	return node
}

func eachPair(mapping *yaml.Node, visit func(key, value *yaml.Node)) {
	for pair := range slices.Chunk(mapping.Content, 2) {
		visit(pair[0], pair[1])
	}
}

// walk visits every scalar value once, with the key that it is under. For an
// item of a list, the key ends in [].
func walk(document *yaml.Node, visit func(key string, value *yaml.Node)) {
	var descend func(string, *yaml.Node)
	descend = func(key string, node *yaml.Node) {
		switch node.Kind {
		case yaml.ScalarNode:
			visit(key, node)
		case yaml.MappingNode:
			eachPair(node, func(key, value *yaml.Node) { descend(key.Value, value) })
		case yaml.SequenceNode:
			for _, item := range node.Content {
				descend(key+"[]", item)
			}
		}
	}
	descend("", document)
}
