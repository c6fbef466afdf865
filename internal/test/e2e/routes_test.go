package e2e

import (
	"encoding/json"
	"maps"
	"math/rand/v2"
	"net/http"
	"net/http/httptest"
	"net/url"
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"

	"origin-mcp/gen/model"
	"origin-mcp/internal/sandbox/rest"
	"origin-mcp/internal/test/e2e/harness"
)

// awkward are values that mean something in a URL or in JSON.
var awkward = []string{
	"..", ".", "", "../x", "x/../../y", "x/files", "/x", "x//y", `..\x`, "%2e%2e", "x%2Fy", "x:syncMirror", "x...y",
	"x?stray=1", "x&stray=1", "x#y", "x\r\nStray: 1", `x","stray":"1`, " ", ";", "x/",
}

// stringPaths returns the way to each string in a value of the schema.
func stringPaths(s schema, at ...string) (all [][]string) {
	if s.Type == "string" && s.Enum == nil {
		return [][]string{slices.Clone(at)}
	}
	if s.Items != nil {
		return stringPaths(*s.Items, append(at, "[]")...)
	}
	for _, name := range slices.Sorted(maps.Keys(s.Properties)) {
		all = append(all, stringPaths(s.Properties[name], append(at, name)...)...)
	}
	return all
}

// replaced returns a copy of a JSON value with text at the path.
func replaced(value any, at []string, text string) any {
	if len(at) == 0 {
		return text
	}
	if at[0] == "[]" {
		items, _ := value.([]any)
		return []any{replaced(append(items, nil)[0], at[1:], text)}
	}
	members, _ := value.(args)
	return joined(members, args{at[0]: replaced(members[at[0]], at[1:], text)})
}

// A recording is what Origin was asked, and answered, in a row's own call.
type recording struct {
	routes *rest.Routes
	// declared lists the operations that the entry may use.
	declared []string
	// replies maps each request, and each operation's ID, to an Interceptor that gives its reply.
	replies sync.Map
	// usual holds each path parameter that was sent, as name=value.
	usual sync.Map
}

func (c *recording) find(method, target string) (operation string, values map[string]string) {
	if git := gitRoute.FindStringSubmatch(target); git != nil {
		owner, _ := url.PathUnescape(git[1])
		name, _ := url.PathUnescape(git[2])
		return gitOperation, map[string]string{"ownerSlug": owner, "repoName": name}
	}
	route, values, err := c.routes.Find(httptest.NewRequest(method, target, nil))
	if err != nil {
		return "no operation", nil
	}
	return strings.TrimPrefix(route.Operation.OperationID, "OriginService_"), values
}

func (c *recording) record(w http.ResponseWriter, r *http.Request, origin http.Handler) {
	operation, values := c.find(r.Method, r.RequestURI)
	for name, value := range values {
		c.usual.Store(name+"="+value, true)
	}
	if operation == gitOperation {
		origin.ServeHTTP(w, r)
		return
	}
	reply := httptest.NewRecorder()
	origin.ServeHTTP(reply, r)
	answer := harness.Reply(reply.Code, reply.Body.String())
	c.replies.Store(r.Method+" "+r.RequestURI, answer)
	c.replies.Store(operation, answer)
	answer(w, r, origin)
}

// replay accepts any value, so that a tool goes on to its later requests. It
// refuses git, whose packets the tests of package git judge.
func (c *recording) replay(w http.ResponseWriter, r *http.Request, origin http.Handler) {
	operation, _ := c.find(r.Method, r.RequestURI)
	for _, key := range []string{r.Method + " " + r.RequestURI, operation} {
		if answer, ok := c.replies.Load(key); ok {
			answer.(harness.Interceptor)(w, r, origin)
			return
		}
	}
	harness.Refuse(404, 5, "not recorded")(w, r, origin)
}

// stray says how a request departs from the recording by more than holding
// value, or returns "".
func (c *recording) stray(request harness.Request, value string) string {
	// A gateway may unescape and clean a path before it routes.
	if plain, _ := url.PathUnescape(request.Path); slices.ContainsFunc(strings.Split(plain, "/"), func(s string) bool { return s == "." || s == ".." }) ||
		path.Clean(request.Path) != request.Path {
		return "its path is not clean"
	}
	operation, values := c.find(request.Method, harness.APIPrefix+request.Path)
	var body map[string]json.RawMessage
	if request.Body != "" && operation != gitOperation && json.Unmarshal([]byte(request.Body), &body) != nil || body["stray"] != nil || request.Query.Has("stray") || request.Header["Stray"] != nil {
		return "the value broke out of its place"
	}
	if !slices.Contains(c.declared, operation) {
		return "it is " + operation
	}
	owner, name, _ := strings.Cut(value, "/") // A name may be owner/name.
	for param, got := range values {
		_, usual := c.usual.Load(param + "=" + got)
		given := strings.Contains(got, strings.TrimSpace(value)) || param == "ownerSlug" && got == owner || param == "repoName" && got == name
		if !usual && !given && !resolved.MatchString(got) {
			return "its " + param + " is " + got
		}
	}
	return ""
}

const gitOperation = "git"

var (
	gitRoute = regexp.MustCompile(`^(?:` + harness.APIPrefix + `)?/git/([^/]+)/([^/]+)\.git/(info/refs|git-upload-pack|git-receive-pack)($|\?)`)
	resolved = regexp.MustCompile(`^[0-9a-f]{40}(\.\.\.[0-9a-f]{40})?$`)
)

func declaredBy(t *testing.T, r row) (operations []string) {
	entry, _ := viewOf(t, r)
	// An argument may imply another view.
	for _, view := range entry.Views {
		for _, request := range view.Requests() {
			operations = append(operations, request.Operation.Name)
		}
		if slices.ContainsFunc(view.Uses, func(use model.Use) bool { return use.Git != "" }) {
			operations = append(operations, gitOperation)
		}
	}
	return operations
}

func TestNoArgumentValueChangesTheRoute(t *testing.T) {
	var tried sync.Map // A tool's repository is tried once.
	inBothScenes(t, func(t *testing.T, s *scene) {
		definitions, random := s.definitions(), rand.New(rand.NewPCG(7, 7))
		pick := func() string { return awkward[random.IntN(len(awkward))] }

		reached := 0
		s.each(func(s *scene, r row) {
			caller, c := s.newCallerOf(r), &recording{routes: specRoutes(t), declared: declaredBy(t, r)}
			remove := s.proxy.On(".", c.record)
			caller.perform(r).OK()
			remove()
			defer s.proxy.On(".", c.replay)()

			text, err := json.Marshal(r.args)
			harness.Must(s.t, err)
			_, again := tried.LoadOrStore(r.tool, true)
			for _, at := range stringPaths(definitions[r.tool].InputSchema) {
				if again && (at[0] == "owner" || at[0] == "name") && r.args["owner"] != nil {
					continue
				}
				for _, value := range append([]string{pick() + pick(), pick() + "/" + pick(), pick() + pick() + pick()}, awkward...) {
					a := replaced(harness.Decode[any](s.t, text), at, value).(args)
					for _, request := range s.sent(func() { caller.bare(r.tool, a) }) {
						reached++
						if problem := c.stray(request, value); problem != "" {
							s.t.Errorf("%s = %q sent %s: %s", strings.Join(at, "."), value, request.Route(), problem)
						}
					}
				}
			}
		})
		if t.Logf("%d requests reached Origin", reached); reached == 0 {
			t.Error("nothing was tried")
		}
	})
}
