package update

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"origin-mcp/gen/compiler"
	"origin-mcp/gen/model"
	"origin-mcp/internal/wire"
)

// changedTools lists each tool that differs and is not broken, with a line for each difference.
func changedTools(previous, next *compiler.Project, broken map[string][]string) (items []string) {
	earlier := map[string]facts{}
	for _, t := range previous.Program.Tools {
		earlier[t.Name] = factsOf(t)
	}
	for _, t := range next.Program.Tools {
		changes := []string{"works only with the new spec"}
		if before, ok := earlier[t.Name]; ok {
			changes = before.diff(factsOf(t))
		}
		if changes != nil && broken[t.Name] == nil {
			items = append(items, t.Name+"\n  "+strings.Join(changes, "\n  "))
		}
	}
	return items
}

// facts maps each thing that the spec decides about a tool to its value.
type facts map[string]string

func (f facts) diff(next facts) (changes []string) {
	all := maps.Clone(f)
	maps.Copy(all, next)
	// What is inside an object that came or went goes without saying.
	var whole string
	for _, subject := range slices.Sorted(maps.Keys(all)) {
		switch before, after := f[subject], next[subject]; {
		case before == after:
		case whole != "" && strings.HasPrefix(subject, whole+"."):
		case strings.HasPrefix(subject, description):
			if before != "" && after != "" {
				changes = append(changes, "reworded the "+subject)
			}
		case before == "":
			changes, whole = append(changes, fmt.Sprintf("added %s: %s", subject, after)), subject
		case after == "":
			changes, whole = append(changes, "removed "+subject), subject
		default:
			changes = append(changes, fmt.Sprintf("%s: was %s, is %s", subject, before, after))
		}
	}
	return changes
}

const description = "description of "

func factsOf(t *model.Tool) facts {
	f := facts{}
	f.params(t.Args, "parameter ", nil)
	for _, v := range t.Views {
		view := ""
		if v.Name != "" {
			view = "view " + v.Name + ", "
		}
		f[view+"scopes"], f[view+"tokens"] = list(v.Scopes), list(v.TokenKinds)
		f.members(v.Result, view+"result field ", nil)
		for _, r := range v.Requests() {
			f["route of "+r.Operation.Name] = r.Operation.Method + " " + r.Operation.Path
		}
		for _, use := range v.Uses {
			call := "call " + use.Name + ", "
			f[call+"scopes"] = list(use.Operation.Scopes)
			f.params(use.Args, call+"parameter ", nil)
			f.members(use.Result, call+"result field ", nil)
		}
	}
	return f
}

func list(names []string) string { return "[" + strings.Join(names, ", ") + "]" }

func (f facts) params(in *model.Input, prefix string, outer []*model.Input) {
	if in == nil || slices.Contains(outer, in) {
		return
	}
	for _, p := range in.Params {
		f[prefix+p.Name], f[description+prefix+p.Name] = rules(p), cmp.Or(p.Description, "none")
		f.params(p.Type.Innermost().Input, prefix+p.Name+".", append(outer, in))
	}
}

// rules describes the values that a parameter takes.
func rules(p *model.Param) string {
	text := p.Type.String()
	add := func(applies bool, format string, values ...any) {
		if applies {
			text += fmt.Sprintf(format, values...)
		}
	}
	add(p.Type.Innermost().Quoted, " sent as a string")
	add(p.Required || p.RequiredIn != nil, " required")
	add(p.Enum != nil, " %s", list(p.Enum))
	add(p.Min != nil, " min %d", wire.Value(p.Min))
	add(p.Max != nil, " max %d", wire.Value(p.Max))
	add(p.MinLength > 0, " minLength %d", p.MinLength)
	add(p.MaxLength > 0, " maxLength %d", p.MaxLength)
	add(p.MinItems > 0, " minItems %d", p.MinItems)
	add(p.MaxItems > 0, " maxItems %d", p.MaxItems)
	add(p.Pattern != "", " pattern %s", p.Pattern)
	return text
}

func (f facts) members(s *model.Shape, prefix string, outer []*model.Shape) {
	if s == nil || slices.Contains(outer, s) {
		return
	}
	for _, m := range s.Members {
		f[prefix+m.Name] = m.Type.String()
		f.members(m.Type.Innermost().Shape, prefix+m.Name+".", append(outer, s))
	}
}
