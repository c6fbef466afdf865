package sandbox_test

import (
	"crypto/rand"
	"net/http"
	"testing"
)

func TestBranchesAndCommits(t *testing.T) {
	b := demo(t)
	repo, c := b.plainRepo()
	start := c.git("rev-parse", "HEAD")
	create := func(ref, sha string) reply { return b.user.post(repo+"/git/refs", `{"ref":%q,"sha":%q}`, ref, sha) }
	create("heads/a/b", start).has("ref", "refs/heads/a/b", "object.sha", start)
	create("refs/heads/a/b", start).ok()
	create("heads/a", start).fails(6, "a/b")
	create("tags/v1", start).fails(3, "ref")
	create("heads/a..b", start).fails(3, "ref")
	create("heads/c", start[:9]).fails(3, "sha")

	commit := func(head, files string) reply {
		return b.installation.post(repo+"/git/commits:createFromFiles",
			`{"targetBranch":"a/b","expectedHeadSha":%q,"message":"Edit","author":{"name":"Bot","email":"bot@acme.example"},"files":[%s]}`, head, files)
	}
	commit(start, `{"path":"a.txt","content":"one\ntwo\nthree\n"}`).fails(9, "as it was")
	commit(start, `{"path":"nope","delete":true}`).fails(9, "nope")
	commit(start, `{"path":"a.txt/b","content":""}`).fails(9, "directory")
	commit(start, `{"path":".git/config","content":""}`).fails(3, "path")
	commit(start, `{"path":"x"}`).fails(3, "either")
	made := commit(start, `{"path":"a.txt","delete":true},{"path":"a.txt/run \"it\"","content":"aGkK","encoding":"base64","mode":"executable"}`).has("previousHeadSha", start)
	commit(start, `{"path":"x","content":""}`).fails(9, "expectedHeadSha")
	create("heads/a/b", start).fails(6, made.str("sha"))

	c.git("fetch")
	equal(t, "commit", c.git("log", "-1", "--format=%H %T %cn %s", "origin/a/b"), made.str("sha")+" "+made.str("treeSha")+" Bot Edit")
	equal(t, "mode", c.git("ls-tree", "-r", "--format=%(objectmode)", "origin/a/b"), "100755")
	equal(t, "content", c.git("show", `origin/a/b:a.txt/run "it"`), "hi")
	c.git("fsck", "--strict")

	b.user.post(repo+"/pulls", `{"title":"T","head":"a/b","base":"main"}`).ok()
	b.user.send(http.MethodDelete, repo+"/git/refs/heads/a/b", "").ok()
	b.user.get(repo+"/pulls/1").has("state", "closed", "merged", "false")
	b.user.send(http.MethodPatch, repo+"/pulls/1", `{"state":"open"}`).fails(9, "no longer exists")
	b.user.send(http.MethodDelete, repo+"/git/refs/heads/a/b", "").fails(5, "a/b")
	b.user.send(http.MethodDelete, repo+"/git/refs/heads/main", "").fails(9, "default")
	b.user.get(repo+"/git/matching-refs").has("#.ref", "refs/heads/main")
}

func TestPushes(t *testing.T) {
	b := demo(t)
	c := b.clone(web)
	main := c.git("rev-parse", "HEAD")
	c.refused("Authentication failed", "ls-remote", b.cloneURL(web, "wrong"))
	c.refused("contents:write", "push", b.cloneURL(web, b.scoped(`["repository:contents:read"]`).token), "HEAD:other")
	c.refused("only branches and tags", "push", "origin", "HEAD:refs/pull/9/head")

	c.git("reset", "--hard", "HEAD~")
	rewritten := c.commit("Rewrite")
	c.refused("non_fast_forward", "push", "--force", "origin", "main")
	b.user.get(web+"/commits/"+rewritten).fails(5, "revision")
	b.user.get(web+"/commits/main").has("sha", main)

	// Past 1 MiB git sends a chunked request.
	noise := make([]byte, 2<<20)
	_, _ = rand.Read(noise)
	large := c.commit("Large", "noise", string(noise))
	c.git("push", b.cloneURL(web, b.Tokens.Installation), "HEAD:refs/heads/large")
	b.user.get(web+"/commits/large").has("sha", large)

	ruleset := func(bypass string) string {
		return `{"name":"Names","enforcement":"active","kind":"push_branch","includedRefNames":["refs/heads/**"],"excludedRefNames":["refs/heads/free/*"],
			"rules":[{"ruleType":"ref_name_pattern","parameters":{"pattern":"^ok/"}},{"ruleType":"required_linear_history"},{"ruleType":"deletion"}],"bypassActors":[` + bypass + `]}`
	}
	path := web + "/rulesets/" + b.user.post(web+"/rulesets", "%s", ruleset("")).str("id")
	c.refused("ref_name_pattern", "push", "origin", "HEAD:bad")
	b.user.post(web+"/git/refs", `{"ref":"heads/bad","sha":%q}`, main).fails(9, "ref_name_pattern")
	c.git("push", "origin", "HEAD:ok/x", "HEAD:free/x")
	c.refused("deletion", "push", "origin", ":ok/x")
	c.git("merge", "origin/search/index", "-m", "Merge")
	c.refused("required_linear_history", "push", "origin", "HEAD:ok/x")
	b.user.send(http.MethodPut, path, "%s", ruleset(`{"bypassMode":"always","group":{"id":"`+groupID+`"}}`)).ok()
	c.git("push", "origin", "HEAD:bad")
	b.user.get(path).has("bypassActors.#.group.id", groupID)
	b.user.send(http.MethodDelete, path, "").ok()
	b.user.get(web+"/rulesets").has("rulesets.#.kind", "merge_branch push_branch")

	for rule, problem := range map[string]string{
		`{"ruleType":"deletion"}`:                                                         "ruleType",
		`{"ruleType":"pull_request","parameters":{"pattern":"x"}}`:                        "pattern",
		`{"ruleType":"pull_request","parameters":{"required_approving_review_count":51}}`: "0 to 50",
		`{"ruleType":"require_status_checks"}`:                                            "requiredChecks",
	} {
		b.user.post(web+"/rulesets", `{"name":"R","enforcement":"active","kind":"merge_branch","rules":[%s]}`, rule).fails(3, problem)
	}
}

func TestMirror(t *testing.T) {
	b := demo(t)
	const icons = "/repos/acme/icons"
	b.user.get(icons).has("mirror.status", "inbound")
	b.scoped(`[]`).get(icons).has("mirror", "")
	source := newCheckout(t, "clone", b.MirrorSource)
	old, added := source.git("rev-parse", "HEAD"), source.commit("Add", "new.svg", "<svg/>")
	sync := func(ref, sha string) reply {
		return b.installation.post(icons+":syncMirror", `{"ref":%q,"sha":%q,"wait":true}`, ref, sha)
	}
	equal(t, "status", sync("refs/heads/main", added).has("synced", "false").status, http.StatusAccepted)
	source.git("push")
	b.user.get(icons+"/commits/main").has("sha", old)
	sync("refs/heads/main", added).has("synced", "true")
	b.user.get(icons+"/commits/main").has("sha", added)
	b.user.post(icons+":syncMirror", `{"ref":"refs/heads/main"}`).has("synced", "false")
	sync("main", "").fails(3, "full ref")
	sync("refs/heads/*", "").fails(3, "full ref")
	sync("refs/heads/nope", "").fails(5, "nope")
	b.user.post(web+":syncMirror", `{"ref":"refs/heads/main"}`).fails(9, "not a mirror")

	b.installation.get(icons+"/pulls").fails(7, "mirror")
	b.user.post(icons+"/git/refs", `{"ref":"heads/x","sha":%q}`, old).fails(9, "mirror")
	c := b.clone(icons)
	c.refused("403", "push", b.cloneURL(icons, b.Tokens.Installation), "HEAD:x")
	c.git("push", "origin", "HEAD:x")
	equal(t, "the source's branch", source.words("ls-remote", "origin", "x"), added+" refs/heads/x")
	b.user.get(icons+"/branches").has("branches.#.name", "main")
}

func TestRepositories(t *testing.T) {
	b := demo(t)
	b.user.get("/namespaces").has("namespaces.#.namespace.slug", "acme author", "namespaces.#.viewerCanCreateRepositories", "true true")
	b.reviewer.get("/namespaces").has("namespaces.#.namespace.slug", "acme")
	id := b.user.post("/repos/author", `{"name":"Notes","defaultBranch":"trunk"}`).has("visibility", "private", "defaultBranch", "trunk").str("id")
	b.user.get("/repos/_/"+id).has("fullName", "author/Notes")
	b.user.get("/repos/AUTHOR/notes").has("id", id)
	b.reviewer.get("/repos/_/"+id).fails(5, "repository")
	b.installation.get("/repos/author/Notes").fails(5, "repository")
	b.user.post("/repos/author", `{"name":"NOTES"}`).fails(6, "exists")
	b.user.post("/repos/author", `{"name":"a b"}`).fails(3, "name")
	b.installation.post("/repos/acme", `{"name":"api"}`).ok()
	b.user.get("/repos/acme?filter=I").has("repositories.#.name", "api icons")
	b.installation.get("/installation/repos?filter=AC/w").has("repositories.#.name", "web")

	token := b.user.get("/repos/acme?pageSize=1").str("nextPageToken")
	b.user.get("/repos/acme?unknown=1&pageToken="+token).has("repositories.#.name", "icons")
	b.user.get("/repos/acme?pageSize=500&pageToken="+token).has("repositories.#.name", "icons web", "nextPageToken", "")
	b.user.get("/repos/acme?filter=i&pageToken="+token).fails(3, "pageToken")
	b.user.get("/repos/author?pageToken="+token).fails(3, "pageToken")

	b.user.send(http.MethodPatch, web, `{"defaultBranch":"search/index","visibility":"private"}`).has("defaultBranch", "search/index", "visibility", "private")
	b.user.send(http.MethodPatch, web, `{"allowMergeCommit":false}`).fails(3, "together")
	b.user.send(http.MethodPatch, web, `{"visibility":"public"}`).fails(3, "visibility")
	b.reviewer.send(http.MethodPatch, web, `{"visibility":"internal"}`).fails(7, "admin")
	b.user.get(web+"/tarball").fails(12, "GetRepoTarball")
	b.user.get("/nothing").fails(5, "path")
}

func TestGrants(t *testing.T) {
	b := demo(t)
	permission := func(user string) reply { return b.user.get(web + "/collaborators/" + user + "/permission") }
	grant := func(path, user, level string) reply {
		return b.user.post(path+"/grants", `{"user":{"id":%q,"email":""},"permission":%q}`, user, level)
	}
	revoke := func(path, holder string) reply { return b.user.send(http.MethodDelete, path+"/grants", "%s", holder) }
	b.user.get(web+"/grants").has("grants.#.permission", "read write write")
	permission(authorID).has("permission", "admin")
	permission(releaserID).has("permission", "read")
	permission(outsiderID).fails(5, "collaborator")
	grant(web, outsiderID, "read").fails(9, "organization")
	grant(web, releaserID, "custom").fails(3, "custom")
	grant(web, releaserID, "admin").has("user.id", releaserID)
	permission(releaserID).has("permission", "admin")
	revoke(web, `{"user":{"id":"`+releaserID+`","email":""}}`).ok()
	revoke(web, `{"teamGroup":{"kind":"members"}}`).ok()
	permission(releaserID).has("permission", "write")
	b.user.send(http.MethodPatch, web, `{"visibility":"private"}`).ok()
	permission(releaserID).fails(5, "collaborator")

	const acme = "/namespaces/acme"
	grant(acme, reviewerID, "PERMISSION_CONTRIBUTOR").has("permission", "PERMISSION_CONTRIBUTOR")
	revoke(acme, `{"teamGroup":{"kind":"admins"}}`).ok()
	revoke(acme, `{"user":{"id":"`+authorID+`","email":""}}`).fails(9, "without an admin")
	b.installation.get(acme+"/grants").has("grants.#.permission", "PERMISSION_WRITE PERMISSION_ADMIN PERMISSION_READ PERMISSION_CONTRIBUTOR")
}
