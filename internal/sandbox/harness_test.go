package sandbox_test

import (
	"bytes"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/getkin/kin-openapi/openapi3"
	"github.com/tidwall/gjson"

	"origin-mcp/internal/sandbox"
	"origin-mcp/internal/sandbox/rest"
)

const (
	web        = "/repos/acme/web"
	authorID   = "user_00000000000000000000author"
	reviewerID = "user_000000000000000000reviewer"
	releaserID = "user_000000000000000000releaser"
	outsiderID = "user_000000000000000000outsider"
	groupID    = "grp_000000000000000maintainers"
)

// box is a running sandbox, and a client for each of its tokens.
type box struct {
	sandbox.Info
	t                                                   *testing.T
	user, reviewer, installation, app, installationUser client
}

func start(t *testing.T, cfg sandbox.Config) *box {
	t.Helper()
	server := httptest.NewUnstartedServer(nil)
	cfg.URL = "http://" + server.Listener.Addr().String()
	s, err := sandbox.New(t.Context(), cfg)
	if err != nil {
		t.Fatal(err)
	}
	server.Config.Handler = s
	server.Start()
	t.Cleanup(func() {
		server.Close()
		if err := s.Close(); err != nil {
			t.Error(err)
		}
	})
	b := &box{Info: s.Info, t: t}
	b.user, b.reviewer, b.app = b.as(s.Tokens.User), b.as(s.Tokens.Reviewer), b.as(s.Tokens.App)
	b.installation, b.installationUser = b.as(s.Tokens.Installation), b.as(s.Tokens.InstallationUser)
	return b
}

func demo(t *testing.T) *box {
	t.Parallel()
	return start(t, sandbox.Config{})
}

func (b *box) as(token string) client { return client{b.t, b.URL + "/v1/origin", token} }

// outside returns a client for the endpoints that are not Origin's REST API.
func (b *box) outside(token string) client { return client{b.t, b.URL, token} }

// scoped returns a client for the user with only these scopes, a JSON list.
func (b *box) scoped(scopes string) client {
	return b.as(b.outside(b.Tokens.User).post("/sandbox/tokens", `{"scopes":%s}`, scopes).str("token"))
}

type client struct {
	t           *testing.T
	base, token string
}

// reply has passed the spec's schema for its operation and status.
type reply struct {
	t      *testing.T
	what   string
	status int
	header http.Header
	body   []byte
}

func (c client) get(path string) reply {
	c.t.Helper()
	return c.send(http.MethodGet, path, "")
}

func (c client) post(path, body string, args ...any) reply {
	c.t.Helper()
	return c.send(http.MethodPost, path, body, args...)
}

func (c client) send(method, path, body string, args ...any) reply {
	c.t.Helper()
	req, err := http.NewRequestWithContext(c.t.Context(), method, c.base+path, strings.NewReader(fmt.Sprintf(body, args...)))
	if err != nil {
		c.t.Fatal(err)
	}
	req.Header.Set("Authorization", "Bearer "+c.token)
	req.Header.Set("X-Request-Id", "from-the-test")
	resp, err := http.DefaultClient.Do(req)
	if err != nil {
		c.t.Fatal(err)
	}
	defer resp.Body.Close()
	r := reply{t: c.t, what: method + " " + path, status: resp.StatusCode, header: resp.Header}
	if r.body, err = io.ReadAll(resp.Body); err != nil {
		c.t.Fatal(err)
	}
	if err := conforms(req, r); err != nil {
		c.t.Fatalf("%s: the reply breaks the spec: %.2000v", r.what, err)
	}
	return r
}

// await reads path until a field has a value.
func (c client) await(path, field, want string) reply {
	c.t.Helper()
	for deadline := time.Now().Add(time.Minute); ; time.Sleep(10 * time.Millisecond) {
		if r := c.get(path); r.str(field) == want || time.Now().After(deadline) {
			return r.has(field, want)
		}
	}
}

// all follows a list's tokens, and returns one field of every item.
func (c client) all(path, field string) (values []string) {
	c.t.Helper()
	for token := ""; ; {
		page := c.get(path + "&pageToken=" + token)
		values = append(values, page.list(field)...)
		if token = page.str("nextPageToken"); token == "" {
			return values
		}
	}
}

var (
	routes = sync.OnceValues(func() (*rest.Routes, error) {
		dir, err := os.MkdirTemp("", "spec")
		if err != nil {
			return nil, err
		}
		defer os.RemoveAll(dir)
		return rest.LoadRoutes(dir)
	})
	closeSchemas sync.Once
)

var unsetEnum = regexp.MustCompile(`"\w+":"[A-Z_]+_UNSPECIFIED",`)

// conforms validates a reply. It is stricter than the spec, in that a member
// which a schema does not list is an error.
func conforms(req *http.Request, r reply) error {
	all, err := routes()
	if err != nil {
		return err
	}
	route, _, _ := all.Find(req)
	if route == nil {
		return nil
	}
	closeSchemas.Do(func() {
		for name, schema := range route.Spec.Components.Schemas {
			if name != "GoogleProtobufAny" {
				schema.Value.AdditionalProperties = openapi3.AdditionalProperties{Has: new(false)}
			}
		}
	})
	declared := route.Operation.Responses.Status(r.status)
	if r.status >= http.StatusBadRequest {
		declared = route.Operation.Responses.Default()
	}
	if declared == nil {
		return fmt.Errorf("status %d is not declared", r.status)
	}
	if r.status == http.StatusNoContent {
		return nil
	}
	media := declared.Value.Content.Get(r.header.Get("Content-Type"))
	if media == nil || !gjson.ValidBytes(r.body) {
		return fmt.Errorf("not JSON: %s", r.body)
	}
	// The spec's enums lack the names that Origin sends for unset values.
	body := unsetEnum.ReplaceAll(r.body, nil)
	// The spec's format byte allows no line breaks, though its prose demands them.
	if bytes.Contains(body, []byte(`"encoding":"base64"`)) {
		body = bytes.ReplaceAll(body, []byte(`\n`), nil)
	}
	value := gjson.ParseBytes(body).Value()
	if member, ok := media.Schema.Value.Extensions["x-bare-array"].(string); ok {
		value = map[string]any{member: value}
	}
	return media.Schema.Value.VisitJSON(value, openapi3.VisitAsResponse())
}

func (r reply) ok() reply {
	r.t.Helper()
	if r.status >= http.StatusMultipleChoices {
		r.t.Fatalf("%s: %d %s", r.what, r.status, r.body)
	}
	return r
}

// str returns the value at a gjson path of a successful reply.
func (r reply) str(path string) string {
	r.t.Helper()
	return gjson.GetBytes(r.ok().body, path).String()
}

func (r reply) list(path string) (values []string) {
	r.t.Helper()
	for _, item := range gjson.GetBytes(r.ok().body, path).Array() {
		values = append(values, item.String())
	}
	return values
}

// has checks pairs of a gjson path and its value. A list's items are joined by spaces.
func (r reply) has(pairs ...string) reply {
	r.t.Helper()
	for i := 0; i < len(pairs); i += 2 {
		equal(r.t, r.what+": "+pairs[i], strings.Join(r.list(pairs[i]), " "), pairs[i+1])
	}
	return r
}

var httpStatus = map[int]int{3: 400, 5: 404, 6: 409, 7: 403, 8: 429, 9: 400, 10: 409, 12: 501, 16: 401}

// fails checks an error's code, its HTTP status, its request id and a part of its message.
func (r reply) fails(code int, part string) reply {
	r.t.Helper()
	body := gjson.ParseBytes(r.body)
	if int(body.Get("code").Int()) != code || r.status != httpStatus[code] || !strings.Contains(body.Get("message").String(), part) {
		r.t.Errorf("%.200s: got %d %.500s, want code %d with %q", r.what, r.status, r.body, code, part)
	} else if body.Get("details.0.requestId").String() != "from-the-test" || (code == 3) != body.Get("details.1.fieldViolations.0.field").Exists() {
		r.t.Errorf("%.200s: wrong details in %s", r.what, r.body)
	}
	return r
}

func equal[T comparable](t *testing.T, what string, got, want T) {
	t.Helper()
	if got != want {
		t.Errorf("%s: got %.500s, want %.500s", what, fmt.Sprint(got), fmt.Sprint(want))
	}
}

// checkout is a work tree, used through the git program.
type checkout struct {
	t   *testing.T
	dir string
}

func newCheckout(t *testing.T, args ...string) checkout {
	t.Helper()
	c := checkout{t, filepath.Join(t.TempDir(), "work tree")}
	checkout{t, filepath.Dir(c.dir)}.git(append(args, c.dir)...)
	return c
}

func (b *box) cloneURL(repo, token string) string {
	u, err := url.Parse(b.user.get(repo).str("cloneUrl"))
	if err != nil {
		b.t.Fatal(err)
	}
	u.User = url.UserPassword("x-access-token", token)
	return u.String()
}

func (b *box) clone(repo string) checkout {
	b.t.Helper()
	return newCheckout(b.t, "clone", b.cloneURL(repo, b.Tokens.User))
}

func (c checkout) try(args ...string) (string, error) {
	cmd := exec.CommandContext(c.t.Context(), "git", append([]string{"-c", "user.name=Tester", "-c", "user.email=tester@acme.example", "-c", "core.quotePath=false"}, args...)...)
	cmd.Dir, cmd.Env = c.dir, []string{"PATH=" + os.Getenv("PATH"), "GIT_CONFIG_NOSYSTEM=1", "GIT_TERMINAL_PROMPT=0", "TZ=XXX-5:30"}
	out, err := cmd.CombinedOutput()
	return strings.TrimSpace(string(out)), err
}

func (c checkout) git(args ...string) string {
	c.t.Helper()
	out, err := c.try(args...)
	if err != nil {
		c.t.Fatalf("git %s: %v\n%s", args[0], err, out)
	}
	return out
}

// words returns git's output in the form that [reply.has] compares.
func (c checkout) words(args ...string) string {
	c.t.Helper()
	return strings.Join(strings.Fields(c.git(args...)), " ")
}

func (c checkout) refused(part string, args ...string) {
	c.t.Helper()
	if out, err := c.try(args...); err == nil || !strings.Contains(out, part) {
		c.t.Errorf("git %s: got %v, %s; want a failure with %q", args[0], err, out, part)
	}
}

// commit writes pairs of a path and its content, and returns the new commit.
func (c checkout) commit(message string, pairs ...string) string {
	c.t.Helper()
	for i := 0; i < len(pairs); i += 2 {
		path := filepath.Join(c.dir, pairs[i])
		if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
			c.t.Fatal(err)
		}
		if err := os.WriteFile(path, []byte(pairs[i+1]), 0o644); err != nil {
			c.t.Fatal(err)
		}
	}
	c.git("add", "--all")
	c.git("commit", "--quiet", "--allow-empty", "-m", message)
	return c.git("rev-parse", "HEAD")
}

// propose pushes a branch of one commit on top of base, and opens a pull
// request for it. It returns the pull request's path.
func (b *box) propose(repo string, c checkout, branch, base string, files ...string) string {
	b.t.Helper()
	c.git("fetch", "origin")
	c.git("checkout", "-B", branch, "origin/"+base)
	c.commit("Change "+branch, files...)
	c.git("push", "origin", branch)
	return repo + "/pulls/" + b.user.post(repo+"/pulls", `{"title":"Propose %s","head":%q,"base":%q}`, branch, branch, base).str("number")
}

// plainRepo makes a repository with one commit and no rules.
func (b *box) plainRepo() (string, checkout) {
	b.t.Helper()
	const repo = "/repos/acme/plain"
	b.user.post("/repos/acme", `{"name":"plain"}`).ok()
	c := b.clone(repo)
	c.git("checkout", "-b", "main")
	c.commit("Start", "a.txt", "one\ntwo\nthree\n")
	c.git("push", "origin", "main")
	return repo, c
}
