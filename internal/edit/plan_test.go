package edit

import (
	"crypto/sha1"
	"fmt"
	"maps"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

// files is a whole tree. A content starts with "x:" in an executable, "l:" in a
// link and "s:" in a submodule.
type files map[string]string

var modePrefixes = map[Mode]string{Executable: "x:", Symlink: "l:", Submodule: "s:"}

func splitMode(content string) (Mode, string) {
	for mode, prefix := range modePrefixes {
		if rest, ok := strings.CutPrefix(content, prefix); ok {
			return mode, rest
		}
	}
	return Regular, content
}

// view returns no more of the tree than a request says that it needs.
func (f files) view(needs Needs) Tree {
	listed := map[string]bool{"": true}
	for _, name := range needs.Paths {
		for folder := range Ancestors(name) {
			listed[folder] = true
		}
	}
	tree := Tree{}
	for name, content := range f {
		for _, subtree := range needs.Subtrees {
			for folder := range Ancestors(name) {
				listed[folder] = listed[folder] || strings.HasPrefix(folder+"/", subtree+"/")
			}
		}
		if mode, data := splitMode(content); listed[Parent(name)] {
			tree[name] = Entry{Mode: mode, Size: int64(len(data)), SHA: fmt.Sprintf("%x", sha1.Sum(fmt.Appendf(nil, "blob %d\x00%s", len(data), data)))}
		}
		for folder := range Ancestors(name) {
			if listed[Parent(folder)] {
				tree[folder] = Entry{Mode: Folder, Listed: listed[folder]}
			}
		}
	}
	return tree
}

// commit carries out a request, and returns the tree that results.
func (f files) commit(r Request) (files, *Commit, error) {
	plan, err := NewPlan(&r, f.view(r.Needs()))
	if err != nil {
		return nil, nil, err
	}
	contents := map[string]string{}
	needed, useful := plan.Reads()
	for _, name := range append(needed, useful...) {
		_, contents[name] = splitMode(f[name])
	}
	commit, err := plan.Commit(contents)
	if err != nil {
		return nil, nil, err
	}
	after := maps.Clone(f)
	for _, write := range commit.Writes() {
		if _, there := after[write.Path]; write.Mode == 0 && !there {
			return nil, nil, fmt.Errorf("the plan deletes %s, which is not there", write.Path)
		}
		if after[write.Path] = modePrefixes[write.Mode] + write.Content; write.Mode == 0 {
			delete(after, write.Path)
		}
	}
	return after, commit, nil
}

const gone = "(gone)"

// with returns a copy with some files changed, or gone.
func (f files) with(changes files) files {
	after := maps.Clone(f)
	maps.Copy(after, changes)
	maps.DeleteFunc(after, func(_, content string) bool { return content == gone })
	return after
}

var project = files{
	"README.md": "hi\n", "café.txt": "c\n", "GUIDE.md": "l:docs/guide.md", "docs/guide.md": "guide\n", "vendor/lib": "s:",
	"bin/run": "x:run old\n", "bin/sub/logo": "\x00old", "bin/sub/A": "A\n", "bin/sub/a": "a\n", "long": strings.Repeat("line\n", 2000) + "end\n",
}

var binMoved = files{
	"bin/run": gone, "bin/sub/logo": gone, "bin/sub/A": gone, "bin/sub/a": gone,
	"tools/run": "x:run old\n", "tools/sub/logo": "\x00old", "tools/sub/A": "A\n", "tools/sub/a": "a\n",
}

func editing(edits ...FileEdit) Request { return Request{Files: edits, Pinned: true, ReadLimit: 4000} }

func TestPlans(t *testing.T) {
	oldToNew := []Replacement{{Old: "old", New: "new"}}
	binEdited := maps.Clone(binMoved)
	binEdited["tools/run"] = "x:run new\n"
	for name, c := range map[string]struct {
		Request
		changes files
	}{
		"move and edit":     {editing(FileEdit{Path: "go", From: "bin/run", Replacements: oldToNew}), files{"bin/run": gone, "go": "x:run new\n"}},
		"move a folder":     {editing(FileEdit{Path: "tools", From: "bin"}), binMoved},
		"and edit in it":    {editing(FileEdit{Path: "tools/run", Replacements: oldToNew}, FileEdit{Path: "tools", From: "bin"}), binEdited},
		"bar one file":      {editing(FileEdit{Path: "docs", Delete: true}, FileEdit{Path: "docs.md", From: "docs/guide.md"}), files{"docs/guide.md": gone, "docs.md": "guide\n"}},
		"into itself":       {editing(FileEdit{Path: "docs/old", From: "docs"}), files{"docs/guide.md": gone, "docs/old/guide.md": "guide\n"}},
		"swap":              {editing(FileEdit{Path: "README.md", From: "bin/run"}, FileEdit{Path: "bin/run", From: "README.md"}), files{"README.md": "x:run old\n", "bin/run": "hi\n"}},
		"move over":         {editing(FileEdit{Path: "README.md", From: "bin/run", Overwrite: true}), files{"README.md": "x:run old\n", "bin/run": gone}},
		"merge folders":     {editing(FileEdit{Path: "bin", From: "docs", Overwrite: true}), files{"docs/guide.md": gone, "bin/guide.md": "guide\n"}},
		"move and refill":   {Request{Files: []FileEdit{{Path: "x", From: "README.md"}, {Path: "README.md", Content: new("new")}}}, files{"x": "hi\n", "README.md": "new"}},
		"file to folder":    {editing(FileEdit{Path: "README.md/index", From: "README.md"}), files{"README.md": gone, "README.md/index": "hi\n"}},
		"change case":       {editing(FileEdit{Path: "readme.md", From: "README.md"}), files{"README.md": gone, "readme.md": "hi\n"}},
		"a folder's case":   {editing(FileEdit{Path: "Docs", From: "docs"}), files{"docs/guide.md": gone, "Docs/guide.md": "guide\n"}},
		"only alike":        {editing(FileEdit{Path: "cafe.txt", Content: new("")}, FileEdit{Path: "Iong", Content: new("")}), files{"cafe.txt": "", "Iong": ""}},
		"mode alone":        {Request{Files: []FileEdit{{Path: "bin/sub/logo", Mode: Executable}}}, files{"bin/sub/logo": "x:\x00old"}},
		"retarget a link":   {editing(FileEdit{Path: "GUIDE.md", Content: new("README.md"), Mode: Symlink}), files{"GUIDE.md": "l:README.md"}},
		"replace a link":    {editing(FileEdit{Path: "GUIDE.md", Content: new("text\n"), Mode: Regular}), files{"GUIDE.md": "text\n"}},
		"replace a module":  {editing(FileEdit{Path: "vendor/lib", Content: new("text\n"), Mode: Regular}), files{"vendor/lib": "text\n"}},
		"delete a module":   {editing(FileEdit{Path: "vendor", Delete: true}), files{"vendor/lib": gone}},
		"exact":             {editing(FileEdit{Path: "README.md", Content: new("hi\r\n"), Exact: true}), files{"README.md": "hi\r\n"}},
		"shorten, on order": {editing(FileEdit{Path: "long", Content: new("x\n"), Overwrite: true}), files{"long": "x\n"}},
		"everywhere, moved": {
			Request{Everywhere: &Replacement{Old: "old", New: "new", All: true}, Candidates: []string{"README.md", "bin/run", "bin/sub/logo"}, Files: []FileEdit{{Path: "go", From: "bin/run"}}},
			files{"bin/run": gone, "go": "x:run new\n"},
		},
	} {
		got, _, err := project.commit(c.Request)
		if diff := cmp.Diff(project.with(c.changes), got); err != nil || diff != "" {
			t.Errorf("%s: %v\n%.2000s", name, err, diff)
		}
	}
}

func TestPlansThatWouldDoDamage(t *testing.T) {
	write := func(path, content string) Request { return editing(FileEdit{Path: path, Content: &content}) }
	for name, c := range map[string]struct {
		Request
		reason string
	}{
		"text on a link":        {write("GUIDE.md", "# Guide\n"), `symbolic link to "docs/guide.md"`},
		"text as a target":      {editing(FileEdit{Path: "x", Content: new(strings.Repeat("a", 5000)), Mode: Symlink}), "its target"},
		"a file made a link":    {editing(FileEdit{Path: "README.md", Mode: Symlink}), "its target"},
		"a link made a file":    {editing(FileEdit{Path: "GUIDE.md", Mode: Executable}), "its target's name"},
		"two onto one path":     {editing(FileEdit{Path: "t/run", From: "README.md"}, FileEdit{Path: "t", From: "bin", Overwrite: true}), "also moves a file to t/run"},
		"text on a module":      {write("vendor/lib", "x"), "submodule"},
		"a file in a module":    {write("vendor/lib/x", "x"), "both a submodule and a folder"},
		"moving a module":       {editing(FileEdit{Path: "third", From: "vendor"}), "vendor/lib is a submodule"},
		"a file on a folder":    {write("docs", "x"), "both a file and a folder"},
		"case":                  {write("readme.md", "x"), `"README.md"`},
		"a folder's case":       {write("Docs/new.md", "x"), `"docs"`},
		"decomposed":            {write("cafe\u0301.txt", "x"), "too like"},
		"Cyrillic":              {write("R\u0415ADME.md", "x"), "too like"},
		"invisible":             {write("READ\u200bME.md", "x"), "too like"},
		"a space at the end":    {write("README.md ", "x"), "too like"},
		"two new ones":          {editing(FileEdit{Path: "n/a", Content: new("")}, FileEdit{Path: "n/A", Content: new("")}), "too like"},
		"a backslash":           {write(`docs\guide.md`, "x"), "docs/guide.md"},
		"a long name":           {write(strings.Repeat("n", 256)+"/f", "x"), "over 255 bytes"},
		".git on NTFS":          {write("GIT~1/config", "x"), "for .git"},
		"a link as .gitmodules": {editing(FileEdit{Path: ".gitmodules", Content: new("x"), Mode: Symlink}), "no symbolic link of that name"},
		"a cut read":            {write("long", strings.Repeat("line\n", 500)), "overwrite"},
		"a cut read, added to":  {write("long", strings.Repeat("line\n", 700)), "overwrite"},
		"unpinned":              {Request{Files: []FileEdit{{Path: "README.md", Content: new("x")}}}, "expectedHeadSha"},
		"a filler with a mode":  {editing(FileEdit{Path: "README.md", Content: new(""), Mode: Executable}), "content is empty"},
		"or with the same mode": {editing(FileEdit{Path: "bin/run", Content: new(""), Mode: Executable}), "content is empty"},
		"a move onto a file":    {editing(FileEdit{Path: "README.md", From: "long"}), "README.md exists"},
		"a move into a folder":  {editing(FileEdit{Path: "bin", From: "docs"}), `give "bin/docs"`},
		"moved twice":           {editing(FileEdit{Path: "a", From: "long"}, FileEdit{Path: "b", From: "long"}), "moves it too"},
		"by its old path":       {editing(FileEdit{Path: "t", From: "bin"}, FileEdit{Path: "bin/run", Mode: Regular}), "has moved"},
		"a folder's mode":       {editing(FileEdit{Path: "t", From: "bin", Mode: Executable}), "directory"},
		"no such file":          {editing(FileEdit{Path: "Readme.md", Delete: true}), `did you mean "README.md"`},
		"no change":             {write("README.md", "hi\r\n"), "already"},
		"nowhere":               {Request{Everywhere: &Replacement{Old: "?", All: true}, Files: write("x", "").Files}, "none of the files"},
	} {
		t.Run(name, func(t *testing.T) {
			_, _, err := project.commit(c.Request)
			wantError(t, err, c.reason)
		})
	}
}

func TestSmallEditsCannotFillMemory(t *testing.T) {
	tree, r := files{}, Request{Everywhere: &Replacement{Old: "a", New: strings.Repeat("b", 7<<20), All: true}}
	for name := range strings.FieldsSeq("1 2 3 4 5") {
		tree[name], r.Candidates = "a", append(r.Candidates, name)
	}
	_, _, err := tree.commit(r)
	wantError(t, err, "32 MiB")
}

func TestABinaryFileStopsAReplacementEverywhereOnlyIfItMatches(t *testing.T) {
	tree := files{"a": "old", "b.pdf": strings.Repeat("x", binaryProbe) + "\x00"}
	r := Request{Everywhere: &Replacement{Old: "old", New: "new", All: true}, Candidates: []string{"a", "b.pdf"}}
	if got, _, err := tree.commit(r); !maps.Equal(got, tree.with(files{"a": "new"})) {
		t.Errorf("got %.20q, %v", got, err)
	}
	_, _, err := tree.with(files{"b.pdf": "old" + tree["b.pdf"]}).commit(r)
	wantError(t, err, "b.pdf", "binary")
}

func TestStatsFoldAFolder(t *testing.T) {
	_, commit, err := project.commit(editing(
		FileEdit{Path: "tools", From: "bin"}, FileEdit{Path: "tools/run", Content: new("a\nb\n"), Mode: Regular},
		FileEdit{Path: "docs", Delete: true}, FileEdit{Path: "README.md", Delete: true},
	))
	if err != nil {
		t.Fatal(err)
	}
	if diff := cmp.Diff([]Stat{
		{Path: "README.md", Status: "removed", Counted: true, Removed: 1},
		{Path: "docs", Status: "removed", Files: 1},
		{Path: "tools/run", From: "bin/run", Status: "renamed", Mode: Regular, Counted: true, Added: 2, Removed: 1},
		{Path: "tools", From: "bin", Status: "renamed", Files: 3},
	}, commit.Stats()); diff != "" {
		t.Error(diff)
	}
}

func TestCheckPath(t *testing.T) {
	for _, name := range []string{"", "/a", "a/", "a//b", "./a", "a/../b", "..", ".git", "a/.GIT/config", "a\x00", "\xff"} {
		if CheckPath(name) == nil {
			t.Errorf("%q passes", name)
		}
	}
	for _, name := range []string{".github/x", "a b/é", ".gitignore", "..."} {
		if err := CheckPath(name); err != nil {
			t.Errorf("%q %v", name, err)
		}
	}
}
