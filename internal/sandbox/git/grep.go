package git

import (
	"bytes"
	"regexp"
)

// Grep is a search of a commit's text files, line by line.
type Grep struct {
	Pattern       *regexp.Regexp
	WholeWord     bool
	Wanted        func(path string) bool
	Before, After int // lines of context
	Limit         int // of occurrences
}

// GrepLine is a line that matched, or one of its neighbours.
type GrepLine struct {
	Path       string `json:"path"`
	Number     int    `json:"lineNumber"`
	Line       string `json:"line"`
	Kind       string `json:"kind"`
	Submatches []Span `json:"submatches"`
}

// Span is a range of bytes in a line, end excluded.
type Span struct {
	Start int `json:"start"`
	End   int `json:"end"`
}

// binaryProbe is how far into a file git looks for a NUL.
const binaryProbe = 8000

// Grep searches a commit. It matches in Go, because Origin's patterns are not git's.
func (r *Repo) Grep(commit string, g Grep) (lines []GrepLine, limitHit bool, err error) {
	entries, err := r.Tree(commit, true)
	if err != nil {
		return nil, false, err
	}
	var paths, shas []string
	for _, e := range entries {
		if e.Type == "blob" && e.Mode != ModeSymlink && g.Wanted(e.Path) {
			paths, shas = append(paths, e.Path), append(shas, e.SHA)
		}
	}
	err = r.ReadEach(shas, func(i int, data []byte) bool {
		if len(data) > 0 && bytes.IndexByte(data[:min(len(data), binaryProbe)], 0) < 0 {
			lines = append(lines, g.file(paths[i], data)...)
		}
		return g.Limit > 0
	})
	return lines, g.Limit == 0, err
}

// file searches one file, and takes what it finds off the limit.
func (g *Grep) file(path string, data []byte) (found []GrepLine) {
	lines := bytes.Split(bytes.TrimSuffix(data, []byte("\n")), []byte("\n"))
	text := func(i int) []byte { return bytes.TrimSuffix(lines[i], []byte("\r")) }
	next, contextEnd := 0, 0 // the first line not yet given; where trailing context ends
	context := func(from, to int) {
		for next = max(next, from); next < to; next++ {
			found = append(found, GrepLine{path, next + 1, string(text(next)), "context", []Span{}})
		}
	}
	for i := 0; i < len(lines) && g.Limit > 0; i++ {
		spans := g.spans(text(i))
		if len(spans) == 0 {
			continue
		}
		context(next, min(contextEnd, i))
		context(i-g.Before, i)
		found = append(found, GrepLine{path, i + 1, string(text(i)), "match", spans})
		next, contextEnd = i+1, i+1+g.After
		g.Limit -= len(spans)
	}
	context(next, min(contextEnd, len(lines)))
	return found
}

var (
	endsInWord   = regexp.MustCompile(`[\pL\pN_]$`)
	startsInWord = regexp.MustCompile(`^[\pL\pN_]`)
)

func (g *Grep) spans(line []byte) (spans []Span) {
	for _, m := range g.Pattern.FindAllIndex(line, -1) {
		inWord := g.WholeWord && (endsInWord.Match(line[max(0, m[0]-4):m[0]]) || startsInWord.Match(line[m[1]:]))
		if !inWord && len(spans) < g.Limit {
			spans = append(spans, Span{m[0], m[1]})
		}
	}
	return spans
}
