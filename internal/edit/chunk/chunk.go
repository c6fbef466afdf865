// Package chunk cuts long text into pieces that a model can take, such that
// following the pieces gives back every byte once.
package chunk

import (
	"cmp"
	"slices"
	"strings"
	"unicode/utf8"
)

// MaxLines is the most lines in a range.
const MaxLines = 500

// A Range is the part of a text that a caller asked for.
type Range struct {
	// StartLine counts from 1, and EndLine is inclusive. Zero means not given.
	StartLine, EndLine int64
	// StartByte is how much of the first line to skip. It is how a caller gets
	// through a line that is longer than one piece.
	StartByte int64
	// ToEnd lifts the limit of [MaxLines].
	ToEnd bool
}

// A Piece is a part of a text.
type Piece struct {
	Text       string
	TotalLines int64
	// NextStartLine and NextStartByte say where what was asked for goes on.
	// NextStartLine is zero if none of it was left out.
	NextStartLine, NextStartByte int64

	// startLine and startByte are where Text begins.
	startLine, startByte int64
}

// Truncated reports whether some of what was asked for was left out.
func (p Piece) Truncated() bool { return p.NextStartLine > 0 }

// Whole returns all of a text.
func Whole(text string) Piece {
	total := int64(strings.Count(text, "\n"))
	if text != "" && !strings.HasSuffix(text, "\n") {
		total++
	}
	return Piece{Text: text, TotalLines: total, startLine: 1}
}

// Lines returns a range of a text's lines, at most [MaxLines] of them.
func Lines(text string, r Range) Piece {
	p := Whole(text)
	p.startLine = max(r.StartLine, 1)
	text = text[lineOffset(text, p.startLine-1):]

	count := int64(MaxLines)
	if r.ToEnd {
		count = p.TotalLines
	}
	if r.EndLine > 0 {
		count = min(count, r.EndLine-p.startLine+1)
	}
	p.Text = text[:lineOffset(text, count)]
	if next := p.startLine + count; len(p.Text) < len(text) && (r.EndLine == 0 || next <= r.EndLine) {
		p.NextStartLine = next
	}

	skip := characterStart(p.Text, int(min(r.StartByte, int64(lineOffset(p.Text, 1)))))
	if skip > 0 && p.Text[skip-1] == '\n' {
		p.startLine++
	} else {
		p.startByte = int64(skip)
	}
	p.Text = p.Text[skip:]
	return p
}

// lineOffset returns where text goes on after its first n lines.
func lineOffset(text string, n int64) (offset int) {
	for ; n > 0; n-- {
		i := strings.IndexByte(text[offset:], '\n')
		if i < 0 {
			return len(text)
		}
		offset += i + 1
	}
	return offset
}

// characterStart returns the start of the character that holds byte i.
func characterStart(text string, i int) int {
	for i > 0 && i < len(text) && !utf8.RuneStart(text[i]) {
		i--
	}
	return i
}

// Prefix returns as much of the start of text as fits in limit bytes, ending
// between two characters.
func Prefix(text string, limit int) string {
	return text[:characterStart(text, min(limit, len(text)))]
}

// Within returns the piece, shortened to at most limit bytes that take at most
// room of a result. It ends at the end of a line, unless not even one line fits.
func (p Piece) Within(limit, room int) Piece {
	fitting := Fit(Prefix(p.Text, limit), room)
	if len(fitting) == len(p.Text) {
		return p
	}
	p.Text = fitting
	if end := strings.LastIndexByte(p.Text, '\n'); end >= 0 {
		p.Text = p.Text[:end+1]
		p.NextStartLine = p.startLine + int64(strings.Count(p.Text, "\n"))
	} else {
		p.NextStartLine, p.NextStartByte = p.startLine, p.startByte+int64(len(p.Text))
	}
	return p
}

// Share divides a budget among texts of the given sizes: the small get all that
// they need, and the large split the rest evenly.
func Share(sizes []int, budget int) []int {
	order := make([]int, len(sizes))
	for i := range order {
		order[i] = i
	}
	slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(sizes[a], sizes[b]) })
	shares := make([]int, len(sizes))
	for served, i := range order {
		shares[i] = min(sizes[i], budget/(len(order)-served))
		budget -= shares[i]
	}
	return shares
}
