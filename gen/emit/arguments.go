package emit

import (
	"fmt"
	"strings"

	"origin-mcp/gen/api"
	"origin-mcp/gen/model"
)

// inputStruct writes a struct of arguments.
func (s *source) inputStruct(in *model.Input, doc string) {
	s.comment("%s %s", in.GoName, doc)
	s.block("type "+in.GoName+" struct", func() {
		for _, p := range in.Params {
			note := ""
			if p.Hidden {
				note = " // Set by the hook."
			}
			s.linef("%s %s%s", p.Field, fieldType(p.Type, p.Pointer), note)
		}
	})
	s.linef("")
}

// reader writes the method that validates arguments. view is the parameter that
// chooses one, or nil.
func (s *source) reader(in *model.Input, view *model.Param) {
	s.comment("Read fills a from what the caller gave, and records every problem with it.")
	s.block(fmt.Sprintf("func (a *%s) Read(in *input.Object)", in.GoName), func() {
		for _, alias := range in.Aliases {
			s.linef("in.Alias(%q, %q)", alias.Name, alias.Param.Name)
		}
		if in.Owner != nil && in.Repository != nil {
			s.linef("in.Repository(%q, %q)", in.Owner.Name, in.Repository.Name)
		}
		var names []string
		for _, p := range in.Offered() {
			s.linef("a.%s = %s", p.Field, reading(p))
			names = append(names, p.Name)
		}
		s.linef("in.RefuseOthers(%s)", quoted(names))
		s.relations(in, view)
	})
	s.linef("")
}

// relations writes the rules that involve more than one parameter.
func (s *source) relations(in *model.Input, view *model.Param) {
	for _, p := range in.Params {
		for _, implied := range p.Implies {
			s.block(fmt.Sprintf("if in.Has(%q) && !in.Has(%q)", p.Name, implied.Param.Name), func() {
				s.linef("a.%s = %q", implied.Param.Field, implied.Value)
			})
		}
	}
	for _, p := range in.Offered() {
		if p.OnlyIn != nil {
			s.linef("in.OnlyIn(%q, a.%s, %s)", p.Name, view.Field, quoted(p.OnlyIn))
		}
		if p.RequiredIn != nil {
			s.linef("in.RequiredIn(%q, a.%s, %s)", p.Name, view.Field, quoted(p.RequiredIn))
		}
	}
	if in.ExactlyOne != nil {
		s.linef("in.ExactlyOne(%s)", quoted(in.ExactlyOne))
	}
	if in.AtLeastOne != nil {
		s.linef("in.AtLeastOne(%s)", quoted(in.AtLeastOne))
	}
}

// reading returns the expression that reads a parameter.
func reading(p *model.Param) string {
	arguments := fmt.Sprintf("in, %q, %s", p.Name, rule(p, p.Type))
	switch {
	case p.Required && p.Pointer:
		return "new(input.Required(" + arguments + "))"
	case p.Required:
		return "input.Required(" + arguments + ")"
	case p.Default != nil:
		return "input.Default(" + arguments + ", " + literal(p.Default) + ")"
	case p.Pointer:
		return "input.Pointer(" + arguments + ")"
	}
	return "input.Optional(" + arguments + ")"
}

// ruleOf returns the literal of a rule in package input.
func ruleOf(typeName string, fields phrases) string {
	return "input." + typeName + "{" + strings.Join(fields, ", ") + "}"
}

// rule returns the input.Rule for t, which is p's type or one inside it.
func rule(p *model.Param, t *model.Type) string {
	var s phrases
	switch t.Kind {
	case api.List:
		s.add(true, "Of: %s", rule(p, t.Items))
		s.add(t == p.Type && p.MinItems > 0, "MinItems: %d", p.MinItems)
		s.add(t == p.Type && p.MaxItems > 0, "MaxItems: %d", p.MaxItems)
		return ruleOf("List["+goType(t.Items)+"]", s)
	case api.Object:
		return ruleOf(fmt.Sprintf("Struct[%s, *%[1]s]", t.Input.GoName), s)
	case api.String:
		s.add(p.Enum != nil, "Enum: []string{%s}", quoted(p.Enum))
		s.add(p.Trim, "Trim: true")
		s.add(p.TrimPrefix != "", "TrimPrefix: %q", p.TrimPrefix)
		s.add(p.MinLength > 0, "MinLength: %d", p.MinLength)
		s.add(p.MaxLength > 0, "MaxLength: %d", p.MaxLength)
		s.add(p.MaxBytes > 0, "MaxBytes: %d", p.MaxBytes)
		if p.Regexp != nil {
			s.add(true, "Pattern: %s", p.Regexp.GoName)
		}
		return ruleOf("String", s)
	case api.Integer:
		if p.Min != nil {
			s.add(true, "Min: new(int64(%d))", *p.Min)
		}
		if p.Max != nil {
			s.add(true, "Max: new(int64(%d))", *p.Max)
		}
		s.add(p.Clamp, "Clamp: true")
		return ruleOf("Integer", s)
	case api.Number:
		return ruleOf("Number", s)
	case api.Boolean:
		return ruleOf("Boolean", s)
	}
	return ruleOf("FreeForm", s)
}

// inputsFile holds the objects inside arguments, and what rules refer to.
func inputsFile(p *model.Program) ([]byte, error) {
	var s source
	for _, pattern := range p.Patterns {
		s.linef("var %s = regexp.MustCompile(%q)\n", pattern.GoName, pattern.String())
	}
	for _, table := range p.Tables {
		s.block("var "+table.GoName+" = map[string]string", func() {
			for _, entry := range table.Entries {
				s.linef("%q: %q,", entry.Key.Value, entry.Value.Value)
			}
		})
		s.linef("")
	}
	for _, in := range p.Inputs {
		s.inputStruct(in, "is an object among a tool's arguments.")
		s.reader(in, nil)
		if in.Body != nil {
			s.comment("Encode writes a as Origin takes it.")
			s.block(fmt.Sprintf("func (a *%s) Encode(w *wire.Writer)", in.GoName), func() { s.body("w", in.Body) })
			s.linef("")
		}
	}
	return s.file()
}
