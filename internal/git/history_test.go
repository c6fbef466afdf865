package git

import (
	"fmt"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

func TestAMergeFetchesTwiceAndOnlyWhatItReads(t *testing.T) {
	t.Parallel()
	noise := func(seed int) string {
		var text strings.Builder
		for i := range 3000 {
			fmt.Fprintf(&text, "%x\n", uint64(i+seed*3000)*0x9e3779b97f4a7c15)
		}
		return text.String()
	}
	for _, d := range []dialect{{}, {version0: true}} {
		o := newOrigin(t, d)
		o.fork(files{"f": filler, "big": noise(0)}, files{"f": "0\n" + filler, "big": noise(0), "ours": noise(1)}, files{"f": filler + "10\n", "big": noise(2)})
		w := o.open()
		must(w.Merge(t.Context(), o.side("feature"), o.side("main"), aMerge, nil))
		if o.posts.Load() != 2 || w.fetched > 2000 {
			t.Errorf("%+v: %d fetches of %d bytes", d, o.posts.Load(), w.fetched)
		}
	}
}

func TestALongRebaseFetchesTwice(t *testing.T) {
	t.Parallel()
	o := newOrigin(t, dialect{})
	state := func(ours int, theirs string) files {
		all := files{}
		for i := range 5 {
			all[fmt.Sprint(i)] = map[bool]string{true: "ours\n"}[i < ours] + filler + theirs + fmt.Sprintln(i)
		}
		return all
	}
	o.fork(state(0, ""), state(1, ""), state(0, "theirs\n"))
	for i := 2; i <= 5; i++ {
		o.commit(snapshot{"feature", state(i, ""), []string{"feature"}})
	}
	w, feature := o.open(), o.side("feature")
	outcome := must(w.Rebase(t.Context(), o.side("main"), []Branch{{Side: feature}}, tester, nil))
	if o.posts.Load() != 2 {
		t.Errorf("%d fetches", o.posts.Load())
	}
	must(0, w.Push(t.Context(), Move{"feature", feature.SHA, outcome.Heads[0]}))
	if diff := cmp.Diff(state(5, "theirs\n"), o.files("feature")); diff != "" {
		t.Error(diff)
	}
}

func TestRebaseAfterASquash(t *testing.T) {
	t.Parallel()
	o := newOrigin(t, dialect{})
	o.commit(
		snapshot{"main", files{"f": "0\n"}, nil},
		snapshot{"parent", files{"f": "1\n"}, []string{":1"}},
		snapshot{"parent", files{"f": "2\n"}, []string{":2"}},
		snapshot{"feature", files{"f": "2\n", "g": "new\n"}, []string{":3"}},
		snapshot{"feature", files{"f": "2\n", "g": "new\n"}, []string{":4"}},
		snapshot{"main", files{"f": "2\n"}, []string{":1"}},
	)
	w, feature := o.open(), o.side("feature")
	gone := strings.Repeat("1", 40)
	outcome := must(w.Rebase(t.Context(), o.side("main"), []Branch{{Side: feature, Inherited: []string{gone, o.side("parent").SHA}}}, tester, nil))
	must(0, w.Push(t.Context(), Move{"feature", feature.SHA, outcome.Heads[0]}))
	// The commit that was empty from the start stays.
	if got, want := o.git("log", "--format=%an|%ai|%B", "main..feature"), o.git("log", "--format=%an|%ai|%B", "parent.."+feature.SHA); got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestFollowCrossesRenames(t *testing.T) {
	t.Parallel()
	for _, depth := range []int{2, fileDepth} {
		o := newOrigin(t, dialect{})
		o.program.fileDepth = depth
		o.commit(
			snapshot{"main", files{"other": "x\n"}, nil},
			snapshot{"main", files{"other": "x\n", "-a": filler}, []string{":1"}},
			snapshot{"main", files{"-a": filler}, []string{":2"}},
			snapshot{"main", files{"b\t*": filler + "10\n"}, []string{":3"}},
			snapshot{"main", files{"d/c": filler + "10\n"}, []string{":4"}},
			snapshot{"main", files{"d/c": filler + "11\n", "b\tc": ""}, []string{":5"}},
		)
		var got []string
		head := o.side("main").SHA
		for _, r := range must(o.open().Follow(t.Context(), head, "d/c", func(*Commit) bool { return true }, 10)) {
			got = append(got, r.Subject())
		}
		for _, run := range must(o.open().Blame(t.Context(), o.side("main~").SHA, "d/c", 8, 99)) {
			got = append(got, fmt.Sprint(run.Start, run.End, " ", run.Subject(), " ", run.Path))
		}
		want := []string{"Change 6", "Change 5", "Change 4", "Change 2", "8 9 Change 2 -a", "10 10 Change 4 b\t*"}
		if diff := cmp.Diff(want, got); diff != "" {
			t.Error(diff)
		}
	}
}

func TestBlameRefuses(t *testing.T) {
	t.Parallel()
	o := newOrigin(t, dialect{})
	o.commit(snapshot{"main", files{"d/f": "a\n", "binary": "\x00"}, nil})
	w, head := o.open(), o.side("main").SHA
	for path, phrase := range map[string]string{"d": "folder", "../d": "root", "--help": "no file", ":(glob)*": "no file", "binary": "binary", "d/f": "has 1 lines"} {
		_, err := w.Blame(t.Context(), head, path, 2, 0)
		wantError(t, err, phrase)
	}
	_, err := w.Blame(t.Context(), "--output=x", "d/f", 0, 0)
	wantError(t, err, "not a full commit SHA")
}

func TestOnlyACommitOrItsTagHasAHistory(t *testing.T) {
	t.Parallel()
	o := forked(t)
	o.git("tag", "--message=One", "v1", "feature")
	main := o.side("main").SHA
	for _, other := range []string{"main^{tree}", "main:g"} {
		_, err := o.open().Range(t.Context(), main, o.side(other).SHA)
		wantError(t, err, "is not a commit")
	}
	_, err := o.open().Range(t.Context(), main, strings.Repeat("a", 64))
	wantError(t, err, "40 digits")
	if ahead := must(o.open().Range(t.Context(), main, o.side("v1").SHA)); len(ahead) != 1 {
		t.Errorf("%d commits since the tag", len(ahead))
	}
}

func TestAPickKeepsTrailersTogether(t *testing.T) {
	t.Parallel()
	o := forked(t)
	const trailer = "Co-authored-by: B <b@example.com>"
	for _, message := range []string{"fix: a subject", "Fix\n\nBecause.", "Fix\n\n" + trailer, "Fix\n\n" + trailer + "\n(cherry picked from commit 1234)"} {
		fix := o.git("commit-tree", "-m", message, "-p", "feature~", "feature^{tree}")
		o.git("checkout", "--quiet", "--detach", "main")
		o.git("cherry-pick", "-x", fix)
		w := o.open()
		head := must(w.CherryPick(t.Context(), o.side("main"), []Pick{{SHA: fix}}, tester, nil)).Heads[0]
		if got, want := must(w.commits(t.Context(), head))[0].Message, o.git("log", "-1", "--format=%B"); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestFirstCommitAndTags(t *testing.T) {
	t.Parallel()
	o := newOrigin(t, dialect{})
	for _, bad := range [][]File{{{Path: ".git/config"}}, {{Path: "a"}, {Path: "a/b"}}, {{Path: "../a"}}, {{Path: "a"}, {Path: "a"}}} {
		_, err := o.open().FirstCommit(t.Context(), "main", aMerge, bad)
		wantError(t, err, "files[")
	}
	_, err := o.open().FirstCommit(t.Context(), "main", Draft{Author: Person{Name: "A\nparent x"}, Committer: tester}, nil)
	wantError(t, err, "line break")
	first := must(o.open().FirstCommit(t.Context(), "main", aMerge, []File{{"bin/run", modeExecutable, "a\r\n"}, {Path: "b"}}))
	if diff := cmp.Diff(files{"bin/run": "100755 a\r\n", "b": ""}, o.files("main")); diff != "" {
		t.Error(diff)
	}
	_, err = o.open().FirstCommit(t.Context(), "second", aMerge, nil)
	wantError(t, err, "no longer empty")

	late := o.open()
	must(late.Head("main"))
	must(o.open().Tag(t.Context(), "light", first.SHA, "", tester))
	must(o.open().Tag(t.Context(), "v1", first.SHA, "One", tester))
	for name, phrase := range map[string]string{"v1": "exists", "a..b": "not a name", "-f": "not a name", "a\nb": "not a name"} {
		_, err = o.open().Tag(t.Context(), name, first.SHA, "Two", tester)
		wantError(t, err, phrase)
	}
	_, err = late.Tag(t.Context(), "v1", first.SHA, "Two", tester)
	wantError(t, err, "already exists")
	if got := o.git("tag", "--format=%(refname:short) %(objecttype) %(taggername) %(subject)"); got != "light commit  Merge\nv1 tag Tester One" {
		t.Errorf("tags: %q", got)
	}
}

func TestFollowListsACommitThatAMergeLeftOut(t *testing.T) {
	t.Parallel()
	o := newOrigin(t, dialect{})
	o.fork(files{"f": "a\n"}, files{"f": "b\n"}, files{"f": "c\n"})
	o.commit(snapshot{"main", files{"f": "c\n"}, []string{"main", "feature"}})
	w, head, every := o.open(), o.side("main").SHA, func(*Commit) bool { return true }
	var got []string
	for _, c := range must(w.Follow(t.Context(), head, "f", every, 10)) {
		got = append(got, c.SHA)
	}
	if diff := cmp.Diff(strings.Fields(o.git("log", "--follow", "--format=%H", "main", "--", "f")), got); diff != "" {
		t.Errorf("(-git +ours):\n%s", diff)
	}
	_, err := w.Follow(t.Context(), head, "g", every, 10)
	wantError(t, err, "never been")
}
