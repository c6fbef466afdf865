package e2e

import (
	"os/exec"
	"strings"
	"testing"

	"origin-mcp/internal/test/e2e/harness"
)

func TestFindingRepositories(t *testing.T) {
	w := newWorld(t)
	const want = `{"id":%v,"owner":"acme","name":%v,"fullName":%v,"defaultBranch":"main","visibility":"internal",
		"allowMergeCommit":true,"allowSquashMerge":true,"deleteBranchOnMerge":false}`
	w.bare("get_repository", args{"owner": "_", "name": w.id}).Has(want, w.id, w.name, "acme/"+w.name)
	w.bare("list_repositories", args{"owner": "acme", "filter": strings.ToUpper(w.name)}).Has(`{"repositories":[`+want+`]}`, w.id, w.name, "acme/"+w.name)
	w.bare("list_repositories", args{"owner": "acme", "filter": "ICONS"}).Has(`{"repositories":[{"name":"icons"}]}`)
	w.installation().bare("list_installation_repositories", args{"filter": "icons"}).Has(`{"repositories":[{"fullName":"acme/icons"}]}`)

	url := harness.As[struct{ CloneURL string }](w.call("get_repository")).CloneURL
	equal(t, "a clone's head", harness.Clone(t, harness.WithToken(t, url, w.box.Tokens.Installation)).SHA("HEAD"), w.git.SHA("HEAD"))

	type page struct{ Namespaces []struct{ Slug string } }
	var slugs []string
	for _, p := range pages[page](func(next args) *harness.Result { return w.bare("list_namespaces", joined(next, args{"pageSize": 1})) }) {
		slugs = append(slugs, p.Namespaces[0].Slug)
		w.bare("list_repositories", args{"owner": p.Namespaces[0].Slug}).OK()
	}
	equal(t, "namespaces", slugs, []string{"acme", "author"})
}

func TestCreatingARepository(t *testing.T) {
	w := newWorld(t)
	name := "made-" + w.id
	w.bare("create_repository", args{"name": name, "defaultBranch": "trunk"}).Has(`{"owner":"author","name":%v,"defaultBranch":"trunk"}`, name)
	w.bare("create_repository", args{"name": "acme/" + name}).Has(`{"owner":"acme","defaultBranch":"main"}`)
	w.bare("create_repository", args{"owner": "acme", "name": strings.ToUpper(name)}).Fails("conflict")

	w.name = name
	w.call("list_branches").Has(`{"branches":[]}`)
	w.call("create_branch", args{"branch": "first"}).Fails("not_found", "first commit with commit_files")

	reviewer := w.reviewer()
	w.unwritten(func() {
		reviewer.bare("create_repository", args{"name": "x"}).Fails("validation_error", "give owner", "acme")
		w.proxy.On("/namespaces$", harness.Edit(strings.NewReplacer(`"team"`, `"user"`).Replace))
		w.bare("create_repository", args{"name": "x"}).Fails("validation_error", "acme, author")
	})
}

func TestSyncingAMirror(t *testing.T) {
	t.Parallel()
	w := worldOn(t, harness.StartSandbox(t)) // It changes the demo's mirror.
	w.name, w.remote, w.git = "icons", w.box.MirrorSource, harness.Clone(t, w.box.MirrorSource)
	sha := w.commit("feature/new", files{"new.svg": "<svg/>"})
	file, ref := args{"path": "new.svg", "ref": "feature/new"}, args{"ref": "refs/heads/feature/new"}

	w.call("get_file_contents", file).Fails("not_found")
	request := w.sentOne(func() { w.call("sync_mirror", ref, args{"sha": sha}).Has(`{"status":"completed"}`) })
	harness.Match(t, request.Body, `{"wait":true,"sha":%v}`, sha)
	w.call("get_file_contents", file).Has(`{"content":"<svg/>"}`)
	w.call("sync_mirror", ref, args{"sha": absentSHA}).Has(`{"status":"pending"}`)
	w.call("sync_mirror", args{"ref": "main"}).Fails("validation_error", "full ref")
	w.call("sync_mirror", ref, args{"name": "web"}).Fails("conflict", "not a mirror")
}

func TestTheSandboxServesThisCheckoutAndLeavesItAlone(t *testing.T) {
	t.Parallel()
	if err := exec.Command("git", "-C", harness.Root(), "rev-parse", "HEAD").Run(); err != nil {
		t.Skipf("the sources are not a git checkout: %v", err)
	}
	// A clone, since people may be working in the checkout itself.
	checkout := harness.Clone(t, harness.Root())
	checkout.Git("switch", "--quiet", "--create", "work/here")
	state := func() string {
		return checkout.Git("for-each-ref") + checkout.Git("status", "--porcelain", "--ignored") + checkout.Git("count-objects", "-v")
	}
	before := state()

	box := harness.StartSandbox(t, "--repo", "local/origin-mcp="+checkout.Dir)
	w := &world{t: t, client: harness.Endpoint{URL: box.URL + "/mcp", Token: box.Tokens.User}.Connect(t)}
	here, head := args{"owner": "local", "name": "origin-mcp"}, checkout.SHA("HEAD")
	w.call("get_file_contents", here, args{"path": "go.mod"}).Has(`{"content":%v}`, checkout.Raw("show", "HEAD:go.mod"))
	w.call("grep_contents", here, args{"query": "^module origin-mcp$"}).Has(`{"matches":[{"path":"go.mod","lineNumber":1}]}`)
	w.call("create_branch", here, args{"branch": "try"}).Has(`{"sha":%v}`, head)
	w.call("commit_files", here, args{
		"branch": "try", "expectedHeadSha": head, "message": "Try", "author": args{"name": "Author", "email": "author@example.com"},
		"files": []args{{"path": "go.mod", "delete": true}},
	}).OK()
	w.call("compare_commits", here, args{"base": "work/here", "head": "try", "view": "files"}).Has(`{"files":[{"path":"go.mod","status":"removed"}]}`)
	equal(t, "the checkout", state(), before)
}
