package hooks

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"origin-mcp/generated/tools"
	"origin-mcp/internal/fault"
	"origin-mcp/internal/origin/fanout"
	"origin-mcp/internal/repo"
	"origin-mcp/internal/wire"
)

// The inbox's bounds, which keep it near 4 KB.
const (
	inboxNamespaces = 10
	inboxItems      = 10
	inboxBlockers   = 3
	inboxText       = 100
)

// What the inbox may spend, and what it costs to learn a pull request's blockers
// from Origin, or to look for the common ones.
const (
	inboxPoints   = 60
	verdictPoints = 10
	signsPoints   = 2
)

// searchScopes explains what Origin's search leaves out without a word.
const searchScopes = "a repository is searched only with the scopes repository:pull_requests:read and repository:pull_requests:reviews:read"

// A tray is one of the inbox's two searches, over all namespaces.
type tray struct {
	query string
	hits  []tools.SearchHit
	total int64
}

// GetInbox returns the reviews asked of the caller, and what blocks their own pull requests.
func (*Hooks) GetInbox(ctx context.Context, origin tools.GetInboxCalls, args *tools.GetInboxArgs) (*tools.GetInboxResult, error) {
	owners, notes, err := inboxOwners(ctx, origin, args.Owner)
	if err != nil {
		return nil, err
	}
	asked, mine := &tray{query: "is:open review-requested:@me"}, &tray{query: "is:open author:@me"}
	unsearched, err := fillTrays(ctx, origin, owners, asked, mine)
	if err != nil {
		return nil, err
	}
	result := &tools.GetInboxResult{Notes: append(notes, unsearched...)}
	for _, t := range []*tray{asked, mine} {
		if t.total > int64(len(t.hits)) {
			result.Notes = append(result.Notes, fmt.Sprintf("Only the latest %d of %d are listed for %s; search_pull_requests has the rest.", len(t.hits), t.total, t.query))
		}
	}
	if asked.total+mine.total == 0 {
		if args.Owner != "" {
			if err := checkNamespace(ctx, origin, args.Owner); err != nil {
				return nil, err
			}
		}
		result.Notes = append(result.Notes, "Nothing was found. The search lags writes, and "+searchScopes+".")
	}
	for _, hit := range asked.hits {
		item, author := inboxItem(hit), wire.Value(hit.Author)
		item.Author = cmp.Or(author.DisplayName, author.Email, author.ID)
		result.ToReview = append(result.ToReview, item)
	}

	searches := 2 * len(owners)
	if origin.Repos().Restricted() {
		searches *= 2 // Each lists its namespace's repositories first.
	}
	verdicts := (inboxPoints - 1 - searches - signsPoints*len(mine.hits)) / (verdictPoints - signsPoints)
	if len(mine.hits) > verdicts {
		result.Notes = append(result.Notes, "Where mergeable is absent, rules were not checked; get_pull_request_requirements does that.")
	}
	result.Mine = make([]tools.InboxItem, len(mine.hits))
	return result, fanout.Each(len(mine.hits), func(i int) (err error) {
		result.Mine[i], err = withBlockers(ctx, origin, mine.hits[i], i < verdicts)
		return err
	})
}

func inboxOwners(ctx context.Context, origin tools.ListNamespacesCaller, owner string) (owners, notes []string, err error) {
	if owner != "" {
		return []string{owner}, nil, nil
	}
	namespaces, _, err := origin.ListNamespacesPages(ctx, new(tools.ListNamespacesRequest)).All(maxNamespacePages)
	if fault.Is(err, fault.PermissionDenied) {
		err = fault.Prefix(err, "give owner, since your namespaces cannot be listed")
	}
	if err == nil && len(namespaces) == 0 {
		err = fault.New(fault.PermissionDenied, "give owner, since no namespace is listed for you; "+
			"listing them takes the scope namespace:repositories:read, and %s", searchScopes)
	}
	for _, namespace := range namespaces {
		owners = append(owners, namespace.Slug)
	}
	if len(owners) > inboxNamespaces {
		notes = []string{"Give owner for the namespaces that were not searched: " + brief(strings.Join(owners[inboxNamespaces:], ", "), 5*inboxText)}
	}
	return owners[:min(len(owners), inboxNamespaces)], notes, err
}

// fillTrays searches each namespace, since Origin searches one at a time. It fails
// only if every search does, and otherwise notes those that did.
func fillTrays(ctx context.Context, origin searcher, owners []string, trays ...*tray) (notes []string, err error) {
	pages, errs := make([]*tools.SearchHits, len(owners)*len(trays)), make([]error, len(owners)*len(trays))
	_ = fanout.Each(len(pages), func(i int) error { // Each error is kept in errs.
		pages[i], errs[i] = search(ctx, origin, &tools.SearchPullRequestsArgs{
			Owner: owners[i/len(trays)], Query: trays[i%len(trays)].query + " sort:updated-desc", PageSize: inboxItems,
		})
		return nil
	})
	for i, page := range pages {
		switch t, err := trays[i%len(trays)], errs[i]; {
		case err == nil:
			t.hits, t.total = append(t.hits, page.PullRequests...), t.total+page.TotalCount
		case fault.Is(err, fault.Unauthenticated), !slices.Contains(errs, nil):
			return nil, err
		default:
			notes = append(notes, fmt.Sprintf("%s could not be searched for %s: %v", owners[i/len(trays)], t.query, err))
		}
	}
	for _, t := range trays {
		slices.SortStableFunc(t.hits, func(a, b tools.SearchHit) int { return updated(b).Compare(updated(a)) })
		t.hits = t.hits[:min(len(t.hits), inboxItems)]
	}
	return notes, nil
}

// updated parses a hit's time, since as text 00.1Z sorts after 00.15Z.
func updated(hit tools.SearchHit) time.Time {
	at, _ := time.Parse(time.RFC3339, hit.UpdatedAt) // One that is malformed sorts as the oldest.
	return at
}

func inboxItem(hit tools.SearchHit) tools.InboxItem {
	return tools.InboxItem{Repository: wire.Value(hit.Repository).FullName, Number: hit.Number, Title: brief(hit.Title, inboxText), UpdatedAt: hit.UpdatedAt}
}

// withBlockers returns one of the caller's pull requests with Origin's verdict on
// it, or else with the blockers that are cheap to find.
func withBlockers(ctx context.Context, origin tools.GetInboxCalls, hit tools.SearchHit, verdict bool) (item tools.InboxItem, err error) {
	item = inboxItem(hit)
	if hit.Repository == nil {
		item.Blockers = []string{"unknown: Origin did not name its repository"}
		return item, nil
	}
	var blockers []tools.Blocker
	if p := (pull{repo.Repo{Owner: hit.Repository.Owner, Name: hit.Repository.Name}, hit.Number}); verdict {
		var requirements *tools.Requirements
		if requirements, err = p.requirements(ctx, origin); err == nil {
			item.Mergeable, blockers = &requirements.Mergeable, requirements.Blockers
		}
	} else {
		blockers, err = p.commonBlockers(ctx, origin, hit)
	}
	if fault.Is(err, fault.Unauthenticated) {
		return item, err
	} else if err != nil {
		blockers = append(blockers, tools.Blocker{Kind: "unknown", Message: err.Error()})
	}
	for i, blocker := range blockers {
		if i == inboxBlockers && len(blockers) > i+1 {
			item.Blockers = append(item.Blockers, fmt.Sprintf("and %d more", len(blockers)-i))
			break
		}
		if blocker.Number != 0 && blocker.Number != hit.Number {
			blocker.Kind += fmt.Sprintf(" in #%d", blocker.Number) // One below it in its stack.
		}
		item.Blockers = append(item.Blockers, strings.TrimSuffix(blocker.Kind+": "+brief(blocker.Message, 2*inboxText), ": "))
	}
	return item, nil
}

// commonBlockers finds what stands in a pull request's way whatever the rules are.
func (p pull) commonBlockers(ctx context.Context, origin tools.GetInboxCalls, hit tools.SearchHit) (blockers []tools.Blocker, err error) {
	var failing, changes bool
	err = fanout.Together(func() error {
		found, err := runsOf(ctx, origin, p.Repo, hit.Head.SHA)
		if err == nil {
			found.keepAgainst(hit.Base.SHA)
			failing = found.summary().Failing != nil
		}
		return err
	}, func() error {
		_, err := p.reviews(ctx, origin).Walk(overviewPages, func(_ *tools.Reviews, reviews []tools.Review) bool {
			changes = slices.ContainsFunc(reviews, func(r tools.Review) bool { return r.Verdict == "request_changes" && !r.Dismissed })
			return !changes
		})
		return err
	})
	for _, sign := range []struct {
		seen bool
		kind string
	}{{hit.Draft, "draft"}, {hit.Conflicted, "merge_conflict"}, {failing, "failing_checks"}, {changes, "changes_requested"}} {
		if sign.seen {
			blockers = append(blockers, tools.Blocker{Kind: sign.kind})
		}
	}
	return blockers, err
}
