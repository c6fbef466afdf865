package e2e

import (
	"encoding/base64"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"origin-mcp/internal/test/e2e/harness"
)

// edit commits on the branch work, and has the checkout follow if that succeeds.
func (w *world) edit(changes []args, more ...args) *harness.Result {
	w.t.Helper()
	result := w.call("commit_files", joined(args{"branch": "work", "expectedHeadSha": w.git.SHA("work"), "message": "Edit", "files": changes}, more...))
	if result.Err == nil && result.Failure == nil {
		w.git.Git("pull", "--quiet", "--ff-only", w.remote, "work")
	}
	return result
}

// replacing takes pairs of an old text and a new one.
func replacing(path string, pairs ...string) args {
	var replacements []args
	for ; len(pairs) > 0; pairs = pairs[2:] {
		replacements = append(replacements, args{"oldText": pairs[0], "newText": pairs[1]})
	}
	return args{"path": path, "replacements": replacements}
}

func TestBranches(t *testing.T) {
	w := newWorld(t)
	main := w.git.SHA("main")
	w.call("create_branch", args{"branch": "a/é"}).Has(`{"branch":"a/é","sha":%v}`, main)
	w.call("create_branch", args{"branch": "refs/heads/b"}).Has(`{"branch":"b"}`)
	w.call("create_branch", args{"branch": "b", "ref": w.commit("other", nil)}).Fails("conflict")
	w.invalid("create_branch", args{"branch": "refs/tags/v1"}, "no tag")
	w.call("create_branch", args{"branch": "no spaces"}).Fails("validation_error")
	w.call("delete_branch", args{"branch": "refs/heads/other"}).OK()
	equal(t, "branches", strings.Fields(w.git.Git("ls-remote", "--heads", w.remote)), []string{main, "refs/heads/a/é", main, "refs/heads/b", main, "refs/heads/main"})
	w.call("delete_branch", args{"branch": "a/é"}).OK()
	w.call("list_branches").Has(`{"branches":[{"name":"b"},{"name":"main"}]}`)
}

func TestADefaultBranchNamedLikeARefTakesNoCommit(t *testing.T) {
	w := newWorld(t)
	sha := w.git.SHA("main")
	w.call("create_branch", args{"branch": "refs/heads/heads/main"}).Has(`{"branch":"heads/main"}`)
	w.call("update_repository", args{"defaultBranch": "heads/main"}).Has(`{"defaultBranch":"heads/main"}`)
	w.call("commit_files", args{"branch": "refs/heads/heads/main", "expectedHeadSha": sha, "message": "x", "files": []args{{"path": "x", "content": "x"}}}).
		Fails("forbidden", "default branch")
}

func TestCommittingFiles(t *testing.T) {
	w := newWorld(t)
	before := w.commit("work", files{"gone": "x", "huge": numbered(120_000), "latin1": "caf\xe9 old\n"})
	result := w.edit([]args{
		{"path": "new dir/é.txt", "content": "héllo\r\n"},
		{"path": "empty", "content": ""},
		{"path": "blob", "content": "AP8K", "encoding": "base64"},
		{"path": "gone", "delete": true},
		replacing("src/app.txt", "line 7\n", "seven\n", "seven", "SEVEN", "line 100\n", ""),
		replacing("huge", "line 119999\n", "big\n"),
		replacing("latin1", "old", "new"),
	}, args{"message": "Subject\n\nBody"})
	result.Has(`{"sha":%v,"treeSha":%v,"previousHeadSha":%v}`, w.git.SHA("HEAD"), w.git.SHA("HEAD^{tree}"), before)
	equal(t, "commit", w.git.Git("log", "-1", "--format=%P %an <%ae> %B"), before+" Build Bot <bot@example.com> Subject\n\nBody")
	equal(t, "changes", w.git.Git("diff", "--name-status", "--no-renames", before), "A\tblob\nA\tempty\nD\tgone\nM\thuge\nM\tlatin1\nA\tnew dir/é.txt\nM\tsrc/app.txt")
	for path, want := range (files{
		"new dir/é.txt": "héllo\r\n", "empty": "", "blob": "\x00\xff\n", "latin1": "caf\xe9 new\n",
		"src/app.txt": strings.Replace(numbered(99), "line 7\n", "SEVEN\n", 1),
		"huge":        strings.Replace(numbered(120_000), "line 119999\n", "big\n", 1),
	}) {
		if w.git.Raw("show", "HEAD:"+path) != want {
			t.Errorf("%s is not what was committed", path)
		}
	}
	w.edit([]args{{"path": "x", "content": "x"}}, args{"author": args{"name": "Named", "email": "named@example.com"}}).OK()
	equal(t, "author", w.git.Git("log", "-1", "--format=%an <%ae>"), "Named <named@example.com>")
}

func TestLineEndingsSurviveAnEdit(t *testing.T) {
	w := newWorld(t)
	cases := map[string]struct{ before, oldText, newText, after string }{
		"crlf":           {"\ufeffa\r\nb\r\nc", "a\nb\n", "a\nx\ny\n", "\ufeffa\r\nx\r\ny\r\nc"},
		"crlf as read":   {"a\r\nb\r\n", "a\r\nb", "b\r\na", "b\r\na\r\n"},
		"crlf, one line": {"a\r\nb\r\n", "a", "x\ny", "x\r\ny\r\nb\r\n"},
		"crlf, from LF":  {"a\r\nb\r\n", "\nb", "\nx", "a\r\nx\r\n"},
		"mixed, on LF":   {"a\r\nb\nc\n", "b\nc", "x\ny", "a\r\nx\ny\n"},
		"mixed, on CRLF": {"a\r\nb\r\nc\n", "a\nb", "x\ny", "x\r\ny\r\nc\n"},
		"mixed, a word":  {"a\r\nb\n", "a", "x\ny", "x\r\ny\r\nb\n"},
		"no last":        {"a\nb", "a", "x", "x\nb"},
	}
	before := files{}
	var changes []args
	for path, c := range cases {
		before[path], changes = c.before, append(changes, replacing(path, c.oldText, c.newText))
	}
	w.commit("work", before)
	w.edit(changes).OK()
	for path, c := range cases {
		equal(t, path, w.git.Raw("show", "HEAD:"+path), c.after)
	}
}

func TestModesSurviveAnEdit(t *testing.T) {
	for name, trees := range map[string]harness.Interceptor{
		"whole tree": harness.Edit(func(body string) string { return body }),
		"truncated tree": harness.Edit(func(body string) string {
			if strings.Contains(body, `"bin/deep/run"`) {
				return `{"tree":[],"truncated":true}`
			}
			return body
		}),
	} {
		t.Run(name, func(t *testing.T) {
			w := newWorld(t)
			w.git.Write(files{"bin/deep/run": "old\n", "top": "old\n", "plain": "old\n", "demoted": "old\n"})
			for _, path := range []string{"bin/deep/run", "top", "demoted"} {
				harness.Must(t, os.Chmod(filepath.Join(w.git.Dir, path), 0o755))
			}
			harness.Must(t, os.Symlink("old", filepath.Join(w.git.Dir, "bin/link")))
			w.commit("work", nil)
			w.proxy.On("/git/trees/", trees)
			w.edit([]args{
				replacing("bin/deep/run", "old", "new"), replacing("bin/link", "old", "new"), {"path": "top", "content": "new\n"},
				{"path": "plain", "content": "new\n"}, {"path": "demoted", "content": "old\n", "mode": "file"},
				{"path": "fresh/script", "content": "new\n", "mode": "executable"}, {"path": "fresh/text", "content": "new\n"},
			}).OK()
			equal(t, "modes", strings.Fields(w.git.Git("ls-tree", "-r", "--format=%(objectmode):%(path)", "HEAD")), []string{
				"100644:README.md", "100755:bin/deep/run", "120000:bin/link", "100644:demoted", "100755:fresh/script",
				"100644:fresh/text", "100644:plain", "100644:src/app.txt", "100755:top",
			})
			equal(t, "the link", w.git.Raw("show", "HEAD:bin/link"), "new")
		})
	}
}

func TestACommitThatCannotBeWholeIsNotMade(t *testing.T) {
	w := newWorld(t)
	w.commit("work", files{"echo": "aaa\n"})
	fine := args{"path": "fine", "content": "x"}
	w.unwritten(func() {
		w.edit([]args{fine, replacing("src/app.txt", "line 2\n", "x", "line 1", "y")}).Fails("validation_error", "files[1]", "src/app.txt", "replacements[1]", "more than once")
		w.edit([]args{fine, replacing("echo", "aa", "b")}).Fails("validation_error", "more than once")
		w.edit([]args{fine, replacing("README.md", "absent", "x")}).Fails("validation_error", "README.md", "absent", "not in the file")
		w.edit([]args{fine, replacing("nothing", "a", "b")}).Fails("not_found", "files[1]")
		w.edit([]args{replacing("src", "a", "b")}).Fails("validation_error", "directory")
	})
	w.unsent(func() {
		w.edit([]args{fine, fine}).Invalid("files[1].path")
		w.edit([]args{{"path": "x"}, joined(fine, args{"delete": true})}).Invalid("files[0]", "files[1]")
		w.edit([]args{{"path": "./x", "content": "!", "encoding": "base64"}}).Invalid("files[0].path", "base64")
		w.edit([]args{}).Invalid("files")
		w.edit([]args{fine}, args{"expectedHeadSha": "work"}).Invalid("expectedHeadSha")
	})
	w.serving("--commit-author=").edit([]args{fine}).Invalid("author", "--commit-author")
	w.edit([]args{replacing("README.md", "Demo", "Test")}, args{"expectedHeadSha": w.git.SHA("main")}).Fails("conflict", w.git.SHA("work"))
	equal(t, "the branch", w.clone().SHA("origin/work"), w.git.SHA("work"))
}

func TestTheDefaultBranchTakesNoCommitHoweverItIsSpelled(t *testing.T) {
	w := newWorld(t)
	main := w.git.SHA("main")
	commit := args{"expectedHeadSha": main, "message": "Direct", "files": []args{{"path": "x", "content": "x"}}}
	for _, branch := range []string{"main", "heads/main", "refs/heads/main", " main\n"} {
		w.unwritten(func() {
			w.call("commit_files", commit, args{"branch": branch}).Fails("forbidden", "--commit-to-default-branch")
		})
	}
	for _, branch := range []string{"refs/main", "refs/heads/refs/heads/main", "x/../main"} {
		w.invalid("commit_files", joined(commit, args{"branch": branch}), "branch")
	}
	w.unwritten(func() { w.call("commit_files", commit, args{"branch": "main/"}).Invalid("empty segment") })
	for _, branch := range []string{"HEAD", "MAIN", "refs/heads/heads/main", "refs/heads/ main"} {
		if result := w.call("commit_files", commit, args{"branch": branch}); result.Failure == nil {
			t.Errorf("want a failure: %s", result)
		}
	}
	equal(t, "main", w.clone().SHA("HEAD"), main)
	w.serving("--commit-to-default-branch").call("commit_files", commit, args{"branch": "main"}).Has(`{"sha":%v}`, w.clone().SHA("HEAD"))
}

func TestAnyBytesSurviveACommitAndARead(t *testing.T) {
	w := newWorld(t)
	w.commit("work", nil)
	random := rand.New(rand.NewPCG(7, 7))
	text := []string{"a", " ", "\n", "\r\n", "\r", "\t", `"`, `\`, `\u0041`, "<&>", "é", "日", "👍", "\ufeff", "\ufffd", "\u2028", "\u202e", "\U000e0041", "\x01", "\x7f", "\x00"}
	broken := append([]string{"\xff", "\xc3", "\xed\xa0\x80", "\xf4\x90\x80\x80"}, text...)
	want := files{}
	var changes []args
	for i, path := range series(120, "file %d") {
		// Few kinds of piece in each file, so that some have no NUL, and some no line end.
		kinds := [][]string{text, broken}[i%2]
		kinds = mapped(random.Perm(len(kinds))[:1+random.IntN(5)], func(k int) string { return kinds[k] })
		var data strings.Builder
		for range random.IntN([]int{3, 40, 2000}[i%3]) + map[bool]int{true: 140_000}[i%17 == 0] {
			data.WriteString(kinds[random.IntN(len(kinds))])
		}
		want[path] = data.String()
		if changes = append(changes, args{"path": path, "content": want[path]}); i%2 == 1 {
			changes[i]["content"], changes[i]["encoding"] = base64.StdEncoding.EncodeToString([]byte(want[path])), "base64"
		}
	}
	w.edit(changes).OK()
	for path, data := range want {
		stored, err := os.ReadFile(filepath.Join(w.git.Dir, path))
		harness.Must(t, err)
		if string(stored) != data || w.read(path, "work") != data {
			t.Errorf("%s did not survive: %.200q", path, data)
		}
	}
}
