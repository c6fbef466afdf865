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
	s.comment("NamedRepository returns the repository that the arguments name.")
	s.linef("func (a *%s) NamedRepository() (owner, name string) { return %s, %s }\n", t.Args.GoName, heldOrEmpty(t.Args.Owner), heldOrEmpty(t.Args.Repository))
	for _, v := range t.Views {
		if v.Sends() {
			s.sender("send"+v.GoName, v.Request, false)
		}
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
			s.linef("Name: %q,\nToolsets: []string{%s},\nDefinition: definitionOf%s,", t.Name, quoted(t.Toolsets), t.GoName)
			s.linef("ReadOnly: %t,\nConfirm: %t,\nPaged: %t,", t.ReadOnly, t.Confirm, t.Paged())
			s.linef("Needs: []tool.Need{")
			for _, need := range needs(t) {
				s.linef("%s,", need)
			}
			s.linef("},\nArguments: func() tool.Arguments { return new(%s) },", t.Args.GoName)
			s.linef("Run: func(ctx context.Context, call *tool.Call) (tool.Result, error) {")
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
		if v.NeedsGit() {
			need = "Git: true, "
		}
		if v.TokenKinds != nil {
			need += fmt.Sprintf("Kinds: []token.Kind{%s}, ", quoted(v.TokenKinds))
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
	s.linef("client, args := Client{call.Origin}, call.Arguments.(*%s)", t.Args.GoName)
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
		s.linef("return tool.ValueAndImage(hooks.%s(ctx, %s{client}, args))", v.GoName, hookClient(v))
	case v.Hook:
		s.linef("return tool.Value(hooks.%s(ctx, %s{client}, args))", v.GoName, hookClient(v))
	default:
		s.linef("return tool.Value(client.send%s(ctx, args))", v.GoName)
	}
}

func heldOrEmpty(p *model.Param) string {
	if p == nil {
		return `""`
	}
	return held("a", p)
}
