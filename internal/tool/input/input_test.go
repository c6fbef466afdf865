package input_test

import (
	"fmt"
	"math/big"
	"regexp"
	"strings"
	"testing"

	"github.com/go-faster/jx"

	"origin-mcp/internal/tool/input"
)

// A reader reads as generated code does, and spells what it has read.
type reader struct {
	read func(*input.Object) any
	got  string
}

func (r *reader) Read(in *input.Object) { r.got = fmt.Sprint(r.read(in)) }

func parse(arguments string, read func(*input.Object) any) string {
	r := &reader{read: read}
	if err := input.Parse([]byte(arguments), r); err != nil {
		return strings.TrimPrefix(err.Error(), "invalid arguments: ")
	}
	return r.got
}

func TestValuesAreJudgedNotTheirSpelling(t *testing.T) {
	from := func(least int64) input.Integer { return input.Integer{Min: &least} }
	users := input.List[string]{Of: input.String{}}
	for name, c := range map[string]struct {
		read func(*input.Object) any
		want map[string]string
	}{
		"zero is allowed": {
			func(in *input.Object) any { return input.Default(in, "a", from(0), 3) },
			map[string]string{`0`: "0", `"0"`: "0", `0.0`: "0", `-0`: "0", `0e9`: "0", `""`: "3", `null`: "3"},
		},
		"zero is a filler": {
			func(in *input.Object) any { return input.Default(in, "a", from(1), 3) },
			map[string]string{`0`: "3", `" 0 "`: "3", `0.0`: "3", `[ ]`: "3", `-1`: "a: must be at least 1, not -1"},
		},
		"text is text": {
			func(in *input.Object) any {
				return input.Default(in, "a", input.String{Pattern: regexp.MustCompile(`^f+$`)}, "default")
			},
			map[string]string{`""`: "default", `0`: "default", `"0"`: `a: must match ^f+$, which "0" does not`, `"[]"`: `a: must match ^f+$, which "[]" does not`},
		},
		"integers": {
			func(in *input.Object) any { return input.Required(in, "a", input.Integer{}) },
			map[string]string{
				`2.1e7`: "21000000", `"2.1E+7"`: "21000000", `1200e-2`: "12", `9007199254740993.0`: "9007199254740993",
				`1.5e0`: "a: must be an integer, not 1.5e0", `1e-99999999999`: "a: must be an integer, not 1e-99999999999",
				`1e99999999999`: "a: must be an integer that fits in 64 bits, not 1e99999999999",
			},
		},
		"clamped": {
			func(in *input.Object) any {
				return input.Required(in, "a", input.Integer{Max: new(int64(100)), Clamp: true})
			},
			map[string]string{`1e3`: "100", `1e30`: "100"},
		},
		"an empty list is no choice": {
			func(in *input.Object) any { defer in.AtLeastOne("a", "b"); return input.Optional(in, "a", users) },
			map[string]string{`[ ]`: "arguments: give at least one of a, b", `"[\n]"`: "arguments: give at least one of a, b", `["0"]`: "[0]"},
		},
		"an allowed zero is a choice": {
			func(in *input.Object) any { defer in.ExactlyOne("a", "b"); return input.Optional(in, "a", from(0)) },
			map[string]string{`0`: "0"},
		},
		"what another view ignores": {
			func(in *input.Object) any {
				defer in.OnlyIn("b", "this", "that")
				defer in.OnlyIn("a", "this", "that")
				return fmt.Sprint(input.Optional(in, "a", from(0)), input.Optional(in, "b", input.Boolean{}))
			},
			map[string]string{`0.0, "b": false`: "0 false", `1`: "a: applies only with view that", `0, "b": "true"`: "b: applies only with view that"},
		},
		"aliases": {
			func(in *input.Object) any { in.Alias("b", "a"); return input.Required(in, "a", from(1)) },
			map[string]string{`12, "b": "1.2e1"`: "12", `"0", "b": 5`: "5", `12, "b": 120`: "a: a gives 12 but b gives 120; give only one"},
		},
	} {
		for value, want := range c.want {
			if got := parse(`{"a": `+value+` }`, c.read); got != want {
				t.Errorf("%s: %s gives %q, want %q", name, value, got, want)
			}
		}
	}
}

// FuzzIntegers compares the reading of numbers with math/big's.
func FuzzIntegers(f *testing.F) {
	for _, seed := range []string{"0", "-0.0", "2.1e7", "10e-1", "0.05E2", "-9223372036854775808", "9223372036854775808", "1e19"} {
		f.Add(seed)
	}
	hugeExponent := regexp.MustCompile(`[eE][+-]?\d{4}`)
	f.Fuzz(func(t *testing.T, number string) {
		if !jx.Valid([]byte(number)) || jx.Raw(number).Type() != jx.Number || hugeExponent.MatchString(number) {
			t.Skip()
		}
		exact, _ := new(big.Rat).SetString(strings.TrimSpace(number))
		got := parse(`{"a":`+number+`}`, func(in *input.Object) any { return input.Required(in, "a", input.Integer{}) })
		if fits := exact.IsInt() && exact.Num().IsInt64(); fits && got != exact.RatString() || !fits && !strings.HasPrefix(got, "a: must be") {
			t.Errorf("%s gives %s", number, got)
		}
	})
}
