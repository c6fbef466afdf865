package fanout

import (
	"errors"
	"slices"

	"origin-mcp/internal/origin"
)

// FullPage is the largest page that Origin gives.
const FullPage = 100

// A Pager reads one list. The generated client has one for each paged request.
type Pager[Page, Item any] struct {
	// Size and Token are the page that the request named.
	Size  int64
	Token string
	// Read returns a page, its items and the next page's token.
	Read func(size int64, token string) (page *Page, items []Item, next string, err error)
}

// One returns the page that the request named.
func (p Pager[Page, Item]) One() (*Page, error) {
	page, _, _, err := p.Read(p.Size, p.Token)
	return page, err
}

// Walk gives visit one full page after another, for as long as it returns true.
// If maxPages or the call's budget ends the walk first, rest is the token of what
// was left out.
func (p Pager[Page, Item]) Walk(maxPages int, visit func(*Page, []Item) bool) (rest string, err error) {
	var seen []string
	token := p.Token
	for range maxPages {
		page, items, next, err := p.Read(FullPage, token)
		switch {
		case errors.Is(err, origin.ErrBudget) && seen != nil:
			return token, nil
		case err != nil || !visit(page, items) || next == "":
			return "", err
		}
		if seen, token = append(seen, token), next; slices.Contains(seen, token) {
			return "", origin.PageLoop()
		}
	}
	return token, nil
}

// All returns the items of at most maxPages, and whether they are all of them.
func (p Pager[Page, Item]) All(maxPages int) (all []Item, complete bool, err error) {
	rest, err := p.Walk(maxPages, func(_ *Page, items []Item) bool {
		all = append(all, items...)
		return true
	})
	return all, rest == "", err
}
