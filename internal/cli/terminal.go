package cli

import (
	"fmt"
	"strings"
	"unicode"
)

// printable returns text with its control characters as JSON's escapes, so that
// what someone wrote on Origin cannot drive the reader's terminal. JSON keeps its
// meaning, since it can hold them only in strings.
func printable(text string) string {
	var out strings.Builder
	for _, r := range text {
		if unicode.IsControl(r) && r != '\n' && r != '\t' {
			fmt.Fprintf(&out, `\u%04x`, r)
		} else {
			out.WriteRune(r)
		}
	}
	return out.String()
}
