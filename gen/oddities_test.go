package main

import (
	"cmp"
	"net/http"
	"testing"
)

func TestOddSpec(t *testing.T) {
	t.Parallel()
	p := newProject(t, "testdata/odd")
	spec := p.load().Program.API
	r, _ := everyOperation(t, p, map[string]string{
		"RefusedHeader":     `its parameter "X-Mode" goes in a header`,
		"RefusedDeepObject": `its query parameter "by" has the style deepObject`,
		"RefusedName":       `the name of its query parameter "a\"b" has a character`,
		"RefusedRoute":      "its path has a character",
		"RefusedUpload":     "its body is not JSON",
		"RefusedUnion":      `"either" may have more than one type`,
		"RefusedText":       "it answers with a string",
		"RefusedRedirect":   "it has no 2xx response",
	})
	plainTool := func(operation string) string { return leastName(spec, spec.Operation(operation)) }

	for _, c := range []struct{ name, tool, operation, arguments, request, reply, result string }{
		{
			name: "recursion below the input schema's end", operation: "PutTree",
			arguments: `{"label":"a","left":{"label":"b","graft":{"onto":{"label":"c","children":[{"label":"d"}]}}}}`,
			request:   `/trees {"label":"a","left":{"label":"b","graft":{"onto":{"label":"c","children":[{"label":"d"}]}}}}`,
			reply:     `{"left":{"left":{"label":"c"}}}`,
			result:    `{"children":[],"left":{"children":[],"left":{"label":"c","children":[]}}}`,
		},
		{
			name: "one name in three places, and free-form values", operation: "UpdateThing",
			arguments: `{"name":"p","queryName":"q","bodyName":"b","size":9007199254740993,"done":false,"extra":{"a":[1,{"b":null}]}}`,
			request:   `/things/p?name=q {"name":"b","size":"9007199254740993","done":false,"extra":{"a":[1,{"b":null}]}}`,
			reply:     `{"id":"i","size":"9007199254740993","anything":[1,"x"],"nickname":null}`,
			result:    `{"id":"i","size":9007199254740993,"anything":[1,"x"],"tags":[]}`,
		},
		{
			name: "lists in a query", operation: "ListThings",
			arguments: `{"spread":["a","b"],"joined":["c","d"],"piped":["e","f"],"ids":[1,2],"depth":1,"all":false,"filter_kind":"k"}`,
			request:   `/things?spread=a&spread=b&joined=c,d&piped=e|f&ids=1&ids=2&all=false&depth=1&filter%5Bkind%5D=k `,
			reply:     `[]`, result: `{"items":[]}`,
		},
		{
			name: "a DELETE with a body", operation: "DeleteThing",
			arguments: `{"name":"p","reason":"r"}`, request: `/things/p {"reason":"r"}`, result: `{"status":"completed"}`,
		},
		{
			name: "a 204 in place of a reply", operation: "TouchThing",
			arguments: `{"name":"p"}`, request: `/things/p `, result: `{"tags":[]}`,
		},
		{
			name: "path parameters that are one name in Go", operation: "type",
			arguments: `{"func":"1","server":"2","a_b":"3","aB":"4","user_id":"5","userId":"6","repoUrl":"7","repo_url":"8"}`,
			request:   `/names/1/2/3/4?user_id=5&userId=6 {"repoUrl":"7","repo_url":"8"}`,
			reply:     `{"repoURL":"1","repoUrl":"2"}`, result: `{"repoURL":"1","repoUrl":"2"}`,
		},
		{
			name: "options", tool: "thing_with_options", operation: "UpdateThing",
			arguments: `{"which":"p","state":"up","baseName":"b"}`,
			request:   `/things/p {"name":"untitled","size":"16","weight":0.5,"done":false,"state":"open","base":{"name":"base/b"}}`,
			reply:     `{"size":"3","state":"closed","tags":["a","b"],"base":{"id":"i"}}`,
			result:    `{"size":3,"open":false,"state":"closed","mood":"unknown","tagCount":2,"based":true,"baseId":"i"}`,
		},
		{
			name: "fields that start with one anchor", tool: "trees_with_options", operation: "PutTree",
			arguments: `{"label":"a","left":{"label":"b"},"children":[{"label":"c","note":"n"}]}`,
			request:   `/trees {"label":"a","left":{"label":"b"},"children":[{"label":"c","graft":{"note":"n"}}]}`,
			reply:     `{"label":"a","children":[{"label":"b","left":{}}]}`, result: `{"label":"a","children":[{"label":"b"}]}`,
		},
		{
			name: "false in a view where it is optional", tool: "thing_views", operation: "UpdateThing",
			arguments: `{"view":"update","name":"p","reason":"r","force":false}`,
			request:   `/things/p {"name":"r","size":"1","done":false}`,
			reply:     `{"name":"r"}`, result: `{"name":"r"}`,
		},
		{
			name: "a cut", tool: "pages_with_options", operation: "ListPages",
			arguments: `{}`, request: `/pages `,
			reply:  `{"things":[{"name":"a"},{"name":"b"}],"nextPageToken":"t"}`,
			result: `{"names":["a"],"nextPageToken":"t","truncated":true,"note":"Ask for more."}`,
		},
	} {
		t.Run(c.name, func(t *testing.T) {
			e := &exchange{route: r.route(spec.Operation(c.operation)), reply: c.reply, status: http.StatusOK}
			if c.reply == "" {
				e.status = http.StatusNoContent
			}
			r.call(t, cmp.Or(c.tool, plainTool(c.operation)), c.arguments, e)
			if request := e.uri + " " + e.body; request != c.request || e.Result != c.result {
				t.Errorf("sent %s\nwant %s\n got %s\nwant %s", request, c.request, e.Result, c.result)
			}
		})
	}

	t.Run("a readOnly member is not offered", func(t *testing.T) {
		for _, name := range []string{"id", "maker"} {
			if r.definition(t, plainTool("UpdateThing")).InputSchema.Properties[name] != nil {
				t.Errorf("%s is a parameter", name)
			}
		}
	})
	t.Run("a description stays text", func(t *testing.T) {
		want := "It: " + spec.Operation("Hostile").Description
		if got := r.definition(t, plainTool("Hostile")).Description; got != want {
			t.Errorf("the description is %q, want %q", got, want)
		}
		contains(t, string(r.files["docs/tools.md"]),
			" \\- \"Quoted\" \\`ticked\\` \\*/ /\\* \\\\ %s {{.}} &lt;script&gt;\\|\\[a\\](b) \\_c_ \\#1: x //go:embed \\*",
			"One of <code>\"\\`\\*/\\\\%d\\|</code>, `plain`.")
	})
}
