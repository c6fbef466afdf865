// Package suggest finds the valid name that a mistyped one was meant to be.
package suggest

import (
	"fmt"
	"strings"

	"github.com/agnivade/levenshtein"
)

// maxLength bounds the work that a caller's text can cause.
const maxLength = 100

// Nearest returns the candidate most like name, ignoring case, or "" if there
// are no candidates.
func Nearest(name string, candidates []string) string {
	name = strings.ToLower(name[:min(len(name), maxLength)])
	nearest, least := "", 0
	for _, candidate := range candidates {
		distance := levenshtein.ComputeDistance(name, strings.ToLower(candidate))
		if nearest == "" || distance < least {
			nearest, least = candidate, distance
		}
	}
	return nearest
}

// Hint returns `; did you mean "x"?`, to end a message with, or "" if there
// are no candidates.
func Hint(name string, candidates []string) string {
	if nearest := Nearest(name, candidates); nearest != "" {
		return fmt.Sprintf("; did you mean %q?", nearest)
	}
	return ""
}
