package e2e

import (
	"fmt"
	"strings"
	"testing"

	"origin-mcp/internal/test/e2e/harness"
)

type commitPage struct{ Commits []made }

func commitSHAs(all ...commitPage) (shas []string) {
	for _, page := range all {
		shas = append(shas, mapped(page.Commits, func(c made) string { return c.SHA })...)
	}
	return shas
}

func TestListingCommits(t *testing.T) {
	w := newWorld(t)
	for day, who := range []string{"a", "b", "c", "a", "b", "a"} {
		w.git.Env = []string{
			"GIT_AUTHOR_EMAIL=" + who + "@example.com", "GIT_AUTHOR_DATE=2020-01-01T10:00:00+02:00",
			fmt.Sprintf("GIT_COMMITTER_EMAIL=c%d@example.com", day%2), fmt.Sprintf("GIT_COMMITTER_DATE=2090-01-%02dT00:00:00Z", day+1),
		}
		w.git.Commit("Subject é\n\nBody <b>", files{"docs/" + who + " é.md": fmt.Sprint(day)})
	}
	w.push("main")

	w.call("list_commits", args{"pageSize": 1}).Has(`{"commits":[{"sha":%v,"message":"~Subject é\n\nBody <b>","parents":[%v],"tree":%v,
		"author":{"name":"Author","email":"a@example.com","date":"2020-01-01T10:00:00+02:00"},"committer":{"email":"c1@example.com"}}]}`,
		w.git.SHA("HEAD"), w.git.SHA("HEAD^"), w.git.SHA("HEAD^{tree}"))
	for gitArgs, filters := range map[string]args{
		"HEAD":                                 nil,
		"--author=<a@,--author=<c@,HEAD":       {"authorEmails": []string{"A@EXAMPLE.com", "c@example.com", "example.com"}},
		"--author=<a@,--committer=<c1@,HEAD":   {"authorEmails": []string{"a@example.com"}, "committerEmails": []string{"c1@example.com"}},
		"HEAD~5..HEAD~2":                       {"since": "2090-01-02T00:00:00Z", "until": "2090-01-04T01:00:00+01:00"},
		"--full-history,HEAD,--,docs":          {"path": " ./docs// "},
		"--full-history,HEAD~2,--,docs/b é.md": {"path": "docs/b é.md", "ref": w.git.SHA("HEAD~2")},
	} {
		// The token remembers the filters.
		got := pages[commitPage](func(next args) *harness.Result {
			if next["pageToken"] != "" {
				return w.call("list_commits", next)
			}
			return w.call("list_commits", filters, args{"pageSize": 2})
		})
		equal(t, gitArgs, commitSHAs(got...), strings.Fields(w.git.Git(append([]string{"rev-list"}, strings.Split(gitArgs, ",")...)...)))
	}
	emails := []string{"a,b@example.com", "c+d@example.com"}
	request := w.sentOne(func() { w.call("list_commits", args{"authorEmails": emails}).Has(`{"commits":[]}`) })
	equal(t, "emails as sent", request.Query["authorEmails"], emails)
	w.call("list_commits", args{"path": "docs/../src"}).Fails("validation_error", "..")
	w.call("list_commits", args{"path": "scr/app.txt"}).Fails("not_found", "scr/app.txt")
	w.call("list_commits", args{"since": "yesterday"}).Fails("validation_error", "since")
}

// hunks returns git's patch of one file, without its headers or its last newline.
func (w *world) hunks(from, to, path string) string {
	_, hunks, _ := strings.Cut(w.git.Raw("diff", from, to, "--", path), "\n@@")
	return originRanges.Replace("@@" + strings.TrimSuffix(hunks, "\n"))
}

// originRanges spells git's hunk headers as Origin does.
var originRanges = strings.NewReplacer("@@ -0,0 ", "@@ -1,0 ", "@@ -1 ", "@@ -1,1 ", "+1 @@", "+1,1 @@")

func TestReadingACommit(t *testing.T) {
	w := newWorld(t)
	w.commit("main", files{"gone": "bye\n", "old name": numbered(20)})
	w.git.Git("rm", "--quiet", "gone")
	w.git.Git("mv", "old name", "new né")
	sha := w.commit("main", files{"blob": "\x00", "added\nline": "hi", "src/app.txt": numbered(99) + "changed\nmore\n"})
	w.call("commit_read", args{"sha": sha}).Has(`{"sha":%v,"parents":[%v],"stats":{"additions":3,"deletions":2,"total":5}}`, sha, w.git.SHA("HEAD^"))
	w.call("commit_read", args{"sha": sha, "view": "files"}).Has(`{"files":[
		{"path":"added\nline","status":"added","additions":1,"deletions":0,"changes":1,"patch":null},{"path":"blob"},{"path":"gone","status":"removed"},
		{"path":"new né","status":"renamed","previousFilename":"old name"},{"path":"src/app.txt","status":"modified","changes":3}]}`)

	// Origin gives no similarity and counts every range, and only a binary file needs its hashes.
	var want strings.Builder
	for line := range strings.Lines(w.git.Raw("show", "--format=", "--full-index", sha)) {
		if !hasAnyPrefix(line, "index ", "similarity") || strings.Contains(line, w.git.SHA("HEAD:blob")) {
			want.WriteString(strings.NewReplacer("@@ -1 ", "@@ -1,1 ", "+1 @@", "+1,1 @@").Replace(line))
		}
	}
	w.call("commit_read", args{"sha": sha, "view": "patch"}).Has(`{"patch":%v,"truncated":false}`, want.String())
	w.call("commit_read", args{"sha": sha, "path": "gone", "startLine": 5, "endLine": 6}).Has(`{"patch":"@@ -1,1 +0,0 @@\n-bye\n"}`)
	w.call("commit_read", args{"sha": sha, "view": "files", "path": "old name"}).Has(`{"files":[{"path":"new né"}]}`)
	w.call("commit_read", args{"sha": sha, "path": "README.md"}).Fails("not_found", "README.md")
	w.call("commit_read", args{"sha": sha, "view": "patch", "pageSize": 2}).Has(`{"truncated":true,"nextPageToken":"~","note":"~nextPageToken"}`)
}

func hasAnyPrefix(text string, prefixes ...string) bool {
	for _, prefix := range prefixes {
		if strings.HasPrefix(text, prefix) {
			return true
		}
	}
	return false
}

func TestComparingCommits(t *testing.T) {
	w := newWorld(t)
	fork := w.git.SHA("main")
	w.commit("feature/x", files{"a": "a\n"})
	w.commit("feature/x", files{"b": "b\n"})
	w.commit("main", files{"only on main": "x\n"})
	for _, c := range []struct{ base, head, want string }{
		{"main", "feature/x", `"status":"diverged","aheadBy":2,"behindBy":1`},
		{fork, "feature/x", `"status":"ahead","aheadBy":2,"behindBy":0`},
		{"feature/x", fork, `"status":"behind","aheadBy":0,"behindBy":2`},
		{fork, fork, `"status":"identical","aheadBy":0,"behindBy":0`},
	} {
		w.call("compare_commits", args{"base": c.base, "head": c.head}).Has(`{"mergeBase":%v,"files":null,`+c.want+`}`, fork)
	}
	span := args{"base": "main", "head": "feature/x"}
	first := w.call("compare_commits", span, args{"view": "files", "pageSize": 1}).Has(`{"files":[{"path":"a"}]}`)
	w.call("compare_commits", span, args{"pageToken": nextToken(first)}).Has(`{"files":[{"path":"b","additions":1}],"nextPageToken":null}`)
	equal(t, "patch", w.patch("compare_commits", joined(span, args{"path": "b"})), w.hunks(fork, "feature/x", "b"))

	w.git.Git("switch", "--quiet", "--orphan", "lonely")
	w.git.Commit("Alone", nil)
	w.push("lonely")
	w.call("compare_commits", args{"base": "main", "head": "lonely"}).Fails("not_found")
	w.invalid("compare_commits", args{"base": "main...lonely", "head": "main"}, "base")
}

const maxPatch = 80_000

type filePage struct {
	Note  string
	Files []struct {
		position
		Path, Patch string
	}
}

// patch returns all of the patch of the one file that a names.
func (w *world) patch(tool string, a args) string {
	return strings.TrimSuffix(follow(w.t, maxPatch, func(from args) (string, position) {
		file := harness.As[filePage](w.call(tool, a, from)).Files[0]
		atMost(w.t, "lines", strings.Count(file.Patch, "\n"), 500)
		return file.Patch, file.position
	}), "\n")
}

func TestALongPatchComesInBoundedPieces(t *testing.T) {
	w := newWorld(t)
	sha := w.commit("feature/x", files{"long": numbered(50_000), "wide": strings.Repeat("é", 100_000) + "\n", "small": "x\n"})
	w.open("feature/x")

	page := w.view(1, "files").Has(`{"files":[{"path":"long","truncated":true,"nextStartLine":501,"totalLines":50001},
		{"path":"small","truncated":false},{"path":"wide","truncated":true}]}`)
	atMost(t, "the result's size", len(page.Text), maxPatch)
	contains(t, harness.As[filePage](page).Note, "path", "nextStartLine", "nextStartByte")
	for _, path := range []string{"long", "wide"} {
		if w.patch("pull_request_read", args{"number": 1, "path": path}) != w.hunks("main", sha, path) {
			t.Errorf("the pieces of %s are not git's patch", path)
		}
	}
	w.view(1, "files", args{"path": "long", "startLine": 3, "endLine": 4}).Has(`{"files":[{"patch":"+line 2\n+line 3\n","truncated":false}]}`)

	whole := follow(t, maxPatch, func(from args) (string, position) {
		piece := harness.As[struct {
			position
			Patch string
		}](w.call("commit_read", args{"sha": sha, "path": "wide"}, from))
		return piece.Patch, piece.position
	})
	if !strings.HasSuffix(whole, "+++ b/wide\n"+strings.Replace(w.hunks("main", sha, "wide"), "-1,0", "-0,0", 1)+"\n") {
		t.Error("the pieces of the commit's patch are not git's")
	}
}

func TestThreeThousandFilesComeInBoundedPages(t *testing.T) {
	w := newWorld(t)
	paths, changed := series(3000, "generated/file-%04d.txt"), files{}
	for _, path := range paths {
		changed[path] = numbered(100)
	}
	w.commit("feature/x", changed)
	w.open("feature/x")

	var got []string
	for _, page := range pages[filePage](func(next args) *harness.Result { return w.view(1, "files", args{"pageSize": 100}, next) }) {
		size := 0
		for _, file := range page.Files {
			got, size = append(got, file.Path), size+len(file.Patch)
			equal(t, "a cut patch says so", file.Truncated, !strings.Contains(file.Patch, "+line 100"))
		}
		atMost(t, "patch text", size, maxPatch)
	}
	equal(t, "files", got, paths)
	w.view(1, "files", args{"path": paths[2999]}).Has(`{"files":[{"patch":"~+line 100","truncated":false}]}`)
	overview := w.view(1, "overview").Has(`{"summary":{"changedFiles":3000},"truncated":true,"notes":["~view diff"]}`)
	atMost(t, "the overview's size", len(overview.Text), maxPatch)
}

func TestAPatchThatOriginCutSaysSo(t *testing.T) {
	w, head := pullWorld(t)
	w.view(1, "files").Has(`{"files":[{"truncated":false}],"note":null}`)
	cut := harness.Edit(func(body string) string { return strings.Replace(body, `\n+added`, "", 1) })
	w.proxy.On("GET /repos/acme/"+w.name+"/pulls/1/files", cut)
	w.proxy.On("GET /repos/acme/"+w.name+"/commits/"+head+"/files", cut)
	w.view(1, "files").Has(`{"files":[{"truncated":false}],"note":"~fewer changed lines"}`)
	w.call("commit_read", args{"sha": head, "view": "patch"}).Has(`{"truncated":false,"note":"~fewer changed lines"}`)
}
