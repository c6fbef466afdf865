package sandbox_test

import (
	"net/http"
	"strings"
	"testing"

	"origin-mcp/internal/sandbox"
)

func TestFetchesOneCommitBySHA(t *testing.T) {
	for name, ignored := range map[string]bool{"filter honoured": false, "filter ignored": true} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			b := start(t, sandbox.Config{IgnoreGitFilter: ignored})
			inner := b.user.get(web + "/commits/main").str("parents.0.sha")
			for _, protocol := range []string{"0", "2"} {
				c := newCheckout(t, "init", "--bare")
				c.git("config", "protocol.version", protocol)
				c.git("remote", "add", "origin", strings.Replace(b.cloneURL(web, b.Tokens.User), "/acme/", "/git/acme/", 1))
				c.git("fetch", "--depth=1", "--filter=blob:none", "origin", inner)
				equal(t, "history", c.git("rev-list", inner), inner)
				equal(t, "has blobs", strings.Contains(c.git("cat-file", "--batch-all-objects", "--batch-check"), "blob"), ignored)
				equal(t, "a file", strings.HasPrefix(c.git("show", inner+":README.md"), "# web"), true)
			}
		})
	}
}

func TestRefs(t *testing.T) {
	b := demo(t)
	repo, c := b.plainRepo()
	first := c.git("rev-parse", "HEAD")
	lower := b.propose(repo, c, "lower", "main", "lower.txt", "1\n")
	upper := b.propose(repo, c, "upper", "lower", "upper.txt", "1\n")
	b.user.get(repo+"/git/matching-refs").has("#.ref",
		"refs/changes/1/merge refs/changes/2/merge refs/heads/lower refs/heads/main refs/heads/upper refs/pull/1/merge refs/pull/2/merge")

	c.git("tag", "-a", "-m", "Tag", "main", "upper")
	c.refused("only branches and tags", "push", "--atomic", "origin", "refs/tags/main", "HEAD:refs/notes/x")
	b.user.get(repo+"/git/ref/tags/main").fails(5, "ref")
	c.git("push", "--atomic", "origin", "refs/tags/main", ":lower")
	b.user.get(repo+"/git/ref/tags/main").has("object.type", "tag")
	b.user.get(repo+"/commits/main").has("sha", first)
	b.user.get(lower).has("state", "closed")
	b.user.get(upper).has("state", "closed")
}

func TestLinksAndSubmodulesPassForFiles(t *testing.T) {
	b := demo(t)
	repo, c := b.plainRepo()
	head, blob := c.git("rev-parse", "HEAD"), c.git("rev-parse", "HEAD:a.txt")
	c.git("update-index", "--add", "--cacheinfo", "120000,"+blob+",link", "--cacheinfo", "160000,"+head+",module", "--cacheinfo", "100755,"+blob+",run")
	c.git("commit", "-m", "Add")
	c.git("push", "origin", "main")
	b.user.get(repo+"/contents").has("entries.#.type", "file file file file")
	b.user.get(repo+"/contents?path=module").has("sha", head, "content", "")
	b.user.get(repo+"/git/trees/main").has("tree.#.mode", "100644 120000 160000 100755", "tree.#.type", "blob blob commit blob")
}

func (b *box) control(repo, body string) reply {
	b.t.Helper()
	return b.outside(b.Tokens.User).send(http.MethodPatch, "/sandbox"+repo, "%s", body)
}

func TestRenaming(t *testing.T) {
	b := demo(t)
	c := b.clone(web)
	b.control(web, `{"name":"icons"}`).fails(6, "exists")
	b.outside(b.Tokens.Reviewer).send(http.MethodPatch, "/sandbox"+web, `{"name":"shop"}`).fails(7, "admin")
	b.control(web, `{"name":"shop"}`).ok()
	b.user.get(web).has("fullName", "acme/shop")
	b.user.post(web+"/labels", `{"name":"moved","color":"000000"}`).has("name", "moved")
	equal(t, "git is redirected", strings.Contains(c.git("fetch"), "/acme/shop.git"), true)
	b.user.post("/repos/acme", `{"name":"web"}`).ok()
	b.user.get(web).has("fullName", "acme/web")
}

func TestVersionDelay(t *testing.T) {
	b := demo(t)
	repo, c := b.plainRepo()
	pull := b.propose(repo, c, "topic", "main", "b.txt", "1\n")
	push := func() string {
		defer c.git("push", "origin", "topic")
		return c.commit("More")
	}
	b.control(repo, `{"versionDelay":"1h"}`).ok()
	head := push()
	b.user.get(pull).has("version.number", "1")
	b.user.post(pull+"/merge", "").fails(10, "not yet a version")
	b.control(repo, `{"versionDelay":"1ms"}`).ok()
	b.user.get(pull).has("version.number", "2", "head.sha", head)
	b.user.await(pull, "head.sha", push())
}

func TestMergeQueue(t *testing.T) {
	b := demo(t)
	b.control(web, `{"mergeQueue":true}`).ok()
	b.user.post(web+"/pulls/1/merge", "").fails(9, "blocked")
	b.user.post(web+"/pulls/3/merge", "").has("queuedPullNumbers", "2 3", "mergedPullNumbers", "", "mergeCommitSha", "", "pullRequest.state", "open")
	b.control(web, `{"mergeQueue":false}`).ok()
	b.user.get(web+"/pulls/3").has("merged", "true", "closedAt", "")
}
