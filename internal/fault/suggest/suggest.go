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
	// typo is the distance of a slip of the fingers.
	typo = 2
)

// Nearest returns the candidate most like name, ignoring case, or "" if there
// are no candidates.
func Nearest(name string, candidates []string) string {
	nearest, least := "", 0
	for _, candidate := range candidates {
		if d := distance(name, candidate); nearest == "" || d < least {
			nearest, least = candidate, d
		}
	}
	return nearest
}

func distance(name, candidate string) int {
	name, candidate = strings.ToLower(name[:min(len(name), maxLength)]), strings.ToLower(candidate)
	d := levenshtein.ComputeDistance(name, candidate)
	if len(name) >= minStem && strings.HasPrefix(candidate, name) {
		return min(d, typo)
	}
	return d
}

// Hint returns `; did you mean "x"?`, to end a message with, or "" if there
// are no candidates.
func Hint(name string, candidates []string) string {
	if nearest := Nearest(name, candidates); nearest != "" {
		return fmt.Sprintf("; did you mean %q?", nearest)
	}
	return ""
}

// CloseHint is [Hint] for a message that lists the candidates anyway. It is empty
// unless one resembles name, since a model would follow a far-fetched hint.
func CloseHint(name string, candidates []string) string {
	nearest := Nearest(name, candidates)
	if distance(name, nearest) > max(typo, len(nearest)/2) {
		return ""
	}
	return Hint(name, candidates)
}
