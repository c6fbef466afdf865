package hooks

import (
	"slices"
	"strings"
	"testing"

	"origin-mcp/internal/fault"
)

func TestFinder(t *testing.T) {
	for _, c := range []struct {
		pattern, filterPath, want string
		near                      bool
	}{
		{"*.js", "", "src-gen/a.js src/a.js src/deep/b.js", false},
		{"*.js", ".", "src-gen/a.js src/a.js src/deep/b.js", false},
		{"*.js", "/src/", "src/a.js src/deep/b.js", false},
		{"deep/*.js", "src", "src/deep/b.js", false},
		{"src/*.js", "src", "src/a.js", false},
		{"Makefile*", "", "Makefile", false},
		{"Makefile", "src", "", false},
		{"deep/*.js", "", "src/deep/b.js", true},
		{".js", "src", "src/a.js src/deep/b.js", true},
	} {
		f, err := newFinder(c.pattern, c.filterPath)
		if err != nil {
			t.Fatal(err)
		}
		for _, file := range []string{"src/deep/b.js", "Makefile", "src/a.js", "src-gen/a.js"} {
			f.visit(file)
		}
		got, err := f.result(nil)
		if err != nil || strings.Join(got.Paths, " ") != c.want || (got.Note != "") != c.near {
			t.Errorf("%+v: got %+v and %v", c, got, err)
		}
	}
}

func TestFinderListsOnlyFoldersThatCouldMatch(t *testing.T) {
	f, _ := newFinder("x/*.go", "a/b")
	folders := slices.DeleteFunc([]string{"a", "a/b", "a/bc", "a/b/x", "a/b/y", "x"}, func(folder string) bool { return !f.wants(folder) })
	if want := []string{"a", "a/b", "a/b/x"}; !slices.Equal(folders, want) {
		t.Errorf("got %q, want %q", folders, want)
	}
}

func TestFinderCallsAFolderMissingOnlyIfItSawTheWholeTree(t *testing.T) {
	f, _ := newFinder("*", "a/b")
	f.visit("a/c.go")
	if _, err := f.result(nil); !fault.Is(err, fault.NotFound) {
		t.Errorf("got %v", err)
	}
	if got, err := f.result([]string{"a"}); err != nil || !got.Incomplete {
		t.Errorf("got %+v and %v", got, err)
	}
}
