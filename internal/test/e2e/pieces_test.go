package e2e

import (
	"encoding/base64"
	"encoding/json"
	"fmt"
	"maps"
	"math/rand/v2"
	"net/http"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"origin-mcp/gen/model"
	"origin-mcp/internal/sandbox/rest"
	"origin-mcp/internal/test/e2e/harness"
	"origin-mcp/internal/test/madeup"
	"origin-mcp/internal/test/pieces"
)

// joinedPieces follows a result's pieces, asking the replicas in turn, and returns the
// whole. Each piece must fit. A call that fails, or has no more, is its own whole.
func joinedPieces(t *testing.T, replicas []*world, limit int, tool string, a args) (whole pieces.Whole, last *harness.Result) {
	t.Helper()
	for n := 0; n == 0 || whole.Next != ""; n++ {
		last = replicas[n%len(replicas)].in(t).bare(tool, a)
		if last.Err != nil {
			atMost(t, "the error", len(last.Err.Error()), limit)
		}
		if atMost(t, "the text", len(last.Text), limit); n == 0 && (last.Err != nil || last.Failure != nil) {
			break
		}
		harness.Must(t, whole.Add([]byte(last.OK().Text)))
		a = joined(a, args{"pageToken": whole.Next})
	}
	return whole, last
}

// alphabets are scripts that differ in how they grow as JSON.
var alphabets = map[string][]rune{"ASCII": []rune("abc \"\\\n"), "CJK": []rune("漢字かな😀\n"), "control": []rune("\x01\x1b\t\u202e\U000e0041a\n")}

// An inflater makes the first texts of a reply longer than a result.
type inflater struct {
	text      string
	longTexts int
}

var proseMembers = []string{"body", "message", "title", "text", "summary", "description", "patch", "line", "content", "displayName"}

func (f *inflater) inflate(value any) any {
	switch value := value.(type) {
	case []any:
		for i := range value {
			value[i] = f.inflate(value[i])
		}
	case map[string]any:
		for _, name := range slices.Sorted(maps.Keys(value)) {
			if _, isText := value[name].(string); isText && slices.Contains(proseMembers, name) && f.longTexts < 3 {
				f.longTexts++
				if value[name] = f.text; name == "content" {
					value[name] = base64.StdEncoding.EncodeToString([]byte(f.text))
				}
			}
			value[name] = f.inflate(value[name])
		}
	}
	return value
}

func TestEveryResultFitsAndItsPiecesMakeTheWhole(t *testing.T) {
	const limit = 6000
	whole := demoWorld(t, uncut)
	small := fmt.Sprint("--max-result=", limit)
	replicas := []*world{whole.serving(small), whole.serving(small)}
	routes, err := rest.LoadRoutes(filepath.Join(t.TempDir(), "spec"))
	harness.Must(t, err)

	for script, alphabet := range alphabets {
		random, text := rand.New(rand.NewPCG(1, 2)), new(strings.Builder)
		for text.Len() < limit {
			text.WriteRune(alphabet[random.IntN(len(alphabet))])
		}
		remove := whole.proxy.On(".", func(w http.ResponseWriter, r *http.Request, origin http.Handler) {
			route, _, err := routes.Find(r)
			if err != nil {
				origin.ServeHTTP(w, r)
				return
			}
			replies := madeup.Source{All: true, Without: []string{model.NextPageToken}, OuterItems: 12, Text: hexText}
			status, body := replies.Success(route.Operation)
			if body != "" {
				inflated, _ := json.Marshal((&inflater{text: text.String()}).inflate(harness.Decode[any](t, body)))
				body = string(inflated)
			}
			harness.Reply(status, body)(w, r, origin)
		})
		// A new token, so that no reply comes from the cache of another script's.
		token, cutTools := whole.box.UserToken(t), 0
		whole, replicas := whole.as(token), []*world{replicas[0].as(token), replicas[1].as(token)}
		for _, tool := range program(t).Tools {
			for _, view := range tool.Views {
				t.Run(strings.TrimSuffix(script+"/"+tool.Name+"/"+view.Name, "/"), func(t *testing.T) {
					a := madeUpArguments(t, tool, view)
					got, last := joinedPieces(t, replicas, limit, tool.Name, a)
					if !tool.ReadOnly || !strings.Contains(last.Text, `"piece":`) {
						return
					}
					// What goes on by line is cut to each server's own room.
					if text, _ := json.Marshal(got.Value); !strings.Contains(string(text), `"nextStart`) {
						equal(t, "the pieces", got.Value, harness.As[map[string]any](whole.in(t).bare(tool.Name, a)))
						cutTools++
					}
				})
			}
		}
		if remove(); cutTools == 0 {
			t.Errorf("no result in %s was cut", script)
		}
	}
}

func TestLongCommentsComeOnceEachAndLaterPiecesCostNothing(t *testing.T) {
	s := newWorld(t)
	s.commit("topic", files{"new": "text\n"})
	s.call("create_pull_request", args{"title": "Talk", "head": "topic", "base": "main"}).OK()
	var want []string
	for i := range 30 {
		want = append(want, fmt.Sprint(i, strings.Repeat(" five KB of text.\n", 280)))
	}
	want[7] = strings.Repeat("語", 60_000)
	for _, body := range want {
		posted := s.call("create_pull_request_comment", args{"number": 1, "body": body}).Has(`{"id":"~"}`)
		atMost(t, "a write's result", len(posted.Text), 36000)
	}
	a := args{"owner": "acme", "name": s.name, "number": 1, "view": "comments"}
	var whole pieces.Whole
	requests := s.sent(func() { whole, _ = joinedPieces(t, []*world{s}, 36000, "pull_request_read", a) })
	var got []string
	for _, comment := range whole.Value["comments"].([]any) {
		got = append(got, comment.(args)["body"].(string))
	}
	equal(t, "bodies", got, want)
	equal(t, "requests for all the pieces", len(requests), len(s.sent(func() { s.bare("pull_request_read", a) })))

	// What one caller fetched is never another's.
	token := harness.As[struct{ NextPageToken string }](s.bare("pull_request_read", a)).NextPageToken
	s.as(s.box.UserToken(t, metadataRead)).bare("pull_request_read", joined(a, args{"pageToken": token})).Fails("forbidden")
	s.bare("pull_request_read", joined(a, args{"pageToken": token + "x"})).Fails("validation_error", "copy it exactly")
}

func TestALongFileComesInPiecesThatFit(t *testing.T) {
	w := newWorld(t)
	text := numbered(4000) + strings.Repeat("\x01\"語\n", 9000)
	sha := w.commit("main", files{"long.txt": text})
	got, piece := "", contents{}
	requests := w.sent(func() {
		for got == "" || piece.NextStartLine > 0 {
			result := w.call("get_file_contents", args{"path": "long.txt", "ref": sha, "startLine": piece.NextStartLine})
			atMost(t, "the text", len(result.Text), 36000)
			piece = harness.As[contents](result)
			got += piece.Content
		}
	})
	equal(t, "the file", got, text)
	equal(t, "requests at a full SHA", len(requests), 1)

	forgetful, pinned := w.serving("--no-cache"), args{"path": "README.md", "ref": sha}
	forgetful.call("get_file_contents", pinned).OK()
	equal(t, "requests with no cache", len(w.sent(func() { forgetful.call("get_file_contents", pinned).OK() })), 1)

	w.call("get_file_contents", args{"path": "README.md", "ref": "main"}).OK()
	w.commit("main", files{"README.md": "new\n"})
	w.call("get_file_contents", args{"path": "README.md", "ref": "main"}).Has(`{"content":"new\n"}`)
}

func TestAFileOnABranchIsFetchedOnceAndReadAsOneVersion(t *testing.T) {
	w := newWorld(t)
	for name, want := range map[string]string{"long.txt": numbered(9000) + strings.Repeat("語", 30_000), "long.bin": strings.Repeat("\x00\x01\xff", 30_000)} {
		w.commit("main", files{name: want})
		for reader, wantRequests := range map[*world]int{w: 0, w.serving(): 1} {
			type page struct{ Content, Encoding, NextPageToken string }
			got, piece := "", harness.As[page](w.call("get_file_contents", args{"path": name}))
			w.commit("main", files{name: "moved on"})
			requests := w.sent(func() {
				for {
					if data, err := base64.StdEncoding.DecodeString(piece.Content); piece.Encoding == "base64" && err == nil {
						piece.Content = string(data)
					}
					if got += piece.Content; piece.NextPageToken == "" {
						return
					}
					piece = harness.As[page](reader.call("get_file_contents", args{"path": name, "pageToken": piece.NextPageToken}))
				}
			})
			equal(t, name, got == want, true)
			// Another replica also has to check the token.
			equal(t, "requests for the rest", len(slices.DeleteFunc(requests, func(r harness.Request) bool { return r.Path == "/rate_limit" })), wantRequests)
			w.commit("main", files{name: want})
		}
	}
}

func TestALongFailureFitsAndKeepsItsEnd(t *testing.T) {
	w := demoWorld(t, "--max-result=4000")
	defer w.proxy.On("^POST ", harness.Refuse(500, 13, strings.Repeat("語", 8000)+" the end"))()
	result := w.call("create_label", args{"label": "x"})
	result.Fails("upstream_failure", "語 […] 語", "may have been applied")
	atMost(t, "the text", len(result.Text), 4000)
}
