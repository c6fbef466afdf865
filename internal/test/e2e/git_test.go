package e2e

import (
	"net/http"
	"slices"
	"strings"
	"testing"

	"origin-mcp/internal/test/e2e/harness"
)

// An update is what the tools that push a branch return.
type update struct {
	Status, SHA, PreviousHeadSHA string
	Conflicts                    []struct {
		Path, ID string
		Hunks    []struct{ Content string }
	}
}

// resolve returns a resolution of the only conflict.
func (u update) resolve(how args) args {
	return joined(args{"path": u.Conflicts[0].Path, "id": u.Conflicts[0].ID}, how)
}

// unpushed checks that no push reaches Origin while do runs.
func (w *world) unpushed(do func()) {
	w.t.Helper()
	if slices.ContainsFunc(w.sent(do), func(r harness.Request) bool { return strings.HasSuffix(r.Path, "/git-receive-pack") }) {
		w.t.Error("want no push")
	}
}

// swap commits replacements, in pairs of old and new text, through the tools.
func (w *world) swap(branch, path string, texts ...string) string {
	w.t.Helper()
	var replacements []args
	for pair := range slices.Chunk(texts, 2) {
		replacements = append(replacements, args{"oldText": pair[0], "newText": pair[1]})
	}
	head := harness.As[struct{ Commits []made }](w.call("list_commits", args{"ref": branch, "pageSize": 1})).Commits[0].SHA
	return w.create("commit_files", args{"branch": branch, "expectedHeadSha": head, "message": "Edit " + branch, "files": []args{{"path": path, "replacements": replacements}}}).SHA
}

func (w *world) land(number int, method string) {
	w.t.Helper()
	head := harness.As[struct{ Head made }](w.view(number, "summary")).Head.SHA
	w.call("merge_pull_request", args{"number": number, "expectedHeadSha": head, "mergeMethod": method}).OK()
}

func TestAStackFromRestackToRelease(t *testing.T) {
	for name, flags := range map[string][]string{"filters honoured": nil, "filters ignored": {"--ignore-git-filter"}} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			w := worldOn(t, harness.StartSandbox(t, flags...)).withNewRepository()
			first := w.commit("main", files{"app": numbered(100)})
			// From here on, git only looks at the outcome.
			change := func(branch, from, old, text string) {
				w.call("create_branch", args{"branch": branch, "ref": from}).OK()
				w.swap(branch, "app", old+"\n", text+"\n")
			}
			changed := func(branch string) string {
				return strings.Join(slices.DeleteFunc(strings.Split(w.clone().Git("show", branch+":app"), "\n"), func(line string) bool { return strings.HasPrefix(line, "line") }), ",")
			}
			change("one", "main", "line 10", "one")
			change("two", "one", "line 20", "two")
			change("three", "two", "line 30", "three")
			w.stack("three", w.stack("two", w.open("one")))
			change("other", "main", "line 20", "other")
			w.land(w.open("other"), "merge")

			var stopped update
			w.unpushed(func() {
				stopped = harness.As[update](w.call("rebase_pull_request", args{"number": 1}).
					Has(`{"status":"conflict","branch":"two","stoppedAt":{"subject":"Edit two"},"ours":"one, already rebased on main","conflicts":[{"path":"app"}]}`))
			})
			hunk := stopped.Conflicts[0].Hunks[0].Content
			contains(t, hunk, "<<<<<<< ours: one, already rebased on main\nother\n||||||| base\nline 20\n=======\ntwo\n>>>>>>> theirs: commit ")
			resolved := stopped.resolve(args{"replacements": []args{{"oldText": hunk, "newText": "line 17\nline 18\nline 19\nother\ntwo\nline 21\nline 22\nline 23\n"}}})
			w.call("rebase_pull_request", args{"number": 1, "resolutions": []args{resolved}}).
				Has(`{"status":"pushed","branch":"one","restacked":[{"branch":"two"},{"branch":"three"}]}`)
			equal(t, "the stack", w.clone().Git("log", "--format=%s", "origin/main..origin/three"), "Edit three\nEdit two\nEdit one")

			w.land(1, "squash")
			contains(t, w.call("get_pull_request_requirements", args{"number": 2}).String(), "rebase_pull_request")
			w.call("rebase_pull_request", args{"number": 2}).Has(`{"status":"pushed","skipped":[{"subject":"Edit one"}],"restacked":[{"branch":"three"}]}`)
			w.land(3, "squash")
			equal(t, "main", changed("origin/main"), "one,other,two,three")

			// Two and three landed as one commit, and each can still be had alone.
			w.call("revert", args{"number": 2, "branch": "undo", "base": "main"}).Has(`{"status":"pushed","previousHeadSha":null}`)
			w.land(w.open("undo"), "merge")
			equal(t, "main after the revert", changed("origin/main"), "one,other,three")
			release := harness.As[update](w.call("cherry_pick", args{"number": 3, "branch": "release/1", "base": first})).SHA
			w.call("create_tag", args{"tag": "v1.0.1", "ref": "release/1", "message": "Fix three"}).Has(`{"tag":"v1.0.1","sha":%v}`, release)
			equal(t, "the release", changed("v1.0.1"), "three")
			w.call("compare_commits", args{"view": "commits", "base": first, "head": "main"}).
				Has(`{"aheadBy":6,"pullRequests":[{"number":5},{"number":3},{"number":2},{"number":1},{"number":4,"title":"Change other"}]}`)
		})
	}
}

func TestUpdatingABranch(t *testing.T) {
	w, head := pullWorld(t)
	one := args{"number": 1}
	w.unpushed(func() { w.call("update_pull_request_branch", one).Has(`{"status":"unchanged","sha":%v}`, head) })
	base := w.commit("main", files{"src/app.txt": numbered(100) + "other\n"})

	var stopped update
	w.unpushed(func() {
		stopped = harness.As[update](w.call("update_pull_request_branch", one).Has(`{"status":"conflict","ours":"feature/x","theirs":"main"}`))
		w.call("update_pull_request_branch", one, args{"resolutions": []args{stopped.resolve(args{"content": stopped.Conflicts[0].Hunks[0].Content})}}).Invalid("conflict marker")
	})
	var merged update
	requests := w.sent(func() {
		merged = harness.As[update](w.call("update_pull_request_branch", one, args{"resolutions": []args{stopped.resolve(args{"take": "theirs"})}}).
			Has(`{"status":"pushed","previousHeadSha":%v}`, head))
	})
	// Four lookups at once, then commits, blobs and the push.
	atMost(t, "requests", len(requests), 7)
	equal(t, "the merge", w.clone().Git("log", "-1", "--format=%H %P %an: %s", "origin/feature/x"),
		merged.SHA+" "+head+" "+base+" Build Bot: Merge branch 'main' into feature/x")
}

func TestRebasingOnARewrittenParent(t *testing.T) {
	w, _ := pullWorld(t)
	w.commit("child", files{"child": ""})
	w.stack("child", 1)
	w.git.Git("branch", "--delete", "--force", "feature/x")
	parent := w.branch("feature/x", files{"src/app.txt": numbered(100) + "amended\n"})
	w.call("rebase_pull_request", args{"number": 2}).Has(`{"status":"pushed","skipped":[{"subject":"Change feature/x"}]}`)
	equal(t, "the parent", w.clone().SHA("origin/child~"), parent)
}

func TestPicking(t *testing.T) {
	w, fix := pullWorld(t)
	pick := func(more args) *harness.Result {
		return w.call("cherry_pick", args{"branch": "picked", "commits": []string{fix[:8]}}, more)
	}
	w.unpushed(func() {
		pick(nil).Fails("not_found", "give base")
		pick(args{"base": "nowhere"}).Fails("not_found", "base")
		pick(args{"base": "main", "branch": "feature/x"}).Fails("conflict", "exists")
		pick(args{"base": "main", "branch": "refs/tags/v1"}).Invalid("branch", "no tag")
		pick(args{"base": "main", "branch": "a b"}).Invalid("not a name")
		pick(args{"base": "main", "commits": []string{"main..feature/x"}}).Invalid("range")
		pick(args{"base": "main", "commits": []string{strings.Repeat("1", 40)}}).Fails("not_found")
		pick(args{"base": "main", "commits": nil, "number": 1}).Fails("conflict", "not merged")
		pick(args{"base": "feature/x"}).Has(`{"status":"unchanged","skipped":[{"sha":%v}]}`, fix)
	})
	pick(args{"base": "main"}).Has(`{"status":"pushed"}`)
	w.call("revert", args{"branch": "picked", "commits": []string{"picked"}}).Has(`{"status":"pushed"}`)
	clone := w.clone()
	contains(t, clone.Git("log", "origin/picked"), `Revert "Change feature/x"`, "(cherry picked from commit "+fix)
	equal(t, "the tree", clone.SHA("origin/picked^{tree}"), clone.SHA("origin/main^{tree}"))
}

func TestGuardsOnPushes(t *testing.T) {
	w, fix := pullWorld(t)
	w.commit("main", files{"later": ""})
	backwards := w.open("main", args{"base": "feature/x"})
	onMain := args{"branch": "refs/heads/main", "commits": []string{fix}}
	w.unpushed(func() {
		w.call("cherry_pick", onMain).Fails("forbidden", "default branch")
		w.call("revert", onMain).Fails("forbidden", "default branch")
		w.call("update_pull_request_branch", args{"number": backwards}).Fails("forbidden", "default branch")
		w.call("rebase_pull_request", args{"number": backwards}).Fails("forbidden", "default branch")
		w.call("create_tag", args{"tag": "main"}).Fails("conflict", "a branch is called")

		defer w.proxy.On("^GET /repos/acme/"+w.name+"$", harness.Reply(http.StatusOK, `{"defaultBranch":"main","mirror":{"source":"github"}}`))()
		w.call("update_pull_request_branch", args{"number": 1}).Fails("conflict", "mirror")
		w.call("create_tag", args{"tag": "v1"}).Fails("conflict", "mirror")
	})
	w.serving("--commit-to-default-branch").call("cherry_pick", onMain).Has(`{"status":"pushed"}`)

	elsewhere := w.serving("--repos=acme/web")
	w.unsent(func() { elsewhere.call("blame", args{"path": "README.md"}).Fails("forbidden", "--repos") })
	reader := w.as(w.box.UserToken(t, "repository:contents:read", "repository:pull_requests:read"))
	reader.call("update_pull_request_branch", args{"number": 1}).Fails("forbidden", "contents:write")
}

func TestNothingIsPushedByAConfinedOrReadOnlyServer(t *testing.T) {
	w, fix := pullWorld(t)
	w.commit("main", files{"later": ""})
	elsewhere, readOnly := w.serving("--repos=acme/web"), w.serving("--read-only")
	offered, pick := readOnly.client.ToolNames(t), args{"branch": "picked", "base": "main", "commits": []string{fix}}
	for name, given := range map[string]args{
		"update_pull_request_branch": {"number": 1}, "rebase_pull_request": {"number": 1}, "cherry_pick": pick, "revert": pick, "create_tag": {"tag": "v1"},
	} {
		w.unsent(func() {
			elsewhere.call(name, given).Fails("forbidden", "--repos")
			contains(t, readOnly.call(name, given).String(), "read-only")
		})
		equal(t, name+" is offered", slices.Contains(offered, name), false)
	}
	readOnly.call("blame", args{"path": "./README.md"}).OK()
	w.confined().call("rebase_pull_request", args{"number": 1}).Has(`{"status":"pushed"}`)
}

func TestATagIsOnlyOfACommit(t *testing.T) {
	w := newWorld(t)
	w.git.Git("tag", "--message=One", "v1")
	w.push("v1")
	w.unpushed(func() { w.call("create_tag", args{"tag": "v2", "ref": w.git.SHA("main:README.md")}).Fails("not_found") })
	w.call("create_tag", args{"tag": "v2", "ref": w.git.Git("rev-parse", "v1"), "message": "Two"}).Has(`{"sha":%v}`, w.git.SHA("main"))
}

func TestAPushThatFails(t *testing.T) {
	w, _ := pullWorld(t)
	w.commit("main", files{"later": ""})
	const push = "^POST .*/git-receive-pack$"
	var theirs string
	remove := w.proxy.On(push, func(rw http.ResponseWriter, r *http.Request, origin http.Handler) {
		theirs = w.commit("feature/x", files{"theirs": ""})
		origin.ServeHTTP(rw, r)
	})
	w.call("rebase_pull_request", args{"number": 1}).Fails("conflict", "Origin refused the push", "feature/x")
	remove()
	equal(t, "the branch", w.clone().SHA("origin/feature/x"), theirs)

	w.proxy.On(push, harness.LoseReply)
	w.call("rebase_pull_request", args{"number": 1}).Fails("upstream_failure", "may have been applied")
	w.call("rebase_pull_request", args{"number": 1}).Has(`{"status":"unchanged"}`)
}

func TestBlameAndFollow(t *testing.T) {
	w := newWorld(t)
	first := w.git.SHA("main")
	w.git.Git("mv", "src/app.txt", "moved.txt")
	second := w.commit("main", files{"moved.txt": strings.Replace(numbered(100), "line 50\n", "fifty\n", 1)})
	w.call("blame", args{"path": "moved.txt", "startLine": 40, "endLine": 200}).Has(`{
		"ranges":[{"startLine":40,"endLine":49,"sha":%v},{"startLine":50,"endLine":50,"sha":%v},{"startLine":51,"endLine":100}],
		"commits":[{"sha":%v,"subject":"Change main","path":"src/app.txt"},{"sha":%v,"path":null}]}`, first[:12], second[:12], first, second)
	w.call("blame", args{"path": "moved.txt", "ref": first}).Fails("not_found", "moved.txt")

	follow := func(more args) *harness.Result {
		return w.call("list_commits", args{"path": "moved.txt", "follow": true}, more)
	}
	type listing struct{ Commits []any }
	equal(t, "the commits", harness.As[listing](follow(nil)), harness.As[listing](w.call("list_commits")))
	contains(t, follow(args{"view": "oneline"}).String(), first[:12], second[:12])
	follow(args{"authorEmails": []string{"nobody@example.com"}}).Has(`{"commits":[]}`)
	follow(args{"until": "2001-01-01T00:00:00Z"}).Has(`{"commits":[]}`)
	follow(args{"path": "src", "ref": first}).Invalid("folder")
	token := nextToken(follow(args{"pageSize": 1}).Has(`{"commits":[{"sha":%v}]}`, second))
	w.commit("main", files{"moved.txt": "later\n"})
	follow(args{"pageSize": 1, "pageToken": token}).Has(`{"commits":[{"sha":%v}],"nextPageToken":null}`, first)
}

func TestWithoutGit(t *testing.T) {
	w := demoWorld(t)
	w.server = harness.Serve(t, harness.Options{Origin: w.proxy.URL, Env: []string{"PATH=" + t.TempDir()}})
	w = w.as(w.box.Tokens.User)
	names := w.client.ToolNames(t)
	if slices.Contains(names, "blame") || slices.Contains(names, "cherry_pick") || !slices.Contains(names, "compare_commits") {
		t.Errorf("offered: %q", names)
	}
	w.call("compare_commits", args{"view": "commits", "base": "main", "head": "main"}).Fails("conflict", "git is not on the PATH")
}
