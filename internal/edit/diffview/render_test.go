package diffview

import (
	"math/rand/v2"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"origin-mcp/internal/edit"
	"origin-mcp/internal/test/e2e/harness"
)

func TestRender(t *testing.T) {
	c := harness.NewCheckout(t)
	base := c.Commit("Base", files{"a.txt": numbered(20), "gone": "x\n", "old": numbered(3, "line", "row"), "logo": "\x00", "go.sum": "a\n"})
	c.Git("rm", "--quiet", "gone")
	c.Git("mv", "old", "new")
	head := c.Commit("Head", files{
		"a.txt": numbered(20, "line 1\n", "", "line 20\n", "## end\r\nlast"), "logo": "\x00\x01", "go.sum": "b\n", "x\n## y": "1\n", "empty": "",
	})
	same(t, View{Folds: map[string]string{"go.sum": LockFile}}.Render(diff(c, base, head)), `## a.txt (modified +2 -2)
1-line 1
1 line 2
2 line 3
3 line 4
@@ line 16
16 line 17
17 line 18
18 line 19
20-line 20
19+## end`+"\r"+`
20+last
\ No newline at end of file
## empty (added; binary or empty)
## go.sum (modified +1 -1; folded: lock file)
## gone (removed +0 -1)
1-x
## logo (modified; binary, or only its mode)
## new (renamed from old; same text, or binary)
## "x\n## y" (added +1 -0)
1+1
`)
}

func TestAPatchThatOriginCutSaysSo(t *testing.T) {
	got := View{}.Render([]File{{Path: "a", Status: Modified, Additions: 9, Patch: "@@ -1,0 +2,9 @@\n+x"}})
	same(t, got, "## a (modified +9 -0; Origin left lines out, so read the file itself)\n2+x\n")
}

var numberedLine = regexp.MustCompile(`(?m)^(\d+)([-+ ])(.*\n)`)

func TestEveryNumberNamesItsLine(t *testing.T) {
	c, r := harness.NewCheckout(t), rand.New(rand.NewPCG(1, 1))
	before, after := files{}, files{}
	for i := range 30 {
		name := strconv.Itoa(i)
		before[name] = mutate(r, numbered(60))
		after[name] = mutate(r, mutate(r, before[name]))
	}
	for _, file := range diff(c, c.Commit("Base", before), c.Commit("Head", after)) {
		found := numberedLine.FindAllStringSubmatch(View{}.Render([]File{file}), -1)
		if want := strings.Count(file.Patch, "\n") - strings.Count(file.Patch, "@@ -"); len(found) != want {
			t.Errorf("%d numbered lines, want %d, of:\n%s", len(found), want, file.Patch)
		}
		for _, parts := range found {
			side := after
			if parts[2] == "-" {
				side = before
			}
			n, _ := strconv.Atoi(parts[1])
			same(t, parts[3], edit.Lines(side[file.Path])[n-1])
		}
	}
}

func TestGitApplyReproducesAPatch(t *testing.T) {
	c := harness.NewCheckout(t)
	link := func(target, name string) {
		_ = os.Remove(filepath.Join(c.Dir, name))
		harness.Must(t, os.Symlink(target, filepath.Join(c.Dir, name)))
	}
	link("a", "relinked")
	base := c.Commit("Base", files{
		"gone": "bye\n", "gone empty": "", "chmod": "c\n", "both": "b\n", "moved": numbered(30), "linked": "a\nb\n", "cr lf": "a\r\nb\r\n", "emptied": "e\n",
		"gone.bin": "\x00gone", "changed.bin": "\x00old", "moved.bin": "\x00moved",
	})
	c.Git("rm", "--quiet", "gone", "gone empty", "gone.bin")
	c.Git("mv", "moved", "mo\"ved é")
	c.Git("mv", "moved.bin", "there.bin")
	c.Write(files{
		"run.sh": "#!/bin/sh\n", "both": "B", "mo\"ved é": numbered(31), "cr lf": "a\r\nB\r\n", "tab\tname": "t", "emptied": "",
		"new.bin": "\x00new", "changed.bin": "\x00newer",
	})
	for _, name := range []string{"run.sh", "chmod", "both"} {
		harness.Must(t, os.Chmod(filepath.Join(c.Dir, name), 0o755))
	}
	link("b", "relinked")
	link("a", "linked")
	link("a", "new link")
	middle := c.Commit("Head", nil)
	head := c.Commit("Add an empty file", files{"new empty": ""})

	for _, step := range [][2]string{{base, middle}, {middle, head}, {middle, base}} {
		var patch strings.Builder
		for _, file := range diff(c, step[0], step[1]) {
			patch.WriteString(file.GitPatch(object(c, step[0], file.OldPath()), object(c, step[1], file.Path)))
		}
		name := filepath.Join(t.TempDir(), "patch")
		harness.Must(t, os.WriteFile(name, []byte(patch.String()), 0o600))
		c.Git("read-tree", step[0])
		c.Git("apply", "--cached", name)
		same(t, c.Git("write-tree"), c.SHA(step[1]+"^{tree}"))
	}
}

// No line of a file may pass for a heading, whatever Origin sends.
func FuzzRender(f *testing.F) {
	f.Add("a", "@@ -1,2 +1,2 @@ x\n a\n-b\n+c\n\\ No newline at end of file")
	f.Add("a\n## b", "## c\n\n@@ -99999999999 +1 @@")
	f.Fuzz(func(t *testing.T, path, patch string) {
		file := File{Path: path, Status: Modified, Patch: patch}
		if got := (View{}).Render([]File{file}); strings.Contains(got, "\n#") {
			t.Errorf("a second heading in %q", got)
		}
		file.GitPatch(Object{Mode: "100644"}, Object{Mode: "120000"})
		Evidence{Attributes: ParseAttributes([]Line{{AttributesFile, 1, patch}})}.Fold(file)
	})
}
