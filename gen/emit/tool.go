package emit

import (
	"fmt"
	"slices"

	"origin-mcp/gen/model"
)

// catalogFile holds the list of all tools.
func catalogFile(p *model.Program) ([]byte, error) {
	s := source{doc: "// Package tools holds the handlers that are compiled from tools.yaml.\n"}
	s.comment("All returns every tool, in listing order.")
	s.block("func All(hooks Hooks) []tool.Tool", func() {
		s.block("return []tool.Tool", func() {
			for _, t := range p.Tools {
				if t.Hooked() {
					s.linef("new%s(hooks),", t.GoName)
				} else {
					s.linef("new%s(),", t.GoName)
				}
			}
		})
	})
	return s.file()
}

// hooksFile holds the interface that hand-written code must satisfy.
func hooksFile(p *model.Program) ([]byte, error) {
	var s source
	s.comment("Hooks has a method for each tool or view that is marked hook. A method gets " +
		"arguments that are already validated, and can make only the calls that its entry declares.")
	s.block("type Hooks interface", func() {
		for _, t := range p.Tools {
			image := ""
			if t.Image {
				image = "*tool.Image, "
			}
			for _, v := range t.Views {
				if v.Hook {
					s.comment("%s serves %s.", v.GoName, describe(t, v))
					s.linef("%s(ctx context.Context, origin %[1]sCalls, args *%s) (*%s, %serror)", v.GoName, t.Args.GoName, v.Result.GoName, image)
				}
			}
		}
	})
	return s.file()
}

func describe(t *model.Tool, v *model.View) string {
	if v.Name == "" {
		return t.Name
	}
	return "view " + v.Name + " of " + t.Name
}

// toolFile holds all that is particular to one tool.
func toolFile(t *model.Tool) ([]byte, error) {
	s := source{embeds: true}
	s.linef("//go:embed %s\nvar definitionOf%s string\n", DefinitionFile(t.Name), t.GoName)
	s.constructor(t)
	s.inputStruct(t.Args, "holds the arguments of "+t.Name+".")
	s.reader(t.Args, t.View)
	for _, v := range t.Views {
		s.sender("send"+v.GoName, v.Request)
		if v.Hook {
			s.hookCalls(t, v)
		}
		for _, shape := range v.Shapes {
			s.shape(shape)
		}
	}
	return s.file()
}

func (s *source) constructor(t *model.Tool) {
	params := ""
	if t.Hooked() {
		params = "hooks Hooks"
	}
	s.comment("new%s returns %s: %s", t.GoName, t.Name, t.Description)
	s.block(fmt.Sprintf("func new%s(%s) tool.Tool", t.GoName, params), func() {
		s.block("return tool.Tool", func() {
			s.linef("Name: %q,\nToolset: %q,\nDefinition: definitionOf%s,\nReadOnly: %t,", t.Name, t.Toolset, t.GoName, t.ReadOnly)
			s.linef("Needs: []tool.Need{")
			for _, need := range needs(t) {
				s.linef("%s,", need)
			}
			s.linef("},\nRun: func(ctx context.Context, call *tool.Call) error {")
			s.handler(t)
			s.linef("},")
		})
	})
	s.linef("")
}

// needs returns the distinct tool.Need literals of a tool's views.
func needs(t *model.Tool) (literals []string) {
	for _, v := range t.Views {
		need := ""
		if v.TokenKinds != nil {
			need = fmt.Sprintf("Kinds: []tool.TokenKind{%s}, ", quoted(v.TokenKinds))
		}
		if len(v.Scopes) > 0 {
			need += fmt.Sprintf("Scopes: []string{%s}", quoted(v.Scopes))
		}
		if need = "{" + need + "}"; !slices.Contains(literals, need) {
			literals = append(literals, need)
		}
	}
	return literals
}

func (s *source) handler(t *model.Tool) {
	s.linef("args := new(%s)", t.Args.GoName)
	s.block("if err := input.Parse(call.Arguments, args); err != nil", func() { s.linef("return err") })
	if p := t.Args.Owner; p != nil {
		s.linef("call.Owner = %s", held("args", p))
	}
	if p := t.Args.Repository; p != nil {
		s.linef("call.Name = %s", held("args", p))
	}
	if t.View == nil {
		s.serve(t, t.Views[0])
		return
	}
	s.block("switch args."+t.View.Field, func() {
		for _, v := range t.Views[1:] {
			s.linef("case %q:", v.Name)
			s.serve(t, v)
		}
		s.linef("default:")
		s.serve(t, t.Views[0])
	})
}

func (s *source) serve(t *model.Tool, v *model.View) {
	switch {
	case t.Image:
		s.linef("return call.FinishWithImage(hooks.%s(ctx, %[1]sCalls{call.Origin}, args))", v.GoName)
	case v.Hook:
		s.linef("return call.Finish(hooks.%s(ctx, %[1]sCalls{call.Origin}, args))", v.GoName)
	default:
		s.linef("return call.Finish(send%s(ctx, call.Origin, args))", v.GoName)
	}
}

// hookCalls writes a hook's only way to Origin.
func (s *source) hookCalls(t *model.Tool, v *model.View) {
	name := v.GoName + "Calls"
	s.comment("%s is all that the hook for %s can ask of Origin.", name, describe(t, v))
	s.linef("type %s struct{ session *origin.Session }\n", name)
	method := func(header string, body func()) {
		s.block("func (c "+name+") "+header, body)
		s.linef("")
	}

	s.comment("Send calls %s, as the tool would without a hook.", v.Operation.Name)
	method("Send"+callSignature(v.Request), func() { s.linef("return send%s(ctx, c.session, a)", v.GoName) })
	if v.Unscoped {
		s.comment("Repos returns the repositories that the result may show.")
		method("Repos() allowlist.List", func() { s.linef("return c.session.Repos()") })
	}
	for _, use := range v.Uses {
		s.comment("%s calls %s.", use.GoName, use.Operation.Name)
		method(use.GoName+callSignature(use.Request), func() {
			if use.Optional {
				s.linef("reply, err := %s(ctx, c.session, a)", use.GoName)
				s.linef("return reply, origin.NameScope(&%s, err)", operationVar(use.Operation))
			} else {
				s.linef("return %s(ctx, c.session, a)", use.GoName)
			}
		})
	}
}
