package edit

import (
	"bytes"
	"errors"
	"fmt"
	"strings"

	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/parser"
	"github.com/yuin/goldmark/text"
)

// A Suggestion is a reviewer's new text for some lines of a file.
type Suggestion struct {
	Path string
	// Reviewed is the file as the reviewer saw it, and the lines are its, from 1.
	Reviewed           string
	StartLine, EndLine int
	// Text is whole lines, or empty to remove them.
	Text string
}

// SuggestedText returns the content of a comment's one code block that is marked
// "suggestion". One that the comment only quotes does not count.
func SuggestedText(comment string) (string, error) {
	source := []byte(toLF(comment))
	document := parser.NewParser(parser.WithBlockParsers(parser.DefaultBlockParsers()...)).Parse(text.NewReader(source))
	var blocks []string
	_ = ast.Walk(document, func(node ast.Node, entering bool) (ast.WalkStatus, error) { // It returns no error.
		if block, ok := node.(*ast.FencedCodeBlock); ok && entering && string(block.Language(source)) == "suggestion" {
			blocks = append(blocks, string(block.Lines().Value(source)))
		}
		if node.Kind() == ast.KindBlockquote {
			return ast.WalkSkipChildren, nil
		}
		return ast.WalkContinue, nil
	})
	switch len(blocks) {
	case 0:
		return "", errors.New("the comment has no ```suggestion block")
	case 1:
		return blocks[0], nil
	}
	return "", fmt.Errorf("the comment has %d suggestions; make the one that you choose with replacements", len(blocks))
}

// apply makes the suggestion in the file as it is now, wherever its lines have moved.
func (s Suggestion) apply(data string) (string, error) {
	reviewed, _, err := decode(s.Reviewed)
	if err != nil {
		return "", err
	}
	current, f, err := decode(data)
	if err == nil {
		err = f.accept(s.Text)
	}
	if err != nil {
		return "", err
	}
	then, now, lines := Lines(toLF(reviewed)), Lines(toLF(current)), Lines(current)
	start, end := s.StartLine-1, max(s.StartLine, s.EndLine)
	if start < 0 || end > len(then) {
		return "", fmt.Errorf("the file that was reviewed has no line %d", end)
	}
	// A diff may pair lines with any copy of them, so those are known only by their neighbours.
	margin := 0
	if isRepeated(then, then[start:end]) || isRepeated(now, then[start:end]) {
		margin = 1
	}
	shift, intact := Shift(Compare(then, now), start-margin, end+margin)
	if !intact {
		return "", errors.New("its lines have changed since the comment was made, or cannot be told from others like them; read them, and use replacements")
	}
	before, after := strings.Join(lines[:start+shift], ""), strings.Join(lines[end+shift:], "")
	old, suggested := current[len(before):len(current)-len(after)], s.Text
	if !strings.HasSuffix(old, "\n") {
		suggested = strings.TrimSuffix(suggested, "\n")
	}
	// One that only adds lines leaves its own as they were.
	if strings.Contains(suggested, toLF(old)) && strings.Count(toLF(current), suggested) > strings.Count(toLF(reviewed), suggested) {
		return "", errors.New("the file already has the suggested text")
	}
	return f.encode(before + keepEndings(old, suggested, endingAt(current, len(before))) + after)
}

// isRepeated reports whether a file has a run of lines more than once.
func isRepeated(file, run []string) bool {
	text, _ := searchable(file)
	wanted, _ := searchable(run)
	first := bytes.Index(text, wanted)
	return first >= 0 && bytes.Contains(text[first+1:], wanted)
}
