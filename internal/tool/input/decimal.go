package input

import (
	"strconv"
	"strings"

	"github.com/go-faster/jx"
)

// A decimal is a JSON number's exact value, digits × 10^exponent, which is the
// same however the number is spelled. A float64 would round above 2^53.
type decimal struct {
	negative bool
	// digits has no zero at either end, so zero has none at all.
	digits   string
	exponent int64
}

func decimalOf(number jx.Raw) decimal {
	text, negative := strings.CutPrefix(strings.ToLower(string(number)), "-")
	mantissa, power, scaled := strings.Cut(text, "e")
	whole, fraction, _ := strings.Cut(mantissa, ".")
	padded := strings.TrimLeft(whole+fraction, "0")
	d := decimal{negative: negative, digits: strings.TrimRight(padded, "0")}
	if d.digits == "" {
		return decimal{}
	}
	if scaled {
		d.exponent, _ = strconv.ParseInt(power, 10, 32) // One out of range becomes the nearest.
	}
	d.exponent += int64(len(padded) - len(d.digits) - len(fraction))
	return d
}

// integer is like [strconv.ParseInt]: a fraction is a syntax error, and a number
// out of range comes back as the nearest, with its error.
func (d decimal) integer() (int64, error) {
	const int64Digits = 19
	switch {
	case d.digits == "":
		return 0, nil
	case d.exponent < 0:
		return 0, strconv.ErrSyntax
	}
	text := d.digits + strings.Repeat("0", int(min(d.exponent, int64Digits)))
	if d.negative {
		text = "-" + text
	}
	return strconv.ParseInt(text, 10, 64)
}
