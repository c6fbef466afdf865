package hooks

import (
	"errors"
	"fmt"
	"strings"

	"origin-mcp/generated/tools"
	"origin-mcp/internal/edit"
	"origin-mcp/internal/fault"
	"origin-mcp/internal/repo"
	"origin-mcp/internal/wire"
)

// editsOf translates the arguments of commit_files, and finds all that is wrong
// with them that takes no request to see.
func editsOf(args *tools.CommitFilesArgs) (edits repo.Edits, problems fault.Arguments) {
	refuse := func(param string, err error) {
		if err != nil {
			problems = append(problems, param+": "+err.Error())
		}
	}
	first := map[string]int{}
	for i, file := range args.Files {
		param := fmt.Sprintf("files[%d]", i)
		e := fileEditOf(file, func(member string, err error) { refuse(param+member, err) })
		if earlier, twice := first[e.Path]; twice {
			refuse(param+".path", fmt.Errorf("is also that of files[%d]; give each file once", earlier))
		}
		first[e.Path], edits.Files = i, append(edits.Files, e)
	}

	var err error
	if e := args.ReplaceEverywhere; e != nil && e.OldText+e.NewText != "" { // Otherwise it is a filler.
		if strings.Trim(e.OldText, "\r\n") == "" {
			refuse("replaceEverywhere.oldText", errors.New("must have more than line endings"))
		}
		edits.Everywhere = &edit.Replacement{Old: e.OldText, New: e.NewText, All: true, WholeWord: e.WholeWord}
		edits.Scope, err = repo.NewScope(e.Includes, e.Excludes)
		refuse("replaceEverywhere", err)
	}
	if args.Patch != "" {
		edits.Patch, err = edit.ParsePatch(args.Patch)
		refuse("patch", err)
	}
	edits.Comments = args.Suggestions
	if len(args.Files)+len(args.Patch)+len(args.Suggestions) == 0 && edits.Everywhere == nil {
		refuse("files", errors.New("give at least one of files, replaceEverywhere, patch and suggestions"))
	}
	return edits, problems
}

// fileEditOf translates one of the files, and gives refuse each member's error.
func fileEditOf(file tools.FileArg, refuse func(member string, err error)) edit.FileEdit {
	e := edit.FileEdit{
		Path: file.Path, From: strings.TrimSuffix(file.From, "/"), Delete: file.Delete, Overwrite: file.Overwrite,
		Content: file.Content, Exact: file.Encoding == repo.EncodingBase64, Replacements: replacementsOf(file.Replacements),
	}
	// A folder may be written with its slash, but "docs/" alone could mean "into docs".
	if strings.HasSuffix(e.Path, "/") && (e.Delete || e.From != "") {
		if e.Path = strings.TrimSuffix(e.Path, "/"); file.From != "" && file.From == e.From {
			refuse(".path", errors.New("is the whole new name, not the folder to move into, so it ends in no slash"))
		}
	}
	if e.From == e.Path {
		e.From = ""
	}
	for mode, name := range repo.ModeNames {
		if name == file.Mode {
			e.Mode = mode
		}
	}
	edits := len(e.Replacements) > 0
	if wire.Value(e.Content) == "" && (edits || e.Delete || e.From != "") { // A filler.
		e.Content = nil
	}

	refuse(".path", edit.CheckPath(e.Path))
	if e.From != "" {
		refuse(".from", edit.CheckPath(e.From))
	}
	switch {
	case e.Content != nil && edits, e.Delete && (e.Content != nil || edits):
		refuse("", errors.New("give only one of content, replacements and delete"))
	case e.Delete && e.From != "":
		refuse("", errors.New("from moves a file, so it takes no delete"))
	case e.Content == nil && !edits && !e.Delete && e.From == "" && e.Mode == 0:
		refuse("", errors.New("give one of content, replacements, from, delete and mode"))
	case e.Exact && edits:
		refuse(".encoding", errors.New("applies only to content; replacements are text"))
	case e.Exact && e.Content != nil:
		data, err := repo.DecodeBase64(*e.Content)
		if e.Content = &data; err != nil {
			refuse(".content", fmt.Errorf("is not base64: %w", err))
		}
	}
	return e
}

func replacementsOf(given []tools.ReplacementArg) []edit.Replacement {
	var replacements []edit.Replacement
	for _, r := range given {
		replacements = append(replacements, edit.Replacement{Old: r.OldText, New: r.NewText, All: r.All})
	}
	return replacements
}
