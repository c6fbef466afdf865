package edit

import (
	"errors"
	"fmt"
	"regexp"
	"strconv"
	"strings"

	"github.com/bluekeyes/go-gitdiff/gitdiff"
)

// maxParts is how often one file may come up in a patch. Each time costs a pass over it.
const maxParts = 50

// A Patch is a unified diff of any number of files.
type Patch struct{ files []*gitdiff.File }

// ParsePatch reads a diff as git writes it, or as a model does: with wrong counts
// or none, with no "diff --git" lines, or with prose or a code fence around it.
func ParsePatch(text string) (*Patch, error) {
	repaired, err := repair(text)
	if err != nil {
		return nil, err
	}
	files, _, err := gitdiff.Parse(strings.NewReader(repaired))
	if err != nil {
		return nil, fmt.Errorf("is not a unified diff: %s", libraryPlace.ReplaceAllString(err.Error(), ""))
	}
	if len(files) == 0 {
		return nil, errors.New(`is not a unified diff: each file needs the lines "--- a/PATH" and "+++ b/PATH", then hunks that start with "@@"`)
	}
	parts := map[string]int{}
	for _, file := range files {
		if parts[file.OldName]++; parts[file.OldName] > maxParts && file.OldName != "" && !file.IsCopy {
			return nil, fmt.Errorf("has over %d headers for %.200s; put a file's hunks under one", maxParts, file.OldName)
		}
		for _, name := range patchedPaths(file) {
			if err := CheckPath(name); err != nil {
				return nil, fmt.Errorf("the path %.200q %w", name, err)
			}
		}
	}
	return &Patch{files}, nil
}

func patchedPaths(file *gitdiff.File) []string {
	switch {
	case file.IsNew:
		return []string{file.NewName}
	case file.IsDelete:
		return []string{file.OldName}
	}
	return []string{file.OldName, file.NewName}
}

// miscounted is the comment on a hunk whose header cannot be trusted.
const miscounted = "miscounted"

var (
	hunkHeader = regexp.MustCompile(`^@@ -(\d{1,9})(?:,(\d{1,9}))? \+\d+(?:,(\d{1,9}))? @@`)
	// instruction is a line that asks for a change, and so must not pass for prose.
	instruction = regexp.MustCompile(`^((rename|copy) (from|to) |(old|new|new file|deleted file) mode \d|Binary files |\*\*\* (Add|Update|Delete) File)`)
	// boundary is a line that plainly ends a hunk.
	boundary = regexp.MustCompile("^(```|~~~|Index: |diff |\\*\\*\\* End )")
	// libraryPlace is a line of the repaired text, which the caller has not seen.
	libraryPlace = regexp.MustCompile(`^gitdiff: line -?\d+: `)
)

// A repairer rewrites a patch in the form that the library takes.
type repairer struct {
	lines []string
	out   strings.Builder
	// gitHeader is set from a "diff --git" line to the next file; awaitsNames, to its first hunk.
	gitHeader, awaitsNames bool
	// unprefixed is set if the file's names have no a/ and b/.
	unprefixed bool
	// afterHunk is set where a changed line can only be one that fell out of a hunk.
	afterHunk bool
	// unfinished is set after a hunk whose counts do not show that it has ended, until a
	// boundary does. Text there may be lines of the file that lack their + or space.
	unfinished bool
}

func repair(text string) (string, error) {
	if strings.HasSuffix(text, "\r") {
		text += "\n"
	} else if !strings.HasSuffix(text, "\n") {
		text += endingAt(text, len(text))
	}
	if strings.Count(text, "\r\n") == strings.Count(text, "\n") { // Even the headers: it was saved so.
		text = strings.ReplaceAll(text, "\r\n", "\n")
	}
	r := repairer{lines: Lines(strings.TrimPrefix(text, bom))}
	for i := 0; i < len(r.lines); i++ {
		switch line := r.lines[i]; {
		case strings.HasPrefix(line, "diff --git "):
			r.writeGitHeader(line)
		case r.namesAt(i):
			r.writeNames(line, r.lines[i+1])
			i++
		case strings.HasPrefix(line, "@@"):
			i += r.writeHunk(i)
		case line == mailSignature || strings.HasPrefix(line, "From ") && strings.HasSuffix(line, " 2001\n"):
			r.afterHunk, r.awaitsNames = false, false
			r.out.WriteString(line)
		case r.awaitsNames && (strings.HasPrefix(line, "--- ") || strings.HasPrefix(line, "+++ ")):
			r.out.WriteString(line)
		case strings.HasPrefix(line, "+++ "):
			return "", fmt.Errorf(`line %d, %.80q, needs a line "--- a/PATH" before it and a hunk after it`, i+1, line)
		case !r.awaitsNames && instruction.MatchString(line):
			return "", fmt.Errorf(`is not a unified diff at line %d, %.80q; git's headers go under a line "diff --git a/OLD b/NEW"`, i+1, line)
		case boundary.MatchString(line):
			r.unfinished = false
		case (r.afterHunk || r.awaitsNames) && (line[0] == '+' || line[0] == '-'), r.afterHunk && r.unfinished && lineBody(line) != "":
			return "", fmt.Errorf("line %d, %.80q, is in no hunk; a hunk starts with @@, and each of its lines with a space, + or -", i+1, line)
		case !r.afterHunk:
			r.out.WriteString(line)
		}
	}
	return r.out.String(), nil
}

// mailSignature follows the last hunk of git format-patch.
const mailSignature = "-- \n"

func (r *repairer) namesAt(i int) bool {
	return i+2 < len(r.lines) && strings.HasPrefix(r.lines[i], "--- ") && strings.HasPrefix(r.lines[i+1], "+++ ") && strings.HasPrefix(r.lines[i+2], "@@")
}

func (r *repairer) writeGitHeader(line string) {
	r.gitHeader, r.awaitsNames, r.afterHunk = true, true, false
	names := strings.TrimSuffix(strings.TrimPrefix(line, "diff --git "), "\n")
	name := names[:len(names)/2]
	if r.unprefixed = names == name+" "+name; r.unprefixed {
		line = fmt.Sprintf("diff --git %s %s\n", prefixed("a/", name), prefixed("b/", name))
	}
	r.out.WriteString(line)
}

const noFile = "/dev/null"

// writeNames writes the "---" and "+++" lines, under a header of git's if they
// have none, since only then does the library take their a/ and b/ off.
func (r *repairer) writeNames(oldLine, newLine string) {
	name := func(line string) string {
		name, _, _ := strings.Cut(strings.TrimRight(line[len("--- "):], "\r\n"), "\t")
		return name
	}
	old, fresh := name(oldLine), name(newLine)
	hasPrefix := func(name, prefix string) bool {
		return name == noFile || strings.HasPrefix(strings.TrimPrefix(name, `"`), prefix)
	}
	if fresh == "b/"+old && !r.awaitsNames { // Not a move into a folder b.
		old = "a/" + old
	}
	if !r.awaitsNames {
		r.unprefixed = !hasPrefix(old, "a/") || !hasPrefix(fresh, "b/")
	}
	if r.unprefixed {
		old, fresh = prefixed("a/", old), prefixed("b/", fresh)
	}
	if !r.awaitsNames {
		r.gitHeader = false
		one := old
		if one == noFile {
			one = fresh
		}
		fmt.Fprintf(&r.out, "diff --git %s %[1]s\n", one)
	}
	// Models leave these out.
	header := r.out.String()
	header = header[strings.LastIndex(header, "diff --git "):]
	if old == noFile && !strings.Contains(header, "\nnew file mode ") {
		r.out.WriteString("new file mode 100644\n")
	}
	if fresh == noFile && !strings.Contains(header, "\ndeleted file mode ") {
		r.out.WriteString("deleted file mode 100644\n")
	}
	fmt.Fprintf(&r.out, "--- %s\n+++ %s\n", old, fresh)
	r.afterHunk = false
}

// prefixed puts a prefix on a name, inside its quotes if it has them.
func prefixed(prefix, name string) string {
	if name == noFile {
		return name
	}
	if rest, quoted := strings.CutPrefix(name, `"`); quoted {
		return `"` + prefix + rest
	}
	return prefix + name
}

// writeHunk writes the hunk whose header is line i, with true counts, and
// returns the number of lines after the header.
func (r *repairer) writeHunk(i int) int {
	position, oldCount, newCount := 0, -1, -1
	if m := hunkHeader.FindStringSubmatch(r.lines[i]); m != nil {
		position, oldCount, newCount = number(m[1]), number(m[2]), number(m[3])
	}
	var body strings.Builder
	n, old, fresh, changed := r.hunkLength(i+1, oldCount, newCount), 0, 0, false
	for _, line := range r.lines[i+1 : i+1+n] {
		switch line = marked(line); line[0] {
		case '\\':
			line = "\\ No newline at end of file\n"
		case '+', '-':
			changed = true
		}
		old, fresh = countLine(line, old, fresh)
		body.WriteString(line)
	}
	comment := ""
	if old != oldCount || fresh != newCount {
		comment = miscounted
	}
	if changed {
		fmt.Fprintf(&r.out, "@@ -%d,%d +%[1]d,%[3]d @@ %s\n%s", position, old, fresh, comment, body.String())
	}
	r.awaitsNames, r.afterHunk, r.unfinished = false, true, comment == miscounted
	return n
}

// hunkLength returns how many lines from start are a hunk's body. The counts
// decide only what could be read both ways.
func (r *repairer) hunkLength(start, oldCount, newCount int) int {
	length, old, fresh := 0, 0, 0
	for i := start; i < len(r.lines); i++ {
		line := marked(r.lines[i])
		complete := old == oldCount && fresh == newCount
		lastPair := r.gitHeader && old+1 == oldCount && fresh+1 == newCount
		if strings.IndexByte(` +-\`, line[0]) < 0 || r.namesAt(i) && !lastPair || complete && line == mailSignature {
			break
		}
		old, fresh = countLine(line, old, fresh)
		// Empty lines at the end only set the hunk apart, unless they are counted.
		if line == r.lines[i] || old == oldCount && fresh == newCount {
			length = i + 1 - start
		}
	}
	return length
}

// marked restores the space that editors trim from an empty line of context.
func marked(line string) string {
	if body, _ := cutEnding(line); body == "" {
		return " " + line
	}
	return line
}

func countLine(line string, old, fresh int) (int, int) {
	switch line[0] {
	case ' ':
		return old + 1, fresh + 1
	case '-':
		return old + 1, fresh
	case '+':
		return old, fresh + 1
	}
	return old, fresh
}

// number reads a number of a hunk's header, where a count of 1 may be left out.
func number(digits string) int {
	n, err := strconv.Atoi(digits)
	if err != nil {
		return 1
	}
	return n
}
