package edit

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/bluekeyes/go-gitdiff/gitdiff"
)

func (p *Plan) planPatch(r *Request) error {
	if r.Patch == nil {
		return nil
	}
	// As in git, a rename or a copy is of the file as it was before the patch.
	sources := map[*gitdiff.File]*plannedFile{}
	for _, patch := range r.Patch.files {
		if !patch.IsRename && !patch.IsCopy {
			continue
		}
		file, err := p.file(patch.OldName)
		if err != nil {
			return fmt.Errorf("%s: %w", labelled("patch", patch.OldName), err)
		}
		sources[patch] = &plannedFile{source: file.source, mode: file.mode, steps: slices.Clone(file.steps)}
	}
	for patch := range sources {
		if patch.IsRename {
			delete(p.files, patch.OldName)
		}
	}
	for _, patch := range r.Patch.files {
		paths := patchedPaths(patch)
		name := paths[len(paths)-1]
		if err := p.planPatchedFile(patch, name, sources[patch]); err != nil {
			return fmt.Errorf("%s: %w", labelled("patch", name), err)
		}
	}
	return nil
}

// planPatchedFile plans one file's part of a patch. File is what a rename or a copy brings.
func (p *Plan) planPatchedFile(patch *gitdiff.File, name string, file *plannedFile) (err error) {
	// A model may name two paths in git's header and not say that it is a rename.
	if file == nil && !patch.IsNew {
		if file, err = p.file(patch.OldName); err != nil {
			return err
		}
		delete(p.files, patch.OldName)
	}
	if patch.IsNew {
		file = &plannedFile{mode: Regular}
	}
	if p.files[name] != nil {
		return errors.New("the patch creates this file, but it exists")
	}
	if err := p.checkPatchFits(patch, file); err != nil {
		return err
	}
	if patch.NewMode != 0 {
		file.mode = Mode(patch.NewMode)
	}
	// Models make up index lines too, but not right ones.
	label, fromGit := labelled("patch", name), patch.OldOIDPrefix != "" && p.fitsIndex(patch, file) && len(file.steps) == 0
	switch {
	case !patch.IsDelete:
		p.files[name] = file
		file.add(label, func(data string) (string, error) { return applyPatch(data, patch, fromGit) })
	case len(patch.TextFragments) > 0 && file.mode != Submodule:
		file.add(label, func(data string) (string, error) {
			rest, err := applyPatch(data, patch, fromGit)
			if err == nil && strings.TrimPrefix(rest, bom) != "" {
				err = errors.New("the patch deletes the file, but shows only part of it")
			}
			return rest, err
		})
		p.checked = append(p.checked, file)
	}
	return nil
}

// checkPatchFits refuses a patch whose header is for another kind of file, or other content.
func (p *Plan) checkPatchFits(patch *gitdiff.File, file *plannedFile) error {
	switch mode := Mode(patch.NewMode); {
	case mode != 0 && mode != Regular && mode != Executable && mode != Symlink:
		return fmt.Errorf("a commit here cannot give a file the mode %o", patch.NewMode)
	case file.mode == Symlink && Mode(patch.OldMode) != Symlink && len(patch.TextFragments) > 0 && !patch.IsDelete:
		return errors.New("it is a symbolic link, and the patch is for a file; patch the link's target")
	case patch.IsBinary && !patch.IsNew && !p.fitsIndex(patch, file):
		return errors.New("the binary patch is for another version of the file")
	}
	return nil
}

// fitsIndex reports whether a file's SHA at the head is that in the patch's index line, if it has one.
func (p *Plan) fitsIndex(patch *gitdiff.File, file *plannedFile) bool {
	return strings.HasPrefix(p.head[file.source].SHA, patch.OldOIDPrefix)
}
