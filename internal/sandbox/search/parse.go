package search

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"unicode/utf16"

	"origin-mcp/internal/sandbox/forge"
	"origin-mcp/internal/sandbox/status"
)

type predicate func(*forge.Pull) bool

func always(*forge.Pull) bool { return true }

// query is a parser, and what it has found.
type query struct {
	forge    *forge.Forge
	caller   *forge.Caller
	source   string
	tokens   []token
	problems []status.Violation

	matches predicate
	places  []place
	words   []string
	fields  []string // that words are sought in
	order   *Order
}

// token is a parenthesis, an operator, a word or a qualifier, and its place in the source.
type token struct {
	text       string
	start, end int
}

var (
	tokenPattern     = regexp.MustCompile(`[()]|(?:"[^"]*"?|[^\s()"])+`)
	qualifierPattern = regexp.MustCompile(`(?s)^([A-Za-z][A-Za-z-]*):(.*)$`)
)

func units(s string) int { return len(utf16.Encode([]rune(s))) }

func parse(f *forge.Forge, c *forge.Caller, source string) (*query, error) {
	q := &query{forge: f, caller: c, source: source, matches: always}
	for _, at := range tokenPattern.FindAllStringIndex(source, -1) {
		t := token{source[at[0]:at[1]], at[0], at[1]}
		q.tokens = append(q.tokens, t)
		if strings.Count(t.text, `"`)%2 == 1 {
			q.refuse(t, "a quote is not closed")
		}
	}
	if len(q.problems) == 0 && len(q.tokens) > 0 {
		q.matches = q.alternatives(false)
		if len(q.tokens) > 0 {
			q.refuse(q.tokens[0], "a parenthesis is out of place")
		}
	}
	if len(q.problems) > 0 {
		return nil, status.BadRequest(q.problems...)
	}
	return q, nil
}

func (q *query) refuse(t token, problem string) {
	description := fmt.Sprintf("%s (at %d-%d)", problem, units(q.source[:t.start]), units(q.source[:t.end]))
	q.problems = append(q.problems, status.Violation{Field: "q", Description: description})
}

// peek returns the next token, which is empty at the end.
func (q *query) peek() token {
	if len(q.tokens) == 0 {
		return token{"", len(q.source), len(q.source)}
	}
	return q.tokens[0]
}

func (q *query) accept(text string) bool {
	if q.peek().text != text {
		return false
	}
	q.tokens = q.tokens[1:]
	return true
}

func (q *query) atGroupEnd() bool { return slices.Contains([]string{"", ")", "OR"}, q.peek().text) }

// alternatives parses groups joined by OR. negated says that they stand under a NOT.
func (q *query) alternatives(negated bool) predicate {
	groups := []predicate{q.group(negated)}
	for q.accept("OR") {
		groups = append(groups, q.group(negated))
	}
	return func(p *forge.Pull) bool {
		return slices.ContainsFunc(groups, func(group predicate) bool { return group(p) })
	}
}

// group parses terms that must all match, except that of its places any one will do.
func (q *query) group(negated bool) predicate {
	var places []place
	terms := []predicate{q.term(negated, &places)}
	for q.accept("AND") || !q.atGroupEnd() {
		terms = append(terms, q.term(negated, &places))
	}
	if !negated {
		q.places = append(q.places, places...)
	}
	return func(p *forge.Pull) bool {
		return (len(places) == 0 || inAny(places, p.Repo)) && !slices.ContainsFunc(terms, func(term predicate) bool { return !term(p) })
	}
}

// term parses one term. If it names a place, it adds that to places instead.
func (q *query) term(negated bool, places *[]place) predicate {
	t := q.peek()
	switch {
	case q.atGroupEnd() || t.text == "AND":
		q.refuse(t, "a word or a qualifier is missing")
		q.tokens = nil
		return always
	case q.accept("("):
		inner := q.alternatives(negated)
		if !q.accept(")") {
			q.refuse(t, "a parenthesis is not closed")
		}
		return inner
	case q.accept("NOT"), q.accept("-"):
		return q.negation(negated)
	case strings.HasPrefix(t.text, "-"):
		q.tokens[0].text = t.text[1:]
		return q.negation(negated)
	}
	q.accept(t.text)
	parts := qualifierPattern.FindStringSubmatch(t.text)
	if parts == nil {
		return q.word(unquote(t.text))
	}
	matches, err := q.qualifier(strings.ToLower(parts[1]), parts[2], places)
	if err != nil {
		q.refuse(t, fmt.Sprintf("%s: %v", t.text, err))
	}
	return matches
}

func (q *query) negation(negated bool) predicate {
	var excluded []place
	inner := q.term(!negated, &excluded)
	return func(p *forge.Pull) bool { return !inner(p) || len(excluded) > 0 && !inAny(excluded, p.Repo) }
}

func unquote(s string) string { return strings.ReplaceAll(s, `"`, "") }
