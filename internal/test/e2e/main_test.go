// Package e2e tests the tools as users meet them: the built server, called by
// the official client, in front of the built sandbox, judged by what git says.
package e2e

import (
	"fmt"
	"maps"
	"net/http"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/google/go-cmp/cmp"

	"origin-mcp/internal/test/e2e/harness"
)

func TestMain(m *testing.M) { harness.Main(m) }

type (
	args  = harness.Args
	files = harness.Files
)

// The sandbox's people and groups.
const (
	authorID      = "user_00000000000000000000author"
	reviewerID    = "user_000000000000000000reviewer"
	releaserID    = "user_000000000000000000releaser"
	maintainersID = "grp_000000000000000maintainers"
	releasersID   = "grp_00000000000000000releasers"
)

// A world is one caller of a server, behind which are a proxy and a sandbox,
// and the repository in the namespace acme that the caller's calls are about.
type world struct {
	t      *testing.T
	box    *harness.Sandbox
	proxy  *harness.Proxy
	server *harness.Server
	client *harness.Client

	name, id, remote string
	git              *harness.Checkout
}

// demoWorld is about the sandbox's acme/web, which no test may change. Its
// server offers every tool, unless flags say otherwise.
func demoWorld(t *testing.T, flags ...string) *world {
	t.Parallel()
	return worldOn(t, harness.SharedSandbox(t), flags...)
}

func worldOn(t *testing.T, box *harness.Sandbox, flags ...string) *world {
	w := &world{t: t, box: box, proxy: harness.NewProxy(t, box.URL), name: "web"}
	return w.serving(flags...)
}

// newWorld is about a repository of the test's own, which has one commit.
func newWorld(t *testing.T, flags ...string) *world {
	w := demoWorld(t, flags...).withNewRepository()
	w.commit("main", files{"README.md": "# Demo\n", "src/app.txt": numbered(100)})
	return w
}

// uncut leaves only the limits that tools have of their own.
const uncut = "--max-result=16000000"

// serving returns the first user as a caller of another server.
func (w world) serving(flags ...string) *world {
	w.server = harness.Serve(w.t, harness.Options{Origin: w.proxy.URL, Flags: flags, Env: []string{
		"ORIGIN_MCP_TOOLSETS=all", "ORIGIN_MCP_COMMIT_AUTHOR=Build Bot <bot@example.com>",
	}})
	return w.as(w.box.Tokens.User)
}

// as returns another caller of the same server.
func (w world) as(token string) *world {
	w.client = w.server.Connect(w.t, token)
	return &w
}

func (w *world) reviewer() *world     { return w.as(w.box.Tokens.Reviewer) }
func (w *world) installation() *world { return w.as(w.box.Tokens.Installation) }

// in returns the world for a subtest.
func (w world) in(t *testing.T) *world {
	w.t = t
	return &w
}

var repositories atomic.Int64

// withNewRepository returns the world about a new, empty repository. No such
// repository's name is part of another's.
func (w world) withNewRepository() *world {
	w.name = fmt.Sprintf("r%04d", repositories.Add(1))
	created := harness.Decode[struct{ ID, CloneURL string }](w.t,
		w.box.REST(w.t, w.box.Tokens.User, http.MethodPost, "/repos/acme", `{"name":"`+w.name+`"}`))
	w.id, w.remote = created.ID, harness.WithToken(w.t, created.CloneURL, w.box.Tokens.Installation)
	w.git = harness.NewCheckout(w.t)
	return &w
}

// call calls a tool on the world's repository.
func (w *world) call(tool string, more ...args) *harness.Result {
	w.t.Helper()
	return w.bare(tool, joined(args{"owner": "acme", "name": w.name}, more...))
}

// bare calls a tool with exactly these arguments.
func (w *world) bare(tool string, a args) *harness.Result {
	w.t.Helper()
	return w.client.Call(w.t, tool, a)
}

// view reads a view of a pull request.
func (w *world) view(number int, view string, more ...args) *harness.Result {
	w.t.Helper()
	return w.call("pull_request_read", joined(args{"number": number, "view": view}, more...))
}

func joined(first args, more ...args) args {
	all := args{}
	for _, a := range append([]args{first}, more...) {
		maps.Copy(all, a)
	}
	return all
}

// commit commits on a branch and pushes it. A new branch starts where the last
// commit was made.
func (w *world) commit(branch string, content files) (sha string) {
	w.t.Helper()
	if w.git.Git("branch", "--list", branch) == "" {
		w.git.Git("switch", "--quiet", "--create", branch)
	} else {
		w.git.Git("switch", "--quiet", branch)
	}
	sha = w.git.Commit("Change "+branch, content)
	w.push(branch)
	return sha
}

// branch is commit on a new branch that starts at main.
func (w *world) branch(branch string, content files) (sha string) {
	w.t.Helper()
	w.git.Git("switch", "--quiet", "--detach", "main")
	return w.commit(branch, content)
}

func (w *world) push(refs ...string) {
	w.t.Helper()
	w.git.Git(append([]string{"push", "--quiet", "--force", w.remote}, refs...)...)
}

// clone returns a fresh clone of what Origin has.
func (w *world) clone() *harness.Checkout { return harness.Clone(w.t, w.remote) }

// open opens a pull request into main, unless more says otherwise.
func (w *world) open(head string, more ...args) int {
	w.t.Helper()
	return harness.As[struct{ Number int }](w.call("create_pull_request", joined(args{"title": "Change " + head, "head": head, "base": "main"}, more...))).Number
}

func (w *world) stack(head string, parent int) int {
	w.t.Helper()
	return w.open(head, args{"base": nil, "parentPullNumber": parent})
}

// pullWorld has pull request 1, from feature/x, which changes src/app.txt.
func pullWorld(t *testing.T, flags ...string) (w *world, head string) {
	w = newWorld(t, flags...)
	head = w.commit("feature/x", files{"src/app.txt": numbered(100) + "added\n"})
	w.open("feature/x")
	return w, head
}

// made is what a tool returns of something that it has made.
type made struct{ ID, ThreadID, SHA string }

func (w *world) create(tool string, a args) made {
	w.t.Helper()
	return harness.As[made](w.call(tool, a))
}

// sent returns the requests that reach Origin while do runs.
func (w *world) sent(do func()) []harness.Request {
	w.proxy.Take()
	do()
	return w.proxy.Take()
}

// sentOne is sent where there must be one request.
func (w *world) sentOne(do func()) harness.Request {
	w.t.Helper()
	requests := w.sent(do)
	if len(requests) != 1 {
		w.t.Fatalf("want one request to Origin, got %q", routes(requests))
	}
	return requests[0]
}

// unsent checks that nothing reaches Origin while do runs.
func (w *world) unsent(do func()) {
	w.t.Helper()
	if requests := w.sent(do); len(requests) > 0 {
		w.t.Errorf("want no request to Origin, got %q", routes(requests))
	}
}

// unwritten checks that only reads reach Origin while do runs.
func (w *world) unwritten(do func()) {
	w.t.Helper()
	for _, request := range w.sent(do) {
		if request.Method != http.MethodGet && !strings.HasSuffix(request.Path, ":batchGet") && !strings.HasSuffix(request.Path, ":grep") {
			w.t.Errorf("want no write, got %s", request.Route())
		}
	}
}

// invalid checks that a call is refused for its arguments, before Origin is asked.
func (w *world) invalid(tool string, a args, parts ...string) {
	w.t.Helper()
	w.unsent(func() { w.t.Helper(); w.call(tool, a).Invalid(parts...) })
}

func routes(requests []harness.Request) []string {
	return mapped(requests, harness.Request.Route)
}

// pages follows nextPageToken, and returns every page.
func pages[Page any](call func(args) *harness.Result) (all []Page) {
	for token := ""; ; {
		result := call(args{"pageToken": token})
		all = append(all, harness.As[Page](result))
		if token = nextToken(result); token == "" {
			return all
		}
	}
}

func nextToken(result *harness.Result) string {
	return harness.As[struct{ NextPageToken string }](result).NextPageToken
}

func mapped[T, U any](items []T, convert func(T) U) (converted []U) {
	for _, item := range items {
		converted = append(converted, convert(item))
	}
	return converted
}

// series returns format filled with each number from 1 to n.
func series(n int, format string) (all []string) {
	for i := range n {
		all = append(all, fmt.Sprintf(format, i+1))
	}
	return all
}

// numbered returns a text of n lines, each of which holds its number.
func numbered(n int) string { return strings.Join(series(n, "line %d\n"), "") }

// list returns a JSON list's items, without its brackets.
func list(n int, format string) string { return strings.Join(series(n, format), ",") }

func equal[T any](t *testing.T, what string, got, want T) {
	t.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("%s (-want +got):\n%.2000s", what, diff)
	}
}

func sameSet(t *testing.T, what string, got, want []string) {
	t.Helper()
	equal(t, what, slices.Sorted(slices.Values(got)), slices.Sorted(slices.Values(want)))
}

func atMost(t *testing.T, what string, got, limit int) {
	t.Helper()
	if got > limit {
		t.Errorf("%s is %d, want at most %d", what, got, limit)
	}
}

func contains(t *testing.T, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Errorf("no %q in %.1000s", part, text)
		}
	}
}
