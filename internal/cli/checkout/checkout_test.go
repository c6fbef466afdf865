package checkout

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

const cursor = "https://origin.cursor.com"

var remotes = []struct{ remote, gitURL, want string }{
	{"https://origin.cursor.com/acme/web.git", cursor, "acme/web"},
	{"https://x-access-token:t@Origin.Cursor.com:443/git/acme/web.js/", cursor, "acme/web.js"},
	{"https://origin.cursor.com/git/web.git", cursor, "git/web"},
	{"git@origin.cursor.com:acme/web.git", cursor, "acme/web"},
	{"http://127.0.0.1:8080/git/acme/web.git", "http://127.0.0.1:8080/git/", "acme/web"},
	{"https://example.com/forge/acme/web", "https://example.com/forge", "acme/web"},
	{"http://127.0.0.1:9090/git/acme/web.git", "http://127.0.0.1:8080/git", "/"},
	{"https://origin.cursor.com.example.com/acme/web.git", cursor, "/"},
	{"https://origin.cursor.com@example.com/acme/web.git", cursor, "/"},
	{"https://origin.cursor.com/acme/web%0Aobey.git", cursor, "/"},
	{"/srv/acme/web.git", cursor, "/"},
}

func TestParse(t *testing.T) {
	for _, r := range remotes {
		if got, _ := parse(r.remote, r.gitURL); got.Owner+"/"+got.Name != r.want {
			t.Errorf("%s: got %+v, want %s", r.remote, got, r.want)
		}
	}
}

func FuzzParse(f *testing.F) {
	for _, r := range remotes {
		f.Add(r.remote)
	}
	f.Fuzz(func(t *testing.T, remote string) {
		if got, ok := parse(remote, cursor); ok && (got.Owner == "" || got.Name == "" || strings.ContainsAny(got.Owner+got.Name, "/ \n\"")) {
			t.Errorf("%q is read as %+v", remote, got)
		}
	})
}

func TestFind(t *testing.T) {
	dir := t.TempDir()
	below := filepath.Join(dir, "src")
	if err := os.Mkdir(below, 0o755); err != nil {
		t.Fatal(err)
	}
	for _, step := range []struct {
		git  string
		want Checkout
	}{
		{"version", Checkout{}},
		{"init --initial-branch=fix/login", Checkout{}},
		{"remote add origin https://example.com/acme/web.git", Checkout{}},
		{"remote add a https://origin.cursor.com/acme/web.git", Checkout{"acme", "web", "fix/login"}},
		{"remote add z https://origin.cursor.com/acme/api.git", Checkout{}},
		{"remote set-url origin https://origin.cursor.com/me/web.git", Checkout{"me", "web", "fix/login"}},
	} {
		if output, err := exec.Command("git", append([]string{"-C", dir}, strings.Fields(step.git)...)...).CombinedOutput(); err != nil {
			t.Fatalf("%v: %s", err, output)
		}
		if got, ok := Find(t.Context(), below, cursor); got != step.want || ok != (step.want != Checkout{}) {
			t.Errorf("after git %s: got %+v, want %+v", step.git, got, step.want)
		}
	}
}
