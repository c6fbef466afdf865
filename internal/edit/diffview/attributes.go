package diffview

import (
	"cmp"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
)

// AttributesFile is the name of the files in which a repository says what is
// generated or vendored.
const AttributesFile = ".gitattributes"

// AttributeLines is a regular expression for the lines of such a file that
// bear on folding.
const AttributeLines = `linguist-(generated|vendored)`

// A Line is a line that a search found.
type Line struct {
	Path   string
	Number int64
	Text   string
}

// Attributes are a repository's rules for folding, the weakest first.
type Attributes []rule

// A rule is one line of a .gitattributes.
type rule struct {
	// folder is "" or ends in a slash.
	folder, glob string
	settings     []string
}

// ParseAttributes reads lines of .gitattributes files, given in any order.
func ParseAttributes(found []Line) (rules Attributes) {
	// As in git, a deeper file beats a shallower, and a later line an earlier.
	found = slices.SortedFunc(slices.Values(found), func(a, b Line) int {
		return cmp.Or(cmp.Compare(len(a.Path), len(b.Path)), cmp.Compare(a.Number, b.Number))
	})
	for _, l := range found {
		folder, name := path.Split(l.Path)
		text := strings.TrimSpace(strings.TrimPrefix(l.Text, "\ufeff"))
		if name != AttributesFile || text == "" || text[0] == '#' || text[0] == '!' || strings.HasPrefix(text, "[attr]") {
			continue
		}
		glob := strings.Fields(text)[0]
		settings := text[len(glob):]
		if quoted, err := strconv.QuotedPrefix(text); err == nil && text[0] == '"' {
			glob, _ = strconv.Unquote(quoted) // QuotedPrefix has checked it.
			settings = text[len(quoted):]
		}
		rules = append(rules, rule{folder, gitGlob(glob), strings.Fields(settings)})
	}
	return rules
}

var braces = strings.NewReplacer("{", `\{`, "}", `\}`)

// gitGlob spells out where git's globs differ from doublestar's: one without a slash
// applies at every depth, braces are plain, and a/** matches no file named a.
func gitGlob(glob string) string {
	if !strings.Contains(glob, "/") {
		glob = "**/" + glob
	}
	if strings.HasSuffix(glob, "/**") {
		glob += "/*"
	}
	return braces.Replace(strings.TrimPrefix(glob, "/"))
}

// lookup returns whether a file has an attribute, and whether any rule says.
func (a Attributes) lookup(file, attribute string) (set, said bool) {
	for _, r := range slices.Backward(a) {
		within, inside := strings.CutPrefix(file, r.folder)
		if !inside || !doublestar.MatchUnvalidated(r.glob, within) {
			continue
		}
		for _, setting := range slices.Backward(r.settings) {
			switch name, value, _ := strings.Cut(setting, "="); name {
			case attribute:
				return value != "false", true
			case "-" + attribute:
				return false, true
			case "!" + attribute:
				return false, false
			}
		}
	}
	return false, false
}
