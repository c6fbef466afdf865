// Package suggest finds the valid name that a mistyped one was meant to be.
package suggest

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/agnivade/levenshtein"
)

const (
	// maxLength bounds the work that a caller's text can cause.
	maxLength = 100
	// minStem is the shortest name that is taken for the start of a longer one.
	minStem = 4
	// swap is the distance of two letters that have changed places.
	swap = 2
)

// Closest returns the candidate most like name, ignoring case, or "" if none is
// much like it. A far-fetched guess is worse than none, since a model follows it.
func Closest(name string, candidates []string) (closest string) {
	name = strings.ToLower(name[:min(len(name), maxLength)])
	least := math.MaxInt
	for _, candidate := range candidates {
		if d, near := distance(name, strings.ToLower(candidate)); near && d < least {
			closest, least = candidate, d
		}
	}
	return closest
}

// distance counts the edits between two names. They are near if these are few
// for their length or only swap letters, or if one name starts the other.
func distance(a, b string) (edits int, near bool) {
	if len(a) > len(b) {
		a, b = b, a
	}
	edits = levenshtein.ComputeDistance(a, b)
	return edits, edits <= (len(b)+1)/4 ||
		edits == swap && slices.Equal(letters(a), letters(b)) ||
		len(a) >= minStem && strings.HasPrefix(b, a)
}

func letters(name string) []rune { return slices.Sorted(slices.Values([]rune(name))) }

// Hint returns `; did you mean "x"?`, to end a message with, or "" if no
// candidate is much like name.
func Hint(name string, candidates []string) string {
	if closest := Closest(name, candidates); closest != "" {
		return fmt.Sprintf("; did you mean %q?", closest)
	}
	return ""
}
