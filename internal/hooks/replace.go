package hooks

import (
	"strings"

	"origin-mcp/generated/tools"
	"origin-mcp/internal/fault"
)

// replaceAll applies replacements in order. Each must match exactly once.
func replaceAll(text string, replacements []tools.ReplacementArg) (string, error) {
	for i, r := range replacements {
		oldText, newText := matchEndings(text, r.OldText, r.NewText)
		at := strings.Index(text, oldText)
		if at < 0 {
			return "", fault.New(fault.InvalidArgument, "replacements[%d].oldText, %.80q, is not in the file at expectedHeadSha; copy it exactly, spaces and all", i, r.OldText)
		}
		// From the next byte, so that overlapping matches count.
		if again := strings.Index(text[at+1:], oldText); again >= 0 {
			return "", fault.New(fault.InvalidArgument, "replacements[%d].oldText, %.80q, matches more than once, first on lines %d and %d; add the text around it",
				i, r.OldText, lineAt(text, at), lineAt(text, at+1+again))
		}
		text = text[:at] + newText + text[at+len(oldText):]
	}
	return text, nil
}

func lineAt(text string, offset int) int { return strings.Count(text[:offset], "\n") + 1 }

// matchEndings gives a replacement the file's line endings, since models write
// bare newlines whatever they read. In a file with both kinds, an exact match
// comes first, and new lines end as the line that they are put in does.
func matchEndings(text, oldText, newText string) (string, string) {
	crlf := strings.Count(text, "\r\n")
	at := strings.Index(text, oldText)
	switch {
	case crlf == 0:
	case at < 0 || crlf == strings.Count(text, "\n"):
		return withCRLF(oldText), withCRLF(newText)
	case !strings.Contains(oldText, "\n"):
		if line, _, _ := strings.Cut(text[at:], "\n"); strings.HasSuffix(line, "\r") {
			return oldText, withCRLF(newText)
		}
	}
	return oldText, newText
}

func withCRLF(text string) string {
	return strings.ReplaceAll(strings.ReplaceAll(text, "\r\n", "\n"), "\n", "\r\n")
}
