package glob

import (
	"slices"
	"strings"
	"testing"
)

func TestMatch(t *testing.T) {
	paths := []string{"README.md", "app/[id].js", "app/i.js", "docs/readme.md", "src/a.go", "src/app/[id].js", "src/deep/b.go", "src/deep/b_test.go"}
	for glob, want := range map[string]string{
		"readme.md":     "README.md docs/readme.md",
		"readme.md*":    "README.md docs/readme.md",
		"src/*.go*":     "src/a.go",
		"deep*":         "src/deep/b.go src/deep/b_test.go",
		"/readme.md":    "README.md",
		"./README.md":   "README.md",
		"*.go":          "src/a.go src/deep/b.go src/deep/b_test.go",
		"src/*.go":      "src/a.go",
		"src/**/*.go":   "src/a.go src/deep/b.go src/deep/b_test.go",
		"*_test.{go,c}": "src/deep/b_test.go",
		"deep":          "src/deep/b.go src/deep/b_test.go",
		"src/deep/":     "src/deep/b.go src/deep/b_test.go",
		"src/deep/**":   "src/deep/b.go src/deep/b_test.go",
		"deep/b.go":     "",
		"dee":           "",
		"app/[id].js":   "app/[id].js app/i.js",
		`\[id\].js`:     "app/[id].js src/app/[id].js",
		"**":            strings.Join(paths, " "),
	} {
		set, err := Compile(glob)
		got := slices.DeleteFunc(slices.Clone(paths), func(path string) bool { return !set.Match(path) })
		if err != nil || strings.Join(got, " ") != want {
			t.Errorf("%s: got %q and %v, want %s", glob, got, err, want)
		}
	}
}

func TestCompileNamesAMalformedGlob(t *testing.T) {
	if _, err := Compile("*.go", "src/[a"); err == nil || !strings.Contains(err.Error(), "src/[a") {
		t.Errorf("got %v", err)
	}
}

func TestMayMatchIn(t *testing.T) {
	folders := []string{"docs", "Src", "src/deep", "src/deep/er", "src/other", "srcs"}
	for glob, want := range map[string]string{
		"*.go":          strings.Join(folders, " "),
		"src/deep/*.go": "Src src/deep src/deep/er",
		"src*/a.go":     "Src src/deep src/deep/er src/other srcs",
		"/docs":         "docs",
	} {
		set, _ := Compile(glob)
		if got := slices.DeleteFunc(slices.Clone(folders), func(folder string) bool { return !set.MayMatchIn(folder) }); strings.Join(got, " ") != want {
			t.Errorf("%s: got %q, want %s", glob, got, want)
		}
	}
}
