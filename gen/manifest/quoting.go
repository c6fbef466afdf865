package manifest

import (
	"slices"
	"strings"

	"go.yaml.in/yaml/v4"
)

// Text without quotes ends at a # and, between braces, at a comma. YAML accepts
// both, so the checks here say what it has made of the text.

// checkComment warns of a comment that looks like the rest of a sentence. It is
// valid YAML, and may be meant, so it is no error.
func (d *decoder) checkComment(key, value *yaml.Node) {
	comment := value.LineComment
	if comment == "" || !isBareText(value) || key.Value != "description" && !strings.Contains(value.Value, " ") {
		return
	}
	if !strings.HasPrefix(comment, "# ") || !strings.ContainsAny(value.Value[len(value.Value)-1:], ".!?") {
		d.warnings.Warnf(d.pos(value), "%.40q is read as a comment, so the text ends before it; put the text in quotes, with or without that part", comment)
	}
}

// withoutSplitText returns a mapping's keys and values, less the keys that are
// only the rest of the text before them, which it reports.
func (d *decoder) withoutSplitText(mapping *yaml.Node) (content []*yaml.Node) {
	if mapping.Style&yaml.FlowStyle == 0 {
		return mapping.Content
	}
	for entry := range slices.Chunk(mapping.Content, 2) {
		key, value := entry[0], entry[1]
		if len(content) == 0 || !isBareText(content[len(content)-1]) || !isNull(value) || value.Value != "" || key.Kind != yaml.ScalarNode {
			content = append(content, key, value)
			continue
		}
		text := content[len(content)-1]
		d.problems.Addf(d.pos(text), "between braces a comma ends the text, here after %.40q; put text that holds a comma in quotes", text.Value)
	}
	return content
}

func isBareText(n *yaml.Node) bool {
	return n.Kind == yaml.ScalarNode && n.Style == 0 && n.ShortTag() == "!!str" && n.Value != ""
}
