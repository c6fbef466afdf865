package git

import (
	"flag"
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

var seeds = flag.Int("seeds", 4, "how many random histories each property is tried on")

// settled is too long to be taken for the answer to one hunk.
var settled = strings.Repeat("settled\n", 200)

// A history is a random one in the making.
type history struct {
	*rand.Rand
	snapshots []snapshot
	// heads holds each branch's last snapshot, from 1.
	heads map[string]int
}

// eachHistory runs check on random histories, each with the branches main,
// feature and child, which stands on feature.
func eachHistory(t *testing.T, check func(*testing.T, *origin, *rand.Rand)) {
	for seed := range *seeds {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			t.Parallel()
			h := &history{Rand: rand.New(rand.NewPCG(uint64(seed), uint64(len(t.Name())))), heads: map[string]int{}}
			h.generate()
			o := newOrigin(t, dialects[seed%len(dialects)])
			if seed%3 != 0 {
				o.program.forkDepth, o.program.fileDepth = 2, 2
			}
			o.commit(h.snapshots...)
			check(t, o, h.Rand)
		})
	}
}

func (h *history) generate() {
	start := files{}
	for range 12 {
		start[h.newPath()] = h.text(20)
	}
	h.add("main", start)
	for range 4 {
		h.change("main")
	}
	h.heads["feature"], h.heads["other"] = h.heads["main"], h.heads["main"]-2
	h.change("feature")
	h.change("other")
	for range 2 + h.IntN(9) {
		switch branch := []string{"main", "main", "feature", "other"}[h.IntN(4)]; h.IntN(8) {
		case 0:
			h.merge(branch, []string{"main", "other"}[h.IntN(2)])
		case 1:
			// Each merges the other, which leaves them two merge bases.
			h.heads["crossed"] = h.heads["feature"]
			h.merge("feature", "main")
			h.merge("main", "crossed")
		case 2:
			// The same change on both sides.
			name, content := h.newPath(), h.text(5)
			for _, branch := range []string{"main", "feature"} {
				next := h.files(branch)
				next[name] = content
				h.add(branch, next)
			}
		default:
			h.change(branch)
		}
	}
	h.change("main")
	h.heads["child"] = h.heads["feature"]
	h.change("child")
}

func (h *history) files(branch string) files { return maps.Clone(h.snapshots[h.heads[branch]-1].files) }

func (h *history) add(branch string, content files, merged ...string) {
	var parents []string
	for _, parent := range append([]string{branch}, merged...) {
		if h.heads[parent] > 0 {
			parents = append(parents, fmt.Sprint(":", h.heads[parent]))
		}
	}
	h.snapshots = append(h.snapshots, snapshot{branch, content, parents})
	h.heads[branch] = len(h.snapshots)
}

// merge records a merge that took some of the other branch's files.
func (h *history) merge(branch, other string) {
	if h.heads[branch] == h.heads[other] {
		return
	}
	ours, theirs := h.files(branch), h.files(other)
	for _, name := range slices.Sorted(maps.Keys(theirs)) {
		if h.IntN(3) > 0 {
			ours[name] = theirs[name]
		}
	}
	h.add(branch, ours, other)
}

func (h *history) newPath() string {
	return fmt.Sprintf("%sf%d.txt", []string{"", "a/", "a/b/", "c d/", "é/"}[h.IntN(5)], h.IntN(60))
}

func (h *history) text(lines int) string {
	var text strings.Builder
	for range lines {
		fmt.Fprintf(&text, "line %d\n", h.Uint64())
	}
	return text.String()
}

func (h *history) change(branch string) {
	next := h.files(branch)
	for range 1 + h.IntN(2) {
		names := slices.Sorted(maps.Keys(next))
		name := names[h.IntN(len(names))]
		lines := strings.SplitAfter(next[name], "\n")
		at := h.IntN(len(lines))
		edited := strings.Join(slices.Replace(lines, at, at+h.IntN(2), h.text(1)), "")
		switch kind := h.IntN(14); {
		case kind < 2:
			next[h.newPath()] = h.text(10)
		case kind == 2 && len(next) > 3:
			delete(next, name)
		case kind == 3, kind == 4:
			delete(next, name)
			next[h.newPath()] = edited
		case kind == 5 && path.Dir(name) != ".":
			folder := fmt.Sprint("moved", h.IntN(3))
			for _, old := range names {
				if rest, inside := strings.CutPrefix(old, path.Dir(name)+"/"); inside {
					content := next[old]
					delete(next, old)
					next[folder+"/"+rest] = content
				}
			}
		case kind == 6:
			next[name] = modeExecutable + " " + strings.TrimPrefix(next[name], modeExecutable+" ")
		default:
			next[name] = edited
		}
	}
	h.add(branch, next)
}

// sameAsGit runs a command on a checkout of branch, and an operation in scratch
// repositories. Both settle each conflict alike: a file that either side lacks
// is deleted, and another is rewritten. They must stop at the same paths, and
// make commits with the same trees, authors, messages and shape.
func sameAsGit(t *testing.T, o *origin, branch string, command []string, operation func(*Writer, []Resolution) (*Outcome, error)) {
	t.Helper()
	o.git("checkout", "--quiet", "--force", "--detach", branch)
	var wantStops, gotStops [][]string
	for _, err := o.try("", command...); err != nil; {
		stages := map[string]string{}
		for _, record := range records(o.git("ls-files", "--unmerged", "-z")) {
			description, name, _ := strings.Cut(record, "\t")
			stages[name] += description[len(description)-1:]
		}
		if strings.Contains(err.Error(), "is now empty") || len(stages) == 0 && command[0] == "revert" {
			_, err = o.try("", command[0], "--skip")
			continue
		}
		if len(stages) == 0 {
			t.Skipf("git stops with no path to resolve: %v", err)
		}
		wantStops = append(wantStops, slices.Sorted(maps.Keys(stages)))
		for name, present := range stages {
			if strings.HasSuffix(present, "23") {
				must(0, os.WriteFile(filepath.Join(o.dir, name), []byte(settled), 0o644))
				o.git("add", "--", name)
			} else {
				o.git("rm", "--quiet", "--force", "--", name)
			}
		}
		_, err = o.try("", command[0], "--continue")
	}

	var resolutions []Resolution
	for {
		w := must(o.program.OpenWriter(t.Context(), o))
		outcome, err := operation(w, resolutions)
		if err == nil && outcome.Stop == nil {
			err = w.Push(t.Context(), Move{Branch: "result", To: outcome.Heads[len(outcome.Heads)-1]})
		}
		if w.Close(); err != nil {
			t.Fatal(err)
		}
		if outcome.Stop == nil {
			break
		}
		gotStops = append(gotStops, outcome.Stop.paths())
		for _, c := range outcome.Stop.Conflicts {
			r := Resolution{Path: c.Path, ID: c.ID, Delete: true}
			if c.ours.exists() && c.theirs.exists() {
				r.Delete, r.Content = false, new(settled)
			} else if !c.isUnmerged() {
				r.Delete, r.Take = false, Ours
			}
			resolutions = append(resolutions, r)
		}
	}
	if diff := cmp.Diff(wantStops, gotStops); diff != "" {
		t.Errorf("conflicts (-git +ours):\n%s", diff)
	}
	describe := func(revision string) string {
		format := "--format=%T %an %ae %s %cn"
		if command[0] != "merge" && command[0] != "revert" {
			format += " %ai"
		}
		return o.git("log", "--graph", format, revision)
	}
	if diff := cmp.Diff(describe("HEAD"), describe("result")); diff != "" {
		t.Errorf("commits (-git +ours):\n%s", diff)
	}
}

func TestMergeIsGits(t *testing.T) {
	t.Parallel()
	eachHistory(t, func(t *testing.T, o *origin, _ *rand.Rand) {
		sameAsGit(t, o, "feature", []string{"merge", "-m", "Merge", "main"}, func(w *Writer, r []Resolution) (*Outcome, error) {
			return w.Merge(t.Context(), o.side("feature"), o.side("main"), aMerge, r)
		})
	})
}

func TestRebaseIsGits(t *testing.T) {
	t.Parallel()
	eachHistory(t, func(t *testing.T, o *origin, _ *rand.Rand) {
		sameAsGit(t, o, "child", []string{"rebase", "main"}, func(w *Writer, r []Resolution) (*Outcome, error) {
			stack := []Branch{{Side: o.side("feature")}, {Side: o.side("child"), Parent: "feature"}}
			return w.Rebase(t.Context(), o.side("main"), stack, tester, r)
		})
	})
}

// somePicks returns up to three commits of a branch, newest first.
func somePicks(o *origin, random *rand.Rand, branch string) (shas []string, picks []Pick) {
	for sha := range strings.FieldsSeq(o.git("rev-list", "--max-count=4", branch)) {
		if len(shas) == 0 || len(shas) < 3 && random.IntN(2) == 0 {
			shas, picks = append(shas, sha), append(picks, Pick{SHA: sha})
		}
	}
	return shas, picks
}

func TestCherryPickIsGits(t *testing.T) {
	t.Parallel()
	eachHistory(t, func(t *testing.T, o *origin, random *rand.Rand) {
		shas, picks := somePicks(o, random, "child")
		slices.Reverse(shas)
		slices.Reverse(picks)
		sameAsGit(t, o, "main", append([]string{"cherry-pick", "-x", "-m1"}, shas...), func(w *Writer, r []Resolution) (*Outcome, error) {
			return w.CherryPick(t.Context(), o.side("main"), picks, tester, r)
		})
	})
}

func TestRevertIsGits(t *testing.T) {
	t.Parallel()
	eachHistory(t, func(t *testing.T, o *origin, random *rand.Rand) {
		shas, picks := somePicks(o, random, "main~")
		sameAsGit(t, o, "main", append([]string{"revert", "--no-edit", "-m1"}, shas...), func(w *Writer, r []Resolution) (*Outcome, error) {
			return w.Revert(t.Context(), o.side("main"), picks, tester, r)
		})
	})
}

func TestReadingIsGits(t *testing.T) {
	t.Parallel()
	eachHistory(t, func(t *testing.T, o *origin, random *rand.Rand) {
		head := o.side("child").SHA
		var ahead []string
		for _, c := range must(o.open().Range(t.Context(), head, o.side("main").SHA)) {
			ahead = append(ahead, c.SHA)
		}
		if diff := cmp.Diff(strings.Fields(o.git("rev-list", "--topo-order", "main..child")), ahead); diff != "" {
			t.Errorf("range (-git +ours):\n%s", diff)
		}
		// The files that changed last have the most history.
		names := records(o.git("diff", "--name-only", "--no-renames", "--diff-filter=AM", "-z", "child~5", "child"))
		random.Shuffle(len(names), func(i, j int) { names[i], names[j] = names[j], names[i] })
		for _, name := range names[:min(3, len(names))] {
			blameIsGits(t, o, head, name)
		}
	})
}

func blameIsGits(t *testing.T, o *origin, head, name string) {
	s := must(o.program.Open(t.Context(), o))
	defer s.Close()
	runs, err := s.Blame(t.Context(), head, name, 0, 0)
	if err != nil {
		t.Fatalf("%s: %v", name, err)
	}
	var got, want []string
	for _, run := range runs {
		for range run.End - run.Start + 1 {
			got = append(got, run.SHA)
		}
	}
	for line := range strings.Lines(o.git("blame", "--root", "-l", "-s", head, "--", name)) {
		want = append(want, line[:40])
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("blame of %s (-git +ours):\n%s", name, diff)
	}
}
