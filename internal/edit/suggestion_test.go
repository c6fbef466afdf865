package edit

import "testing"

func TestSuggestedText(t *testing.T) {
	for comment, want := range map[string]string{
		"Try:\r\n```suggestion\r\n\ta\r\n\r\nb\r\n```\r\nThanks": "\ta\n\nb\n",
		"```suggestion\n```":                                  "",
		"````suggestion\n```go\n```\n````":                    "```go\n```\n",
		"> ```suggestion\n> old\n> ```\n\n~~~suggestion\nnew": "new\n",
		"- one\n  ```suggestion\n    x\n  ```\n":              "  x\n",
	} {
		if got, err := SuggestedText(comment); err != nil || got != want {
			t.Errorf("%q: got %q, %v; want %q", comment, got, err, want)
		}
	}
	for comment, reason := range map[string]string{
		"```go\nx\n```":                                  "no ```suggestion",
		"````\n```suggestion\nx\n```\n````":              "no ```suggestion",
		"```suggestion\na\n```\n```suggestion\nb\n```\n": "2 suggestions",
	} {
		_, err := SuggestedText(comment)
		wantError(t, err, reason)
	}
}

func TestASuggestionFollowsItsLines(t *testing.T) {
	const reviewed = "a\nb\nc\nd"
	on := func(start, end int, text string) Suggestion { return Suggestion{"f", reviewed, start, end, text} }
	for _, c := range []struct {
		now          string
		suggestions  []Suggestion
		want, reason string
	}{
		{now: reviewed, suggestions: []Suggestion{on(2, 3, "")}, want: "a\nd"},
		{now: reviewed, suggestions: []Suggestion{on(1, 0, "1\n2\n"), on(2, 0, "B\n"), on(4, 4, "D\n")}, want: "1\n2\nB\nc\nD"},
		{now: bom + "new\r\na\r\nb\r\nc\r\nd", suggestions: []Suggestion{on(2, 0, "x\ny\n")}, want: bom + "new\r\na\r\nx\r\ny\r\nc\r\nd"},
		{now: "a\nb\nnew\nc\nd", suggestions: []Suggestion{on(2, 3, "x\n")}, reason: "have changed"},
		{now: reviewed, suggestions: []Suggestion{on(2, 3, "x\n"), on(3, 0, "y\n")}, reason: "suggestions[1] (f): its lines have changed"},
		{now: "a\nb\nx\nc\nd", suggestions: []Suggestion{on(2, 0, "b\nx\n")}, reason: "already"},
		{now: "a\nB\nb\nc\nb\nd", suggestions: []Suggestion{on(2, 0, "x\n")}, reason: "others like them"},
		{now: "b\na\nb\nc\nd", suggestions: []Suggestion{on(2, 0, "x\n")}, want: "b\na\nx\nc\nd"},
		{now: reviewed, suggestions: []Suggestion{on(5, 0, "")}, reason: "no line 5"},
	} {
		got, _, err := files{"f": c.now}.commit(Request{Suggestions: c.suggestions})
		if c.reason != "" {
			wantError(t, err, c.reason)
		} else if got["f"] != c.want {
			t.Errorf("%v: got %q, %v; want %q", c.suggestions, got["f"], err, c.want)
		}
	}
}
