package diffview

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"origin-mcp/internal/edit"
	"origin-mcp/internal/test/e2e/harness"
)

type files = harness.Files

// diff returns what git says has changed, in the form that Origin gives it.
func diff(c *harness.Checkout, from, to string) (changed []File) {
	fields := strings.Split(c.Raw("diff", "-z", "--name-status", "-M", from, to), "\x00")
	for ; len(fields) > 1; fields = fields[2:] {
		file := File{Status: map[byte]string{'A': Added, 'D': Removed, 'M': Modified, 'T': Modified, 'R': Renamed}[fields[0][0]]}
		if file.Status == Renamed {
			file.PreviousPath, fields = fields[1], fields[1:]
		}
		file.Path = fields[1]
		patches := "\n" + c.Raw("--literal-pathspecs", "diff", "-M", from, to, "--", file.OldPath(), file.Path)
		for part := range strings.SplitSeq(strings.TrimSuffix(patches, "\n"), "\ndiff --git ") {
			if start := strings.Index(part, "\n@@ "); start >= 0 {
				file.Patch += strings.Replace(part[start+1:], "@@ -0,0 ", "@@ -1,0 ", 1) + "\n"
			}
		}
		file.Additions, file.Deletions = count(file.Patch)
		changed = append(changed, file)
	}
	return changed
}

func object(c *harness.Checkout, commit, path string) Object {
	fields := strings.Fields(c.Git("--literal-pathspecs", "ls-tree", "--long", commit, "--", path))
	if len(fields) == 0 {
		return Object{}
	}
	return Object{Mode: fields[0], ID: fields[2], Empty: fields[3] == "0"}
}

func text(c *harness.Checkout, commit, path string) Text {
	if path == "" {
		return Text{}
	}
	id := object(c, commit, path).ID
	if id == "" {
		return Text{}
	}
	content := c.Raw("cat-file", "blob", id)
	if strings.Contains(content, "\x00") {
		return Text{ID: id, Opaque: true}
	}
	return Text{ID: id, Content: content}
}

// numbered returns n lines, each of which holds its number, with pairs of old and
// new text replaced.
func numbered(n int, replacements ...string) string {
	var out strings.Builder
	for i := range n {
		fmt.Fprintf(&out, "line %d\n", i+1)
	}
	return strings.NewReplacer(replacements...).Replace(out.String())
}

// mutate adds, removes and rewrites a few lines. No two lines are ever equal, so
// there is only one right diff.
func mutate(r *rand.Rand, text string) string {
	all := edit.Lines(text)
	for range 1 + r.IntN(3) {
		at := r.IntN(len(all))
		fresh := []string{fmt.Sprintln("new", r.Int64()), fmt.Sprintln(r.Int64())}
		all = slices.Replace(all, at, min(at+r.IntN(3), len(all)), fresh[:r.IntN(3)]...)
	}
	return strings.Join(all, "")
}

func same(t *testing.T, got, want string) {
	t.Helper()
	if got != want {
		t.Errorf("got:\n%s\nwant:\n%s", got, want)
	}
}
