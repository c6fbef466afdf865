package network

import (
	"fmt"
	"net/http"
	"regexp"
	"slices"
	"strings"
	"time"
)

// An Exchange is a request and its reply.
type Exchange struct {
	Method, Path string
	Start, End   time.Time
	// Bytes counts both bodies.
	Bytes int
}

// prices are Origin's, for routes that cost other than 1 to read or 5 to write.
// git has a budget of its own.
var prices = []struct {
	route  *regexp.Regexp
	points int
}{
	{regexp.MustCompile(`^\w+ /git/|/rate_limit$`), 0},
	{regexp.MustCompile(`:batchGet$|/access_tokens$`), 1},
	{regexp.MustCompile(`^GET /v1/origin/repos/[^/]+/[^/]+/(commits/[^/]+|(commits|compare|pulls)/[^/]+/files)$`), 5},
	{regexp.MustCompile(`:createFromFiles$|/pulls/\d+/(merge|mergeability)$`), 10},
}

// Points returns what the request takes from its caller's rate limit.
func (e Exchange) Points() int {
	for _, price := range prices {
		if price.route.MatchString(e.Method + " " + e.Path) {
			return price.points
		}
	}
	if e.Method == http.MethodGet {
		return 1
	}
	return 5
}

// Traffic is exchanges, in the order in which they started.
type Traffic []Exchange

// String gives each request a line, with when it started and ended.
func (t Traffic) String() string {
	var text strings.Builder
	for _, e := range t {
		fmt.Fprintf(&text, "%5d–%d ms  %s %s  %d bytes\n", e.Start.Sub(t[0].Start).Milliseconds(), e.End.Sub(t[0].Start).Milliseconds(), e.Method, e.Path, e.Bytes)
	}
	return text.String()
}

// Points returns what all the requests cost.
func (t Traffic) Points() (points int) {
	for _, exchange := range t {
		points += exchange.Points()
	}
	return points
}

// Trips returns the most requests of which each started after the last had ended.
func (t Traffic) Trips() (trips int) {
	var last time.Time
	for _, exchange := range slices.SortedFunc(slices.Values(t), func(a, b Exchange) int { return a.End.Compare(b.End) }) {
		if exchange.Start.After(last) {
			trips, last = trips+1, exchange.End
		}
	}
	return trips
}
