package emit

import (
	"fmt"
	"slices"
	"strings"

	"origin-mcp/gen/api"
	"origin-mcp/gen/model"
)

// body writes a node of a request's body, taking arguments from a.
func (s *source) body(w string, n *model.Node) {
	if n.Param != nil {
		s.write(w, n.Param.Type, sent(n.Param, pointee("a."+n.Param.Field, n.Param.Type, n.Param.Pointer)))
		return
	}
	s.linef("%s.BeginObject()", w)
	for _, child := range n.Children {
		s.when(included(child), func() { s.body(keyed(child.Key), child) })
	}
	s.linef("w.EndObject()")
}

// included returns the condition under which a node is sent: an update carries
// only what the caller gave.
func included(n *model.Node) string {
	conditions := given(n)
	mustSend := n.Required && (n.Param == nil || !n.Param.Pointer)
	alwaysGiven := conditions == nil || slices.Contains(conditions, "")
	if mustSend || alwaysGiven {
		return ""
	}
	return strings.Join(conditions, " || ")
}

// given lists, for each argument under a node, the condition that it was given;
// the empty one if it always is. Constants do not count.
func given(n *model.Node) (conditions []string) {
	switch p := n.Param; {
	case p == nil:
		for _, child := range n.Children {
			conditions = append(conditions, given(child)...)
		}
		return conditions
	case p.Constant != nil:
		return nil
	case p.Pointer:
		return []string{"a." + p.Field + " != nil"}
	case p.Required, p.Default != nil, p.Prepend != "", p.Type.Kind == api.Object:
		return []string{""}
	default:
		return []string{isSet("a."+p.Field, p.Type, false)}
	}
}

// sent returns the expression for a parameter's value as Origin gets it.
func sent(p *model.Param, value string) string {
	if p.Constant != nil {
		value = literal(p.Constant)
	}
	value = translated(p.Table, value)
	if p.Prepend != "" {
		return fmt.Sprintf("%q + %s", p.Prepend, value)
	}
	return value
}
