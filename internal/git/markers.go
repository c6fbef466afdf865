package git

import (
	"slices"
	"strings"
)

const (
	// longMarker is the length at which git is told to write conflict markers,
	// so that no line of the file is taken for one. They are shown at usualMarker.
	longMarker  = 251
	usualMarker = 7
	// contextLines is how many lines a hunk shows on either side of a conflict.
	contextLines = 3

	bom = "\ufeff"
)

// A Hunk is a piece of a conflicted file, with its markers.
type Hunk struct {
	// Line is where Text starts in the marked file, from 1.
	Line int
	Text string
}

// markedText is a file with conflict markers.
type markedText []markedLine

type markedLine struct {
	text     string
	isMarker bool
	// within holds the marker that opened each section that the line is in,
	// outermost first. Conflicts nest when a merge is of merged files.
	within string
}

// parseMarked shortens git's markers, and labels them with the sides' names.
func parseMarked(content string, markerLength int, stop *Stop) markedText {
	labels := map[byte]string{'<': " " + Ours + ": " + stop.Ours, '|': " base", '>': " " + Theirs + ": " + stop.Theirs}
	var text markedText
	within := ""
	for line := range strings.Lines(content) {
		sign := line[0]
		opens, continues := sign == '<', within != "" && strings.IndexByte("|=>", sign) >= 0
		if !opens && !continues || len(line)-len(strings.TrimLeft(line, line[:1])) < markerLength {
			text = append(text, markedLine{text: line, within: within})
			continue
		}
		if continues {
			within = within[:len(within)-1]
		}
		text = append(text, markedLine{strings.Repeat(line[:1], usualMarker) + labels[sign] + endingOf(line), true, within + line[:1]})
		if sign != '>' {
			within += line[:1]
		}
	}
	text.hoistBOM()
	return text
}

// hoistBOM puts a byte order mark that both sides have back at the start of the
// file. To git it is a part of each version's first line.
func (t markedText) hoistBOM() {
	if len(t) == 0 || !t[0].isMarker || !strings.HasPrefix(t.take(Ours), bom) || !strings.HasPrefix(t.take(Theirs), bom) {
		return
	}
	for i := 1; i < len(t) && t[i].within != ""; i++ {
		if t[i-1].isMarker {
			t[i].text = strings.TrimPrefix(t[i].text, bom)
		}
	}
	t[0].text = bom + t[0].text
}

func endingOf(line string) string { return line[len(strings.TrimRight(line, "\r\n")):] }

func (t markedText) isMarked() bool {
	return slices.ContainsFunc(t, func(line markedLine) bool { return line.isMarker })
}

func (t markedText) String() string {
	return t.join(func(markedLine) bool { return true })
}

// take returns the file with one side's lines in every conflict.
func (t markedText) take(side string) string {
	section := map[string]string{Ours: "<", Theirs: "="}[side]
	taken := t.join(func(line markedLine) bool { return !line.isMarker && strings.Trim(line.within, section) == "" })
	if len(t) > 0 && t[0].isMarker && strings.HasPrefix(t[0].text, bom) {
		return bom + taken
	}
	return taken
}

func (t markedText) join(keep func(markedLine) bool) string {
	var text strings.Builder
	for _, line := range t {
		if keep(line) {
			text.WriteString(line.text)
		}
	}
	return text.String()
}

// hunks returns the conflicts with their context, joined where that touches.
func (t markedText) hunks() (hunks []Hunk) {
	start, end := 0, 0
	flush := func() {
		if end > start {
			hunks = append(hunks, Hunk{start + 1, t[start:end].String()})
		}
	}
	for i, line := range t {
		if line.within == "" {
			continue
		}
		if i-contextLines > end {
			flush()
			start = i - contextLines
		}
		end = min(len(t), i+1+contextLines)
	}
	flush()
	return hunks
}

// leftover returns the number of the first line in content that looks like a
// marker, or has one run on to it, and is not one of the file's own lines, or 0.
func (t markedText) leftover(content string) int {
	// A row of equals signs may be part of any line.
	labelled := slices.DeleteFunc(t.markers(), func(marker string) bool { return marker[0] == '=' })
	suspect := func(line string) bool {
		return looksLikeMarker(line) || slices.ContainsFunc(labelled, func(marker string) bool { return strings.Contains(line, marker) })
	}
	own := map[string]int{}
	for _, line := range t {
		if !line.isMarker && suspect(line.text) {
			own[strings.TrimSpace(line.text)]++
		}
	}
	number := 0
	for line := range strings.Lines(content) {
		if number++; suspect(line) {
			if own[strings.TrimSpace(line)]--; own[strings.TrimSpace(line)] < 0 {
				return number
			}
		}
	}
	return 0
}

// markers returns each kind of marker that the file has, with its label.
func (t markedText) markers() (markers []string) {
	for _, line := range t {
		if line.isMarker {
			markers = append(markers, strings.TrimSpace(strings.TrimPrefix(line.text, bom)))
		}
	}
	return unique(markers)
}

// endsInMarker reports whether text's last line is a marker that lacks the end of its label.
func (t markedText) endsInMarker(text string) bool {
	last := text[strings.LastIndexByte(text, '\n')+1:]
	return looksLikeMarker(last) && slices.ContainsFunc(t.markers(), func(marker string) bool {
		return marker != last && strings.HasPrefix(marker, last)
	})
}

func looksLikeMarker(line string) bool {
	word, _, _ := strings.Cut(strings.TrimRight(strings.TrimPrefix(line, bom), "\r\n"), " ")
	return word == "<<<<<<<" || word == "|||||||" || word == ">>>>>>>" || word == "=======" && strings.TrimSpace(line) == word
}
