package edit

import (
	"errors"
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"time"
)

// miscounted is the comment on a hunk whose header cannot be trusted.
const miscounted = "miscounted"

var (
	hunkHeader = regexp.MustCompile(`^@@ -(\d{1,9})(?:,(\d{1,9}))? \+\d+(?:,(\d{1,9}))? @@`)
	// gitHeaderLine is one that may follow "diff --git".
	gitHeaderLine = regexp.MustCompile(`^((rename|copy) (from|to) |(old|new|new file|deleted file) mode |((dis)?similarity )?index |Binary files |GIT binary patch)`)
	// instruction is a line that asks for a change, and so must not pass for prose.
	instruction = regexp.MustCompile(`^((rename|copy) (from|to) |(old|new|new file|deleted file) mode \d|Binary files |\*\*\* (Add|Update|Delete) File|\s+diff --git |@@@)`)
	// separator is what other programs write between files, or after the last.
	separator = regexp.MustCompile(`^(Index: |diff -|\*\*\* End )`)
	fence     = regexp.MustCompile("^(```|~~~)")
)

// A section is a part of a patch. It decides what a line that is in no hunk can be.
type section int

const (
	// inProse is before the first file, where anything goes.
	inProse section = iota
	// inHeader is from a file's first line to its first change.
	inHeader
	inBinary
	// inOpenHunk is after a hunk whose counts do not show that it has ended. Text
	// there may be lines of the file that lack their + or space.
	inOpenHunk
	// afterFile is prose in which a changed line can only be one that fell out of a hunk.
	afterFile
)

// A repairer rewrites a patch in the form that the library takes. It passes on
// only what it understands, since the library skips in silence what it does not.
type repairer struct {
	lines   []string
	out     strings.Builder
	section section
	// gitNames is the rest of the file's "diff --git" line; gitHeader is set if that was given.
	gitNames  string
	gitHeader bool
	// unprefixed is set if the file's names have no a/ and b/.
	unprefixed bool
	// named is set once the file has its "---" and "+++" lines.
	named  bool
	fenced bool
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
		more, err := r.read(i)
		if err != nil {
			return "", fmt.Errorf("is not a unified diff at line %d, %.80q, %w", i+1, r.lines[i], err)
		}
		i += more
	}
	return r.out.String(), nil
}

// read deals with line i, and returns how many lines after it went with it.
func (r *repairer) read(i int) (more int, err error) {
	switch line := lineBody(r.lines[i]); {
	case strings.HasPrefix(line, "diff --git "):
		r.writeGitHeader(strings.TrimPrefix(line, "diff --git "))
	case r.hunkFollowsNames(i), r.awaitsNames() && r.namesAt(i):
		return 1, r.writeNames(nameIn(line), nameIn(r.lines[i+1]))
	case r.section == inHeader && gitHeaderLine.MatchString(line):
		if r.out.WriteString(line + "\n"); line == "GIT binary patch" {
			r.section = inBinary
		}
	case instruction.MatchString(line):
		return 0, errors.New(`which belongs under a line "diff --git a/OLD b/NEW", not indented, or is of another format`)
	case strings.HasPrefix(line, "@@"):
		return r.writeHunk(i)
	case strings.HasPrefix(strings.TrimSpace(line), "+++ "):
		return 0, errors.New(`which needs a line "--- a/PATH" before it and a hunk after it, none of them indented`)
	case strings.HasPrefix(line, "From ") && strings.HasSuffix(line, " 2001"):
		r.section = inProse
	case r.endsFile(i):
		r.fenced = r.fenced != fence.MatchString(line)
		if r.section != inProse {
			r.section = afterFile
		}
	case r.section == inBinary:
		r.out.WriteString(line + "\n")
	case line == "" || r.section == inProse:
	case r.section != afterFile || line[0] == '+' || line[0] == '-':
		return 0, errors.New("which is in no hunk; a hunk starts with @@, and each of its lines with a space, + or -")
	}
	return 0, nil
}

// mailSignature follows the last hunk of git format-patch.
const mailSignature = "-- \n"

// endsFile reports whether line i is plainly no part of the file before it. A
// fence that closes none may be a line of Markdown.
func (r *repairer) endsFile(i int) bool {
	line := r.lines[i]
	if fence.MatchString(line) {
		closes := strings.Trim(line, "`~ \r\n") == "" && (r.fenced || i == len(r.lines)-1)
		return closes || r.section == inProse || r.section == afterFile
	}
	return line == mailSignature || separator.MatchString(line)
}

func (r *repairer) startsWith(i int, prefix string) bool {
	return i < len(r.lines) && strings.HasPrefix(r.lines[i], prefix)
}

func (r *repairer) namesAt(i int) bool { return r.startsWith(i, "--- ") && r.startsWith(i+1, "+++ ") }

func (r *repairer) hunkFollowsNames(i int) bool { return r.namesAt(i) && r.startsWith(i+2, "@@") }

func (r *repairer) awaitsNames() bool { return r.section == inHeader && !r.named }

func (r *repairer) writeGitHeader(names string) {
	name := names[:len(names)/2]
	if r.unprefixed = names == name+" "+name; r.unprefixed {
		names = prefixed("a/", name) + " " + prefixed("b/", name)
	}
	r.section, r.gitNames, r.gitHeader, r.named = inHeader, names, true, false
	r.out.WriteString("diff --git " + names + "\n")
}

const noFile = "/dev/null"

// timestamp is what diff puts after a name. Its tab may have become spaces.
var timestamp = regexp.MustCompile(`\s+(\d{4}-\d\d-\d\d \d\d:\d\d:\d\d(\.\d+)?( [+-]\d{4})?)$`)

// nameIn returns the name in a "---" or "+++" line.
func nameIn(line string) string {
	name := lineBody(line)[len("--- "):]
	if m := timestamp.FindStringSubmatch(name); m != nil {
		// diff -N gives the time zero to a file that is not there.
		if at, err := time.Parse("2006-01-02 15:04:05 -0700", m[1]); err == nil && at.Unix() == 0 {
			return noFile
		}
		name = strings.TrimSuffix(name, m[0])
	}
	name, _, _ = strings.Cut(name, "\t")
	return name
}

// writeNames writes the "---" and "+++" lines, under a header of git's if they
// have none, since only then does the library take their a/ and b/ off.
func (r *repairer) writeNames(old, fresh string) error {
	if !r.awaitsNames() {
		if fresh == "b/"+old {
			old = "a/" + old
		}
		r.unprefixed = !hasPrefix(old, "a/") || !hasPrefix(fresh, "b/")
	}
	if r.unprefixed {
		old, fresh = prefixed("a/", old), prefixed("b/", fresh)
	}
	if !r.awaitsNames() {
		// Only git's header renames. Otherwise the second name is a copy's, a label or a slip.
		first, second := old, strings.Replace(old, "a/", "b/", 1)
		if old == noFile {
			first, second = fresh, fresh
		}
		r.gitNames, r.gitHeader = first+" "+second, false
		r.out.WriteString("diff --git " + r.gitNames + "\n")
	}
	if old != noFile && !strings.HasPrefix(r.gitNames, old+" ") || fresh != noFile && !strings.HasSuffix(r.gitNames, " "+fresh) {
		return errors.New(`where the file's names disagree; give a/PATH and b/PATH, or to rename it, the same names as in a line "diff --git a/OLD b/NEW"`)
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
	r.section, r.named = inHeader, true
	return nil
}

func hasPrefix(name, prefix string) bool {
	return name == noFile || strings.HasPrefix(strings.TrimPrefix(name, `"`), prefix)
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
func (r *repairer) writeHunk(i int) (int, error) {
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
	switch {
	case changed:
		fmt.Fprintf(&r.out, "@@ -%d,%d +%[1]d,%[3]d @@ %s\n%s", position, old, fresh, comment, body.String())
	case r.section == inHeader && r.startsWith(i+1+n, "@@"): // It only leads to the next.
		return n, nil
	case r.section == inHeader:
		return 0, errors.New("whose hunk has no line that starts with + or -")
	}
	if r.section = afterFile; comment == miscounted {
		r.section = inOpenHunk
	}
	return n, nil
}

// hunkLength returns how many lines from start are a hunk's body. The counts
// decide only what could be read both ways.
func (r *repairer) hunkLength(start, oldCount, newCount int) int {
	length, old, fresh := 0, 0, 0
	for i := start; i < len(r.lines); i++ {
		line := marked(r.lines[i])
		complete := old == oldCount && fresh == newCount
		lastPair := old+1 == oldCount && fresh+1 == newCount && r.gitHeader && !r.isNewName(i+1)
		if !isHunkLine(line) || r.isNewName(i) || r.hunkFollowsNames(i) && !lastPair || complete && line == mailSignature {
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

// isHunkLine takes a backslash only as in "\ No newline", since a line of TeX may start with one.
func isHunkLine(line string) bool {
	return strings.IndexByte(" +-", line[0]) >= 0 || strings.HasPrefix(line, `\ `)
}

// isNewName reports whether line i names a file, rather than adding a line that starts with "++".
func (r *repairer) isNewName(i int) bool {
	return r.startsWith(i, "+++ b/") || r.startsWith(i, "+++ "+noFile)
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
