package input

import (
	"errors"
	"math"
	"regexp"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/go-faster/jx"

	"origin-mcp/internal/wire"
)

// String is the rule for text. A limit of zero is no limit.
type String struct {
	// Enum lists the allowed values, which a caller may write in any case.
	Enum []string
	// Trim and TrimPrefix apply before the lengths are checked.
	Trim       bool
	TrimPrefix string
	// MinLength and MaxLength count characters.
	MinLength, MaxLength int
	MaxBytes             int
	Pattern              *regexp.Regexp
}

func (String) kind() jx.Type { return jx.String }

func (r String) want() string {
	if r.Enum != nil {
		return "one of " + strings.Join(r.Enum, ", ")
	}
	return "a string"
}

func (r String) parse(v Value) string {
	if v.raw.Type() != jx.String {
		v.mistyped(r.want())
		return ""
	}
	text := string(unquoted(v.raw))
	if r.Enum != nil {
		return r.choose(v, text)
	}
	if r.Trim {
		text = strings.TrimSpace(text)
	}
	if r.Pattern != nil && !r.Pattern.MatchString(text) {
		v.refuse("must match %s, which %s does not", r.Pattern, excerpt(v.raw))
	}
	text = strings.TrimPrefix(text, r.TrimPrefix)
	switch {
	case r.MinLength > 0 && text == "":
		v.refuse("must not be empty")
	case r.MinLength > 1 && utf8.RuneCountInString(text) < r.MinLength:
		v.refuse("must have at least %d characters", r.MinLength)
	case r.MaxLength > 0 && utf8.RuneCountInString(text) > r.MaxLength:
		v.refuse("must have at most %d characters, not %d", r.MaxLength, utf8.RuneCountInString(text))
	case r.MaxBytes > 0 && len(text) > r.MaxBytes:
		v.refuse("must have at most %d bytes of UTF-8, not %d", r.MaxBytes, len(text))
	}
	return text
}

func (r String) choose(v Value, text string) (choice string) {
	for _, allowed := range r.Enum {
		if allowed == text || choice == "" && strings.EqualFold(allowed, text) {
			choice = allowed
		}
	}
	if !strings.EqualFold(choice, text) || text == "" {
		v.mistyped(r.want())
	}
	return choice
}

// Integer is the rule for a whole number.
type Integer struct {
	Min, Max *int64
	// Clamp lowers a number above Max instead of refusing it.
	Clamp bool
}

func (Integer) kind() jx.Type { return jx.Number }

func (Integer) want() string { return "an integer" }

func (r Integer) parse(v Value) int64 {
	raw, ok := v.as(jx.Number, r.want())
	if !ok {
		return 0
	}
	n, err := decimalOf(raw).integer()
	switch {
	case errors.Is(err, strconv.ErrSyntax):
		v.mistyped(r.want())
	case r.Min != nil && n < *r.Min:
		v.refuse("must be at least %d, not %s", *r.Min, excerpt(raw))
	case r.Max != nil && n > *r.Max && r.Clamp:
		return *r.Max
	case r.Max != nil && n > *r.Max:
		v.refuse("must be at most %d, not %s", *r.Max, excerpt(raw))
	case err != nil:
		v.mistyped("an integer that fits in 64 bits")
	}
	return n
}

// Number is the rule for any number.
type Number struct{}

func (Number) kind() jx.Type { return jx.Number }

func (Number) want() string { return "a number" }

func (r Number) parse(v Value) float64 {
	raw, ok := v.as(jx.Number, r.want())
	if !ok {
		return 0
	}
	n, err := strconv.ParseFloat(string(raw), 64)
	if err != nil || math.IsInf(n, 0) {
		v.mistyped("a number within the range of a double")
	}
	return n
}

// Boolean is the rule for true or false.
type Boolean struct{}

func (Boolean) kind() jx.Type { return jx.Bool }

func (Boolean) want() string { return "true or false" }

func (r Boolean) parse(v Value) bool {
	raw, _ := v.as(jx.Bool, r.want())
	return string(raw) == "true"
}

// FreeForm is the rule for an object whose members only Origin can judge.
type FreeForm struct{}

func (FreeForm) kind() jx.Type { return jx.Object }

func (FreeForm) want() string { return "an object" }

func (r FreeForm) parse(v Value) wire.Raw {
	raw, _ := v.as(jx.Object, r.want())
	return wire.Compact(raw)
}

// Struct is the rule for an object with parameters of its own.
type Struct[T any, P interface {
	*T
	Reader
}] struct{}

func (Struct[T, P]) kind() jx.Type { return jx.Object }

func (Struct[T, P]) want() string { return "an object" }

func (Struct[T, P]) parse(v Value) (result T) {
	v.readInto(P(&result))
	return result
}

// List is the rule for an array. A MaxItems of zero is no limit.
type List[T any] struct {
	Of                 Rule[T]
	MinItems, MaxItems int
}

func (List[T]) kind() jx.Type { return jx.Array }

func (r List[T]) want() string { return "a list, each item " + r.Of.want() }

// parse returns an empty list as one that is not nil, since nil means absent.
func (r List[T]) parse(v Value) []T {
	raw, ok := v.as(jx.Array, r.want())
	if !ok {
		return nil
	}
	list := []T{}
	d := jx.DecodeBytes(raw)
	items, _ := d.ArrIter() // It was validated as it was cut out.
	for items.Next() && !v.hopeless() {
		if len(list) == r.MaxItems && r.MaxItems > 0 {
			v.refuse("must have at most %d items", r.MaxItems)
			return nil
		}
		d.Next() // Past any space, which Raw would keep.
		item, _ := d.Raw()
		list = append(list, r.Of.parse(Value{raw: item, parent: &v, index: len(list), problems: v.problems}))
	}
	if len(list) < r.MinItems {
		v.refuse("must have at least %d items", r.MinItems)
	}
	return list
}
