package emit

import (
	"bytes"
	"embed"
	"fmt"
	"math"
	"regexp"
	"slices"
	"strings"
	"text/template"

	"origin-mcp/gen/api"
	"origin-mcp/gen/manifest"
	"origin-mcp/gen/model"
	"origin-mcp/internal/tool"
)

//go:embed pages
var pageFiles embed.FS

var pages = template.Must(template.New("").Funcs(template.FuncMap{
	"anchor":  strings.ToLower,
	"code":    code,
	"codes":   codes,
	"json":    func(v manifest.Value) string { return code(v.JSON()) },
	"needs":   viewNeeds,
	"params":  func(in *model.Input) []paramRow { return paramRows(in, "", nil) },
	"result":  func(s *model.Shape) string { return code(outline(s, nil)) },
	"text":    text,
	"toolsIn": toolsIn,
	"traits":  traits,
}).ParseFS(pageFiles, "pages/*"))

func render[T any](name string, data T) ([]byte, error) {
	var out bytes.Buffer
	err := pages.ExecuteTemplate(&out, name, data)
	return out.Bytes(), err
}

func toolsPage(p *model.Program) ([]byte, error) { return render("tools.md.tmpl", p) }

func manifestPage() ([]byte, error) {
	return render("manifest.md.tmpl", []struct {
		Title, Intro string
		Keys         []manifest.Key
	}{
		{"Top level", "`tools` comes last, so that an entry can be appended to the file.", manifest.KeysOf[manifest.Manifest]()},
		{"A tool", "A tool has `operation`, `views` or only a hook. A view takes the keys from `operation` to `example`, and a call " +
			"those from `operation` to `unscoped`. A parameter with a `type` beside `views` is accepted with every view; any other, only with the views that have a use for it. The first view to have a parameter defines it for all.",
			manifest.KeysOf[manifest.Tool]()},
		{"A parameter", "An item of `params` or `fields` is `name`, `name: target` (short for `to`) or `name: {options}`.",
			manifest.KeysOf[manifest.ParamOptions]()},
		{"A member of a result", "An item of a shape is `name`, `name: path` (short for `from`), `name: [members]` (short for `shape`), " +
			"`name: {options}`, or `...other` for all the members of another shape. A reply's `nextPageToken` is added unasked.",
			manifest.KeysOf[manifest.MemberOptions]()},
		{"An example", "[adding-a-tool.md](adding-a-tool.md#testing-it) says what runs it.", manifest.KeysOf[manifest.Example]()},
	})
}

var markdownEscapes = strings.NewReplacer(
	`\`, `\\`, "`", "\\`", "*", `\*`, "[", `\[`, "]", `\]`, "<", "&lt;", ">", "&gt;", "&", "&amp;", "|", `\|`, "#", `\#`, "~", `\~`,
)

// markup matches what is Markdown only in some places: an underscore that could
// start emphasis, and the start of a list or a rule.
var markup = regexp.MustCompile(`(^|\W)(_)|^(\d*)([-+=.)])`)

// text keeps prose from being read as Markdown or HTML, and on one line.
func text(prose string) string {
	return markup.ReplaceAllString(markdownEscapes.Replace(strings.Join(strings.Fields(prose), " ")), `$1$3\$2$4`)
}

// code sets a name in a code span that it cannot end.
func code(name string) string {
	name = strings.Join(strings.Fields(name), " ")
	if strings.ContainsAny(name, "`|") {
		return "<code>" + text(name) + "</code>"
	}
	return "`" + name + "`"
}

func codes(names []string) string {
	spans := make([]string, len(names))
	for i, name := range names {
		spans[i] = code(name)
	}
	return strings.Join(spans, ", ")
}

func toolsIn(p *model.Program, toolset string) []*model.Tool {
	return slices.DeleteFunc(slices.Clone(p.Tools), func(t *model.Tool) bool { return !slices.Contains(t.Toolsets, toolset) })
}

func traits(t *model.Tool) string {
	var s phrases
	s.add(t.ReadOnly, "Reads only.")
	s.add(!t.ReadOnly && !t.Destructive, "Writes.")
	s.add(t.Destructive, "Writes, and is destructive.")
	s.add(t.Confirm, "Asks for confirmation.")
	s.add(len(t.Toolsets) > 1, "In the toolsets %s.", codes(t.Toolsets))
	s.add(len(t.Toolsets) == 1 && t.Toolsets[0] != tool.DefaultToolset, "In the toolset %s.", codes(t.Toolsets))
	return strings.Join(s, " ")
}

func viewNeeds(v *model.View) string {
	var operations, sometimes []string
	for _, use := range v.Requests() {
		if !slices.Contains(operations, use.Operation.Name) {
			operations = append(operations, use.Operation.Name)
		}
		sometimes = model.AddScopes(sometimes, slices.DeleteFunc(slices.Clone(use.Operation.Scopes), func(scope string) bool {
			return use == v.Request || tool.Covers(v.Scopes, scope)
		}))
	}
	var s phrases
	s.add(operations == nil, "Makes no request.")
	s.add(operations != nil, "Uses %s.", text(strings.Join(operations, ", ")))
	s.add(v.TokenKinds != nil, "Tokens: %s.", text(strings.Join(v.TokenKinds, ", ")))
	s.add(len(v.Scopes) > 0, "Needs %s.", codes(v.Scopes))
	s.add(len(sometimes) > 0, "Some calls also need %s.", codes(sometimes))
	return strings.Join(s, " ")
}

type paramRow struct {
	Name, Type, Notes string
}

func paramRows(in *model.Input, prefix string, outer []*model.Input) (rows []paramRow) {
	if slices.Contains(outer, in) {
		return nil
	}
	for _, p := range in.Offered() {
		rows = append(rows, paramRow{prefix + p.Name, code(p.Type.String()), paramNotes(p)})
		if inner := p.Type.Innermost().Input; inner != nil {
			lists := strings.TrimPrefix(p.Type.String(), string(api.Object))
			rows = append(rows, paramRows(inner, prefix+p.Name+lists+".", append(outer, in))...)
		}
	}
	return rows
}

func paramNotes(p *model.Param) string {
	var s phrases
	s.add(p.Required, "Required.")
	s.add(p.RequiredIn != nil, "Required with view %s.", codes(p.RequiredIn))
	s.add(p.OnlyIn != nil, "Only with view %s.", codes(p.OnlyIn))
	s.add(p.Description != "", "%s", text(p.Description))
	s.add(p.Enum != nil, "One of %s.", codes(p.Enum))
	if p.Default != nil {
		s.add(true, "Default %s.", code(p.Default.Value))
	}
	if p.Max != nil && *p.Max < math.MaxInt32 {
		s.add(p.Clamp, "More than %d counts as %[1]d.", *p.Max)
		s.add(!p.Clamp, "At most %d.", *p.Max)
	}
	s.add(p.MaxItems > 0, "At most %d items.", p.MaxItems)
	s.add(p.MaxLength > 0, "At most %d characters.", p.MaxLength)
	s.add(p.MaxBytes > 0, "At most %d bytes.", p.MaxBytes)
	for _, implied := range p.Implies {
		s.add(true, "Makes %s default to %s.", code(implied.Param.Name), code(implied.Value))
	}
	return strings.Join(s, " ")
}

// outline lists a shape's fields, with those of its objects in brackets.
func outline(shape *model.Shape, outer []*model.Shape) string {
	if slices.Contains(outer, shape) {
		return "…"
	}
	var fields []string
	for _, m := range shape.Members {
		if m.Write == model.Never {
			continue
		}
		field, inner := m.Name, ""
		if m.Write != model.Always {
			field += "?"
		}
		if nested := m.Type.Innermost().Shape; nested != nil {
			inner = outline(nested, append(outer, shape))
		}
		switch m.Type.Kind {
		case api.List:
			field = fmt.Sprintf("%s[%s]", field, inner)
		case api.Object:
			field = fmt.Sprintf("%s{%s}", field, inner)
		}
		fields = append(fields, field)
	}
	return strings.Join(fields, ", ")
}
