package git

import (
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"origin-mcp/internal/edit"
)

const filler = "1\n2\n3\n4\n5\n6\n7\n8\n9\n"

func wantError(t *testing.T, err error, phrase string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), phrase) {
		t.Errorf("got %v; want an error with %q", err, phrase)
	}
}

func TestResolutions(t *testing.T) {
	t.Parallel()
	gitlink := func(digit string) string { return "160000 " + strings.Repeat(digit, 40) }
	for name, c := range map[string]struct {
		base, ours, theirs, want files
		// resolution is given for every conflict, one of which has note.
		resolution Resolution
		note       string
	}{
		"take keeps what merged cleanly": {
			files{"f": "a\n" + filler + "z\n"}, files{"f": "A\n" + filler + "Z\n"}, files{"f": "b\n" + filler + "z\n"},
			files{"f": "b\n" + filler + "Z\n"}, Resolution{Take: Theirs}, "",
		},
		"lines that look like markers": {
			files{"f": "Heading\n"}, files{"f": "Our one\n=======\n"}, files{"f": "Theirs!\n=======\n>>>>>>> x\n"},
			files{"f": "Our one\n=======\n"}, Resolution{Take: Ours}, "",
		},
		"replacements keep CRLF and the mode": {
			files{"f": "a\r\n"}, files{"f": "100755 b\r\n"}, files{"f": "c\r\n"}, files{"f": "100755 bc\r\n"},
			Resolution{Replacements: []edit.Replacement{{Old: "<<<<<<< ours: feature\nb\n||||||| base\na\n=======\nc\n>>>>>>> theirs: main\n", New: "bc\n"}}}, "",
		},
		"content keeps a byte order mark": {
			files{"f": "\ufeffa\r\n"}, files{"f": "\ufeffb\r\n"}, files{"f": "\ufeffc\r\n"}, files{"f": "\ufeffbc\r\n"}, Resolution{Content: new("bc\n")}, "",
		},
		"replacements keep one byte order mark": {
			files{"f": "\ufeffa\n"}, files{"f": "\ufeffb\n"}, files{"f": "\ufeffc\n"}, files{"f": "\ufeffb\nc\n"},
			Resolution{Replacements: []edit.Replacement{{Old: "<<<<<<< ours: feature\n"}, {Old: "||||||| base\na\n=======\n"}, {Old: ">>>>>>> theirs: main\n"}}}, "",
		},
		"take keeps a byte order mark": {
			files{"f": "\ufeffa\n", "g": "a\n"}, files{"f": "\ufeffb\n", "g": "\ufeffb\n"}, files{"f": "\ufeffc\n", "g": "c\n"},
			files{"f": "\ufeffc\n", "g": "c\n"}, Resolution{Take: Theirs}, "",
		},
		"take adds no line ending": {
			files{"f": "1", "dos": "a\r\n1", "ended": "1", "short": "a\n1"}, files{"f": "2", "dos": "a\r\n2", "ended": "2\n", "short": "a\n"},
			files{"f": "3\n", "dos": "a\r\n3", "ended": "3", "short": "a\n3"},
			files{"f": "2", "dos": "a\r\n2", "ended": "2\n", "short": "a\n"}, Resolution{Take: Ours}, "",
		},
		"hunks too large to show": {
			files{"f": "a\n"}, files{"f": strings.Repeat("b", maxShown)}, files{"f": "c\n"}, files{"f": "c\n"}, Resolution{Take: Theirs}, "do not fit",
		},
		"binary": {
			files{"f": "\x00a"}, files{"f": "\x00b"}, files{"f": "\x00c"}, files{"f": "\x00c"}, Resolution{Take: Theirs}, "binary",
		},
		"binary, with a mode that merged": {
			files{"f": "\x00a"}, files{"f": "100755 \x00b"}, files{"f": "\x00c"}, files{"f": "100755 \x00c"}, Resolution{Take: Theirs}, "binary",
		},
		"a conflict renamed onto a binary": {
			files{"f": "a\n" + filler}, files{"f": "b\n" + filler, "g": "\x00"}, files{"g": "c\n" + filler},
			files{"g": "c\n" + filler}, Resolution{Take: Theirs}, "binary",
		},
		"two modes for what was a link": {
			files{"f": "120000 a"}, files{"f": "b\n"}, files{"f": "100755 c\n"}, files{"f": "100755 c\n"}, Resolution{Take: Theirs}, "mode",
		},
		"take a deletion": {
			files{"f": "a\n", "g": ""}, files{"f": "b\n", "g": ""}, files{"g": ""}, files{"g": ""}, Resolution{Take: Theirs}, "deleted in theirs",
		},
		"edit what the other side deleted": {
			files{"f": "a\n"}, files{}, files{"f": "b\n"}, files{"f": "c\n"},
			Resolution{Replacements: []edit.Replacement{{Old: "b", New: "c"}}}, "deleted in ours",
		},
		"two renames": {
			files{"f": filler}, files{"g": filler}, files{"h": filler + "10\n"}, files{"g": filler + "10\n"}, Resolution{Take: Ours}, "rename/rename",
		},
		"two renames, and no last line ending": {
			files{"f": filler + "a"}, files{"g": filler + "b"}, files{"h": filler + "c"}, files{"g": filler + "b"}, Resolution{Take: Ours}, "rename/rename",
		},
		"and a folder in the way": {
			files{"f": filler + "a"}, files{"g/f": filler + "b"}, files{"g": filler + "c"}, files{"g": filler + "c"}, Resolution{Take: Theirs}, "file/directory",
		},
		"two modes": {
			files{}, files{"f": "a\n"}, files{"f": "100755 a\n"}, files{"f": "100755 a\n"}, Resolution{Take: Theirs}, "mode",
		},
		"links": {
			files{"f": "120000 a"}, files{"f": "120000 b"}, files{"f": "120000 c"}, files{"f": "120000 c"}, Resolution{Take: Theirs}, "",
		},
		"submodules": {
			files{"f": gitlink("1")}, files{"f": gitlink("2")}, files{"f": gitlink("3")}, files{"f": gitlink("3")}, Resolution{Take: Theirs}, "submodule",
		},
		"a file and a folder": {
			files{}, files{"f": "a\n"}, files{"f/g": "b\n"}, files{"f/g": "b\n"}, Resolution{Delete: true}, "file/directory",
		},
		"a file that stays beside a folder": {
			files{}, files{"f": "a\n"}, files{"f/g": "b\n"}, files{"f~ours": "a\n", "f/g": "b\n"}, Resolution{Take: Ours}, "unless that is taken",
		},
		"a file and a link": {
			files{"f": "a\n"}, files{"f": "b\n"}, files{"f": "120000 c"}, files{"f": "b\n"}, Resolution{Take: Ours}, "distinct types",
		},
		"a link and a submodule": {
			files{}, files{"f": "120000 c"}, files{"f": gitlink("1")}, files{"f": gitlink("1")}, Resolution{Take: Theirs}, "distinct types",
		},
		"a new file in a renamed folder": {
			files{"d/a": "a\n"}, files{"d/a": "a\n", "d/b": "b\n"}, files{"x/a": "a\n"}, files{"x/a": "a\n", "x/b": "b\n"},
			Resolution{Take: Ours}, "Taking theirs deletes it",
		},
		"a folder that was split": {
			files{"d/a": "a\n", "d/b": "b\n"}, files{"d/a": "a\n", "d/b": "b\n", "d/c": "c\n"}, files{"x/a": "a\n", "y/b": "b\n"},
			files{"x/a": "a\n", "y/b": "b\n", "d/c": "c\n"}, Resolution{Take: Ours}, "split",
		},
		"the repository's attributes do not apply": {
			files{".gitattributes": "* merge=union\n", "f": "a\n"}, files{".gitattributes": "* merge=union\n", "f": "b\n"}, files{".gitattributes": "* merge=union\n", "f": "c\n"},
			files{".gitattributes": "* merge=union\n", "f": "d\n"}, Resolution{Content: new("d\n")}, "",
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			o := newOrigin(t, dialect{})
			o.fork(c.base, c.ours, c.theirs)
			var resolutions []Resolution
			notes := ""
			for _, conflict := range must(o.merge()).Stop.Conflicts {
				c.resolution.Path, c.resolution.ID = conflict.Path, conflict.ID
				resolutions, notes = append(resolutions, c.resolution), notes+strings.Join(conflict.Notes, " ")
			}
			if !strings.Contains(notes, c.note) || len(o.writes) > 0 {
				t.Errorf("notes: %q; writes: %q", notes, o.writes)
			}
			must(o.merge(resolutions...))
			if diff := cmp.Diff(c.want, o.files("feature")); diff != "" {
				t.Error(diff)
			}
		})
	}
}

func TestHunksAreLabelled(t *testing.T) {
	t.Parallel()
	o := newOrigin(t, dialect{})
	o.fork(files{"f": filler + "a\n" + filler}, files{"f": filler + "b\n" + filler}, files{"f": filler + "c\n" + filler})
	want := []Hunk{{7, "7\n8\n9\n<<<<<<< ours: feature\nb\n||||||| base\na\n=======\nc\n>>>>>>> theirs: main\n1\n2\n3\n"}}
	if diff := cmp.Diff(want, must(o.merge()).Stop.Conflicts[0].Hunks); diff != "" {
		t.Error(diff)
	}
}

func TestAResolutionFitsOnlyItsConflict(t *testing.T) {
	t.Parallel()
	o := newOrigin(t, dialect{})
	o.fork(files{"f": "a\n"}, files{"f": "b\n"}, files{"f": "c\n"})
	good := Resolution{Path: "f", ID: must(o.merge()).Stop.Conflicts[0].ID, Content: new("bc\n")}
	for phrase, bad := range map[string][]Resolution{
		"line 2 is still a conflict marker": {{Path: "f", ID: good.ID, Content: new("b\n=======\nc\n")}},
		"line 1 is still a conflict marker": {{Path: "f", ID: good.ID, Replacements: []edit.Replacement{{Old: "||||||| base\na\n", New: ""}}}},
		"line 1 is still":                   {{Path: "f", ID: good.ID, Content: new("\ufeff<<<<<<< ours\nb\n")}},
		"is still a conflict marker":        {{Path: "f", ID: good.ID, Replacements: []edit.Replacement{{Old: "<<<<<<< ours: feature\nb\n||||||| base\na\n=======\nc\n", New: "bc"}}}},
		"stops inside a conflict marker":    {{Path: "f", ID: good.ID, Replacements: []edit.Replacement{{Old: "<<<<<<< ours: feature\nb\n||||||| base\na\n=======\nc\n>>>>>>> theirs", New: "bc"}}}},
		"exactly one":                       {{Path: "f", ID: good.ID, Take: Ours, Delete: true}},
		"the second":                        {good, good},
		`no conflict "x" in "g"`:            {good, {Path: "g", ID: "x", Delete: true}},
	} {
		_, err := o.merge(bad...)
		wantError(t, err, phrase)
	}

	o.commit(snapshot{"main", files{"f": "d\n"}, []string{"main"}})
	if notes := must(o.merge(good)).Stop.Conflicts[0].Notes; len(notes) != 1 || !strings.Contains(notes[0], "changed since") {
		t.Errorf("notes: %q", notes)
	}
	if len(o.writes) > 0 {
		t.Fatalf("pushed: %q", o.writes)
	}
	// The same conflict, though the branch has moved.
	o.commit(snapshot{"main", files{"f": "c\n", "g": "new\n"}, []string{"main"}})
	must(o.merge(good))
	if diff := cmp.Diff(files{"f": "bc\n", "g": "new\n"}, o.files("feature")); diff != "" {
		t.Error(diff)
	}
}

func FuzzParsers(f *testing.F) {
	marker := func(sign string) string { return strings.Repeat(sign, longMarker) + "\n" }
	sha := strings.Repeat("a", 40)
	f.Add("a\n" + marker("<") + "b\n" + marker("|") + marker("=") + "c\n" + marker(">"))
	f.Add(sha + "\x00100644 " + sha + " 2\tf\x00\x001\x00f\x00CONFLICT (contents)\x00text\x00")
	f.Add("tree " + sha + "\nauthor A <a> 1 +0100\n\nSubject\n")
	f.Add(sha + " 1 1 2\nfilename \"a\\tb\"\n")
	f.Fuzz(func(t *testing.T, input string) {
		text := parseMarked(input, longMarker, &Stop{})
		if !text.isMarked() && (text.String() != input || text.take(Ours) != input || text.leftover(input) != 0) {
			t.Error("a text with no markers was changed or refused")
		}
		for _, hunk := range text.hunks() {
			if !strings.Contains(text.String(), hunk.Text) {
				t.Errorf("%q is not in the marked text", hunk.Text)
			}
		}
		_, _, _ = parseMerge(input, false)
		parseCommit(sha, input).Subject()
		parseBlame(input)
	})
}

func TestContentMustBeTheWholeMergedFile(t *testing.T) {
	t.Parallel()
	file := func(middle, last string) string {
		return "first\n" + filler + middle + "\n" + strings.ReplaceAll(filler, "\n", "0\n") + last + "\n"
	}
	o := newOrigin(t, dialect{})
	o.fork(files{"f": file("a", "z")}, files{"f": file("b", "z")}, files{"f": file("c", "Z")})
	w, feature, main := o.open(), o.side("feature"), o.side("main")
	id := must(w.Merge(t.Context(), feature, main, aMerge, nil)).Stop.Conflicts[0].ID
	resolve := func(content string, readLimit int) error {
		_, err := w.Merge(t.Context(), feature, main, aMerge, []Resolution{{Path: "f", ID: id, Content: &content, ReadLimit: readLimit}})
		return err
	}
	wantError(t, resolve("7\n8\n9\nbc\n10\n20\n30\n", 0), "as a hunk does")
	wantError(t, resolve(file("bc", "z"), 0), "an edit of ours that lacks")
	wantError(t, resolve("first\n1\n", 20), "the file's end")
	wantError(t, resolve("bc\n", 0), "lacks most")
	wantError(t, resolve("first\n// as before\n9\nbc\n10\n// as before\nZ\n", 0), "lacks most")
	for _, whole := range []string{file("bc", "Z"), file("bc", "neither"), strings.Repeat("Written anew\n", 30)} {
		if err := resolve(whole, 1000); err != nil {
			t.Errorf("%q: %v", whole, err)
		}
	}
}
