package report

import (
	"fmt"
	"math"
	"slices"
)

// A Series is one quantity, measured several times.
type Series []float64

// Median returns the middle value.
func (s Series) Median() float64 {
	sorted := slices.Sorted(slices.Values(s))
	return (sorted[(len(s)-1)/2] + sorted[len(s)/2]) / 2
}

// Percentile returns the least value that p percent of the series do not exceed.
func (s Series) Percentile(p float64) float64 {
	return slices.Sorted(slices.Values(s))[int(math.Ceil(p*float64(len(s))/100))-1]
}

// Over divides each value by the one that other has from the same round.
func (s Series) Over(other Series) Series {
	ratios := make(Series, len(s))
	for i := range s {
		ratios[i] = s[i] / other[i]
	}
	return ratios
}

// Spread returns the median, in the given unit, and the range.
func (s Series) Spread(unit string) string {
	return fmt.Sprintf("%s%s (%s–%s)", Number(s.Median()), unit, Number(slices.Min(s)), Number(slices.Max(s)))
}

// Number returns three significant digits, or all those before the point.
func Number(value float64) string {
	switch {
	case value >= 100:
		return fmt.Sprintf("%.0f", value)
	case value >= 10:
		return fmt.Sprintf("%.1f", value)
	}
	return fmt.Sprintf("%.2f", value)
}

// Times returns a ratio.
func Times(ratio float64) string { return Number(ratio) + "×" }

// KB returns a size in thousands of bytes.
func KB(bytes int) string { return Number(float64(bytes) / 1000) }
