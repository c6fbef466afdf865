package e2e

import (
	"fmt"
	"math/rand/v2"
	"net/http"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"origin-mcp/internal/test/e2e/harness"
)

// change commits on the branch work, with no expectedHeadSha.
func (w *world) change(more ...args) *harness.Result {
	w.t.Helper()
	return w.call("commit_files", joined(args{"branch": "work", "message": "Edit"}, more...))
}

// fetched returns the commit that Origin has on a branch, which the checkout then has too.
func (w *world) fetched(branch string) string {
	w.t.Helper()
	w.git.Git("fetch", "--quiet", w.remote, branch)
	return w.git.SHA("FETCH_HEAD")
}

func (w *world) branches() []string {
	return regexp.MustCompile(`refs/heads/\S+`).FindAllString(w.git.Git("ls-remote", "--heads", w.remote), -1)
}

func (w *world) onDisk(name string) string { return filepath.Join(w.git.Dir, name) }

func everywhere(oldText, newText string, more ...args) args {
	return args{"replaceEverywhere": joined(args{"oldText": oldText, "newText": newText}, more...)}
}

// An editor makes random edits in a checkout, and returns the arguments that ask for the same.
type editor struct {
	*world
	*rand.Rand
	names int
}

func (e *editor) newPath() string {
	e.names++
	var folder strings.Builder
	for range e.IntN(4) {
		folder.WriteString([]string{"a/", "b c/", "é/", "[id]/"}[e.IntN(4)])
	}
	return fmt.Sprint(folder.String(), "f", e.names)
}

func (e *editor) add(name string) {
	ending := []string{"\n", "\r\n"}[e.IntN(2)]
	e.git.Write(files{name: []string{"", "", "\ufeff", "\x00"}[e.IntN(4)] + strings.ReplaceAll(numbered(9)+name+" old older\n", "\n", ending)})
	switch e.IntN(6) {
	case 0, 1:
		harness.Must(e.t, os.Chmod(e.onDisk(name), 0o755))
	case 2:
		harness.Must(e.t, os.Remove(e.onDisk(name)))
		harness.Must(e.t, os.Symlink("old", e.onDisk(name)))
	}
}

// rewrite changes a file unless it is binary or a link, and reports whether that made a difference.
func (e *editor) rewrite(name string, change func(string) string) bool {
	if _, err := os.Readlink(e.onDisk(name)); err == nil {
		return false
	}
	data, err := os.ReadFile(e.onDisk(name))
	harness.Must(e.t, err)
	if strings.Contains(string(data), "\x00") {
		return false
	}
	e.git.Write(files{name: change(string(data))})
	return change(string(data)) != string(data)
}

func (e *editor) tracked() []string {
	return strings.Split(strings.TrimSuffix(e.git.Raw("ls-files", "-z"), "\x00"), "\x00")
}

func (e *editor) edit() args {
	fresh, tracked := e.newPath(), e.tracked()
	var taken []string
	changes := []args{{"path": fresh, "content": "new old\n"}}
	for range 4 {
		name, to := tracked[e.IntN(len(tracked))], e.newPath()
		if strings.Count(name, "/") > 1 && e.IntN(3) == 0 {
			name = path.Dir(name)
		}
		overlaps := func(other string) bool {
			return strings.HasPrefix(other+"/", name+"/") || strings.HasPrefix(name+"/", other+"/")
		}
		if slices.ContainsFunc(append(taken, fresh, to), overlaps) || slices.ContainsFunc(taken, func(t string) bool { return strings.HasPrefix(to, t+"/") }) {
			continue
		}
		taken = append(taken, name, to)
		info, err := os.Lstat(e.onDisk(name))
		harness.Must(e.t, err)
		change := args{"path": name}
		switch kind := e.IntN(5); {
		case kind == 0:
			e.git.Git("--literal-pathspecs", "rm", "--quiet", "-r", name)
			changes = append(changes, args{"path": name, "delete": true})
			continue
		case kind < 3 || !info.Mode().IsRegular():
			harness.Must(e.t, os.MkdirAll(filepath.Dir(e.onDisk(to)), 0o755))
			e.git.Git("mv", name, to)
			name, change = to, args{"path": to, "from": name}
		default:
			harness.Must(e.t, os.Chmod(e.onDisk(name), 0o755))
			change["mode"] = "executable"
		}
		if info.Mode().IsRegular() && e.IntN(2) == 0 && e.rewrite(name, strings.NewReplacer("line", "row").Replace) {
			change["replacements"] = []args{{"oldText": "line", "newText": "row", "all": true}}
		}
		changes = append(changes, change)
	}
	e.git.Write(files{fresh: "new old\n"})
	return args{"files": changes}
}

func TestEditsMakeTheCommitsThatGitMakes(t *testing.T) {
	e := &editor{world: newWorld(t), Rand: rand.New(rand.NewPCG(12, 12))}
	for range 80 {
		e.add(e.newPath())
	}
	parent, word := e.commit("work", nil), "old"
	for round := range 8 {
		var a args
		if round%4 == 3 {
			pattern, renamed := regexp.MustCompile(`\b`+word+`\b`), fmt.Sprint("old", round)
			for _, name := range e.tracked() {
				e.rewrite(name, func(text string) string { return pattern.ReplaceAllString(text, renamed) })
			}
			a, word = everywhere(word, renamed, args{"wholeWord": true}), renamed
		} else {
			a = e.edit()
		}
		e.git.Commit("Edit", nil)
		if round%4 == 2 {
			a = args{"patch": e.git.Raw("diff", "--binary", "-M", "HEAD~")}
		}
		result := e.change(a, args{"author": args{"name": "Author", "email": "author@example.com"}})
		made := e.fetched("work")
		result.Has(`{"sha":%v,"treeSha":%v,"previousHeadSha":%v}`, made, e.git.SHA("HEAD^{tree}"), parent)
		const format = "--format=%T %P %an <%ae> %s"
		equal(t, fmt.Sprint("round ", round), e.git.Git("log", "-1", format, made), e.git.Git("log", "-1", format))
		e.git.Git("reset", "--quiet", "--soft", made)
		parent = made
	}
}

func TestADryRunShowsWhatACommitThenCounts(t *testing.T) {
	w := newWorld(t)
	head := w.commit("work", files{"lib/a": "a\n", "lib/b/c": "\x00", "old/x": "x\n", "old/y": "y\n", "logo": "\x00\x01"})
	edits := args{"files": []args{
		{"path": "pkg/", "from": "lib/"}, {"path": "old", "delete": true}, {"path": "logo", "mode": "executable"},
		replacing("src/app.txt", "line 7\nline 8\n", "seven\n"),
	}}
	const summary = `"files":[{"path":"logo","status":"modified","mode":"executable","additions":null},{"path":"old","status":"removed","fileCount":2},
		{"path":"pkg","status":"renamed","from":"lib","fileCount":2},{"path":"src/app.txt","status":"modified","additions":1,"deletions":2}]`
	w.unwritten(func() {
		dry := w.serving("--commit-author=").change(edits, args{"dryRun": true}).Has(`{"sha":null,"previousHeadSha":%v,`+summary+`}`, head)
		contains(t, harness.As[struct{ Diff string }](dry).Diff, "new mode 100755\n", "rename from lib/b/c\nrename to pkg/b/c\n",
			"b/old/x\ndeleted file mode 100644\n", "@@ -4,8 +4,7 @@\n line 4\n line 5\n line 6\n-line 7\n-line 8\n+seven\n")
	})
	w.change(edits).Has(`{"diff":null,` + summary + `}`)
}

func TestWhatWouldDamageAFileIsNotCommitted(t *testing.T) {
	w := newWorld(t)
	harness.Must(t, os.Symlink("src/app.txt", w.onDisk("GUIDE.md")))
	harness.Must(t, os.MkdirAll(w.onDisk("src/lib"), 0o755))
	w.git.Git("update-index", "--add", "--cacheinfo", "160000,"+absentSHA+",src/lib")
	head := w.commit("work", files{"latin1": "Koln caf\xe9\n", "long": numbered(6000), "build.bat": "\ufeffone\r\ntwo\r\n", "run.ps1": "\xff\xfe3\x00\n\x00"})
	piece := harness.As[struct{ Content string }](w.call("get_file_contents", args{"path": "long", "ref": head}).Has(`{"truncated":true}`)).Content
	w.unwritten(func() {
		for reason, file := range map[string]args{
			`link to "src/app.txt"`: {"path": "GUIDE.md", "content": "# Guide\n"},
			"is a submodule":        {"path": "src/lib", "content": "x"},
			"not UTF-8":             replacing("latin1", "Koln", "Köln"),
			`like "README.md"`:      {"path": "readme.md", "content": "x"},
			`like "src"`:            {"path": "SRC/new/x", "content": "x"},
			"backslash":             {"path": `src\app.txt`, "content": "x"},
			"set overwrite":         {"path": "long", "content": "an added line\n" + piece},
			`line 1 has "# Demo`:    replacing("README.md", "#  Demo", "x"),
		} {
			w.edit([]args{file}).Fails("validation_error", "nothing was committed", reason)
		}
		w.change(args{"files": []args{{"path": "README.md", "content": "x"}}}).Fails("validation_error", "expectedHeadSha")
	})
	w.edit([]args{{"path": "build.bat", "content": "one\nthree\n"}, replacing("run.ps1", "3", "10"), {"path": "long", "content": "x", "overwrite": true}}).OK()
	for name, want := range (files{"build.bat": "\ufeffone\r\nthree\r\n", "run.ps1": "\xff\xfe1\x000\x00\n\x00", "long": "x"}) {
		equal(t, name, w.git.Raw("show", "HEAD:"+name), want)
	}
}

func TestFillersChangeNothingInACommit(t *testing.T) {
	w := newWorld(t)
	w.commit("work", nil)
	file := args{"path": "", "from": "", "content": "", "encoding": "", "mode": "", "delete": false, "overwrite": false, "replacements": []args{}}
	fillers := joined(everywhere("", "", args{"includes": []string{}}), args{"base": "", "expectedHeadSha": "", "patch": "", "suggestions": []string{}})
	w.change(fillers, args{"files": []args{joined(file, args{"path": "README", "from": "README.md"})}}).OK()
	equal(t, "the change", w.git.Git("diff", "--name-status", "work", w.fetched("work")), "R100\tREADME.md\tREADME")
	w.unsent(func() { w.change(fillers, args{"files": []args{}}).Invalid("files", "patch") })
}

func TestReplacingEverywhereGetsPastTheSearchsLimit(t *testing.T) {
	w := newWorld(t)
	tree := files{"skip/[id].go": "Old\n", "[id].txt": "Old\n", "note.txt": "Old\n"}
	for i := range 900 {
		tree[fmt.Sprintf("p%d/q%d/f%d.go", i%3, i%7, i)] = "Older\n" + strings.Repeat("Old(Old)\r\n", max(i%5-3, 0)*9)
		tree[fmt.Sprintf("quiet/f%d.go", i)] = "" // Too many to read them all instead.
	}
	w.commit("work", tree)
	rename := everywhere("Old", "New", args{"wholeWord": true, "includes": []string{"*.go", "[id].txt"}, "excludes": []string{"skip"}})

	remove := w.proxy.On(":grep", harness.Edit(func(body string) string { return strings.Replace(body, `"limitHit":false`, `"limitHit":`, 1) }))
	w.unwritten(func() { w.serving().change(rename).Fails("upstream_failure", "could not find them all", "includes") })
	remove()

	w.change(rename).Has(`{"note":"~did not search symbolic links, or binary or UTF-16"}`)
	made := w.fetched("work")
	equal(t, "what is left", w.git.Git("grep", "-lw", "Old", made), made+":note.txt\n"+made+":skip/[id].go")
	equal(t, "the change", w.git.Git("diff", "--shortstat", "work", made), "181 files changed, 1621 insertions(+), 1621 deletions(-)")
	w.change(rename).Fails("validation_error", "none of the files")
	w.change(everywhere("# Demo\n", "", args{"includes": []string{"README.md"}})).Has(`{"files":[{"path":"README.md","deletions":1}]}`)
	w.unwritten(func() {
		w.change(args{"files": []args{{"path": "p", "from": "p0"}, {"path": "q", "from": "p1"}}}).Fails("validation_error", "1200 paths")
	})
}

func TestAnEditListsOnlyTheFoldersThatItTouches(t *testing.T) {
	w := newWorld(t)
	w.commit("work", files{"a/b/c/d/e": "old\n", "other/f": "old\n"})
	var listed int
	for _, request := range w.sent(func() { w.change(args{"files": []args{replacing("a/b/c/d/e", "old", "new")}}).OK() }) {
		if strings.Contains(request.Path, "/git/trees/") {
			listed++
			equal(t, "the listing", path.Base(request.Path)+request.Query.Encode(), w.git.SHA("work:a/b/c/d"))
		}
	}
	equal(t, "listings", listed, 1)
}

func TestBaseCreatesTheBranchOnlyWithItsCommit(t *testing.T) {
	w := newWorld(t)
	main, start := w.git.SHA("main"), args{"base": "main", "files": []args{replacing("README.md", "Demo", "Test")}}
	w.unwritten(func() {
		w.change(start, args{"base": nil}).Fails("not_found", "give base")
		w.change(start, args{"base": "nowhere"}).Fails("not_found", "base")
		w.change(start, args{"expectedHeadSha": absentSHA}).Fails("conflict", main)
		w.change(start, args{"files": []args{replacing("README.md", "absent", "")}}).Fails("validation_error")
		w.change(start, args{"dryRun": true}).OK()
	})
	remove := w.proxy.On("createFromFiles", harness.Refuse(http.StatusBadRequest, 9, "a ruleset forbids it"))
	w.change(start).Fails("conflict", "ruleset", "removed again")
	remove()
	equal(t, "branches", w.branches(), []string{"refs/heads/main"})

	remove = w.proxy.On("createFromFiles", harness.LoseReply)
	w.change(start).Fails("upstream_failure", "may have been applied")
	remove()
	made := w.fetched("work")
	equal(t, "the parent", w.git.SHA(made+"~"), main)
	w.unwritten(func() { w.change(start).Fails("conflict", "exists", made) })
	w.change(args{"base": "main", "expectedHeadSha": made, "files": []args{{"path": "README.md", "content": "x"}}}).Has(`{"previousHeadSha":%v}`, made)

	w.call("create_pull_request", args{"title": "Edit", "head": "work"}).Has(`{"base":{"ref":"main"}}`)
}

func TestAPushDuringAnEditIsNotLost(t *testing.T) {
	w := newWorld(t)
	w.commit("work", nil)
	w.git.Commit("Theirs", files{"README.md": "# Demo\ntheirs\n"})
	w.proxy.On("createFromFiles", func(reply http.ResponseWriter, r *http.Request, origin http.Handler) {
		w.push("work")
		origin.ServeHTTP(reply, r)
	})
	edit := args{"files": []args{replacing("README.md", "Demo", "Test")}}
	w.change(edit).Fails("conflict")
	w.change(edit).OK()
	equal(t, "the file", w.git.Raw("show", w.fetched("work")+":README.md"), "# Test\ntheirs\n")
}

func TestSuggestionsApplyWhereTheirLinesHaveMoved(t *testing.T) {
	w, _ := pullWorld(t)
	suggest := func(body string, anchor args) string {
		return w.reviewer().create("create_pull_request_inline_comment", args{"number": 1, "body": body, "anchor": anchor}).ID
	}
	apply := func(ids ...string) *harness.Result { return w.change(args{"branch": "feature/x", "suggestions": ids}) }
	merge, drop := suggest("Shorter:\n```suggestion\nlines 5 to 7\n```", lines(5, 7)), suggest("```suggestion\n```", lines(9, 10))
	stale, plain := suggest("```suggestion\nx\n```", lines(20, 21)), suggest("Why?", lines(30, 31))
	pushed := "first\n" + strings.Replace(numbered(100), "line 21\n", "changed\n", 1)
	w.commit("feature/x", files{"src/app.txt": pushed})
	w.unwritten(func() {
		apply(merge, stale).Fails("validation_error", "suggestions[1]", "have changed")
		apply(plain).Fails("validation_error", "no ```suggestion")
		apply("cmt_none").Fails("not_found", "suggestions[0]")
	})
	apply(merge, drop).Has(`{"files":[{"path":"src/app.txt","additions":1,"deletions":5}]}`)
	equal(t, "the file", w.git.Raw("show", w.fetched("feature/x")+":src/app.txt"),
		strings.Replace(pushed, "line 5\nline 6\nline 7\nline 8\nline 9\nline 10\n", "lines 5 to 7\nline 8\n", 1))
}

func TestTheFirstCommitOfAnEmptyRepository(t *testing.T) {
	w := demoWorld(t).withNewRepository()
	first := args{"branch": "main", "files": []args{{"path": "bin/run", "content": "go\r\n", "mode": "executable"}, {"path": "README.md", "content": "# New\n"}}}
	w.unwritten(func() {
		w.change(first, args{"dryRun": true}).Has(`{"diff":"~+# New"}`)
		w.change(first, args{"branch": "work", "base": "main"}).Fails("conflict", "empty")
		w.change(first, args{"files": []args{replacing("README.md", "a", "b")}}).Fails("not_found")
	})
	result := w.change(first)
	w.git.Write(files{"bin/run": "go\r\n", "README.md": "# New\n"})
	harness.Must(t, os.Chmod(w.onDisk("bin/run"), 0o755))
	w.git.Commit("Edit", nil)
	made := w.fetched("main")
	result.Has(`{"sha":%v,"treeSha":%v,"previousHeadSha":null,"note":null}`, made, w.git.SHA("HEAD^{tree}"))
	equal(t, "history", w.git.Git("log", "--format=%an <%ae> %s", made), "Build Bot <bot@example.com> Edit")
	w.change(first, args{"files": []args{{"path": "second", "content": ""}}}).Fails("forbidden", "default branch")
	w.withNewRepository().change(first, args{"branch": "work"}).Has(`{"note":"~main, does not exist yet"}`)
}

func TestALocalCommitIsByGitsUser(t *testing.T) {
	w := newWorld(t)
	w.commit("work", nil)
	config := filepath.Join(t.TempDir(), "gitconfig")
	harness.Must(t, os.WriteFile(config, []byte("[user]\nname = Zoë Local\nemail = local@example.com\n"), 0o600))
	token, configured := "CURSOR_AUTH_TOKEN="+w.box.Tokens.User, "GIT_CONFIG_GLOBAL="+config
	add := func(name string) *harness.Result {
		return w.change(args{"files": []args{{"path": name, "content": ""}}})
	}

	// Whatever checkout the tests run in may have an identity of its own.
	const outside = "GIT_DIR=/nowhere"
	w.client = w.stdio([]string{token, outside})
	add("a").Invalid("author", "user.name")
	w.client = w.stdio([]string{token, outside, configured})
	add("b").OK()
	w.client = w.stdio([]string{token, outside, configured, "PATH="}, "--commit-author", "Flag <flag@example.com>")
	add("c").OK()
	equal(t, "authors", w.git.Git("log", "-2", "--format=%an <%ae>", w.fetched("work")), "Flag <flag@example.com>\nZoë Local <local@example.com>")

	// A server's own identity is not its callers'.
	w.server = harness.Serve(t, harness.Options{Origin: w.proxy.URL, Env: []string{outside, configured}})
	w = w.as(w.box.Tokens.User)
	add("d").Invalid("author")
}
