package tool

import (
	"slices"
	"strings"
)

// Covers reports whether the held scopes grant one; write implies read.
func Covers(held []string, scope string) bool {
	subject, reads := strings.CutSuffix(scope, ":read")
	return slices.Contains(held, scope) || reads && slices.Contains(held, subject+":write")
}
