package edit

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"os/exec"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

// An oracle is a real repository, which says what git makes of the same input.
type oracle struct {
	t   *testing.T
	dir string
}

func newOracle(t *testing.T) oracle {
	o := oracle{t, t.TempDir()}
	o.git("", "init", "--quiet")
	return o
}

func (o oracle) git(input string, args ...string) string {
	o.t.Helper()
	var stderr strings.Builder
	cmd := exec.Command("git", args...)
	cmd.Dir, cmd.Stdin, cmd.Stderr = o.dir, strings.NewReader(input), &stderr
	cmd.Env = append(os.Environ(), "GIT_CONFIG_GLOBAL="+os.DevNull, "GIT_CONFIG_NOSYSTEM=1")
	out, err := cmd.Output()
	if err != nil {
		o.t.Fatalf("git %v: %v: %s\n%.3000s", args, err, &stderr, input)
	}
	return string(out)
}

// store commits before as the branch "before", and after on top of it as "after".
func (o oracle) store(before, after files) {
	var script strings.Builder
	for i, tree := range []files{before, after} {
		fmt.Fprintf(&script, "commit refs/heads/%s\ncommitter T <t@example.com> 0 +0000\ndata 12\nEdit\n\n- one\n", []string{"before", "after"}[i])
		script.WriteString([]string{"", "from refs/heads/before\n"}[i] + "deleteall\n")
		for name, content := range tree {
			mode, data := splitMode(content)
			fmt.Fprintf(&script, "M %o inline %s\ndata %d\n%s\n", uint32(mode), name, len(data), data)
		}
	}
	o.git(script.String(), "fast-import", "--quiet", "--force")
}

// A generator makes trees and changes to them from few kinds of line, so that
// much is ambiguous.
type generator struct {
	*rand.Rand
	binaries bool
}

func (g generator) pick(choices ...string) string { return choices[g.IntN(len(choices))] }

func (g generator) line() string {
	return g.pick("a", "b", "", "}", "-- x", "++ y", "@@ z", "é", fmt.Sprint(g.IntN(1000)), fmt.Sprint(g.IntN(1000)))
}

func (g generator) path() string {
	return g.pick("", "d/", "d/é f/", "a/", "b/") + g.pick("f", "with space ", `q"`) + fmt.Sprint(g.IntN(1e6))
}

func (g generator) file() string {
	switch kind := g.IntN(12); {
	case kind == 0:
		return "l:" + g.path()
	case kind == 1 && g.binaries:
		return "\x00" + strings.Repeat(g.path(), 50)
	}
	text, endings := g.pick("", "", "", "x:", bom), [][]string{{"\n"}, {"\n"}, {"\r\n"}, {"\n", "\r\n"}}[g.IntN(4)]
	for range g.IntN(40) {
		text += g.line() + g.pick(endings...)
	}
	return text + g.pick("", "", "", "last")
}

func (g generator) edited(content string) string {
	mode, data := splitMode(content)
	if mode == Symlink {
		return g.file()
	}
	data, marked := strings.CutPrefix(data, bom)
	lines := Lines(data)
	for range g.IntN(4) {
		at := g.IntN(len(lines) + 1)
		lines = slices.Replace(lines, at, min(at+g.IntN(3), len(lines)), strings.Repeat(g.line()+g.pick("\n", "\n", "\r\n"), g.IntN(3)))
	}
	if marked && g.IntN(4) > 0 {
		lines = slices.Insert(lines, 0, bom)
	}
	return g.pick(modePrefixes[mode], modePrefixes[mode], "x:", "") + strings.Join(lines, "")
}

func (g generator) trees() (before, after files) {
	before, after = files{}, files{}
	for range 60 {
		name, content := g.path(), g.file()
		switch before[name] = content; g.IntN(7) {
		case 0: // Deleted.
		case 1:
			after[g.path()] = g.edited(content)
		case 2:
			after[name], after[g.path()] = g.edited(content), g.pick(content, g.file())
		case 3:
			after[name] = g.pick(content, g.file())
		default:
			after[name] = g.edited(content)
		}
	}
	return before, after
}

func TestGitsPatchesGiveGitsTrees(t *testing.T) {
	o, g := newOracle(t), generator{rand.New(rand.NewPCG(2, 2)), true}
	for trial := range 25 {
		before, after := g.trees()
		o.store(before, after)
		args := [][]string{
			{"diff", "-C", "before", "after"}, {"diff", "--no-renames", "--no-prefix", "before", "after"}, {"diff", "-U0", "before", "after"},
			{"format-patch", "--stdout", "before..after"}, {"-c", "core.quotePath=false", "diff", "-U1", "before", "after"},
		}[trial%5]
		got, err := before.patched(o.git("", append(args, "--binary")...))
		if diff := cmp.Diff(after, got); err != nil {
			t.Errorf("trial %d, git %v: %v", trial, args, err)
		} else if diff != "" {
			t.Errorf("trial %d, git %v: %s", trial, args, diff)
		}
	}
}

func TestGitAgreesWithOurDiffsAndCounts(t *testing.T) {
	o, g := newOracle(t), generator{rand.New(rand.NewPCG(3, 3)), false}
	for trial := range 10 {
		before, after := g.trees()
		o.store(before, after)
		patch, err := ParsePatch(o.git("", "diff", "-C", "before", "after"))
		if err != nil {
			t.Fatal(err)
		}
		_, commit, err := before.commit(Request{Patch: patch})
		if err != nil {
			t.Fatal(err)
		}
		o.git("", "read-tree", "before")
		o.git(commit.Diff(), "apply", "--cached")
		if got, want := o.git("", "write-tree"), o.git("", "rev-parse", "after^{tree}"); got != want {
			t.Errorf("trial %d: git apply gives another tree:\n%s", trial, o.git("", "diff", "--cached", "after"))
		}
	}

	// Many more differences than the library looks for, of both kinds.
	var old, fresh strings.Builder
	for i := range 3000 {
		line := fmt.Sprintln(i)
		old.WriteString(line + "}\n")
		fresh.WriteString(g.pick(line, line, line, "new "+line) + g.pick("}\n", "}\n", "}\n", "}\n", "}\n", "", "}\n}\n"))
	}
	before, after := g.trees()
	maps.DeleteFunc(after, func(name, content string) bool { return before[name] == "" || before[name] == content })
	before["many"], after["many"] = old.String(), fresh.String()
	o.store(before, before.with(after))
	for line := range strings.SplitSeq(strings.TrimSuffix(o.git("", "diff", "--minimal", "--numstat", "-z", "before", "after"), "\x00"), "\x00") {
		name := line[strings.LastIndexByte(line, '\t')+1:]
		_, a := splitMode(before[name])
		_, b := splitMode(after[name])
		s := fileChange{old: version{content: a}, fresh: version{content: b}}.stat()
		var added, removed int
		if _, err := fmt.Sscan(line, &added, &removed); err != nil {
			t.Fatal(err)
		}
		// Past the library's limit a diff may be a little longer than the shortest.
		if extra := s.Added - added; extra != s.Removed-removed || extra < 0 || extra > added/100 {
			t.Errorf("we count %d and %d, and git %q", s.Added, s.Removed, line)
		}
	}
}
