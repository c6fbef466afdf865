package hidden

import (
	"bytes"
	"cmp"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// A place is a member of a result, or a line of a file.
type place struct {
	in, line string
}

func (p place) String() string {
	const maxName = 100
	name := string(Spell([]byte(p.in)))
	if len(name) > maxName {
		name = "…" + strings.ToValidUTF8(name[len(name)-maxName:], "")
	}
	if p.line == "" {
		return name
	}
	return name + " at line " + p.line
}

// placesIn says where the text at a site hides something.
func (s site) placesIn(text []byte) (places []place) {
	switch s.member {
	case "patch":
		return s.placesInPatch(text)
	case "diff", "lines", "code":
		return s.placesInListing(text)
	case "content", "line":
		number := max(s.firstLine, 1)
		for line := range bytes.Lines(text) {
			if In(line) {
				places = append(places, place{cmp.Or(s.file, s.at), strconv.Itoa(number)})
			}
			number++
		}
		return places
	}
	return []place{{in: s.at}}
}

var (
	numberedLine = regexp.MustCompile(`^(\d+)([-+: ])`)
	diffHeading  = regexp.MustCompile(`^## (.*) \([^(]*$`)
)

// placesInListing reads a text whose lines start with their numbers, under the
// paths of their files. A diff has those in headings, and a search on their own.
func (s site) placesInListing(listing []byte) (places []place) {
	file := cmp.Or(s.file, s.at)
	for line := range strings.SplitSeq(string(listing), "\n") {
		here := place{in: s.at}
		switch number, heading := numberedLine.FindStringSubmatch(line), diffHeading.FindStringSubmatch(line); {
		case number != nil && number[2] == "-" && s.member == "diff":
			here = place{file, number[1] + removed}
		case number != nil:
			here = place{file, number[1]}
		case heading != nil:
			file = heading[1]
		case s.member == "lines" && line != "--" && line != "":
			file = line
		}
		if In([]byte(line)) {
			places = append(places, here)
		}
	}
	return slices.Compact(places)
}

// removed marks the number of a line of the old file.
const removed = " (removed)"

var hunkHeader = regexp.MustCompile(`^@@ -(\d+)\S* \+(\d+)`)

// placesInPatch counts lines as the new file does, or as the old one does for a
// line that was removed. Outside a hunk it can only name the patch.
func (s site) placesInPatch(patch []byte) (places []place) {
	file, inHunk, oldLine, newLine := cmp.Or(s.file, s.at), false, 0, 0
	for line := range bytes.Lines(patch) {
		here := place{in: s.at}
		switch header := hunkHeader.FindSubmatch(line); {
		case header != nil:
			oldLine, _ = strconv.Atoi(string(header[1]))
			newLine, _ = strconv.Atoi(string(header[2]))
			inHunk = true
		case bytes.HasPrefix(line, []byte("diff ")):
			file, inHunk = s.at, false
		case !inHunk:
			if bytes.HasPrefix(line, []byte("--- a/")) || bytes.HasPrefix(line, []byte("+++ b/")) {
				file = string(bytes.TrimSpace(line[len("+++ b/"):]))
			}
		case line[0] == '-':
			here, oldLine = place{file, strconv.Itoa(oldLine) + removed}, oldLine+1
		case line[0] == '+':
			here, newLine = place{file, strconv.Itoa(newLine)}, newLine+1
		case line[0] == ' ':
			here, oldLine, newLine = place{file, strconv.Itoa(newLine)}, oldLine+1, newLine+1
		}
		if In(line) {
			places = append(places, here)
		}
	}
	return slices.Compact(places)
}
