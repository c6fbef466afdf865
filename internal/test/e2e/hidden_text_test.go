package e2e

import (
	"fmt"
	"strings"
	"testing"
	"unicode"

	"origin-mcp/internal/test/e2e/harness"
)

func TestHiddenTextIsSpelledInProseAndLocatedInFiles(t *testing.T) {
	w := newWorld(t)
	const line, spelled = "safe\u202etext\U000e0041", "safe<U+202E>text<U+E0041>"
	w.commit("topic", files{"src/app.txt": strings.Replace(numbered(100), "line 40\n", line+"\n", 1)})
	w.open("topic", args{"title": line, "body": "👩\u200d💻 a\u200b\u200c\u200bb"})
	w.call("create_pull_request_comment", args{"number": 1, "body": line}).Has(`{"body":%v}`, spelled)
	w.view(1, "summary").Has(`{"title":%v,"body":%v,"warning":"~<U+XXXX>"}`, spelled, "👩\u200d💻 a<U+200B><U+200C><U+200B>b")

	const located = "~src/app.txt at line 40."
	file := args{"path": "src/app.txt", "ref": "topic"}
	w.call("get_file_contents", file).Has(`{"content":%v,"warning":%v}`, "~"+line, located)
	result := w.call("get_file_contents", file, args{"startLine": "40", "endLine": 40}).Has(`{"content":%v,"warning":%v}`, line+"\n", located)
	contains(t, result.Text, `\u202e`)
	w.call("get_file_contents", file, args{"startLine": 41}).Has(`{"warning":null}`)
	w.call("grep_contents", args{"query": "safe", "ref": "topic"}).Has(`{"warning":%v}`, located)
	w.call("grep_contents", args{"query": "safe", "ref": "topic", "view": "lines", "contextBefore": 1}).Has(`{"warning":%v}`, located)
	w.view(1, "diff").Has(`{"warning":%v}`, located)
	w.call("create_pull_request_inline_comment", args{"number": 1, "body": "Why?", "anchor": lines(39, 40)}).OK()
	w.view(1, "overview").Has(`{"warning":%v}`, located)
	w.view(1, "files").Has(`{"warning":%v}`, located)
	w.call("commit_read", args{"sha": "topic", "view": "patch"}).Has(`{"warning":%v}`, located)

	w.git.Commit(line, files{"more": "text\n"})
	w.push("topic")
	w.call("list_commits", args{"ref": "topic", "view": "oneline"}).Has(`{"log":%v}`, "~"+spelled)

	w.call("create_branch", args{"branch": line}).Has(`{"branch":%v,"warning":"~in branch."}`, line)
	defer w.proxy.On("/labels$", harness.Refuse(404, 5, "no \u202elabel"))()
	w.call("list_labels").Fails("not_found", "no <U+202E>label")
}

func TestCallPrintsNoControlSequence(t *testing.T) {
	w := demoWorld(t)
	const text, quoted = "a\x1b[2J\u009b2J\x7f\r\b", `"a\u001b[2J\u009b2J\u007f\r\b"`
	for status, reply := range map[int]string{200: `{"labels":[{"name":%s}]}`, 404: `{"code":5,"message":%s}`} {
		w.proxy.On("/labels$", harness.Reply(status, fmt.Sprintf(reply, quoted)))
		options := harness.Options{Origin: w.proxy.URL, Env: []string{"CURSOR_AUTH_TOKEN=" + w.box.Tokens.User}}
		process := harness.Start(t, options.Command(t, "call", "list_labels", "name=acme/web"))
		process.Wait(t)
		output := process.Stdout.String() + process.Stderr.String()
		if contains(t, output, "2J"); strings.ContainsFunc(output, func(r rune) bool { return unicode.IsControl(r) && r != '\n' }) {
			t.Errorf("it printed %q", output)
		}
		if status == 200 {
			harness.Match(t, output, `{"labels":[{"name":%v}]}`, text)
		}
	}
}
