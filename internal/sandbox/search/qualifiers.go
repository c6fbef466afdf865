package search

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"origin-mcp/internal/sandbox/forge"
)

var errUnsupported = errors.New("this qualifier is not supported")

// fixed holds the qualifiers whose values are a closed set.
var fixed = map[string]predicate{
	"is:pr":                    always,
	"type:pr":                  always,
	"is:open":                  (*forge.Pull).IsOpen,
	"state:open":               (*forge.Pull).IsOpen,
	"is:closed":                isClosed,
	"state:closed":             isClosed,
	"is:merged":                func(p *forge.Pull) bool { return p.Merged },
	"is:unmerged":              func(p *forge.Pull) bool { return !p.Merged },
	"is:draft":                 isDraft,
	"draft:true":               isDraft,
	"draft:false":              func(p *forge.Pull) bool { return !p.Draft },
	"no:label":                 func(p *forge.Pull) bool { return len(p.Labels()) == 0 },
	"review:none":              func(p *forge.Pull) bool { return len(p.Reviews) == 0 },
	"review:approved":          func(p *forge.Pull) bool { return len(p.Standing(forge.Approve)) > 0 && !changesRequested(p) },
	"review:changes_requested": changesRequested,
	"status:success":           func(p *forge.Pull) bool { return rollup(p) == "success" },
	"status:pending":           func(p *forge.Pull) bool { return rollup(p) == "pending" },
	"status:failure":           func(p *forge.Pull) bool { return rollup(p) == "failure" },
}

func isClosed(p *forge.Pull) bool         { return !p.IsOpen() }
func isDraft(p *forge.Pull) bool          { return p.Draft }
func changesRequested(p *forge.Pull) bool { return len(p.Standing(forge.RequestChanges)) > 0 }

func rollup(p *forge.Pull) string {
	states := forge.Map(forge.RunsOf(p.Suites()), (*forge.CheckRun).State)
	switch {
	case slices.Contains(states, "failing"), slices.Contains(states, "action_required"):
		return "failure"
	case len(states) == 0, slices.Contains(states, "pending"):
		return "pending"
	}
	return "success"
}

// roles holds the qualifiers that name a person.
var roles = map[string]func(*forge.Pull, *forge.User) bool{
	"author":           wrote,
	"commenter":        commented,
	"reviewed-by":      reviewed,
	"review-requested": requested,
	"involves": func(p *forge.Pull, u *forge.User) bool {
		return wrote(p, u) || commented(p, u) || reviewed(p, u) || requested(p, u)
	},
}

func wrote(p *forge.Pull, u *forge.User) bool { return p.Author.ID() == u.ID }

func commented(p *forge.Pull, u *forge.User) bool {
	return slices.ContainsFunc(p.Comments, func(c *forge.Comment) bool { return c.Author.ID() == u.ID })
}

func reviewed(p *forge.Pull, u *forge.User) bool {
	return slices.ContainsFunc(p.Reviews, func(r *forge.Review) bool { return r.Author.ID() == u.ID })
}

func requested(p *forge.Pull, u *forge.User) bool {
	return slices.Contains(p.Requested.Users, u) || slices.ContainsFunc(p.Requested.Groups, func(g *forge.Group) bool { return g.Has(u) })
}

var times = map[string]func(*forge.Pull) time.Time{
	"created": func(p *forge.Pull) time.Time { return p.CreatedAt },
	"updated": func(p *forge.Pull) time.Time { return p.UpdatedAt },
	"closed":  func(p *forge.Pull) time.Time { return p.ClosedAt },
	"merged":  func(p *forge.Pull) time.Time { return p.MergedAt },
}

// texts holds what in: can name.
var texts = map[string]func(*forge.Pull) []string{
	"title": func(p *forge.Pull) []string { return []string{p.Title} },
	"body":  func(p *forge.Pull) []string { return []string{p.Body} },
	"comments": func(p *forge.Pull) []string {
		return forge.Map(p.Comments, func(c *forge.Comment) string { return c.Body })
	},
}

func (q *query) word(word string) predicate {
	q.words = append(q.words, word)
	return func(p *forge.Pull) bool {
		for field, text := range texts {
			if (len(q.fields) == 0 || slices.Contains(q.fields, field)) && contains(strings.Join(text(p), "\n"), word) {
				return true
			}
		}
		return false
	}
}

var listItem = regexp.MustCompile(`"[^"]*"|[^,"]+`)

// qualifier returns the test that name:raw stands for, or else notes what it
// says about the whole search.
func (q *query) qualifier(name, raw string, places *[]place) (predicate, error) {
	value := unquote(raw)
	if value == "" {
		return nil, errors.New("a value is missing")
	}
	if matches := fixed[name+":"+strings.ToLower(value)]; matches != nil {
		return matches, nil
	}
	if role := roles[name]; role != nil {
		user, err := q.person(value)
		return func(p *forge.Pull) bool { return role(p, user) }, err
	}
	if when := times[name]; when != nil {
		within, err := parseRange(value, parseDate)
		return func(p *forge.Pull) bool { return !when(p).IsZero() && within(when(p).Unix()) }, err
	}
	switch name {
	case "head":
		return func(p *forge.Pull) bool { return strings.HasPrefix(p.Head, value) }, nil
	case "base":
		return func(p *forge.Pull) bool { return p.Base == value }, nil
	case "comments":
		within, err := parseRange(value, parseCount)
		return func(p *forge.Pull) bool { return within(int64(len(p.Comments))) }, err
	case "label":
		anyOf := forge.Map(listItem.FindAllString(strings.ToLower(raw), -1), unquote)
		return func(p *forge.Pull) bool {
			return slices.ContainsFunc(p.Labels(), func(l *forge.Label) bool { return slices.Contains(anyOf, strings.ToLower(l.Name)) })
		}, nil
	}
	return always, q.setting(name, value, places)
}

func (q *query) setting(name, value string, places *[]place) error {
	switch name {
	case "org", "user":
		*places = append(*places, place{owner: value})
	case "repo":
		owner, repo, _ := strings.Cut(value, "/")
		if owner == "" || repo == "" {
			return errors.New("write the repository as OWNER/NAME")
		}
		*places = append(*places, place{owner, repo})
	case "in":
		q.fields = append(q.fields, strings.Split(value, ",")...)
		if slices.ContainsFunc(q.fields, func(field string) bool { return texts[field] == nil }) {
			return errUnsupported
		}
	case "sort":
		if q.order != nil {
			return errors.New("a query can have only one sort")
		}
		by, ascending := strings.CutSuffix(strings.TrimSuffix(value, "-desc"), "-asc")
		if q.order = (&Order{By: by, Ascending: ascending}); !q.order.Valid() {
			return errUnsupported
		}
	default:
		return errUnsupported
	}
	return nil
}

func (q *query) person(name string) (*forge.User, error) {
	if name == "@me" {
		return q.caller.User, nil
	}
	for _, user := range q.forge.Users {
		if user == q.forge.User(name) || strings.EqualFold(user.Handle, strings.TrimPrefix(name, "@")) {
			return user, nil
		}
	}
	return nil, errors.New("no such person")
}

// parseBound reads one end of a range, which may itself span from first to last, as a day does.
type parseBound func(string) (first, last int64, err error)

func parseCount(s string) (first, last int64, err error) {
	n, err := strconv.ParseInt(s, 10, 64)
	return n, n, err
}

func parseDate(s string) (first, last int64, err error) {
	if day, err := time.Parse(time.DateOnly, s); err == nil {
		return day.Unix(), day.AddDate(0, 0, 1).Unix() - 1, nil
	}
	t, err := time.Parse(time.RFC3339, s)
	return t.Unix(), t.Unix(), err
}

// parseRange reads x, >x, >=x, <x, <=x or x..y, where * is an open end.
func parseRange(s string, bound parseBound) (func(int64) bool, error) {
	if from, to, ok := strings.Cut(s, ".."); ok {
		above, aboveErr := parseRange(">="+from, bound)
		below, belowErr := parseRange("<="+to, bound)
		return func(n int64) bool { return above(n) && below(n) }, errors.Join(aboveErr, belowErr)
	}
	operand := strings.TrimLeft(s, "<>=")
	if operand == "*" {
		return func(int64) bool { return true }, nil
	}
	first, last, err := bound(operand)
	within := map[string]func(int64) bool{
		"":   func(n int64) bool { return first <= n && n <= last },
		">":  func(n int64) bool { return n > last },
		">=": func(n int64) bool { return n >= first },
		"<":  func(n int64) bool { return n < first },
		"<=": func(n int64) bool { return n <= last },
	}[strings.TrimSuffix(s, operand)]
	if err != nil || within == nil {
		return nil, fmt.Errorf("%q is not a valid value or range", s)
	}
	return within, nil
}
