package e2e

import (
	"encoding/base64"
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"origin-mcp/internal/test/e2e/harness"
)

// A position is where a cut text goes on.
type position struct {
	Truncated                    bool
	NextStartLine, NextStartByte int
}

func (p position) args() args {
	return args{"startLine": p.NextStartLine, "startByte": p.NextStartByte}
}

// follow joins the pieces of a text, none of which may be larger than limit.
func follow(t *testing.T, limit int, read func(from args) (string, position)) string {
	t.Helper()
	var whole strings.Builder
	for at := (position{Truncated: true}); at.Truncated; {
		piece, next := read(at.args())
		atMost(t, "a piece's size", len(piece), limit)
		if next == at {
			t.Fatalf("reading makes no progress at %+v", at)
		}
		whole.WriteString(piece)
		at = next
	}
	return whole.String()
}

type contents struct {
	position
	Content, Encoding, SHA string
	Size                   int
}

// read returns all of a file's bytes.
func (w *world) read(path, ref string) string {
	w.t.Helper()
	return follow(w.t, 256<<10, func(from args) (string, position) {
		file := harness.As[contents](w.call("get_file_contents", args{"path": path, "ref": ref}, from))
		atMost(w.t, "content", len(file.Content), 256<<10)
		if file.Encoding == "utf-8" {
			return file.Content, file.position
		}
		data, err := base64.StdEncoding.DecodeString(file.Content)
		harness.Must(w.t, err)
		return string(data), file.position
	})
}

func TestEveryKindOfFileIsReadExactly(t *testing.T) {
	w := newWorld(t, uncut)
	text := files{
		"dir with spaces/résumé ñ 日本.txt": "héllo <b>&</b> 👩‍👩‍👧\n",
		"odd/100% a+b&c=d#e?.txt":         "odd",
		"empty":                           "",
		"crlf":                            "\ufeffone\r\ntwo\r\n",
		"controls":                        "\x01\x1b[0m\x7f\u2028\"\\",
		"exactly":                         strings.Repeat("x", 256<<10),
		"one huge line":                   "x" + strings.Repeat("日本語", 70_000) + "\nend\n",
		"big/over 1 MiB é":                strings.Repeat(strings.Repeat("é", 200)+"\n", 2700),
	}
	binary := files{"nul": "a\x00b", "latin1": "caf\xe9\n", "big/blob": strings.Repeat("\x00\xff\n", 400_000)}
	w.git.Write(binary)
	w.commit("feature/files", text)
	for encoding, set := range map[string]files{"utf-8": text, "base64": binary} {
		for path, want := range set {
			w.call("get_file_contents", args{"path": path, "ref": "feature/files"}).
				Has(`{"type":"file","path":%v,"name":%v,"sha":%v,"size":%v,"encoding":%v,"truncated":%v,"entries":null,"files":null}`,
					path, path[strings.LastIndex(path, "/")+1:], w.git.SHA("HEAD:"+path), len(want), encoding, len(want) > 256<<10)
			if w.read(path, "feature/files") != want {
				t.Errorf("%s did not come back as it is", path)
			}
		}
	}
	w.call("get_file_contents", args{"path": "empty", "ref": "feature/files"}).Has(`{"content":"","size":0,"totalLines":0}`)
	contains(t, w.call("get_file_contents", args{"path": "dir with spaces/résumé ñ 日本.txt", "ref": "feature/files"}).Has(`{"warning":null}`).Text, "héllo <b>&</b>")
}

func TestAFileOverOriginsLimitIsRefusedWithTheWayOut(t *testing.T) {
	w := newWorld(t)
	w.commit("main", files{"at": strings.Repeat("abc\n", 1<<20), "over": strings.Repeat("abc\n", 1<<20) + "x"})
	w.call("get_file_contents", args{"path": "at", "startLine": 1 << 20}).Has(`{"content":"abc\n","size":4194304,"truncated":false}`)
	w.call("get_file_contents", args{"path": "over"}).Fails("conflict", "4 MiB", "clone")
}

func TestLineRanges(t *testing.T) {
	w := newWorld(t)
	all := series(1200, "line %d\n")
	w.commit("main", files{"long": numbered(1200)})
	for _, c := range []struct {
		start, end, first, last int
		next                    any
	}{
		{0, 0, 1, 1200, nil}, {3, 5, 3, 5, nil}, {0, 2, 1, 2, nil}, {7, 7, 7, 7, nil}, {1, 500, 1, 500, nil},
		{1, 501, 1, 500, 501}, {600, 0, 600, 1099, 1100}, {701, 0, 701, 1200, nil}, {1199, 5000, 1199, 1200, nil},
	} {
		w.call("get_file_contents", args{"path": "long", "startLine": c.start, "endLine": c.end}).
			Has(`{"content":%v,"totalLines":1200,"truncated":%v,"nextStartLine":%v}`, strings.Join(all[c.first-1:c.last], ""), c.next != nil, c.next)
	}
	w.call("get_file_contents", args{"path": "long", "startLine": 1201}).Fails("validation_error", "1200 lines")
	w.invalid("get_file_contents", args{"path": "long", "startLine": 5, "endLine": 4}, "endLine")
	w.invalid("get_file_contents", args{"path": "long", "startLine": -1}, "startLine")
}

func TestEveryCutReadOfABranchGoesOnWithNoRequest(t *testing.T) {
	w := newWorld(t)
	all := series(9000, "line %d\n")
	type piece struct{ Content, NextPageToken string }
	for _, c := range []struct {
		lines       args
		first, last int
	}{{nil, 1, 9000}, {args{"startLine": 7900}, 7900, 9000}, {args{"startLine": 3, "endLine": 1200}, 3, 1200}} {
		w.commit("main", files{"long.txt": numbered(9000)})
		var at piece
		if c.lines == nil {
			at = harness.As[struct{ Files []piece }](w.call("read_files", args{"paths": []string{"long.txt"}})).Files[0]
		} else {
			at = harness.As[piece](w.call("get_file_contents", args{"path": "long.txt"}, c.lines))
		}
		w.commit("main", files{"long.txt": "moved on\n"})
		got, token := at.Content, args{"path": "long.txt", "pageToken": at.NextPageToken}
		w.unsent(func() {
			for at.NextPageToken != "" && len(got) <= len(numbered(9000)) {
				at = harness.As[piece](w.call("get_file_contents", args{"path": "long.txt", "pageToken": at.NextPageToken}, c.lines))
				got += at.Content
			}
		})
		equal(t, fmt.Sprint("the lines ", c.lines), got, strings.Join(all[c.first-1:c.last], ""))

		for _, line := range []int{1, 8999} {
			w.call("get_file_contents", token, args{"startLine": line, "endLine": line}).Has(`{"content":%v}`, all[line-1])
		}
		// Another path must not get this file's text under its name.
		w.call("get_file_contents", token, args{"path": "README.md"}).Fails("validation_error", "pageToken")
	}
}

func TestABinaryFileHasNoLinesToPick(t *testing.T) {
	w := newWorld(t)
	w.commit("main", files{"blob": "\x00\n\x01\n"})
	w.call("get_file_contents", args{"path": "blob", "startLine": 2}).Fails("validation_error", "startByte")
	w.call("get_file_contents", args{"path": "blob", "startLine": 1, "endLine": 500}).Has(`{"content":"AAoBCg=="}`)
	w.call("get_file_contents", args{"path": "blob", "startByte": 2}).Has(`{"content":"AQo="}`)
}

func TestDirectoriesAndTrees(t *testing.T) {
	w := newWorld(t, uncut)
	w.commit("main", files{"src/sub dir/é": ""})
	w.call("get_file_contents", args{"path": "src"}).Has(`{"type":"dir","sha":%v,"content":null,"truncated":false,"entries":[
		{"name":"app.txt","path":"src/app.txt","type":"file","sha":%v,"size":792},{"name":"sub dir","type":"dir","size":null}]}`,
		w.git.SHA("HEAD:src"), w.git.SHA("HEAD:src/app.txt"))
	w.call("get_file_contents", args{"path": "src/sub dir"}).Has(`{"entries":[{"name":"é","size":0}]}`)
	w.call("get_file_contents", args{"path": ""}).Has(`{"entries":[{"name":"README.md"},{"name":"src"}]}`)

	type entry struct {
		Path, Mode, Type, SHA string
		Size                  *int
	}
	asGit := func(e entry) string {
		size := "-"
		if e.Size != nil {
			size = fmt.Sprint(*e.Size)
		}
		return strings.Join([]string{e.Mode, e.Type, e.SHA, size, e.Path}, " ")
	}
	for recursive, flags := range map[bool]string{false: "-t", true: "-rt"} {
		tree := w.call("get_git_tree", args{"recursive": recursive}).Has(`{"sha":%v,"truncated":false}`, w.git.SHA("HEAD^{tree}"))
		equal(t, "entries", strings.Join(mapped(harness.As[struct{ Entries []entry }](tree).Entries, asGit), "\n"),
			w.git.Git("ls-tree", flags, "--format=%(objectmode) %(objecttype) %(objectname) %(objectsize) %(path)", "HEAD"))
	}
	w.call("get_git_tree", args{"sha": w.git.SHA("HEAD:src")}).Has(`{"entries":[{"path":"app.txt"},{"path":"sub dir"}]}`)

	many := files{}
	for _, path := range series(1000, "many/%d") {
		many[path] = ""
	}
	for _, more := range []files{many, {"many/more": ""}} {
		w.commit("main", more)
		for _, result := range []*harness.Result{
			w.call("get_file_contents", args{"path": "many"}),
			w.call("get_git_tree", args{"sha": w.git.SHA("HEAD:many")}),
		} {
			got := harness.As[struct {
				Entries []struct{}
				Note    string
			}](result.Has(`{"truncated":%v}`, len(more) == 1))
			equal(t, "entries", len(got.Entries), 1000)
			equal(t, "says how to get the rest", got.Note != "", len(more) == 1)
		}
	}
}

func TestEveryKindOfRefWorksEverywhere(t *testing.T) {
	w := newWorld(t)
	sha := w.commit("feature/é/x", files{"marker": "found\n"})
	w.git.Git("tag", "light/1")
	w.git.Git("tag", "--message=Release", "release/1")
	w.git.Git("tag", "--message=Release", "v1.0")
	w.push("--tags", "HEAD:refs/heads/plain", "HEAD:refs/heads/50%+a#b&c")
	w.installation().post(sha, "test", "success")
	for i, ref := range []string{
		"feature/é/x", "refs/heads/feature/é/x", "heads/plain", "plain", "50%+a#b&c",
		"light/1", "release/1", "refs/tags/release/1", "tags/v1.0", "v1.0", sha, sha[:7], strings.ToUpper(sha),
	} {
		w.call("get_file_contents", args{"path": "marker", "ref": ref}).Has(`{"content":"found\n"}`)
		w.call("read_files", args{"paths": []string{"marker"}, "ref": ref}).Has(`{"sha":%v}`, sha)
		w.call("grep_contents", args{"query": "found", "ref": ref}).Has(`{"matches":[{"path":"marker"}]}`)
		w.call("get_git_tree", args{"sha": ref}).Has(`{"entries":[{},{"path":"marker"},{}]}`)
		w.call("list_commits", args{"ref": ref}).Has(`{"commits":[{"sha":%v},{}]}`, sha)
		w.call("commit_read", args{"sha": ref}).Has(`{"sha":%v}`, sha)
		w.call("commit_read", args{"sha": ref, "view": "patch"}).Has(`{"patch":"~+found"}`)
		w.call("compare_commits", args{"base": "main", "head": ref}).Has(`{"headSha":%v,"aheadBy":1}`, sha)
		w.call("compare_commits", args{"base": ref, "head": "main", "view": "files"}).Has(`{"files":[]}`)
		w.call("checks_read", args{"ref": ref}).Has(`{"rollupStatus":"success"}`)
		w.call("create_branch", args{"branch": fmt.Sprint("from/", i), "ref": ref}).Has(`{"sha":%v}`, sha)
	}
	w.call("list_tags").Has(`{"tags":[{"name":"light/1","sha":%v,"type":"commit"},{"name":"release/1","sha":%v,"type":"tag"},{"name":"v1.0"}]}`, sha, w.git.SHA("release/1"))
	for _, prefix := range []string{"release/", "refs/tags/release/"} {
		w.call("list_tags", args{"prefix": prefix}).Has(`{"tags":[{"name":"release/1"}]}`)
	}
}

func TestReadingSeveralFiles(t *testing.T) {
	w := newWorld(t, uncut)
	large := numbered(40_000)
	sha := w.commit("main", files{"a": large, "b": large, "huge": large + large + large, "blob": "\x00"})
	for _, last := range []string{"b", "huge"} {
		result := w.call("read_files", args{"paths": []string{"README.md", "none", "blob", "src", "a", last}}).
			Has(`{"sha":%v,"missing":["none"],"files":[{"content":"# Demo\n"},{"content":"AA==","encoding":"base64"},{"type":"dir"},
				{"truncated":true},{"path":%v,"truncated":true}]}`, sha, last)
		read := harness.As[struct{ Files []contents }](result).Files
		atMost(t, "content", len(read[3].Content)+len(read[4].Content), 256<<10)
		equal(t, "the start of a", read[3].Content, numbered(read[3].NextStartLine-1))
	}
}

func TestGrep(t *testing.T) {
	w := newWorld(t, uncut)
	w.commit("main", files{"a b/é.go": "Needle\nneedles\nn.edle\n", "a b/c_test.go": "é needle\n", "doc.md": "needle needle\n", "many": numbered(1100)})
	type match struct {
		Path, Line string
		LineNumber int
	}
	found := func(a args) []string {
		return mapped(harness.As[struct{ Matches []match }](w.call("grep_contents", a)).Matches, func(m match) string {
			return fmt.Sprintf("%s:%d:%s", m.Path, m.LineNumber, m.Line)
		})
	}
	for gitArgs, a := range map[string]args{
		"-E,n.edle":                      {"query": "n.edle"},
		"-F,n.edle":                      {"query": "n.edle", "literal": true},
		"-Ei,^NEEDLE":                    {"query": "^NEEDLE", "caseInsensitive": true},
		"-Fiw,needle":                    {"query": "needle", "literal": true, "caseInsensitive": true, "wholeWord": true},
		"-E,needle":                      {"query": "needle", "wholeWord": true},
		"needle,--,a b":                  {"query": "needle", "filterPath": "a b"},
		"needle,--,*.go,:!*_test.go":     {"query": "needle", "includes": []string{"*.go"}, "excludes": []string{"*_test.go"}},
		"needle,--,*.md,*.go,:!*/*.go":   {"query": "needle", "includes": []string{"*.md", "*.go"}, "excludes": []string{"*.go"}},
		"-E,^line (7|8)$,--,src/app.txt": {"query": "^line (7|8)$", "filterPath": "src/app.txt"},
	} {
		sameSet(t, gitArgs, found(a), strings.Split(w.git.Git(append([]string{"grep", "-n"}, strings.Split(gitArgs, ",")...)...), "\n"))
	}
	w.call("grep_contents", args{"query": "needle", "filterPath": "doc.md"}).
		Has(`{"limitHit":false,"matches":[{"kind":"match","submatches":[{"start":0,"end":6},{"start":7,"end":13}]}]}`)
	w.call("grep_contents", args{"query": "^needles", "contextBefore": 1}).Has(`{"matches":[{"kind":"context","line":"Needle"},{"kind":"match"}]}`)
	equal(t, "lines with clamped context", len(found(args{"query": "^line 500$", "contextBefore": 99, "contextAfter": 99})), 21)
	for limit, want := range map[any]int{nil: 1000, 0: 1000, 5000: 1000, 3: 3} {
		result := w.call("grep_contents", args{"query": "line", "maxResults": limit}).Has(`{"limitHit":true,"note":"~Narrow"}`)
		equal(t, "matches", len(harness.As[struct{ Matches []match }](result).Matches), want)
	}
	w.call("grep_contents", args{"query": "absent"}).Has(`{"limitHit":false,"matches":[]}`)
	w.call("grep_contents", args{"query": "("}).Fails("validation_error")
}

func TestGrepIsBounded(t *testing.T) {
	w := newWorld(t)
	filler := strings.Repeat("é;", 100_000)
	w.commit("main", files{"min.js": filler + "needle()" + filler + "needle\n", "long.txt": numbered(21_000)})

	result := w.call("grep_contents", args{"query": "needle"}).Has(`{"limitHit":false,"matches":[{"truncated":true,"submatches":[{}]}],"note":"~get_file_contents"}`)
	match := harness.As[struct {
		Matches []struct {
			Line       string
			StartByte  int
			Submatches []struct{ Start, End int }
		}
	}](result).Matches[0]
	atMost(t, "the line's size", len(match.Line), 2000)
	equal(t, "the submatch", match.Line[match.Submatches[0].Start:match.Submatches[0].End], "needle")
	rest := harness.As[struct{ Content string }](w.call("get_file_contents", args{"path": "min.js", "startLine": 1, "startByte": match.StartByte}))
	equal(t, "the file from startByte", rest.Content[:len(match.Line)], match.Line)

	result = w.call("grep_contents", args{"query": "[02468]0$", "filterPath": "long.txt", "contextBefore": 10, "contextAfter": 10}).
		Has(`{"limitHit":true,"note":"~less context"}`)
	atMost(t, "the matches' size", len(harness.As[struct{ Matches json.RawMessage }](result).Matches), 256<<10)
}
