package rest

import (
	"cmp"
	"net/url"
	"slices"
	"strings"
	"time"

	"origin-mcp/internal/sandbox/forge"
	"origin-mcp/internal/sandbox/status"
)

// filters returns the query's values that the operation knows, apart from paging.
func (c *call) filters() url.Values {
	filters := url.Values{}
	for name, values := range c.query {
		values = forge.Filter(values, func(v string) bool { return v != "" })
		known := c.route.Operation.Parameters.GetByInAndName("query", name) != nil
		paging := name == "pageSize" || name == "pageToken"
		if known && !paging && len(values) > 0 {
			filters[name] = slices.Compact(slices.Sorted(slices.Values(values)))
		}
	}
	return filters
}

// oneOf reads a query value that must be among those allowed. The first is the default.
func (c *call) oneOf(name string, allowed ...string) (string, error) {
	value := cmp.Or(c.query.Get(name), allowed[0])
	if !slices.Contains(allowed, value) {
		return "", status.Invalid(name, "must be one of %s", strings.TrimPrefix(strings.Join(allowed, ", "), ", "))
	}
	return value, nil
}

// period is a range of time, ends included. An end that is zero is open.
type period struct{ since, until time.Time }

func parsePeriod(query url.Values, since, until string) (p period, err error) {
	parse := func(name string) (t time.Time, err error) {
		if value := query.Get(name); value != "" {
			if t, err = time.Parse(time.RFC3339, value); err != nil {
				err = status.Invalid(name, "must be an RFC 3339 time, such as 2026-08-01T00:00:00Z")
			}
		}
		return t, err
	}
	if p.since, err = parse(since); err == nil {
		p.until, err = parse(until)
	}
	return p, err
}

func (p period) holds(t time.Time) bool {
	return !t.Before(p.since) && (p.until.IsZero() || !t.After(p.until))
}
