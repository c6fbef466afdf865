package emit

import (
	"fmt"
	"slices"

	"origin-mcp/gen/model"
)

// clientFile holds the client, with the manifest's calls and groups.
func clientFile(p *model.Program) ([]byte, error) {
	var s source
	s.comment("A Client makes the requests that tools.yaml declares, in one call's session. " +
		"A hook gets it as an interface with only the methods that its entry names.")
	s.linef("type Client struct{ Session *origin.Session }\n")
	for _, g := range p.Groups {
		s.comment("%s is the group %s.", g.GoName, g.Name)
		s.block("type "+g.GoName+" interface", func() { s.callers(g.Calls) })
		s.linef("")
	}
	for _, git := range [][2]string{{"Source", "fetch from"}, {"Destination", "push to"}} {
		method := fmt.Sprintf("%s(owner, name string) (origin.%[1]s, error)", git[0])
		s.comment("%sCaller is the calls of any hook that may %s a repository with git.", git[0], git[1])
		s.linef("type %sCaller interface{ %s }\n", git[0], method)
		s.comment("%s returns a repository for git to %s.", git[0], git[1])
		s.linef("func (c Client) %s { return c.Session.%s(owner, name) }\n", method, git[0])
	}
	for _, call := range p.Calls {
		s.call(call)
	}
	return s.file()
}

func (s *source) call(call *model.Request) {
	s.inputStruct(call.Args, "is what [Client."+call.GoName+"] sends.")
	s.comment("%sCaller is the calls of any hook that may use [Client.%[1]s].", call.GoName)
	s.block("type "+call.GoName+"Caller interface", func() { s.methods(call, call.GoName, call.GoName+"Pages") })
	s.linef("")
	s.comment("%s calls %s.", call.GoName, call.Operation.Name)
	s.sender(call.GoName, call, true)
	s.pager("Client", call.GoName+"Pages", call.GoName, call)
	for _, shape := range call.Shapes {
		s.shape(shape)
	}
}

// callers embeds the calls' interfaces in another.
func (s *source) callers(calls []*model.Request) {
	for _, call := range calls {
		s.linef("%sCaller", call.GoName)
	}
}

// methods declares a request's method in an interface, and its pager's.
func (s *source) methods(r *model.Request, send, pages string) {
	s.linef("%s%s", send, callSignature(r))
	if r.Items() != nil {
		s.linef("%s%s", pages, pagerSignature(r))
	}
}

func callSignature(r *model.Request) string {
	return fmt.Sprintf("(ctx context.Context, a *%s) (*%s, error)", r.Args.GoName, r.Result.GoName)
}

func pagerType(r *model.Request) string {
	return fmt.Sprintf("fanout.Pager[%s, %s]", r.Result.GoName, goType(r.Items().Type.Items))
}

func pagerSignature(r *model.Request) string {
	return fmt.Sprintf("(ctx context.Context, a *%s) %s", r.Args.GoName, pagerType(r))
}

// pager writes the method that reads a list through the method send, if r is paged.
func (s *source) pager(receiver, name, send string, r *model.Request) {
	items := r.Items()
	if items == nil {
		return
	}
	size, token := r.PageSize.Field, r.PageToken.Field
	s.comment("%s reads the list that %s gives a page of.", name, send)
	s.block("func (c "+receiver+") "+name+pagerSignature(r), func() {
		s.block(fmt.Sprintf("read := func(size int64, token string) (*%s, %s, string, error)", r.Result.GoName, goType(items.Type)), func() {
			s.linef("a := *a\na.%s, a.%s = size, token\npage, err := c.%s(ctx, &a)", size, token, send)
			s.block("if err != nil", func() { s.linef(`return nil, nil, "", err`) })
			s.linef("return page, page.%s, page.%s, nil", items.Field, r.Result.Member(model.NextPageToken).Field)
		})
		s.linef("return %s{Size: a.%s, Token: a.%s, Read: read}", pagerType(r), size, token)
	})
	s.linef("")
}

// hookCalls writes a hook's only way to Origin.
func (s *source) hookCalls(t *model.Tool, v *model.View) {
	client := hookClient(v)
	s.comment("%sCalls is all that the hook for %s can ask of Origin.", v.GoName, describe(t, v))
	s.block("type "+v.GoName+"Calls interface", func() {
		if v.Sends() {
			s.comment("Send calls %s, as the tool would without a hook.", v.Operation.Name)
			s.methods(v.Request, "Send", "Pages")
		}
		if v.Unscoped {
			s.comment("Repos returns the repositories that the result may show.")
			s.linef("Repos() allowlist.List")
		}
		s.callers(slices.DeleteFunc(v.Requests(), func(r *model.Request) bool { return r == v.Request }))
	})
	s.linef("\ntype %s struct{ Client }\n", client)
	if v.Sends() {
		s.linef("func (c %s) Send%s { return c.send%s(ctx, a) }\n", client, callSignature(v.Request), v.GoName)
		s.pager(client, "Pages", "Send", v.Request)
	}
	if v.Unscoped {
		s.linef("func (c %s) Repos() allowlist.List { return c.Session.Repos() }\n", client)
	}
}

func hookClient(v *model.View) string { return "clientOf" + v.GoName }
