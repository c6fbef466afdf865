package edit

import (
	"slices"
	"strings"
)

// A line ends in a newline and any carriage returns before it. Models write
// bare newlines whatever they read, so text is compared without the returns.

// Lines splits text after each newline. The last line may lack one.
func Lines(text string) []string {
	return slices.AppendSeq(make([]string, 0, strings.Count(text, "\n")+1), strings.Lines(text))
}

// cutEnding splits a line before its ending, which is empty if it has none.
func cutEnding(line string) (body, ending string) {
	body, ended := strings.CutSuffix(line, "\n")
	if ended {
		body = strings.TrimRight(body, "\r")
	}
	return body, line[len(body):]
}

// A plainText is a text with bare newlines for its line endings.
type plainText struct {
	text string
	// returns has, for each carriage return left out, the offset of its newline in text.
	returns []int
}

func plain(original string) plainText {
	if !strings.Contains(original, "\r\n") {
		return plainText{text: original}
	}
	var text strings.Builder
	var returns []int
	text.Grow(len(original))
	for line := range strings.Lines(original) {
		body, ending := cutEnding(line)
		text.WriteString(body)
		for range len(ending) - 1 {
			returns = append(returns, text.Len())
		}
		if ending != "" {
			text.WriteByte('\n')
		}
	}
	return plainText{text.String(), returns}
}

// original returns the offset in the original text, never one inside an ending.
func (p plainText) original(offset int) int {
	before, _ := slices.BinarySearch(p.returns, offset)
	return offset + before
}

func toLF(text string) string { return plain(text).text }

// endingAt returns the ending for new lines at an offset: that of the line
// there, or else of the one before.
func endingAt(text string, offset int) string {
	newline := strings.IndexByte(text[offset:], '\n')
	if newline >= 0 {
		newline += offset
	} else {
		newline = strings.LastIndexByte(text, '\n')
	}
	if newline > 0 && text[newline-1] == '\r' {
		return "\r\n"
	}
	return "\n"
}

// keepEndings gives text, which has bare newlines, the endings of the old text
// that it replaces. A line that stays keeps its own, and a new line takes that
// of the line in whose place it comes. If old has none, all take the fallback.
func keepEndings(old, text, fallback string) string {
	switch newlines, returns := strings.Count(old, "\n"), strings.Count(old, "\r\n"); {
	case newlines == 0:
		return strings.ReplaceAll(text, "\n", fallback)
	case returns == 0:
		return text
	}
	oldLines, newLines := Lines(old), Lines(text)
	var out strings.Builder
	kept := 0
	for _, change := range Compare(Lines(toLF(old)), newLines) {
		writeLines(&out, oldLines[kept:change.Start])
		for i, line := range newLines[change.NewStart:change.NewEnd] {
			out.WriteString(withEnding(line, endingNear(oldLines, min(change.Start+i, max(change.End-1, change.Start)))))
		}
		kept = change.End
	}
	writeLines(&out, oldLines[kept:])
	return out.String()
}

// endingNear is endingAt for a text in lines, where i may be past the last.
func endingNear(lines []string, i int) string {
	for i = min(i, len(lines)-1); i >= 0; i-- {
		if strings.HasSuffix(lines[i], "\n") {
			return endingAt(lines[i], 0)
		}
	}
	return "\n"
}

// withEnding replaces a line's ending, if it has one.
func withEnding(line, ending string) string {
	if body, had := cutEnding(line); had != "" {
		return body + ending
	}
	return line
}

func writeLines(out *strings.Builder, lines []string) {
	for _, line := range lines {
		out.WriteString(line)
	}
}

// lineAt returns the number, from 1, of the line at an offset.
func lineAt(text string, offset int) int { return strings.Count(text[:offset], "\n") + 1 }
