package diffview

import (
	"fmt"
	"math/rand/v2"
	"os/exec"
	"strings"
	"testing"

	"origin-mcp/internal/test/e2e/harness"
)

// since shows what changed between two heads of a pull request into main.
func since(c *harness.Checkout, then, now string) string {
	oldBase, newBase := c.Git("merge-base", "main", then), c.Git("merge-base", "main", now)
	var changed []File
	for _, pair := range Pairs(diff(c, oldBase, then), diff(c, newBase, now)) {
		if pair.Then == nil {
			changed = append(changed, *pair.Now)
		} else if p := pair.Paths(); !pair.Unchanged() {
			texts := Sides[Text]{text(c, oldBase, p.OldBase), text(c, then, p.OldHead), text(c, newBase, p.NewBase), text(c, now, p.NewHead)}
			if file, differs := pair.Since(texts); differs {
				changed = append(changed, file)
			}
		}
	}
	return View{NewNumbersOnly: true}.Render(changed)
}

func TestSince(t *testing.T) {
	const gone = "\x00gone"
	twice := strings.Repeat("a\nb\nc\nd\ne\nf\n", 2)
	base := files{"a": numbered(9), "b": "b\n", "twice": twice, "bin": "\x001"}
	for name, c := range map[string]struct {
		// Each is what a commit changes: then from the base, and now from main.
		then, main, now files
		want            string
	}{
		"only rebased": {
			files{"a": numbered(9, "line 5", "five"), "bin": "\x002", "b": gone, "new": "n\n"}, files{"a": "top\n" + numbered(9, "line 3", "three"), "c": "c\n"},
			files{"a": "top\n" + numbered(9, "line 3", "three", "line 5", "five"), "bin": "\x002", "b": gone, "new": "n\n"}, "",
		},
		"rebased and changed": {
			files{"a": numbered(9, "line 9", "nine")}, files{"a": "top\n" + numbered(9)}, files{"a": "top\n" + numbered(9, "line 9", "NINE"), "b": "B\n"},
			"## a (modified +1 -1)\n7 line 6\n8 line 7\n9 line 8\n-nine\n10+NINE\n## b (modified +1 -1)\n-b\n1+B\n",
		},
		"taken back": {
			files{"b": "B\n", "new": "n\n"}, nil, nil, "## b (modified +1 -1)\n-B\n1+b\n## new (removed +0 -1)\n-n\n",
		},
		"brought back":             {files{"b": gone}, nil, nil, "## b (added +1 -0)\n1+b\n"},
		"removed":                  {files{"b": "B\n"}, nil, files{"b": gone}, "## b (removed +0 -1)\n-B\n"},
		"merged into the base":     {files{"b": "B\n", "new": "n\n"}, files{"b": "B\n", "new": "n\n"}, nil, ""},
		"removed by the base":      {files{"b": "B\n"}, files{"b": gone}, nil, "## b (removed; the base has removed or renamed it)\n"},
		"a new file renamed":       {files{"new": "n\n"}, nil, files{"newer": "n\n"}, "## newer (renamed from new; same text, or binary)\n"},
		"a binary file changed":    {files{"bin": "\x002"}, nil, files{"bin": "\x003"}, "## bin (modified; binary, or too large to compare)\n"},
		"an edited file renamed":   {files{"a": numbered(10)}, nil, files{"a": gone, "z": numbered(10)}, "## z (renamed from a; same text, or binary)\n"},
		"the base's change undone": {files{"b": "ours\n"}, files{"b": "theirs\n"}, files{"b": "ours\n"}, "## b (modified +0 -4)\n-<<<<<<< the base (a conflict that the author settled; no commit has these markers)\n-theirs\n-=======\n1 ours\n->>>>>>> the earlier version\n"},
		"the same hunk elsewhere": {
			files{"twice": strings.Replace(twice, "c\n", "c\nX\n", 1)}, nil, files{"twice": twice[:18] + "X\n" + twice[18:]}, "10+X\n",
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			git := harness.NewCheckout(t)
			commit := func(from string, changes files) string {
				git.Git("switch", "--quiet", "--detach", from)
				git.Write(changes)
				for path, content := range changes {
					if content == gone {
						git.Git("rm", "--quiet", "--force", path)
					}
				}
				return git.Commit(fmt.Sprintf("%q", changes), nil)
			}
			git.Commit("Base", base)
			then := commit("main", c.then)
			git.Git("branch", "--force", "main", commit("main", c.main))
			if got := since(git, then, commit("main", c.now)); strings.HasPrefix(c.want, "#") || c.want == "" || !strings.Contains(got, c.want) {
				same(t, got, c.want)
			}
		})
	}
}

func TestAMergeOfTheBaseIsNotTheAuthorsChange(t *testing.T) {
	c := harness.NewCheckout(t)
	c.Commit("Base", files{"a": numbered(9)})
	c.Git("switch", "--quiet", "--create", "topic")
	then := c.Commit("Then", files{"a": numbered(10)})
	c.Git("switch", "--quiet", "main")
	c.Commit("Main", files{"a": "top\n" + numbered(9), "other": "o\n"})
	c.Git("switch", "--quiet", "topic")
	c.Git("merge", "--quiet", "--no-edit", "main")
	same(t, since(c, then, "topic"), "")
}

func TestOverlayAgreesWithGit(t *testing.T) {
	c, r := harness.NewCheckout(t), rand.New(rand.NewPCG(3, 3))
	original, clean := numbered(30), 0
	for range 150 {
		base, head := mutate(r, original), mutate(r, original)
		c.Write(files{"original": original, "base": base, "head": head})
		merge := exec.Command("git", "merge-file", "--stdout", "base", "original", "head")
		merge.Dir = c.Dir
		want, conflict := merge.Output()
		if got := overlay(original, base, head); conflict == nil {
			clean++
			same(t, got, string(want))
		} else if !strings.Contains(got, "<<<<<<<") {
			t.Errorf("no conflict in:\n%s\ngit has:\n%s", got, want)
		}
	}
	if clean == 0 || clean == 150 {
		t.Errorf("%d merges were clean; want some of each", clean)
	}
}
