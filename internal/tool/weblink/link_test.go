package weblink

import (
	"errors"
	"fmt"
	"net/url"
	"strings"
	"testing"
)

const home = "https://cursor.com/codebase/acme/web"

var good = map[string]Link{
	home:                                  {},
	home + "/":                            {},
	home + "/pulls?q=is:open":             {},
	" <" + home + ">\n":                   {},
	"cursor.com/codebase/acme/web":        {},
	"http://127.0.0.1:1/git/acme/web.git": {},
	"https://x:secret@origin.cursor.com/acme/web.git": {},

	home + "/pull/7":                      {Number: 7},
	home + "/pull/7/files?w=1#top":        {Number: 7},
	home + "/pull/7#discussion-cmt_01a":   {Number: 7, Comment: "cmt_01a"},
	home + "/pull/7/commits/0a1B2c3":      {Number: 7, Commit: "0a1B2c3"},
	home + "/commit/0a1B2c3":              {Commit: "0a1B2c3"},
	home + "/tree/main":                   {Place: "main"},
	home + "/blob/fix/fan/a%20b/%23.go":   {Place: "fix/fan/a b/#.go"},
	home + "/blob/fix%2Ffan/a.go":         {Place: "fix/fan/a.go"},
	home + "/blob/main/README.md#License": {Place: "main/README.md"},
	home + "/blob/main/a.go#L4":           {Place: "main/a.go", StartLine: 4, EndLine: 4},
	home + "/blob/main/a.go#L4-L9":        {Place: "main/a.go", StartLine: 4, EndLine: 9},
	home + "/blob/main/a.go#L9C2-L4C1":    {Place: "main/a.go", StartLine: 4, EndLine: 9},
}

var bad = map[string]error{
	"":                                     errForm,
	"acme/web":                             errForm,
	"https://github.com/acme/web/pull/7":   errForm,
	"https://x:secret@github.com/a/b.git":  errForm,
	"file:///codebase/acme/web":            errForm,
	"https://cursor.com/codebase/acme":     errForm,
	"https://cursor.com/codebase/a%20b/c":  errForm,
	home + "/blob/main/../../other/secret": errForm,
	home + "/blob/main/%2e%2e/a":           errForm,
	home + "/compare/a...b":                errForm,
	home + "/pull/new":                     errNumber,
	home + "/pull/0":                       errNumber,
	home + "/pull/99999999999999999999":    errNumber,
	home + "/commit/main":                  errCommit,
	home + "/blob/main/a.go#L0":            errLines,
	home + "/blob/main/a.go#L3-":           errLines,

	home + "/blob/main/" + strings.Repeat("a", MaxLength): errForm,
}

func TestParse(t *testing.T) {
	for text, want := range good {
		want.Owner, want.Name = "acme", "web"
		if got, err := Parse(text); got != want || err != nil {
			t.Errorf("%s: got %+v and %v, want %+v", text, got, err, want)
		}
	}
	for text, want := range bad {
		if got, err := Parse(text); got != (Link{}) || !errors.Is(err, want) {
			t.Errorf("%.100s: got %+v and %v, want %v", text, got, err, want)
		}
	}
}

// FuzzParse checks that whatever is accepted means the same when it is written out again.
func FuzzParse(f *testing.F) {
	for text := range good {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		l, err := Parse(text)
		if err != nil || len(text) > MaxLength/4 {
			return
		}
		address := url.URL{Scheme: "https", Host: "cursor.com", Path: "/codebase/" + l.Owner + "/" + l.Name}
		switch {
		case l.Number > 0:
			address.Path, address.Fragment = fmt.Sprint(address.Path, "/pull/", l.Number, "/commits/", l.Commit), "discussion-"+l.Comment
		case l.Commit != "":
			address.Path += "/commit/" + l.Commit
		case l.Place != "":
			if address.Path += "/blob/" + l.Place; l.StartLine > 0 {
				address.Fragment = fmt.Sprintf("L%d-L%d", l.StartLine, l.EndLine)
			}
		}
		if again, err := Parse(address.String()); again != l || err != nil {
			t.Errorf("%q gave %+v, but %s gives %+v and %v", text, l, &address, again, err)
		}
	})
}
