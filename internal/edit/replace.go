package edit

import (
	"cmp"
	"errors"
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"
)

// A Replacement swaps one text for another. Line endings do not count in
// matching, and New takes those of the file, unless it differs from Old in
// nothing else.
type Replacement struct {
	Old, New string
	// All replaces every match. Otherwise there must be exactly one.
	All bool
	// WholeWord skips a match that starts or ends inside a word.
	WholeWord bool
}

// Replace applies replacements to a file's content, in order. The file keeps its
// encoding and byte order mark. An error names the replacement by its index.
func Replace(data string, replacements []Replacement) (string, error) {
	text, f, err := decode(data)
	if err != nil {
		return "", err
	}
	for i, r := range replacements {
		changed, found, err := r.apply(text, f)
		if err == nil && !found {
			err = cmp.Or(f.accept(r.Old), fmt.Errorf("oldText, %.80q, is not in the file%s", r.Old, nearest(toLF(text), toLF(r.Old))))
		}
		if err != nil {
			return "", fmt.Errorf("replacements[%d]: %w", i, err)
		}
		text = changed
	}
	return f.encode(text)
}

// apply returns the text with the replacement made, and whether Old was found.
func (r Replacement) apply(text string, f format) (string, bool, error) {
	if r.Old == "" {
		return "", false, errors.New("oldText is empty")
	}
	view, oldText, newText := plain(text), toLF(r.Old), toLF(r.New)
	matches, err := r.find(view.text, oldText, f)
	if err != nil || len(matches) == 0 {
		return "", false, err
	}
	if err := f.accept(newText); err != nil {
		return "", false, err
	}
	if len(view.text)+len(matches)*(len(newText)-len(oldText)) > maxFile {
		return "", false, errTooLarge
	}

	var out strings.Builder
	kept, lineEnd, ending := 0, -1, ""
	for _, match := range matches {
		start, end := view.original(match), view.original(match+len(oldText))
		if start > lineEnd { // Once a line, since a long one may hold many matches.
			line, _, _ := strings.Cut(text[start:], "\n")
			lineEnd, ending = start+len(line), endingAt(text, start)
		}
		piece := r.New
		if oldText != newText || r.Old == r.New {
			piece = keepEndings(text[start:end], newText, ending)
		}
		if strings.HasPrefix(text[end:], "\r\n") {
			piece = strings.TrimRight(piece, "\r")
		}
		out.WriteString(text[kept:start])
		out.WriteString(piece)
		kept = end
	}
	out.WriteString(text[kept:])
	return out.String(), true, nil
}

// find returns the offsets at which old is to be replaced.
func (r Replacement) find(text, old string, f format) ([]int, error) {
	var matches []int
	for from := 0; ; {
		at := strings.Index(text[from:], old)
		if at < 0 {
			return matches, nil
		}
		// From the next byte, so that a match that overlaps this one counts as a second.
		at, from = from+at, from+at+1
		before, after := text[:at], text[at+len(old):]
		if f.undeclared && r.dependsOnEncoding(before, old, after) {
			return nil, fmt.Errorf("the file is not UTF-8 and does not declare its encoding, and the match on line %d "+
				"may be part of a character or word beside it; write the file whole, in base64", lineAt(text, at))
		}
		switch {
		case r.WholeWord && (inWord(before, old) || inWord(old, after)):
			continue
		case r.All:
			from = at + len(old)
		case len(matches) > 0:
			return nil, fmt.Errorf("oldText, %.80q, matches more than once, first on lines %d and %d; add the text around it, or set all",
				r.Old, lineAt(text, matches[0]), lineAt(text, at))
		}
		matches = append(matches, at)
	}
}

// inWord reports whether a word runs from the end of left into right.
func inWord(left, right string) bool {
	last, _ := utf8.DecodeLastRuneInString(left)
	first, _ := utf8.DecodeRuneInString(right)
	return isWordRune(last) && isWordRune(first)
}

func isWordRune(r rune) bool {
	return r == '_' || unicode.In(r, unicode.Letter, unicode.Digit, unicode.Mark)
}

// dependsOnEncoding reports whether a match is one only in some encodings.
func (r Replacement) dependsOnEncoding(before, match, after string) bool {
	highBefore := before != "" && before[len(before)-1] >= utf8.RuneSelf
	highAfter := after != "" && after[0] >= utf8.RuneSelf
	if r.WholeWord && (highBefore && inWord("a", match) || highAfter && inWord(match, "a")) {
		return true
	}
	return highBefore && splitsPair(before, match+after[:min(len(after), pairWindow)])
}

// pairWindow is how far splitsPair looks, in bytes each way.
const pairWindow = 200

// splitsPair reports whether a line could be in a two-byte encoding, such as
// Shift JIS or GBK, with a character that starts in before and ends in after.
// There a byte outside ASCII is followed by one from '@' up.
func splitsPair(before, after string) bool {
	before = before[max(len(before)-pairWindow, 0):]
	before = before[strings.LastIndexByte(before, '\n')+1:]
	after, _, _ = strings.Cut(after, "\n")
	line, split := before+after+"\n", false
	for i := 0; i < len(line); i++ {
		if line[i] < utf8.RuneSelf {
			continue
		}
		if i++; line[i] < '@' {
			return false
		}
		split = split || i == len(before)
	}
	return split
}
