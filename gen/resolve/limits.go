package resolve

import (
	"cmp"
	"math"
	"slices"
	"strconv"
	"unicode/utf8"

	"origin-mcp/gen/api"
	"origin-mcp/gen/manifest"
	"origin-mcp/gen/model"
)

// limits applies the options that narrow or change a value.
func (r *resolver) limits(p *model.Param, o manifest.ParamOptions) {
	r.enum(p, o)
	p.MinLength = r.size(o.MinLength, 0, p.MinLength)
	p.MaxLength = r.size(o.MaxLength, 1, p.MaxLength)
	p.MaxBytes = r.size(o.MaxBytes, 1, p.MaxBytes)
	p.MinItems = r.size(o.MinItems, 0, p.MinItems)
	p.MaxItems = r.size(o.MaxItems, 1, p.MaxItems)
	if o.Min.IsSet() {
		p.Min = &o.Min.Value
	}
	if o.Max.IsSet() {
		p.Max = &o.Max.Value
	}
	if o.Pattern.IsSet() {
		p.Pattern, p.Regexp = o.Pattern.Value, r.pattern(o.Pattern.Value, o.Pattern.Pos)
	}
	p.Clamp, p.Trim, p.TrimPrefix, p.Prepend = o.Clamp.Value, o.Trim.Value, o.TrimPrefix.Value, o.Prepend.Value

	checkRange := func(least, most int64, keys ...string) {
		if written := o.Keys.Among(keys...); written != nil && least > most {
			r.problems.Addf(written[0].Pos, "no value of %q is allowed: %s is %d, and %s is %d", p.Name, keys[0], least, keys[1], most)
		}
	}
	if p.Min != nil && p.Max != nil {
		checkRange(*p.Min, *p.Max, "min", "max")
	}
	checkRange(p.MinLength, cmp.Or(p.MaxLength, maxSize), "minLength", "maxLength")
	checkRange(p.MinLength, cmp.Or(p.MaxBytes, maxSize), "minLength", "maxBytes")
	checkRange(p.MinItems, cmp.Or(p.MaxItems, maxSize), "minItems", "maxItems")
}

// maxSize is the greatest length or count that is an int on every machine.
const maxSize = math.MaxInt32

// size returns a length or a count, or fallback if it is unwritten or a mistake.
func (r *resolver) size(written manifest.Int, least, fallback int64) int64 {
	if !written.IsSet() {
		return fallback
	}
	if written.Value < least || written.Value > maxSize {
		r.problems.Addf(written.Pos, "want a size from %d to %d, not %d", least, maxSize, written.Value)
		return fallback
	}
	return written.Value
}

// enum narrows a string to the values of enum or map, which the spec must allow.
func (r *resolver) enum(p *model.Param, o manifest.ParamOptions) {
	var offered []string
	for _, value := range o.Enum {
		r.literal(p, value)
		if slices.Contains(offered, value.Value) && value.IsSet() {
			r.problems.Addf(value.Pos, "the value %q is listed twice", value.Value)
		}
		offered = append(offered, value.Value)
	}
	for _, entry := range o.Map {
		r.literal(p, manifest.Scalar{Text: entry.Value, Type: string(api.String)})
		offered = append(offered, entry.Key.Value)
	}
	if offered != nil {
		p.Enum = offered
	}
	p.Table = r.table(p.Name, o.Map, "")
}

// literal checks a value from the manifest against the parameter's type and
// limits. It returns nil if the value was not written.
func (r *resolver) literal(p *model.Param, value manifest.Scalar) *manifest.Scalar {
	if !value.IsSet() {
		return nil
	}
	switch kind := p.Type.Innermost().Kind; {
	case kind == api.Number && value.Type == string(api.Integer):
	case kind == api.String && value.Type != string(kind):
		r.problems.Addf(value.Pos, "%q takes type %s, but %s has type %s; put it in quotes", p.Name, p.Type, value.Value, value.Type)
	case value.Type != string(kind):
		r.problems.Addf(value.Pos, "%q takes type %s, but %q has type %s", p.Name, p.Type, value.Value, value.Type)
	case p.Enum != nil && !slices.Contains(p.Enum, value.Value):
		r.problems.UnknownIn(value.Pos, "value", value.Value, "the enum of "+p.Name, p.Enum)
	case p.Enum == nil && !allows(p, value):
		r.problems.Addf(value.Pos, "%q is outside the limits of %q", value.Value, p.Name)
	}
	return &value
}

// allows reports whether a value of the right type is within the limits.
func allows(p *model.Param, value manifest.Scalar) bool {
	switch api.Kind(value.Type) {
	case api.Integer:
		n, _ := strconv.ParseInt(value.Value, 10, 64) // The manifest wrote it.
		return (p.Min == nil || n >= *p.Min) && (p.Max == nil || n <= *p.Max)
	case api.String:
		length := int64(utf8.RuneCountInString(value.Value))
		tooLong := length > cmp.Or(p.MaxLength, maxSize) || int64(len(value.Value)) > cmp.Or(p.MaxBytes, maxSize)
		return length >= p.MinLength && !tooLong && matches(p, value.Value)
	}
	return true
}

func matches(p *model.Param, text string) bool { return p.Regexp == nil || p.Regexp.MatchString(text) }
