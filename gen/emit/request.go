package emit

import (
	"fmt"
	"strings"

	"origin-mcp/gen/api"
	"origin-mcp/gen/model"
)

// sender writes the client's method that makes a request and decodes the reply.
func (s *source) sender(name string, r *model.Request, byHook bool) {
	s.block("func (c Client) "+name+callSignature(r), func() {
		s.block("request := &origin.Request", func() {
			if s.requestFields(r); byHook {
				s.linef("ByHook: true,")
			}
		})
		s.linef("reply := new(%s)", r.Result.GoName)
		s.block("if err := c.Session.Do(ctx, request, reply); err != nil", func() { s.linef("return nil, err") })
		if r.PageToken != nil {
			next := "reply." + r.Result.Member(model.NextPageToken).Field
			s.block(fmt.Sprintf(`if %s != "" && %[1]s == %s`, next, plain(r.PageToken)), func() { s.linef("return nil, origin.PageLoop()") })
		}
		for _, m := range r.Result.Members {
			if m.OnlyAllowed != nil {
				s.linef("reply.%s = slices.DeleteFunc(reply.%[1]s, func(item %s) bool {", m.Field, goType(m.Type.Items))
				s.linef("return !c.Session.Repos().AllowsFullName(item.%s)\n})", m.OnlyAllowed.Field)
			}
		}
		s.linef("return reply, nil")
	})
	s.linef("")
}

func (s *source) requestFields(r *model.Request) {
	s.linef("Operation: &%s,", operationVar(r.Operation))
	if r.Owner != nil {
		s.linef("Owner: %s,", plain(r.Owner))
	}
	if r.Repository != nil {
		s.linef("Name: %s,", plain(r.Repository))
	}
	if r.Unscoped {
		s.linef("Unscoped: true,")
	}
	if r.Revision != nil {
		s.linef("Revision: %s,", plain(r.Revision))
	}
	var guarded []string
	for _, b := range r.Path {
		if b.Param.Type.Kind == api.String {
			kind := map[string]string{"segments": ", Kind: origin.Segments", "prefix": ", Kind: origin.Prefix", "text": ", Kind: origin.Text"}[b.Field.PathValue]
			guarded = append(guarded, fmt.Sprintf("{Param: %q, Value: %s%s},\n", b.Param.Name, plain(b.Param), kind))
		}
	}
	if guarded != nil {
		s.linef("Path: []origin.PathValue{\n%s},", strings.Join(guarded, ""))
	}
	body := "_"
	if r.Body != nil {
		body = "body"
		s.linef("Body: func(w *wire.Writer) {")
		s.body("w", r.Body)
		s.linef("},")
	}
	s.linef("Build: func(server string, %s io.Reader) (*http.Request, error) {\nreturn %s\n},", body, building(r))
}

// building returns the call to the operation's request builder.
func building(r *model.Request) string {
	o := r.Operation
	builder, arguments := "rest.New"+o.GoName+"Request", []string{"server"}
	for _, b := range r.Path {
		arguments = append(arguments, plain(b.Param))
	}
	if len(o.QueryParams) > 0 {
		var fields strings.Builder
		for _, b := range r.Query {
			fmt.Fprintf(&fields, "\n%s: %s,", o.QueryFields[b.Field.Name], queryValue(b))
		}
		if r.Query == nil {
			arguments = append(arguments, "nil")
		} else {
			arguments = append(arguments, "&rest."+o.GoName+"Params{"+fields.String()+"\n}")
		}
	}
	if r.Body != nil {
		builder, arguments = builder+"WithBody", append(arguments, `"application/json"`, "body")
	}
	return builder + "(" + strings.Join(arguments, ", ") + ")"
}

// plain returns the expression for what is sent for a parameter, never a pointer.
func plain(p *model.Param) string { return sent(p, held("a", p)) }

// held returns the expression for a parameter's value in a struct of arguments.
func held(args string, p *model.Param) string {
	if p.Pointer {
		return "wire.Value(" + args + "." + p.Field + ")"
	}
	return args + "." + p.Field
}

// queryValue returns the expression for a field of the builder's parameters,
// which is a pointer unless the spec requires it.
func queryValue(b model.Binding) string {
	switch p := b.Param; {
	case b.Field.Required:
		return plain(p)
	case p.Type.Kind == api.List:
		return "wire.NonEmpty(" + plain(p) + ")"
	case p.Constant != nil || p.Default != nil || p.Required && p.Type.Kind != api.String:
		return fmt.Sprintf("new(%s(%s))", goType(p.Type), plain(p))
	case p.Pointer && p.Type.Kind != api.String:
		return "a." + p.Field
	default:
		return "wire.NonZero(" + plain(p) + ")"
	}
}

func operationVar(o *model.Operation) string { return "op" + o.GoName }

func operationsFile(p *model.Program) ([]byte, error) {
	var s source
	for _, o := range p.Operations {
		s.comment("%s is %s %s.", operationVar(o), o.Method, o.Path)
		s.block("var "+operationVar(o)+" = origin.Operation", func() {
			s.linef("ID: %q,\nPoints: %d,", o.Name, o.Cost())
			if len(o.Scopes) > 0 {
				s.linef("Scopes: []string{%s},", quoted(o.Scopes))
			}
			if o.Safe {
				s.linef("Safe: true,")
			}
			if o.Reply != nil && o.Reply.BareArray != "" {
				s.linef("BareArray: %q,", o.Reply.BareArray)
			}
			if o.NoContent {
				s.linef("NoContent: true,")
			}
		})
		s.linef("")
	}
	return s.file()
}
