package edit

import (
	"fmt"
	"strings"
)

// maxShown is the most characters that an error quotes of a file.
const maxShown = 400

// nearest describes the part of text that is most like wanted, as the end of a
// sentence. Both have bare newlines.
func nearest(text, wanted string) string {
	lines, wantedLines := Lines(text), Lines(wanted)
	start, ok := mostAlike(lines, wantedLines)
	if !ok {
		return ", and nothing there is like it"
	}
	start = aligned(lines, wantedLines, start)
	lines = lines[start:min(start+len(wantedLines), len(lines))]
	shown := strings.Join(lines, "")
	description := fmt.Sprintf("; the nearest text is at line %d", start+1)
	if len(wantedLines) > 1 {
		description += fmt.Sprintf(", %.*q", maxShown, shown)
	}
	for i, want := range wantedLines {
		if i == len(lines) {
			return description + ", where the file ends too soon"
		}
		// Only the first line may be the end of a longer one, and only the last its start.
		if have := lines[i]; !strings.HasPrefix(have, want) && (i > 0 || !strings.Contains(have, want)) {
			have = around(have, want)
			return fmt.Sprintf("%s; %sline %d has %.*q, not %.*q", description, difference(shown, wanted), start+i+1, maxShown, have, maxShown, want)
		}
	}
	return description
}

// aligned moves a start by a few lines if more of wanted's lines then match.
func aligned(lines, wanted []string, start int) int {
	best, most := start, 0
	for _, shift := range []int{0, 1, -1, 2, -2} {
		matching := 0
		for i, want := range wanted {
			if at := start + shift + i; start+shift >= 0 && at < len(lines) && withoutSpace(lines[at]) == withoutSpace(want) {
				matching++
			}
		}
		if matching > most {
			best, most = start+shift, matching
		}
	}
	return best
}

// difference names the kind of difference, where it is one that is hard to see.
func difference(have, want string) string {
	switch {
	case strings.Contains(withoutSpace(have), withoutSpace(want)):
		return "only whitespace differs: "
	case strings.Contains(strings.ToLower(have), strings.ToLower(want)):
		return "only letter case differs: "
	}
	return ""
}

// around drops the start of a long line, up to near the longest start of want in it.
func around(line, want string) string {
	if len(line) <= maxShown {
		return line
	}
	for n := min(len(want), maxShown); n > 0; n /= 2 {
		if at := strings.Index(line, want[:n]); at >= 0 {
			return strings.ToValidUTF8(line[max(at-maxShown/8, 0):], "")
		}
	}
	return line
}

func withoutSpace(text string) string { return strings.Join(strings.Fields(text), "") }

// mostAlike returns the start of the run of lines, as long as wanted, that has
// most of wanted's trigrams, if that is a good part of them.
func mostAlike(lines, wanted []string) (start int, ok bool) {
	// missing counts how many of each trigram the run still lacks.
	missing, total := map[string]int{}, 0
	for _, line := range wanted {
		eachTrigram(line, func(trigram string) { missing[trigram]++; total++ })
	}
	shared, size, best, bestSize := 0, 0, 0, 0
	count := func(line string, step int) {
		eachTrigram(line, func(trigram string) {
			size += step
			if n, isWanted := missing[trigram]; isWanted {
				missing[trigram] = n - step
				shared += max(n, 0) - max(n-step, 0)
			}
		})
	}
	for i, line := range lines {
		count(line, +1)
		first := i + 1 - len(wanted)
		if first > 0 {
			count(lines[first-1], -1)
		}
		if shared > best || shared == best && size < bestSize {
			start, best, bestSize = max(first, 0), shared, size
		}
	}
	return start, 3*best > total
}

// eachTrigram visits every three bytes of a line, ignoring case and whitespace.
func eachTrigram(line string, visit func(string)) {
	line = "\n" + strings.ToLower(withoutSpace(line)) + "\n"
	for i := 0; i+3 <= len(line); i++ {
		visit(line[i : i+3])
	}
}
