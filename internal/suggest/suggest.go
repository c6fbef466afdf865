// Package suggest finds the valid name that a mistyped one was meant to be.
package suggest

import (
	"fmt"
	"strings"

	"github.com/agnivade/levenshtein"
)

const (
	// maxLength bounds the work that a caller's text can cause.
	maxLength = 100
	// minStem is the shortest name that is taken for the start of a longer one.
	minStem = 4
)

// Nearest returns the candidate most like name, ignoring case, or "" if there
// are no candidates.
func Nearest(name string, candidates []string) string {
	name = strings.ToLower(name[:min(len(name), maxLength)])
	nearest, least := "", 0
	for _, candidate := range candidates {
		distance := levenshtein.ComputeDistance(name, strings.ToLower(candidate))
		if len(name) >= minStem && strings.HasPrefix(strings.ToLower(candidate), name) {
			distance = min(distance, 2) // As near as a small typo.
		}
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
