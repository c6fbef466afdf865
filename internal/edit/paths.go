package edit

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/mtibben/confusables"
	"golang.org/x/text/cases"
	"golang.org/x/text/unicode/norm"
)

// The longest path, or link's target, and the longest name that Linux takes.
const (
	maxPath = 4095
	maxName = 255
)

// CheckPath refuses a path that is not in the one form that git stores.
func CheckPath(name string) error {
	switch {
	case name == "" || path.Clean("/"+name) != "/"+name:
		return errors.New(`must lead from the repository's root, with no empty, "." or ".." segment`)
	case len(name) > maxPath || !utf8.ValidString(name) || strings.ContainsRune(name, 0):
		return fmt.Errorf("must be at most %d bytes of UTF-8, with no NUL", maxPath)
	case strings.Contains("/"+foldName(name)+"/", "/.git/"):
		return errors.New(`must have no segment ".git"`)
	}
	return nil
}

// gitOnWindows matches the names that NTFS takes for .git, and so git refuses everywhere.
var gitOnWindows = regexp.MustCompile(`(?i)^(\.git|git~1)[ .]*(:|$)`)

// checkNewName refuses a path whose last name git would store but not check out.
// One that exists can still be moved or deleted.
func checkNewName(name string) error {
	switch base := path.Base(name); {
	case len(base) > maxName:
		return fmt.Errorf("the new name %.50q… is over %d bytes, so no clone could check it out", base, maxName)
	case gitOnWindows.MatchString(base):
		return fmt.Errorf("git takes the new name %q for .git, so no clone could check it out", base)
	}
	return nil
}

// checkLink refuses a link with which a clone could not be checked out, or whose
// target is surely a file's text.
func checkLink(name, target string) error {
	if foldName(path.Base(name)) == ".gitmodules" {
		return errors.New("git checks out no symbolic link of that name")
	}
	if target == "" || len(target) > maxPath || strings.ContainsAny(target, "\x00\r\n") {
		return fmt.Errorf("the content of a symbolic link is its target: one path of at most %d bytes, with no line ending", maxPath)
	}
	return nil
}

// foldName gives the same result for names that differ in case, in how accents
// are composed, in invisible characters, or in what Windows trims.
func foldName(name string) string {
	name = strings.Map(func(r rune) rune {
		switch {
		case unicode.IsSpace(r):
			return ' '
		case unicode.In(r, unicode.Cc, unicode.Cf, unicode.Variation_Selector, unicode.Other_Default_Ignorable_Code_Point):
			return -1
		}
		return r
	}, name)
	return strings.TrimRight(strings.TrimLeft(cases.Fold().String(norm.NFD.String(name)), " "), " .")
}

// latinName replaces letters of other scripts by those that they look like. It
// leaves ASCII alone, where Unicode's table would take "rn" for "m".
func latinName(name string) string {
	var out strings.Builder
	for _, r := range name {
		if r < utf8.RuneSelf {
			out.WriteRune(r)
		} else {
			out.WriteString(confusables.Skeleton(string(r)))
		}
	}
	return out.String()
}

// checkNames refuses a plan in which a file is also a folder, or a new name
// could be taken for another.
func (p *Plan) checkNames() error {
	// carriers has all that the commit leaves, each with the folder move that
	// brought it along, name and all. What was already side by side may stay so.
	carriers := map[string]*folderEdit{}
	folders := map[string]bool{}
	note := func(name string, moved *folderEdit) {
		for at := name; at != ""; at = Parent(at) {
			if _, old := p.head[at]; !old && moved != nil && len(at) > len(moved.path) {
				carriers[at] = moved
			} else {
				carriers[at] = nil
			}
			folders[Parent(at)] = true
		}
	}
	for name, entry := range p.head {
		if entry.Mode == Folder && !entry.Listed {
			note(name, nil)
			folders[name] = true
		}
	}
	for _, name := range slices.Sorted(maps.Keys(p.files)) {
		note(name, p.files[name].moved)
	}

	var added []string
	growing := map[string]bool{}
	for _, name := range slices.Sorted(maps.Keys(carriers)) {
		if file := p.files[name]; file != nil && folders[name] {
			return fmt.Errorf("%.200s would be both a %s and a folder; move or delete the one that is there", name, file.mode)
		}
		if _, old := p.head[name]; !old {
			added, growing[Parent(name)] = append(added, name), true
		}
	}
	alike := map[string][]string{}
	for name := range carriers {
		if growing[Parent(name)] {
			for _, key := range nameKeys(name) {
				alike[key] = append(alike[key], name)
			}
		}
	}
	for _, name := range added {
		if err := cmp.Or(checkNewName(name), p.checkBackslash(name, carriers[name])); err != nil {
			return err
		}
		for _, key := range nameKeys(name) {
			for _, other := range alike[key] {
				if other != name && (carriers[name] == nil || carriers[name] != carriers[other]) {
					return fmt.Errorf("the new path %+.200q is too like %+.200q for a person, or some file systems, to tell apart; "+
						"use that one, or rename it with from", name, other)
				}
			}
		}
	}
	return nil
}

// nameKeys returns keys of which names that look alike, in one folder, share one.
func nameKeys(name string) []string {
	folder, base := path.Split(name)
	return slices.Compact([]string{folder + foldName(base), folder + foldName(latinName(base))})
}

func (p *Plan) checkBackslash(name string, carrier *folderEdit) error {
	if carrier != nil || !strings.Contains(path.Base(name), `\`) {
		return nil
	}
	meant := strings.ReplaceAll(name, `\`, "/")
	if _, old := p.head[meant]; old && p.files[meant] == nil && p.head[meant].Mode != Folder {
		return nil
	}
	return fmt.Errorf("the new path %.200s has a backslash, and folders are separated by a slash: %.200s", name, meant)
}
