package harness

import (
	"fmt"
	"strings"
	"testing"
)

// Has checks that the call succeeded, with a result that fits the pattern, as in [Match].
func (r *Result) Has(pattern string, values ...any) *Result {
	r.t.Helper()
	if problem := mismatch(r.t, r.OK().Text, pattern, values); problem != "" {
		r.t.Errorf("%s: %s", problem, r)
	}
	return r
}

// Match checks JSON text against a pattern, which is JSON with a %v for each
// of values. An object may have more members than the pattern's, but none that
// the pattern gives as null. Lists must be equally long. A string that starts
// with ~ matches any that holds the rest.
func Match(t testing.TB, text, pattern string, values ...any) {
	t.Helper()
	if problem := mismatch(t, text, pattern, values); problem != "" {
		t.Errorf("%s in %.1500s", problem, text)
	}
}

func mismatch(t testing.TB, text, pattern string, values []any) string {
	t.Helper()
	encoded := make([]any, len(values))
	for i, value := range values {
		encoded[i] = string(encode(value))
	}
	return compare("$", Decode[any](t, text), Decode[any](t, fmt.Sprintf(pattern, encoded...)))
}

func compare(at string, got, want any) (problems string) {
	switch want := want.(type) {
	case map[string]any:
		if got, ok := got.(map[string]any); ok {
			for name := range want {
				problems += compare(at+"."+name, got[name], want[name])
			}
			return problems
		}
	case []any:
		if got, ok := got.([]any); ok && len(got) == len(want) {
			for i := range want {
				problems += compare(fmt.Sprintf("%s[%d]", at, i), got[i], want[i])
			}
			return problems
		}
	case string:
		part, loose := strings.CutPrefix(want, "~")
		if got, ok := got.(string); ok && (got == want || loose && strings.Contains(got, part)) {
			return ""
		}
	default:
		if got == want {
			return ""
		}
	}
	return fmt.Sprintf("%s is %.300s, want %.300s; ", at, encode(got), encode(want))
}
