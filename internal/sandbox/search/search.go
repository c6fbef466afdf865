// Package search finds pull requests by a query in GitHub's search syntax.
package search

import (
	"cmp"
	"slices"
	"strings"

	"origin-mcp/internal/sandbox/forge"
	"origin-mcp/internal/sandbox/status"
)

const maxQuery = 1024 // UTF-16 code units

// Pulls returns the matches for q, in order. fallback names the repository to
// search if q names no place, and order, if not nil, overrides q's.
func Pulls(f *forge.Forge, c *forge.Caller, q, fallback string, order *Order) ([]*forge.Pull, error) {
	if units(q) > maxQuery {
		return nil, status.Invalid("q", "must be at most %d characters", maxQuery)
	}
	query, err := parse(f, c, q)
	if err != nil {
		return nil, err
	}
	repos, err := query.repos(fallback)
	if err != nil {
		return nil, err
	}
	var found []*forge.Pull
	for _, repo := range repos {
		found = append(found, forge.Filter(repo.Pulls, query.matches)...)
	}
	order = cmp.Or(order, query.order, &Order{By: "relevance"})
	order.words = query.words
	order.Sort(found)
	return found, nil
}

// place is a namespace, or one repository in it.
type place struct{ owner, name string }

func (p place) holds(r *forge.Repo) bool {
	return strings.EqualFold(p.owner, r.Namespace.Slug) && (p.name == "" || strings.EqualFold(p.name, r.Name))
}

func inAny(places []place, r *forge.Repo) bool {
	return slices.ContainsFunc(places, func(p place) bool { return p.holds(r) })
}

// repos returns the repositories to search.
func (q *query) repos(fallback string) ([]*forge.Repo, error) {
	if len(q.places) > 0 {
		if len(forge.Unique(forge.Map(q.places, func(p place) string { return strings.ToLower(p.owner) }))) > 1 {
			return nil, status.Invalid("q", "must search a single namespace")
		}
		return forge.Filter(q.forge.Repos(q.caller), func(r *forge.Repo) bool { return inAny(q.places, r) }), nil
	}
	owner, name, ok := strings.Cut(fallback, "/")
	if !ok {
		return nil, status.Invalid("q", "must name a repository or a namespace, with repo:OWNER/NAME or org:NAME")
	}
	repo, err := q.forge.Repo(q.caller, owner, name)
	return []*forge.Repo{repo}, err
}

// Order is a way to sort pull requests. Ties go by age.
type Order struct {
	By        string
	Ascending bool
	words     []string
}

func (o Order) key() func(*forge.Pull) int64 {
	return map[string]func(*forge.Pull) int64{
		"created":  func(p *forge.Pull) int64 { return p.CreatedAt.UnixMilli() },
		"updated":  func(p *forge.Pull) int64 { return p.UpdatedAt.UnixMilli() },
		"comments": func(p *forge.Pull) int64 { return int64(len(p.Comments)) },
		"relevance": func(p *forge.Pull) int64 {
			return int64(len(forge.Filter(o.words, func(word string) bool { return contains(p.Title, word) })))
		},
	}[o.By]
}

// Valid reports whether the sandbox can sort this way.
func (o Order) Valid() bool { return o.key() != nil }

// Sort puts pulls in a valid order.
func (o Order) Sort(pulls []*forge.Pull) {
	key := o.key()
	slices.SortFunc(pulls, func(a, b *forge.Pull) int { return cmp.Or(cmp.Compare(key(a), key(b)), strings.Compare(a.ID, b.ID)) })
	if !o.Ascending {
		slices.Reverse(pulls)
	}
}

func contains(text, word string) bool {
	return strings.Contains(strings.ToLower(text), strings.ToLower(word))
}
