package hooks

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"strings"

	"origin-mcp/generated/tools"
	"origin-mcp/internal/fault"
	"origin-mcp/internal/origin/fanout"
	"origin-mcp/internal/repo"
	"origin-mcp/internal/wire"
)

// latest returns a pull request's state, branches and latest version.
func (p pull) latest(ctx context.Context, origin tools.GetVersionCaller) (*tools.GetVersionReply, error) {
	return origin.GetVersion(ctx, &tools.GetVersionRequest{Owner: p.Owner, Name: p.Name, Number: p.number})
}

func comparisonOf(v tools.Version) repo.Comparison {
	return repo.Comparison{Base: v.BaseSHA, Head: v.HeadSHA}
}

// versionOf returns the version that a comment's thread was opened on.
func versionOf(c tools.Comment) tools.Version {
	return tools.Version{Number: c.VersionNumber, HeadSHA: c.HeadSHA, BaseSHA: c.BaseSHA}
}

// unrecordedPush returns the tip of an open pull request's branch if that is not
// yet its head, since a push becomes a version only after a delay.
func (p pull) unrecordedPush(ctx context.Context, origin tools.GetRefCaller, state string, head tools.BranchTip) (string, error) {
	if state != "open" {
		return "", nil
	}
	tip, err := origin.GetRef(ctx, &tools.GetRefRequest{Owner: p.Owner, Name: p.Name, Ref: "heads/" + head.Ref})
	switch {
	case fault.Is(err, fault.NotFound):
		return "", nil
	case err != nil || strings.EqualFold(tip.SHA, head.SHA):
		return "", err
	}
	return tip.SHA, nil
}

// versionAt returns the latest version if its head is the one that the caller has
// read. A write that names this version cannot land on a later one.
func (p pull) versionAt(ctx context.Context, origin tools.VersioningCalls, expectedHead string) (*tools.Version, error) {
	latest, err := p.latest(ctx, origin)
	if err != nil {
		return nil, err
	}
	pushed, err := p.unrecordedPush(ctx, origin, latest.State, latest.Head)
	switch {
	case err != nil && !fault.Is(err, fault.PermissionDenied): // A reviewer may lack the scope for refs.
		return nil, err
	case strings.EqualFold(pushed, expectedHead):
		return nil, fault.New(fault.Aborted, "%s is pushed, but Origin has not yet made it a version, so nothing was posted; try again shortly", pushed)
	case pushed != "" || !strings.EqualFold(latest.Version.HeadSHA, expectedHead):
		return nil, fault.New(fault.Aborted, "the head is now %s, so nothing was posted; read what has changed with pull_request_read, sinceSha %s",
			cmp.Or(pushed, latest.Version.HeadSHA), expectedHead)
	}
	return &latest.Version, nil
}

// maxHistoryPages bounds the search for a version among reviews, and among comments.
const maxHistoryPages = 10

// reviewedVersions returns the versions that reviews were made on, as far as the
// one that is wanted. Origin names an old version's commits only there and on threads.
func (p pull) reviewedVersions(ctx context.Context, origin tools.ListReviewedVersionsCaller, wanted int64) (map[int64]repo.Comparison, error) {
	pages := origin.ListReviewedVersionsPages(ctx, &tools.ListReviewedVersionsRequest{Owner: p.Owner, Name: p.Name, Number: p.number})
	return versionsIn(pages, wanted, func(review tools.ListReviewedVersionsReplyVersion) tools.Version { return wire.Value(review.Version) })
}

func (p pull) discussedVersions(ctx context.Context, origin tools.ListCommentsCaller, wanted int64) (map[int64]repo.Comparison, error) {
	return versionsIn(p.comments(ctx, origin), wanted, versionOf)
}

func versionsIn[Page, Item any](pages fanout.Pager[Page, Item], wanted int64, of func(Item) tools.Version) (map[int64]repo.Comparison, error) {
	known := map[int64]repo.Comparison{}
	_, err := pages.Walk(maxHistoryPages, func(_ *Page, items []Item) bool {
		for _, item := range items {
			if version := of(item); version.HeadSHA != "" {
				known[version.Number] = comparisonOf(version)
			}
		}
		return known[wanted] == repo.Comparison{}
	})
	return known, err
}

func findVersion(wanted int64, latest tools.Version, found ...map[int64]repo.Comparison) (repo.Comparison, error) {
	known := map[int64]repo.Comparison{latest.Number: comparisonOf(latest)}
	for _, some := range found {
		maps.Copy(known, some)
	}
	if version, ok := known[wanted]; ok {
		return version, nil
	}
	if wanted > latest.Number {
		return repo.Comparison{}, fault.New(fault.NotFound, "there is no version %d; the latest is %d", wanted, latest.Number)
	}
	return repo.Comparison{}, fault.New(fault.NotFound, "Origin gives an earlier version's commits only if it has a review or a comment, and version %d has none; "+
		"give its head as sinceSha, or one of the versions %v", wanted, slices.Sorted(maps.Keys(known)))
}
