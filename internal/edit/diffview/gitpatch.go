package diffview

import (
	"cmp"
	"fmt"
	"strings"
)

// An Object is what a tree holds at a path. The zero Object is nothing.
type Object struct {
	// Mode is in octal, such as 100644.
	Mode, ID string
	Empty    bool
}

// kind returns the digits of a mode that tell a file from a link or a submodule.
func (o Object) kind() string { return o.Mode[:min(len(o.Mode), 2)] }

// GitPatch returns a file's patch under the headers that git writes, so that
// git apply reproduces the change. As with git diff, a binary file is only named.
func (f File) GitPatch(before, after Object) string {
	if f.Status == Modified && before.kind() != after.kind() {
		// git has no patch that turns a file into a link: it removes one and adds the other.
		removal, addition := wholeSides(f.Patch)
		return File{Path: f.Path, Status: Removed, Patch: wholeHunk(removal)}.GitPatch(before, Object{}) +
			File{Path: f.Path, Status: Added, Patch: wholeHunk(addition)}.GitPatch(Object{}, after)
	}

	var out strings.Builder
	oldName, newName, patch := quote("a/"+f.OldPath()), quote("b/"+f.Path), f.Patch
	fmt.Fprintf(&out, "diff --git %s %s\n", oldName, newName)
	switch {
	case f.Status == Added:
		oldName = "/dev/null"
		fmt.Fprintf(&out, "new file mode %s\n", after.Mode)
	case f.Status == Removed:
		newName = "/dev/null"
		fmt.Fprintf(&out, "deleted file mode %s\n", before.Mode)
	case before.Mode != after.Mode:
		fmt.Fprintf(&out, "old mode %s\nnew mode %s\n", before.Mode, after.Mode)
	}
	if f.Status == Added || f.Status == Removed {
		// Origin numbers the missing side 1,0, where git writes 0,0.
		_, body, _ := strings.Cut(patch, "\n")
		patch = wholeHunk(body)
	}
	if verb := map[string]string{Renamed: "rename", Copied: "copy"}[f.Status]; verb != "" {
		fmt.Fprintf(&out, "%s from %s\n%[1]s to %[3]s\n", verb, quote(f.OldPath()), quote(f.Path))
	}
	switch {
	case patch != "":
		fmt.Fprintf(&out, "--- %s\n+++ %s\n%s", tabbed(oldName), tabbed(newName), ended(patch))
	case before.ID != after.ID && (before.hasContent() || after.hasContent()):
		none := strings.Repeat("0", max(len(before.ID), len(after.ID)))
		fmt.Fprintf(&out, "index %s..%s\nBinary files %s and %s differ\n", cmp.Or(before.ID, none), cmp.Or(after.ID, none), oldName, newName)
	}
	return out.String()
}

// wholeSides splits a patch that shows all of both sides into lines that remove
// the old and lines that add the new.
func wholeSides(patch string) (removal, addition string) {
	var removed, added strings.Builder
	side := &removed
	for l := range lines(patch) {
		switch l.kind {
		case hunkLine:
			continue
		case removedLine:
			side = &removed
		case addedLine:
			side = &added
		case contextLine:
			removed.WriteString("-" + l.text + "\n")
			side, l.kind = &added, addedLine
		}
		side.WriteString(string(l.kind) + l.text + "\n")
	}
	return removed.String(), added.String()
}

func (o Object) hasContent() bool { return o.ID != "" && !o.Empty }

// wholeHunk puts a header over lines that add, or remove, a whole file.
func wholeHunk(body string) string {
	switch additions, deletions := count("\n" + body); {
	case additions > 0:
		return fmt.Sprintf("@@ -0,0 +1,%d @@\n%s", additions, body)
	case deletions > 0:
		return fmt.Sprintf("@@ -1,%d +0,0 @@\n%s", deletions, body)
	}
	return ""
}

// tabbed ends a name that has a space with a tab, as git does.
func tabbed(name string) string {
	if strings.Contains(name, " ") {
		return name + "\t"
	}
	return name
}
