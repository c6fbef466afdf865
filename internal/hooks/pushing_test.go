package hooks

import (
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"origin-mcp/generated/tools"
	"origin-mcp/internal/edit"
	"origin-mcp/internal/git"
)

func TestFillersInAResolution(t *testing.T) {
	got := resolutions(t.Context(), []tools.ResolutionArg{
		{Content: new(""), Take: git.Ours}, {Content: new(""), Delete: true}, {Content: new("")}, {Content: new("x"), Delete: true},
	})
	for i, kept := range []bool{false, false, true, true} {
		if (got[i].Content != nil) != kept {
			t.Errorf("resolutions[%d]: want content kept: %t", i, kept)
		}
	}
}

func TestAFileOfACommit(t *testing.T) {
	for _, c := range []struct {
		given   tools.FileArg
		want    edit.FileEdit
		problem string
	}{
		{given: tools.FileArg{Path: "d/", Delete: true, Content: new("")}, want: edit.FileEdit{Path: "d", Delete: true}},
		{given: tools.FileArg{Path: "b/", From: "a/"}, want: edit.FileEdit{Path: "b", From: "a"}},
		{given: tools.FileArg{Path: "a", From: "a", Mode: "executable"}, want: edit.FileEdit{Path: "a", Mode: edit.Executable}},
		{given: tools.FileArg{Path: "a", Content: new("")}, want: edit.FileEdit{Path: "a", Content: new("")}},
		{given: tools.FileArg{Path: "a", Content: new("AA=="), Encoding: "base64"}, want: edit.FileEdit{Path: "a", Content: new("\x00"), Exact: true}},
		{given: tools.FileArg{Path: "d/", From: "a"}, problem: ".path: is the whole new name"},
		{given: tools.FileArg{Path: "b", From: "../a"}, problem: ".from: must lead"},
		{given: tools.FileArg{Path: "b", From: "a", Delete: true}, problem: "takes no delete"},
		{given: tools.FileArg{Path: "a", Content: new("x"), Delete: true}, problem: "only one of"},
		{given: tools.FileArg{Path: "a", Content: new("?"), Encoding: "base64"}, problem: ".content: is not base64"},
		{given: tools.FileArg{Path: "a"}, problem: "give one of"},
	} {
		edits, problems := editsOf(&tools.CommitFilesArgs{Branch: "work", Files: []tools.FileArg{c.given}})
		if said := strings.Join(problems, "; "); !strings.Contains(said, c.problem) || c.problem == "" && said != "" {
			t.Errorf("%+v: got %q, want %q", c.given, said, c.problem)
		} else if diff := cmp.Diff(c.want, edits.Files[0]); c.problem == "" && diff != "" {
			t.Error(diff)
		}
	}
}

func TestWhatIsRestacked(t *testing.T) {
	member := func(number, parent int64, state, head, base string) tools.PullRequestSummary {
		return tools.PullRequestSummary{
			Number: number, State: state, Merged: state == "merged", Stack: &tools.StackPlace{Parent: parent},
			Head: tools.BranchTip{Ref: head, SHA: head + "'s"}, Base: tools.BranchTip{Ref: base, SHA: base + "'s then"},
		}
	}
	members := []tools.PullRequestSummary{
		member(1, 0, "merged", "one", "main"), member(2, 1, "open", "two", "main"), member(3, 2, "open", "three", "two"),
		member(4, 2, "closed", "closed", "two"), member(5, 2, "open", "retargeted", "main"),
	}
	want := []git.Branch{
		{Side: git.Side{Name: "two"}, Inherited: []string{"one's"}},
		{Side: git.Side{Name: "three"}, Parent: "two", Inherited: []string{"two's then", "one's"}},
	}
	if diff := cmp.Diff(want, restack(&members[1], members)); diff != "" {
		t.Error(diff)
	}
}

func TestGitPath(t *testing.T) {
	for given, want := range map[string]string{"/a": "a", "./a//b/": "a/b", "a/../b": "a/../b", "a /.b": "a /.b"} {
		if got := gitPath(given); got != want {
			t.Errorf("%q gives %q, want %q", given, got, want)
		}
	}
}
