package e2e

import (
	"testing"

	"origin-mcp/internal/test/e2e/harness"
)

// paste calls a tool with a link into the world's repository, and no owner or name.
func (w *world) paste(tool, page string, more ...args) *harness.Result {
	w.t.Helper()
	return w.bare(tool, joined(args{"url": "https://cursor.com/codebase/acme/" + w.name + page}, more...))
}

func TestALinkToAFileGivesItsRefPathAndLines(t *testing.T) {
	w := newWorld(t)
	tagged := w.commit("fix/fan/2", files{"src/a b.txt": "tagged\n"})
	w.git.Git("tag", "release/1")
	head := w.commit("fix/fan/2", files{"src/a b.txt": numbered(9)})
	w.push("--tags", "main:refs/heads/fix/fan-2", "main:refs/heads/fix/fan/20")

	const file = "/blob/fix/fan/2/src/a%20b.txt"
	w.paste("get_file_contents", file+"#L2-L3").Has(`{"path":"src/a b.txt","content":"line 2\nline 3\n"}`)
	w.paste("get_file_contents", file+"#L2-L3", args{"startLine": 9, "owner": "ACME", "name": "", "ref": nil}).Has(`{"content":"line 9\n"}`)
	w.paste("get_file_contents", file+"#L2-L3", args{"path": "README.md"}).Has(`{"content":"# Demo\n"}`)
	for _, ref := range []string{"release/1", tagged, tagged[:8]} {
		w.paste("get_file_contents", "/blob/"+ref+"/src/a%20b.txt").Has(`{"content":"tagged\n"}`)
	}
	w.paste("get_file_contents", "/tree/fix/fan/2").Has(`{"type":"dir","sha":%v}`, w.git.SHA("HEAD^{tree}"))
	w.paste("get_file_contents", "").Has(`{"type":"dir","sha":%v}`, w.git.SHA("main^{tree}"))
	w.paste("get_file_contents", "/blob/fix/gone/README.md").Fails("not_found")
	w.paste("read_files", file).Has(`{"sha":%v,"files":[{"path":"src/a b.txt"}]}`, head)
	w.paste("grep_contents", file, args{"query": "line 9", "view": "files"}).Has(`{"files":[{"path":"src/a b.txt"}]}`)
	w.paste("grep_contents", file, args{"query": "Demo", "view": "files", "path": "README.md"}).Has(`{"files":[{"path":"README.md"}]}`)
	w.paste("read_files", file, args{"branch": "release/1"}).Has(`{"sha":%v}`, tagged)
	w.paste("find_files", "/tree/fix/fan/2/src", args{"pattern": "*"}).Has(`{"paths":["src/a b.txt","src/app.txt"]}`)
	w.paste("list_commits", file).Has(`{"commits":[{"sha":%v},{"sha":%v}]}`, head, tagged)
	w.paste("get_git_tree", "/tree/fix/fan/2").Has(`{"sha":%v}`, w.git.SHA("HEAD^{tree}"))
	w.paste("get_git_tree", "/tree/fix/fan/2/src").Invalid("url", "would ignore")
	w.paste("commit_read", "/commit/"+tagged).Has(`{"sha":%v}`, tagged)
	w.paste("find_files", "/commit/"+tagged, args{"pattern": "a b.txt"}).Has(`{"paths":["src/a b.txt"]}`)
}

func TestALinkToAPullRequestOrAComment(t *testing.T) {
	w, head := pullWorld(t)
	w.create("create_pull_request_comment", args{"number": 1, "body": "Another thread"})
	comment := w.create("create_pull_request_comment", args{"number": 1, "body": "Why?"})
	discussion := "/pull/1#discussion-" + comment.ID

	w.paste("pull_request_read", "/pull/1/files").Has(`{"number":1}`)
	w.paste("pull_request_read", "/pull/1/commits/"+head).Has(`{"number":1}`)
	w.paste("commit_read", "/pull/1/commits/"+w.git.SHA("main")).Has(`{"sha":%v}`, w.git.SHA("main"))
	w.paste("read_files", "/pull/1", args{"paths": []string{"src/app.txt"}}).Has(`{"sha":%v}`, head)
	w.paste("reply_pull_request_review_thread", discussion, args{"body": "Because."}).Has(`{"threadId":%v}`, comment.ThreadID)
	w.paste("update_pull_request_comment", discussion, args{"body": "Why so?"}).Has(`{"id":%v}`, comment.ID)
	w.paste("pull_request_read", discussion).Has(`{"threads":[{"comments":[{"body":"Why so?"},{"body":"Because."}]}]}`)
	w.paste("pull_request_read", discussion, args{"view": "summary"}).Has(`{"number":1}`)
}

func TestAWrongLinkIsRefusedAndNoneIsFetched(t *testing.T) {
	w, _ := pullWorld(t)
	requests := w.sent(func() {
		w.paste("pull_request_read", "/pull/1", args{"number": 2}).Invalid("number", "give only one")
		w.paste("pull_request_read", "/pull/1", args{"pull_number": 2}).Invalid("number", "give only one")
		w.paste("get_repository", "", args{"name": "web"}).Invalid("name", "give only one")
		w.paste("get_repository", "", args{"repo": "acme/web"}).Invalid("give only one")
		w.paste("list_namespaces", "").Invalid("url", "unknown parameter")
		w.bare("get_repository", args{"url": w.proxy.URL + "/acme/web/pull/1"}).Invalid("url", "must be a link to Origin")
		// This tool's url is its own.
		w.paste("get_pull_request_attachment", "/pull/1").Invalid("owner: is required")
	})
	equal(t, "requests", len(requests), 0)
	w.call("get_repository", args{"url": ""}).Has(`{"name":%v}`, w.name)
	request := w.sentOne(func() { w.bare("get_repository", args{"url": w.proxy.URL + "/codebase/acme/" + w.name}).OK() })
	equal(t, "the request", request.Route(), "GET /repos/acme/"+w.name)
}

func TestALinkDoesNotGetRoundTheAllowlist(t *testing.T) {
	w, _ := pullWorld(t)
	w = w.serving("--repos=acme/web")
	w.call("get_repository", args{"name": "web"}).OK()
	requests := w.sent(func() {
		for _, page := range []string{"", "/pull/1", "/blob/feature/x/README.md"} {
			w.paste("list_commits", page).Fails("forbidden", "--repos")
		}
	})
	equal(t, "requests", len(requests), 0)
}

func TestALinkBeatsTheCheckoutsRepository(t *testing.T) {
	w := newWorld(t)
	w.git.Git("remote", "add", "origin", w.proxy.URL+"/acme/"+w.name+".git")
	local := w.local("2025-11-25", w.git.Dir, nil)
	local.bare("get_repository", args{}).Has(`{"name":%v}`, w.name)
	local.bare("get_repository", args{"url": "https://cursor.com/codebase/acme/web"}).Has(`{"name":"web"}`)
}
