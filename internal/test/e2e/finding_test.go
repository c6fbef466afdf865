package e2e

import (
	"bytes"
	"fmt"
	"image"
	pngformat "image/png"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"origin-mcp/internal/test/e2e/harness"
)

type foundFiles struct {
	Paths               []string
	Incomplete          bool
	Note, NextPageToken string
}

func TestFindingFiles(t *testing.T) {
	w := newWorld(t)
	w.commit("feature/x", files{"src/cart.js": "", "src/deep/Cart.js": "", "src/deep/cart.test.js": "", "src-gen/é.js": ""})
	for pattern, want := range map[string]string{
		"cart.js":        "src/cart.js src/deep/Cart.js",
		"*.js":           "src-gen/é.js src/cart.js src/deep/Cart.js src/deep/cart.test.js",
		"src/*.js":       "src/cart.js",
		"deep":           "src/deep/Cart.js src/deep/cart.test.js",
		"cart.test":      "src/deep/cart.test.js",
		"deep/*.test.js": "src/deep/cart.test.js",
		"*.py":           "",
	} {
		found := harness.As[foundFiles](w.call("find_files", args{"pattern": pattern, "ref": "feature/x"}))
		equal(t, pattern, strings.Join(found.Paths, " "), want)
		equal(t, pattern+" is said to be inexact", found.Note != "", strings.Contains(pattern, ".test"))
	}
	w.call("find_files", args{"query": "*.js", "path": "src/deep", "branch": "feature/x"}).Has(`{"paths":["src/deep/Cart.js","src/deep/cart.test.js"]}`)
	w.call("find_files", args{"pattern": "*.js", "filterPath": "source"}).Fails("not_found", "filterPath", "source")
	w.call("find_files", args{"pattern": "*.js"}).Has(`{"paths":[]}`)
	w.call("find_files", args{"pattern": "*.js", "ref": "none"}).Fails("not_found")
	w.invalid("find_files", args{"pattern": "src/[a"}, "pattern", "glob")
}

// truncateTrees makes Origin cut each recursive listing of more than limit entries.
func truncateTrees(limit int) harness.Interceptor {
	return func(w http.ResponseWriter, r *http.Request, origin http.Handler) {
		harness.Edit(func(body string) string {
			if !r.URL.Query().Has("recursive") || len(gjson.Get(body, "tree").Array()) <= limit {
				return body
			}
			return gjson.Get(body, `{sha,"tree":[tree.0],"truncated":!true}`).Raw
		})(w, r, origin)
	}
}

func TestFindingFilesInATreeTooLargeForOneReply(t *testing.T) {
	w := newWorld(t, "--max-result=8000")
	many := files{}
	for i := range 600 {
		many[fmt.Sprintf("top%d/middle%d/file%d.go", i%3, i%4, i)] = fmt.Sprint(i)
	}
	w.commit("main", many)
	w.proxy.On("/git/trees/", truncateTrees(100))

	var paths []string
	for page := (foundFiles{}); paths == nil || page.NextPageToken != ""; paths = append(paths, page.Paths...) {
		page = harness.As[foundFiles](w.call("find_files", args{"pattern": "*.go", "pageToken": page.NextPageToken}))
	}
	equal(t, "paths", paths, strings.Fields(w.git.Git("ls-files", "*.go")))

	// Two listings of the root, two of top1 and one of middle2, at most.
	atMost(t, "requests for one folder", len(w.sent(func() {
		w.call("find_files", args{"pattern": "top1/middle2/file10.go"}).Has(`{"paths":["top1/middle2/file10.go"]}`)
	})), 5)
}

func TestFindingFilesSaysWhatItsBudgetLeftOut(t *testing.T) {
	w := newWorld(t)
	many := files{}
	for i := range 320 {
		many[fmt.Sprintf("folder%03d/a.go", i)] = fmt.Sprint(i)
	}
	w.commit("main", many)
	w.proxy.On("/git/trees/[0-9a-f]", func(reply http.ResponseWriter, r *http.Request, origin http.Handler) {
		if r.URL.Query().Has("recursive") {
			origin = http.HandlerFunc(func(reply http.ResponseWriter, r *http.Request) {
				harness.Reply(http.StatusOK, `{"tree":[{"path":"a.go","type":"blob"}]}`)(reply, r, nil)
			})
		}
		origin.ServeHTTP(reply, r)
	})
	w.proxy.On("/git/trees/HEAD", truncateTrees(100))
	w.call("find_files", args{"pattern": "a.go"}).Has(`{"incomplete":true,"note":"~folders were not searched"}`)
}

func TestLinksSubmodulesAndExecutablesShowForWhatTheyAre(t *testing.T) {
	w := newWorld(t)
	module := w.git.SHA("HEAD")
	w.git.Write(files{"x/build.py": "#!/usr/bin/python3\n", "x/run": "echo\n", "x/word.txt": "README.md"})
	harness.Must(t, os.Symlink("../README.md", filepath.Join(w.git.Dir, "x", "GUIDE.md")))
	harness.Must(t, os.Symlink("x", filepath.Join(w.git.Dir, "folder.lnk")))
	w.git.Git("add", "--all")
	w.git.Git("update-index", "--chmod=+x", "x/build.py", "x/run")
	w.git.Git("update-index", "--add", "--cacheinfo", "160000,"+module+",x/lib.js")
	w.git.Git("commit", "--quiet", "--message=Add odd files")
	w.push("HEAD:refs/heads/feature/x")

	paths := []string{"x/GUIDE.md", "x/build.py", "x/lib.js", "x/run", "x/word.txt"}
	wants := []string{
		`{"type":"symlink","executable":null}`,
		`{"type":"file","executable":true}`,
		`{"type":"submodule","sha":"` + module + `","size":null,"content":null}`,
		`{"type":"file","executable":true}`,
		`{"type":"file","executable":null,"target":null}`,
	}
	at := args{"ref": "feature/x"}
	for i, path := range paths {
		w.call("get_file_contents", at, args{"path": path}).Has(wants[i])
	}
	w.call("get_file_contents", at, args{"path": "x"}).Has(`{"entries":[` + strings.Join(wants, ",") + `]}`)
	w.call("read_files", at, args{"paths": paths}).Has(`{"files":[` + strings.Join(wants, ",") + `]}`)
	w.call("get_file_contents", at, args{"path": "x/GUIDE.md"}).Has(`{"target":"../README.md","note":"~symbolic link"}`)
	w.call("get_file_contents", at, args{"path": "folder.lnk"}).Has(`{"type":"symlink","target":"x"}`)
	w.sentOne(func() { w.call("get_file_contents", at, args{"path": "src/app.txt"}).OK() })
}

func TestLineNumbers(t *testing.T) {
	w := newWorld(t, "--max-result=8000")
	text := strings.Repeat("\n", 3000) + "last"
	w.commit("main", files{"blank.txt": text})
	w.call("get_file_contents", args{"path": "src/app.txt", "startLine": 9, "endLine": 10, "lineNumbers": true}).Has(`{"content":"9:line 9\n10:line 10\n"}`)
	got := follow(t, 8000, func(from args) (string, position) {
		file := harness.As[contents](w.call("get_file_contents", args{"path": "blank.txt", "lineNumbers": true}, from).Has(`{"piece":null}`))
		return file.Content, file.position
	})
	equal(t, "the numbered file", got+"\n", w.git.Raw("grep", "-hn", "", "blank.txt"))
}

func TestAnOversizedFileDoesNotFailTheOthers(t *testing.T) {
	w := newWorld(t)
	w.commit("main", files{"over": strings.Repeat("abc\n", 1<<20) + "x"})
	w.call("read_files", args{"paths": []string{"over", "README.md", "none"}}).
		Has(`{"files":[{"content":"# Demo\n"}],"missing":["none"],"unreadable":[{"path":"over","reason":"~4 MiB"}]}`)
}

func TestLookingAtAnImage(t *testing.T) {
	w := newWorld(t)
	var picture bytes.Buffer
	harness.Must(t, pngformat.Encode(&picture, image.NewGray(image.Rect(0, 0, 3, 2))))
	w.commit("main", files{"logo.jpg": picture.String(), "fake.png": "<svg/>", "huge.png": picture.String() + strings.Repeat("\x00", 3<<20)})

	result := w.call("get_image", args{"path": "logo.jpg"}).Has(`{"path":"logo.jpg","contentType":"image/png"}`)
	equal(t, "the type", result.Image.MIMEType, "image/png")
	equal(t, "the image", result.Image.Data, picture.Bytes())
	w.call("get_file_contents", args{"path": "logo.jpg"}).Has(`{"note":"~get_image"}`)
	w.call("get_image", args{"path": "fake.png"}).Fails("validation_error", "get_file_contents")
	w.call("get_image", args{"path": "src"}).Fails("validation_error", "directory")
	w.call("get_image", args{"path": "huge.png"}).Fails("validation_error", "3 MiB")
}

func TestGrepViewsAgreeWithGitInWhateverOrderOriginAnswers(t *testing.T) {
	w := newWorld(t)
	w.commit("main", files{"a b/é.go": "\tneedle(\"needle\")\nhay\nneedle\n", "z.txt": "hay\nneedle\n", "2-odd": "pin\n", "min.js": strings.Repeat("x", 900) + "thorn" + strings.Repeat("y", 900)})
	w.proxy.On(":grep", harness.Edit(func(body string) string { return gjson.Get(body, `{"matches":matches.@reverse,limitHit}`).Raw }))

	w.call("grep_contents", args{"query": "needle", "view": "lines"}).Has(`{"lines":%v}`, w.git.Raw("grep", "-n", "--heading", "needle"))
	w.call("grep_contents", args{"query": "needle", "view": "lines", "contextBefore": 1, "filterPath": "z.txt"}).Has(`{"lines":"z.txt\n1-hay\n2:needle\n"}`)
	w.call("grep_contents", args{"query": "needle", "view": "files"}).Has(`{"files":[{"path":"a b/é.go","count":2},{"path":"z.txt","count":1}],"limitHit":null}`)
	w.call("grep_contents", args{"query": "needle"}).Has(`{"matches":[{"lineNumber":1},{"lineNumber":3},{"path":"z.txt"}]}`)
	w.call("grep_contents", args{"query": "pin", "view": "lines"}).Has(`{"lines":"\"2-odd\"\n1:pin\n"}`)
	w.call("grep_contents", args{"query": "thorn", "view": "lines"}).
		Has(`{"lines":%v,"note":"~long line"}`, "min.js\n1:…"+strings.Repeat("x", 125)+"thorn"+strings.Repeat("y", 370)+"…\n")
	w.call("grep_contents", args{"pattern": "NEEDL|HAY", "path": "z.txt", "view": "lines", "wholeWord": true, "caseInsensitive": true}).Has(`{"lines":"z.txt\n1:hay\n"}`)
	for _, query := range []string{`"needle"`, `needle\(`, "^hay$", "eedle"} {
		want := w.git.Raw("grep", "-wEn", "--heading", "-e", query, "-e", "Demo")
		w.call("grep_contents", args{"query": query + "|Demo", "view": "lines", "wholeWord": true}).Has(`{"lines":%v}`, want)
	}
	for _, view := range []string{"lines", "files"} {
		w.call("grep_contents", args{"query": "line", "view": view, "maxResults": 2}).Has(`{"limitHit":true,"note":"~Narrow"}`)
	}
	w.invalid("grep_contents", args{"query": "needle", "view": "files", "contextAfter": 1}, "contextAfter")
	atMost(t, "view lines", len(w.call("grep_contents", args{"query": "line 1", "view": "lines"}).OK().Text), len(w.git.Raw("grep", "-n", "line 1")))
}

func TestGrepRefusesAFilterPathThatIsNotThere(t *testing.T) {
	w := newWorld(t)
	w.commit("main", files{"large.txt": strings.Repeat("abc\n", 300_000)})
	for _, view := range []string{"matches", "lines", "files"} {
		w.call("grep_contents", args{"query": "line", "view": view, "filterPath": "source"}).Fails("not_found", "filterPath", "source")
	}
	for _, path := range []string{"src", "src/", "README.md", "large.txt"} {
		w.call("grep_contents", args{"query": "absent", "filterPath": path}).Has(`{"matches":[]}`)
	}
}

func TestGrepSaysWhenItsGlobsLeaveNoFile(t *testing.T) {
	w := newWorld(t)
	for _, view := range []string{"matches", "lines", "files"} {
		grep := func(globs args) *harness.Result {
			return w.call("grep_contents", args{"query": "absent", "view": view}, globs)
		}
		grep(args{"includes": []string{"lib/*.txt"}}).Has(`{"note":"~nothing was searched"}`)
		grep(args{"includes": []string{"*.md"}, "filterPath": "src"}).Has(`{"note":"~nothing was searched"}`)
		grep(args{"includes": []string{"src/*.txt"}}).Has(`{"note":null}`)
		w.sentOne(func() { grep(args{"excludes": []string{"*.md"}}).Has(`{"note":null}`) })
	}
}

func TestOnelineHistory(t *testing.T) {
	w := newWorld(t)
	w.git.Commit("Add é\n\nA body, which is left out.", files{"a": ""})
	w.commit("main", files{"b": ""})
	want := slices.Collect(strings.Lines(w.git.Raw("log", "--abbrev=12", "--format=%h %as %an: %s")))
	first := w.call("list_commits", args{"view": "oneline", "pageSize": 2}).Has(`{"log":%v}`, want[0]+want[1])
	w.call("list_commits", args{"view": "oneline", "pageToken": harness.As[struct{ NextPageToken string }](first).NextPageToken}).Has(`{"log":%v}`, want[2])
	w.call("list_commits", args{"view": "oneline", "path": "a"}).Has(`{"log":%v}`, want[1])
	w.call("commit_read", args{"sha": want[1][:12]}).Has(`{"message":"~left out"}`)
}
