package rest

import (
	"cmp"
	"net/url"
	"slices"
	"strings"
	"time"

	"origin-mcp/internal/sandbox/forge"
	"origin-mcp/internal/sandbox/git"
	"origin-mcp/internal/sandbox/status"
)

const (
	maxEmails   = 100
	scanPerPage = 1000 // commits that a filtered page examines
	olderInARow = 100  // commits before since that end the walk
	tipKey      = "tip"
)

// logFilter is what ListCommits keeps.
type logFilter struct {
	path                string
	authors, committers []string
	period
}

func parseLogFilter(query url.Values) (f logFilter, err error) {
	emails := func(name string) []string {
		lowered := forge.Map(query[name], func(email string) string { return strings.ToLower(strings.TrimSpace(email)) })
		return forge.Filter(forge.Unique(lowered), func(email string) bool { return email != "" })
	}
	f.authors, f.committers = emails("authorEmails"), emails("committerEmails")
	if f.period, err = parsePeriod(query, "since", "until"); err != nil {
		return f, err
	}
	if f.since = f.since.Truncate(time.Second); !f.until.IsZero() && f.until.Before(f.since) {
		return f, status.Invalid("until", "must not be before since")
	}
	f.path, err = forge.CleanPath("path", strings.TrimSpace(query.Get("path")))
	return f, cmp.Or(err, status.Count("authorEmails", len(f.authors), 0, maxEmails), status.Count("committerEmails", len(f.committers), 0, maxEmails))
}

func (f logFilter) keeps(commit git.Commit) bool {
	among := func(emails []string, who git.Signature) bool {
		return len(emails) == 0 || slices.Contains(emails, strings.ToLower(who.Email))
	}
	return among(f.authors, commit.Author) && among(f.committers, commit.Committer) && f.holds(commit.Committer.Date)
}

// scan returns a page of the history from tip and moves the cursor past it.
func (f logFilter) scan(repo *git.Repo, tip string, at *cursor) (kept []git.Commit, more bool, err error) {
	limit := at.Size
	if len(f.authors)+len(f.committers) > 0 || f.period != (period{}) {
		limit = scanPerPage
	}
	commits, err := repo.Log(tip, f.path, at.Offset, limit+1)
	older := 0
	for i, commit := range commits {
		older++
		if !commit.Committer.Date.Before(f.since) {
			older = 0
		}
		keep := f.keeps(commit)
		pageEnds := i == limit || keep && len(kept) == at.Size
		if pageEnds || older == olderInARow {
			at.Offset += i
			return kept, older < olderInARow, err
		}
		if keep {
			kept = append(kept, commit)
		}
	}
	return kept, false, err
}

// listCommits' token remembers the filters, and the commit where the walk began.
func listCommits(c *call) (reply, error) {
	at, err := c.cursor("")
	if err != nil {
		return nil, err
	}
	filters := c.filters()
	if at.Remembered == nil {
		if c.repo.IsEmpty() && !filters.Has("sha") {
			return object{"commits": []object{}, "nextPageToken": ""}, nil
		}
		tip, err := c.repo.Commit(filters.Get("sha"))
		if err != nil {
			return nil, err
		}
		filters.Set(tipKey, tip)
		at.Remembered = filters
	}
	for name, values := range filters {
		if !slices.Equal(values, at.Remembered[name]) {
			return nil, status.Invalid("pageToken", "is from a list with another %s", name)
		}
	}
	filter, err := parseLogFilter(at.Remembered)
	if err != nil {
		return nil, err
	}
	commits, more, err := filter.scan(c.repo.Git, at.Remembered.Get(tipKey), &at)
	next := ""
	if more {
		next = c.pageToken(at, "")
	}
	return object{"commits": forge.Map(commits, c.commitView), "nextPageToken": next}, err
}
