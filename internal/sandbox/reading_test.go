package sandbox_test

import (
	"encoding/base64"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"origin-mcp/internal/sandbox"
)

const lib = "/repos/local/lib"

var files = map[string]string{
	"docs/café menu.txt": "Soup\r\nsoup of the day\r\nsoups\r\n",
	"empty":              "",
	"image.bin":          "\x00\x01soup\xff",
	":(glob)*":           "magic\n",
	"--all":              "option\n",
	"src/main.go":        "package main\n\n// soup\nfunc main() {}\n",
}

// library serves a history with awkward names, large files, a rename and a tag.
func library(t *testing.T) (*box, checkout) {
	t.Parallel()
	c := newCheckout(t, "init", "-b", "trunk")
	c.commit("First\n\nWith a body.", "old.txt", strings.Repeat("a line\n", 20), "link", "plain\n", "gone.txt", "-- x\n++ y\n")
	for path, content := range files {
		c.commit("Add "+path, path, content)
	}
	c.commit("Add large files", "large", strings.Repeat("x", 1<<20+1), "huge", strings.Repeat("x", 4<<20+1))
	c.git("tag", "-a", "v1", "-m", "Release")
	c.git("checkout", "-b", "feature/x")
	c.git("mv", "old.txt", "new.txt")
	c.git("rm", "gone.txt", "link")
	if err := os.Symlink("new.txt", filepath.Join(c.dir, "link")); err != nil {
		t.Fatal(err)
	}
	c.commit("Rearrange", "image.bin", "\x00\x02", "src/main.go", "package main\ndiff --git a/x b/x\n")
	c.git("checkout", "trunk")
	c.git("commit", "--allow-empty", "-m", "By another", "--author", "Other <Other@acme.example>")
	return start(t, sandbox.Config{Repos: []sandbox.Repo{{Owner: "local", Name: "lib", Path: c.dir}}}), c
}

func decode(t *testing.T, r reply) string {
	data, err := base64.StdEncoding.DecodeString(r.str("content"))
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

func TestContentsMatchGit(t *testing.T) {
	b, c := library(t)
	for path, want := range files {
		r := b.installation.get(lib+"/contents?path="+url.QueryEscape(path)).
			has("type", "file", "name", filepath.Base(path), "size", fmt.Sprint(len(want)), "sha", c.git("rev-parse", "HEAD:"+path))
		equal(t, path, decode(t, r), want)
	}
	b.user.get(lib+"/contents?path=docs/").has("type", "dir", "entries.#.path", "docs/café menu.txt")
	b.user.get(lib+"/contents").has("entries.#.name", c.words("ls-tree", "--name-only", "HEAD"))
	b.user.get(lib+"/contents?path=new.txt&ref=feature/x").has("type", "file")
	b.user.get(lib+"/contents?path=*").fails(5, "*")
	b.user.get(lib+"/contents?path=../x").fails(3, "..")
	b.user.get(lib+"/contents?path=large").fails(9, "1 MiB")
	b.user.post(lib+"/contents:batchGet", `{"paths":["empty","nope","empty","src"]}`).
		has("results.#.found", "true false true", "resolvedCommitSha", c.git("rev-parse", "HEAD"))
	b.user.post(lib+"/contents:batchGet", `{"paths":["empty","large"]}`).fails(9, "1 MiB")

	blob := b.user.get(lib + "/git/blobs/" + c.git("rev-parse", "--short", "HEAD:large"))
	equal(t, "blob", decode(t, blob), strings.Repeat("x", 1<<20+1))
	equal(t, "line length", strings.Index(blob.str("content"), "\n"), 60)
	b.user.get(lib+"/git/blobs/"+c.git("rev-parse", "HEAD:huge")).fails(9, "4 MiB")
	b.user.get(lib+"/git/blobs/"+c.git("rev-parse", "HEAD")).fails(5, "blob")

	b.user.get(lib+"/git/trees/v1?recursive=1").has("sha", c.git("rev-parse", "v1^{tree}"), "tree.#.sha", c.words("ls-tree", "-r", "-t", "--object-only", "v1"))
	b.user.get(lib+"/git/trees/HEAD?recursive=yes").has("tree.#.sha", c.words("ls-tree", "--object-only", "HEAD"))
}

func TestRefsMatchGit(t *testing.T) {
	b, c := library(t)
	head := c.git("rev-parse", "HEAD")
	b.user.get(lib).has("defaultBranch", "trunk")
	b.user.get(lib+"/branches").has("branches.#.name", "feature/x trunk", "branches.#.commit.sha", c.words("rev-parse", "feature/x", "trunk"))
	b.user.get(lib+"/git/ref/heads/feature/x").has("ref", "refs/heads/feature/x", "object.sha", c.git("rev-parse", "feature/x"))
	b.user.get(lib+"/git/ref/heads%2Ffeature%2Fx").fails(5, "path")
	b.user.get(lib+"/git/ref/HEAD").has("ref", "HEAD", "object.sha", head)
	b.user.get(lib+"/git/matching-refs/heads/").has("#.ref", "refs/heads/feature/x refs/heads/trunk")
	b.user.get(lib+"/git/matching-refs?ref=tags/").has("#.object.type", "tag")
	b.user.get(lib+"/git/matching-refs?ref=HEAD").has("#.ref", "HEAD")
	b.user.get(lib+"/git/tags/"+c.git("rev-parse", "v1")).has("tag", "v1", "message", "Release\n", "object.sha", c.git("rev-parse", "v1^{}"))
	b.user.get(lib+"/git/tags/"+head).fails(5, "tag")
	b.user.get(lib+"/git/commits/"+head[:5]).has("sha", head, "author.date", c.git("log", "-1", "--format=%aI"))
	for _, notAName := range []string{head[:4], "HEAD~1", "trunk^", "trunk@{0}", "--all", ":/First", "x-g" + head[:8], "HEAD:empty"} {
		b.user.get(lib+"/commits?sha="+url.QueryEscape(notAName)).fails(5, "revision")
	}
}

func TestHistoryMatchesGit(t *testing.T) {
	b, c := library(t)
	equal(t, "log", strings.Join(b.user.all(lib+"/commits?pageSize=2&sha=feature/x", "commits.#.sha"), " "), c.words("rev-list", "feature/x"))
	token := b.user.get(lib + "/commits?pageSize=1&sha=feature/x&path=src").str("nextPageToken")
	b.user.get(lib+"/commits?pageToken="+token).has("commits.#.sha", c.git("rev-list", "trunk", "--", "src"), "nextPageToken", "")
	b.user.get(lib+"/commits?path=docs&pageToken="+token).fails(3, "pageToken")
	b.user.get(lib+"/commits?path=:(glob)*").has("commits.#.commit.message", "Add :(glob)*\n")
	b.user.get(lib+"/commits?authorEmails=+other@ACME.example").has("commits.#.commit.message", "By another\n")
	b.user.get(lib+"/commits?until=2001-01-01T00:00:00Z").has("commits.#", "0")
	b.user.get(lib+"/commits?since=yesterday").fails(3, "since")

	root := c.git("rev-list", "--max-parents=0", "HEAD")
	b.user.get(lib+"/commits/"+root).has("commit.message", "First\n\nWith a body.\n", "stats.total", "23", "parents.#", "0")
	feature := c.git("rev-parse", "feature/x")
	_, patch, _ := strings.Cut(c.git("diff", "trunk...feature/x", "--", "src"), "+++ b/src/main.go\n")
	for _, path := range []string{"/commits/" + feature + "/files", "/compare/trunk..." + feature + "/files"} {
		b.user.get(lib+path).has("files.#.filename", c.words("diff", "--name-only", "trunk...feature/x"),
			"files.#.status", "removed modified modified renamed modified", "files.#.additions", "0 0 1 0 1", "files.#.deletions", "2 0 1 0 3",
			"files.1.patch", "", "files.3.previousFilename", "old.txt", "files.4.patch", patch+"\n")
	}
	b.user.get(lib+"/compare/trunk..."+feature).has("status", "diverged", "aheadBy", "1", "behindBy", "1", "mergeBaseCommit.sha", c.git("merge-base", "trunk", feature))
	for pair, want := range map[string]string{"v1...trunk": "ahead", "trunk...v1": "behind", "HEAD...trunk": "identical"} {
		b.user.get(lib+"/compare/"+pair).has("status", want)
	}
	b.user.get(lib+"/compare/trunk...feature%2Fx").fails(5, "path")
}

func TestGrep(t *testing.T) {
	b, _ := library(t)
	grep := func(body string) reply { return b.user.post(lib+":grep", "%s", body) }
	grep(`{"query":"soup"}`).has("matches.#.lineNumber", "2 3 3", "matches.2.submatches.0.start", "3", "limitHit", "false")
	grep(`{"query":"soup","literal":true,"wholeWord":true,"caseInsensitive":true,"excludes":["SRC"]}`).has("matches.#.line", "Soup soup of the day")
	grep(`{"query":"^S\\w+$","caseInsensitive":true}`).has("matches.#.line", "Soup")
	grep(`{"query":"soup","includes":["*.GO"],"contextBefore":1,"contextAfter":99}`).has("matches.#.kind", "context match context", "matches.#.lineNumber", "2 3 4")
	grep(`{"query":"soup","filterPath":"docs","maxResults":1}`).has("matches.#", "1", "limitHit", "true")
	grep(`{"query":"soup","filterPath":"doc"}`).has("matches.#", "0")
	grep(`{"query":"("}`).fails(3, "query")
	grep(`{"query":1}`).fails(3, "query")
}

func TestImportLeavesTheSourceAlone(t *testing.T) {
	t.Parallel()
	source := newCheckout(t, "init", "-b", "main")
	first := source.commit("One", "a", "1")
	source.git("branch", "side/branch")
	second := source.commit("Two", "a", "2")
	third := source.commit("Three", "a", "3")

	shallow := newCheckout(t, "clone", "--depth=1", "file://"+source.dir)
	detached := newCheckout(t, "clone", source.dir)
	detached.git("checkout", second)
	remoteOnly := newCheckout(t, "init", "-b", "unborn")
	remoteOnly.git("fetch", source.dir, "refs/heads/*:refs/remotes/origin/*")
	empty := newCheckout(t, "init", "-b", "main")
	snapshot := func() string {
		var state strings.Builder
		err := filepath.Walk(source.dir, func(path string, info os.FileInfo, err error) error {
			fmt.Fprintln(&state, path, info.Size(), info.ModTime())
			return err
		})
		return fmt.Sprint(state.String(), err)
	}
	before := snapshot()

	b := start(t, sandbox.Config{Repos: []sandbox.Repo{
		{Owner: "acme", Name: "web", Path: source.dir}, {Owner: "x", Name: "shallow", Path: shallow.dir},
		{Owner: "x", Name: "detached", Path: detached.dir}, {Owner: "author", Name: "remote", Path: remoteOnly.dir},
		{Owner: "x", Name: "empty", Path: empty.dir},
	}})
	for _, who := range []client{b.user, b.reviewer, b.installation, b.installationUser} {
		who.get("/repos/x/shallow/commits").has("commits.#.sha", third)
		who.get("/repos/x/detached/commits").has("commits.#.sha", second+" "+first)
		who.get("/repos/x/detached/branches").has("branches.#.name", "detached-"+second[:7]+" main side/branch")
		who.get("/repos/author/remote/branches").has("branches.#.commit.sha", third+" "+first)
	}
	b.user.get("/repos/author/remote").has("defaultBranch", "main")
	b.user.get("/repos/x/shallow/commits/HEAD/files").has("files.#.filename", "a")
	b.user.get("/repos/x/empty/git/trees/HEAD").fails(10, "empty")
	b.user.get("/repos/x/empty/commits").has("commits.#", "0")
	b.propose("/repos/x/shallow", b.clone("/repos/x/shallow"), "new", "main", "b", "1")
	b.propose(web, b.clone(web), "new", "main", "b", "1")
	equal(t, "the source's files", snapshot(), before)

	_, err := sandbox.New(t.Context(), sandbox.Config{Repos: []sandbox.Repo{{Owner: "x", Name: "y", Path: t.TempDir()}}})
	if err == nil || !strings.Contains(err.Error(), "as x/y") {
		t.Errorf("a directory that is no repository: got %v", err)
	}
}
