package e2e

import (
	"fmt"
	"net/http"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/getkin/kin-openapi/openapi3"

	"origin-mcp/gen/model"
	"origin-mcp/internal/test/e2e/harness"
	"origin-mcp/internal/test/madeup"
)

// This is the check that an entry gets with no line of test: Origin is a stub
// that answers from the spec, and the client holds the result to its schema.
// A hook may refuse made-up arguments or replies, but not crash on them.
func TestEveryToolTakesAReplyMadeFromTheSpec(t *testing.T) {
	w := demoWorld(t)
	routes := specRoutes(t)
	w.proxy.On(".", func(rw http.ResponseWriter, r *http.Request, origin http.Handler) {
		route, _, err := routes.Find(r)
		if err != nil {
			t.Errorf("%s %s is not in the spec", r.Method, r.URL)
			harness.Refuse(404, 5, "no such operation")(rw, r, origin)
			return
		}
		replies := madeup.Source{All: true, Without: []string{model.NextPageToken}, Text: hexText}
		harness.Reply(replies.Success(route.Operation))(rw, r, origin)
	})
	w.proxy.On("^GET /git/", harness.Refuse(404, 5, "the spec does not describe git"))

	for _, tool := range program(t).Tools {
		for _, view := range tool.Views {
			t.Run(strings.TrimSuffix(tool.Name+"/"+view.Name, "/"), func(t *testing.T) {
				result := w.in(t).bare(tool.Name, madeUpArguments(t, tool, view))
				switch {
				case !view.Hook:
					result.OK()
				case result.Err != nil:
					result.Invalid()
				case strings.Contains(result.Text, "internal error"):
					t.Errorf("%s\n%s", result, &w.server.Stderr)
				}
			})
		}
	}
}

// madeUpArguments returns the fewest arguments that a view takes.
func madeUpArguments(t *testing.T, tool *model.Tool, view *model.View) args {
	text, err := harness.Definition(tool.Name)
	harness.Must(t, err)
	schema := harness.Decode[struct{ InputSchema *openapi3.Schema }](t, text).InputSchema
	for _, p := range tool.Args.Offered() {
		if slices.Contains(p.RequiredIn, view.Name) {
			schema.Required = append(schema.Required, p.Name)
		}
	}
	for _, choice := range [][]string{tool.Args.ExactlyOne, tool.Args.AtLeastOne} {
		if len(choice) > 0 && !slices.ContainsFunc(choice, func(name string) bool { return slices.Contains(schema.Required, name) }) {
			schema.Required = append(schema.Required, choice[0])
		}
	}
	source := madeup.Source{Text: func(schema *openapi3.Schema, n int) string {
		text := hexText(schema, n)
		if text == "" {
			t.Skipf("no made-up text matches %s, so only an example can test this tool", schema.Pattern)
		}
		return text
	}}
	made := source.Value(schema).(args)
	if tool.View != nil {
		made[tool.View.Name] = view.Name
	}
	return made
}

// hexText returns hex digits, which pass for a SHA, a name, a colour or base64,
// or "" if no number of them fits the schema.
func hexText(schema *openapi3.Schema, n int) string {
	length, pattern := max(40, schema.MinLength), regexp.MustCompile(schema.Pattern)
	if schema.MaxLength != nil {
		length = min(length, *schema.MaxLength)
	}
	for ; length > 0; length-- {
		if text := fmt.Sprintf("%0*x", length, n)[:length]; pattern.MatchString(text) {
			return text
		}
	}
	return ""
}
