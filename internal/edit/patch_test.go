package edit

import (
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

func (f files) patched(text string) (files, error) {
	patch, err := ParsePatch(text)
	if err != nil {
		return nil, err
	}
	after, _, err := f.commit(Request{Patch: patch})
	return after, err
}

var patchable = files{
	"src/a": "one\ntwo\n\nthree\nfour\n", "twice": "x\ny\nz\nx\ny\n", "dos": bom + "one\r\ntwo\r\n", "open": "one\ntwo",
	"sql": "-- a\nend\n", "half": "one\r\ntwo", "link": "l:src/a", "latin": "caf\xe9\nKoln\n", "wide": utf16LE("one\r\n"),
}

const headA = "--- a/src/a\n+++ b/src/a\n"

var loosePatches = map[string]struct {
	patch   string
	changes files
}{
	"wrong line":         {headA + "@@ -40,2 +40,2 @@\n three\n-four\n+4\n", files{"src/a": "one\ntwo\n\nthree\n4\n"}},
	"counts too low":     {headA + "@@ -1,1 +1,1 @@\n-one\n+1\n two\n+2\n", files{"src/a": "1\ntwo\n2\n\nthree\nfour\n"}},
	"counts too high":    {headA + "@@ -1,2 +1,2 @@\n-one\n+1\n--- a/open\n+++ b/open\n@@\n-one\n", files{"src/a": "1\ntwo\n\nthree\nfour\n", "open": "two"}},
	"no numbers":         {headA + "@@ ... @@\n-four\n@@\n-one", files{"src/a": "two\n\nthree\n"}},
	"trimmed blank line": {headA + "@@\n two\n\n-three\n\n\n", files{"src/a": "one\ntwo\n\nfour\n"}},
	"prose and fence":    {"Here:\n- a fix\n```diff\n" + headA + "@@\n-one\n```\nDone.\n", files{"src/a": "two\n\nthree\nfour\n"}},
	"context alone":      {headA + "@@\n one\n@@\n-four\n", files{"src/a": "one\ntwo\n\nthree\n"}},
	"shared context":     {headA + "@@\n-one\n two\n@@\n two\n-\n", files{"src/a": "two\nthree\nfour\n"}},
	"saved with CRLF":    {strings.ReplaceAll(headA+"@@\n-one\n+1\n", "\n", "\r\n"), files{"src/a": "1\ntwo\n\nthree\nfour\n"}},
	"CRLF, end trimmed":  {"--- a/dos\n+++ b/dos\n@@ -2 +2 @@\n-two\r\n+2\r", files{"dos": bom + "one\r\n2\r\n"}},
	"one prefix":         {"--- open\n+++ b/open\n@@\n-one\n", files{"open": "two"}},
	"prose, counted":     {headA + "@@ -1 +0,0 @@\n-one\nDone.\n", files{"src/a": "two\n\nthree\nfour\n"}},
	"no prefixes":        {"--- src/a\t2026-01-01\n+++ src/a\t2026-01-02\n@@\n-one\n", files{"src/a": "two\n\nthree\nfour\n"}},
	"diff -N": {"diff -ruN a/n b/n\n--- a/n\t1970-01-01 00:00:00.000000000 +0000\n+++ b/n\t2026-01-02 03:04:05.000000000 +0000\n@@ -0,0 +1 @@\n+n\n" +
		"--- a/sql\t2026-01-02 03:04:05 -0800\n+++ b/sql\t1969-12-31 16:00:00 -0800\n@@ -1,2 +0,0 @@\n--- a\n-end\n", files{"n": "n\n", "sql": gone}},
	"time after spaces": {"--- /dev/null\n+++ b/n  2026-01-02 03:04:05.678 +0100\n@@\n+n\n", files{"n": "n\n"}},
	"git, no prefixes":  {"diff --git src/b src/b\nnew file mode 100755\n--- /dev/null\n+++ src/b\n@@ -0,0 +1 @@\n+b\n", files{"src/b": "x:b\n"}},
	"new, no mode":      {"diff --git a/n b/n\n--- /dev/null\n+++ b/n\n@@ -0,0 +1,9 @@\n+n\n", files{"n": "n\n"}},
	"new and deleted":   {"--- /dev/null\n+++ b/d/n\n@@\n+n\n--- a/open\n+++ /dev/null\n@@\n-one\n-two\n", files{"d/n": "n\n", "open": gone}},
	"two names":         {"diff --git a/open b/shut\n--- a/open\n+++ b/shut\n@@\n-one\n", files{"open": gone, "shut": "two"}},
	"a file twice":      {headA + "@@\n-one\n+1\n" + headA + "@@\n-1\n+I\n", files{"src/a": "I\ntwo\n\nthree\nfour\n"}},
	"by its number":     {"--- a/twice\n+++ b/twice\n@@ -4,2 +4,1 @@\n x\n-y\n", files{"twice": "x\ny\nz\nx\n"}},
	"BOM and CRLF":      {"--- a/dos\n+++ b/dos\n@@\n+zero\n one\n-two\n+2\n", files{"dos": bom + "zero\r\none\r\n2\r\n"}},
	"BOM shown":         {"--- a/dos\n+++ b/dos\n@@\n+zero\n " + bom + "one\n", files{"dos": bom + "zero\r\none\r\ntwo\r\n"}},
	"UTF-16":            {"--- a/wide\n+++ b/wide\n@@\n one\n+é\n", files{"wide": utf16LE("one\r\né\r\n")}},
	"after the last":    {"--- a/open\n+++ b/open\n@@\n two\n+three\n", files{"open": "one\ntwo\nthree\n"}},
	"a gap in a header": {"diff --git a/n b/n\n\nnew file mode 100755\n\n--- /dev/null\n+++ b/n\n\n@@\n+n\n", files{"n": "x:n\n"}},
	"CRLF in a header":  {"Here:\ndiff --git a/open b/shut\r\nrename from open\r\nrename to shut\r\n", files{"open": gone, "shut": "one\ntwo"}},
	"deleted, no hunk":  {"```\ndiff --git a/open b/open\n--- a/open\n+++ /dev/null\n```\nDone.\n", files{"open": gone}},
	"a made-up index":   {"diff --git a/half b/half\nindex 1234567..89abcde 100644\n--- a/half\n+++ b/half\n@@\n-two\n\\ No newline at end of file\n+2\n", files{"half": "one\r\n2\r\n"}},
	"like a header":     {"diff --git a/sql b/sql\n--- a/sql\n+++ b/sql\n@@ -1 +1 @@\n--- a\n+++ b\n@@ -2 +2 @@\n-end\n+END\n", files{"sql": "++ b\nEND\n"}},
}

func TestPatchesAsModelsWriteThem(t *testing.T) {
	for name, c := range loosePatches {
		got, err := patchable.patched(c.patch)
		if diff := cmp.Diff(patchable.with(c.changes), got); err != nil {
			t.Errorf("%s: %v", name, err)
		} else if diff != "" {
			t.Errorf("%s: %s", name, diff)
		}
	}
}

func TestPatchesThatAreRefused(t *testing.T) {
	for name, c := range map[string]struct{ patch, reason string }{
		"no diff":          {"*** Begin Patch\n*** Update File: a\n", "not a unified diff"},
		"no file":          {"@@\n-one\n", "not a unified diff"},
		"ambiguous":        {"--- a/twice\n+++ b/twice\n@@ -2,2 +2,1 @@\n x\n-y\n", "lines 1 and 4"},
		"and miscounted":   {"--- a/twice\n+++ b/twice\n@@ -1,7 +1,7 @@\n x\n-y\n", "more than once"},
		"no place":         {headA + "@@\n+new\n", "no context"},
		"no match":         {headA + "@@\n three\n-fuor\n", `line 5 has "four\n"`},
		"a broken hunk":    {headA + "@@\n-one\ntwo\n+2\n", "line 5"},
		"after its hunk":   {headA + "@@ -1 +0,0 @@\n-one\ntwo\n+2\n", "line 6"},
		"a lost plus":      {"--- /dev/null\n+++ b/n\n@@ -0,0 +1,3 @@\n+a\n\nb\n", `line 6, "b\n", which is in no hunk`},
		"overlap":          {headA + "@@\n-one\n@@\n-one\n+1\n", "two hunks change line 1"},
		"exists":           {"--- /dev/null\n+++ b/open\n@@\n+n\n", "exists"},
		"missing":          {"--- a/none\n+++ b/none\n@@\n-n\n", "no such file"},
		"partly deleted":   {"--- a/open\n+++ /dev/null\n@@\n-one\n", "only part"},
		"outside":          {"--- /dev/null\n+++ b/../x\n@@\n+n\n", "root"},
		"a link":           {"--- a/link\n+++ b/link\n@@\n-src/a\n+text\n", "symbolic link"},
		"a second charset": {"--- a/latin\n+++ b/latin\n@@\n-Koln\n+Köln\n", "not UTF-8"},
		"binary, no data":  {"diff --git a/open b/open\nBinary files a/open and b/open differ\n", "none of this binary"},
		"a submodule":      {"diff --git a/m b/m\nnew file mode 160000\n", "160000"},
		"no hunk":          {"--- a/open\n+++ /dev/null\n" + headA + "@@\n-one\n", "line 2"},
		"no hunk header":   {"diff --git a/open b/open\n--- a/open\n+++ b/open\n-one\n", "line 4"},
		"too many parts":   {strings.Repeat(headA+"@@\n one\n+1\n", 51), "under one"},
		"a copy's name":    {"--- open\n+++ open.new\n@@\n-one\n", "names disagree"},
		"a slip in a name": {"diff --git a/open b/open\n--- a/open\n+++ b/opne\n@@\n-one\n", "names disagree"},
		"prefixes in part": {"diff --git a/src/open b/src/open\n--- src/open\n+++ src/open\n@@\n-one\n", "names disagree"},
		"a space after it": {"--- /dev/null\n+++ b/n \n@@\n+n\n", "ends with a space"},
		"a line of TeX":    {headA + "@@\n one\n+a\n\\section{b}\n+c\n", "line 6"},
		"a fence in it":    {"--- /dev/null\n+++ b/n.md\n@@ -0,0 +1,4 @@\n+a\n```\ncode\n```\n", "line 5"},
		"or in a fence":    {"```diff\n--- /dev/null\n+++ b/n.md\n@@\n+a\n```go\ncode\n```\n```\n", "line 6"},
		"bare content":     {"diff --git a/n b/n\nnew file mode 100644\n--- /dev/null\n+++ b/n\ntext\n", "line 5"},
		"only context":     {"--- /dev/null\n+++ b/n\n@@ -0,0 +1 @@\n text\n", "no line that starts with +"},
		"no old name":      {"--- /dev/null\n+++ b/n\n@@\n+n\n+++ b/m\n@@\n+m\n", "line 5"},
		"indented":         {"```\n" + headA + "@@\n-one\n```\n  --- a/open\n  +++ b/open\n  @@\n  -one\n", "indented"},
		"a merge's diff":   {headA + "@@@ -1 -1 +1,2 @@@\n++x\n one\n", "another format"},
		"no signature":     {headA + "@@ -1 +1,2 @@\n one\n+1\n-- \n+2\n", "line 7"},
		"a hunk twice":     {headA + "@@\n one\n+1\n@@\n one\n+1\n", "two hunks"},
		"by number alone":  {headA + "@@ -0,0 +1,2 @@\n+one\n+2\n", "no context"},
		"right by chance":  {"--- a/twice\n+++ b/twice\n@@ -1 +1 @@\n-x\n+X\n@@ -1 +1 @@\n-z\n+Z\n", "more than once"},
		"a lost rename":    {headA + "@@\n-one\nrename from open\nrename to shut\n", "line 5"},
	} {
		t.Run(name, func(t *testing.T) {
			_, err := patchable.patched(c.patch)
			wantError(t, err, c.reason)
		})
	}
}

func FuzzPatch(f *testing.F) {
	for _, c := range loosePatches {
		f.Add(c.patch)
	}
	f.Fuzz(func(t *testing.T, patch string) {
		after, _ := patchable.patched(patch)
		for name := range after {
			if err := CheckPath(name); err != nil {
				t.Errorf("the patch makes %q, which %v", name, err)
			}
		}
	})
}
