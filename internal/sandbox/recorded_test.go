package sandbox_test

import (
	"fmt"
	"maps"
	"net/http"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/tidwall/gjson"

	"origin-mcp/internal/test/recorded"
)

// spellings are the parts of a text that are its form rather than its content.
var spellings = regexp.MustCompile(`^(r|ns|pr|cmt|cth|rev|lbl|user)_|^@@ .* @@|_UNSPECIFIED$`)

var endsInOffset = regexp.MustCompile(`[+-]\d\d:\d\d$`)

// noteForms adds to seen each path in a value, with the form of what is there.
func noteForms(seen map[string]bool, path string, value gjson.Result) {
	switch {
	case slices.Contains([]string{".displayName", ".handle", ".mirror"}, filepath.Ext(path)): // not everyone has these
	case value.IsArray(), value.IsObject():
		value.ForEach(func(key, member gjson.Result) bool {
			noteForms(seen, path+"."+key.Str, member)
			return true
		})
		seen[path+" "+value.Raw[:1]] = true
	case value.IsBool():
		seen[path+" boolean"] = true
	default:
		seen[fmt.Sprint(path, " ", value.Type, " ", spellings.FindString(value.Str), endsInOffset.MatchString(value.Str))] = true
	}
}

func forms(body []byte) []string {
	seen := map[string]bool{}
	noteForms(seen, "", gjson.ParseBytes(body))
	return slices.Sorted(maps.Keys(seen))
}

// TestRepliesHaveTheRecordedForms does again what was done on the real Origin.
func TestRepliesHaveTheRecordedForms(t *testing.T) {
	exchanges := recorded.Exchanges(t)
	b := demo(t)
	repo, c := b.plainRepo()
	root := c.git("rev-parse", "HEAD")
	c.commit("Start", "README.md", strings.Repeat("More than one line of base64.\n", 5), "docs/a.md", "a\n")
	c.git("push", "origin", "main")
	for i := range 3 {
		b.user.send(http.MethodPatch, b.propose(repo, c, fmt.Sprint("old/", i), "main", "old", "x\n"), `{"state":"closed"}`).ok()
	}
	const branch = "kiln/20261104184701-1"
	c.git("checkout", "-b", branch)
	head := c.commit("Add", "new.md", "One line.\n")
	c.git("push", "origin", branch)
	ours := []string{
		"/v1/origin", "", "repos/oak/kiln", "repos/acme/plain", "repos/oak", "repos/acme", "user_mBzrHJNYttwcLd8fsGa5UpKEx4", reviewerID,
		"cc956befe8047311d4b75c434de1d29aceae4ae6", root, "8296b0e3bcb9cbfbeb790fabe52516d1c1c0bd73", head,
	}

	// The reads were recorded after the writes.
	firstWrite := slices.IndexFunc(exchanges, func(e recorded.Exchange) bool { return e.Method != http.MethodGet })
	for _, e := range slices.Concat(exchanges[firstWrite:], exchanges[:firstWrite]) {
		caller, localize := b.user, strings.NewReplacer(ours...).Replace
		if strings.HasSuffix(e.Path, "/reviews") {
			caller = b.reviewer
		}
		got := caller.send(e.Method, localize(e.URI()), "%s", localize(strings.TrimPrefix(string(e.Request), "null")))
		equal(t, got.what+": status", got.status, e.Status)
		equal(t, got.what+": has an ETag", got.header.Get("ETag") != "", e.Headers["etag"] != "")
		if e.Status != http.StatusNoContent {
			if diff := cmp.Diff(forms(e.Body), forms(got.body)); diff != "" {
				t.Errorf("%s (-recorded +sandbox):\n%s", got.what, diff)
			}
		}

		// What was done between the recorded requests.
		switch e.Step {
		case "create-pull":
			b.propose(repo, c, "five", "main", "five", "x\n")
			b.propose(repo, c, "six", "main", "six", "x\n")
			ours = append(ours, "cmt_01m6ky5xwvfh2vby9yhyjf4xe1", b.user.post(repo+"/pulls/4/comments", `{"body":"Kept"}`).str("id"))
		case "pull-comment":
			ours = append(ours, gjson.GetBytes(e.Body, "id").Str, got.str("id"))
		case "pull-reopen":
			b.user.send(http.MethodPatch, repo+"/pulls/5", `{"state":"closed"}`).ok()
			b.user.send(http.MethodPatch, repo+"/pulls/6", `{"state":"closed"}`).ok()
			b.user.send(http.MethodDelete, repo+"/labels/oak-fixture-20261104184701", "").ok()
		}
	}
}
