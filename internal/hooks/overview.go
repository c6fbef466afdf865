package hooks

import (
	"cmp"
	"context"
	"sync"

	"origin-mcp/generated/tools"
	"origin-mcp/internal/fault"
	"origin-mcp/internal/origin/fanout"
	"origin-mcp/internal/repo"
)

// An overviewPart reads one part into its own fields of the result.
type overviewPart struct {
	name string
	read func(context.Context, *digest) error

	digest digest
	err    error
}

type overview struct {
	*tools.PullRequestReadOverviewResult
	origin tools.PullRequestReadOverviewCalls
	pull   pull
	// details waits for the one request that several parts need.
	details func() (*tools.PullRequestDetails, error)
}

// PullRequestReadOverview gathers what a review starts from. Only the summary is
// essential: any other part that cannot be read is named instead.
func (*Hooks) PullRequestReadOverview(ctx context.Context, origin tools.PullRequestReadOverviewCalls, args *tools.PullRequestReadArgs) (*tools.PullRequestReadOverviewResult, error) {
	o := overview{new(tools.PullRequestReadOverviewResult), origin, pullOf(args), sync.OnceValues(func() (*tools.PullRequestDetails, error) {
		return origin.GetDetails(ctx, &tools.GetDetailsRequest{Owner: args.Owner, Name: args.Name, Number: args.Number})
	})}
	parts := []overviewPart{
		{name: "checks", read: o.checks},
		{name: "requestedReviewers", read: o.reviewers},
		{name: "files", read: o.files},
		{name: "reviews", read: o.reviews},
		{name: "unresolvedThreads", read: o.threads},
		{name: "blockers", read: o.blockers},
		{name: "behindBy", read: o.behind},
	}
	err := fanout.Each(len(parts), func(i int) error {
		parts[i].err = parts[i].read(ctx, &parts[i].digest)
		if fault.Is(parts[i].err, fault.Unauthenticated) {
			return parts[i].err // So that the client renews its token.
		}
		return nil
	})
	details, essential := o.details()
	if err := cmp.Or(essential, err); err != nil {
		return nil, err
	}

	reviewers := o.Summary.RequestedReviewers
	o.Summary = *details
	o.Summary.RequestedReviewers = reviewers
	parts[0].digest.shorten(&o.Summary.Body, overviewBody, "summary")
	for _, part := range parts {
		if part.err != nil {
			o.Unreadable = append(o.Unreadable, tools.UnreadablePart{Part: part.name, Reason: part.err.Error()})
		}
		o.Notes, o.Truncated = append(o.Notes, part.digest.notes...), o.Truncated || part.digest.truncated
	}
	return o.PullRequestReadOverviewResult, nil
}

func (o overview) reviewers(ctx context.Context, _ *digest) (err error) {
	o.Summary.RequestedReviewers, err = o.pull.reviewers(ctx, o.origin)
	return err
}

// behind counts from the base's tip, which has often moved on from the version's base.
func (o overview) behind(ctx context.Context, _ *digest) error {
	details, err := o.details()
	if err != nil || details.State != "open" {
		return err
	}
	base, err := o.pull.Revision(ctx, o.origin, details.Base.Ref)
	if err != nil {
		return err
	}
	distance, err := o.pull.Compare(ctx, o.origin, repo.Comparison{Base: base, Head: details.Head.SHA})
	if err == nil {
		o.BehindBy = &distance.BehindBy
	}
	return err
}

func (o overview) files(ctx context.Context, d *digest) error {
	page, err := o.origin.ListChangedFiles(ctx, &tools.ListChangedFilesRequest{Owner: o.pull.Owner, Name: o.pull.Name, Number: o.pull.number, PageSize: fanout.FullPage})
	if err != nil {
		return err
	}
	if o.Files = orEmpty(page.Files); page.NextPageToken != "" {
		d.cut("Only the first %d files are listed; view diff has them all.", len(page.Files))
	}
	return nil
}

func (o overview) reviews(ctx context.Context, d *digest) error {
	var kept []tools.Review
	rest, err := o.pull.reviews(ctx, o.origin).Walk(overviewPages, func(_ *tools.Reviews, page []tools.Review) bool {
		kept = d.keepReviews(kept, page)
		return true
	})
	if err != nil {
		return err
	}
	if rest != "" {
		d.cut(moreReviews, overviewReviews)
	}
	for i := range kept {
		d.shorten(&kept[i].Body, overviewRemark, "reviews")
	}
	o.Reviews = orEmpty(kept)
	return nil
}

func (o overview) threads(ctx context.Context, d *digest) error {
	var open openThreads
	rest, err := o.pull.comments(ctx, o.origin).Walk(overviewPages, func(page *tools.Comments, _ []tools.Comment) bool {
		open.add(o.pull.linked(page))
		return true
	})
	if err != nil {
		return err
	}
	if rest != "" {
		d.cut("Only the first %d comments were read, so there may be more unresolved threads and replies; view comments pages through them all.", open.read)
	}
	details, err := o.details()
	if err != nil {
		return err
	}
	if err := o.pull.place(ctx, o.origin, repo.Comparison{Base: details.Base.SHA, Head: details.Head.SHA}, open.kept); fault.Is(err, fault.Unauthenticated) {
		return err
	} else if err != nil {
		d.note(unplacedNote+"%v", err)
	}
	o.UnresolvedThreads = d.threads(open)
	return nil
}

func (o overview) checks(ctx context.Context, d *digest) error {
	details, err := o.details()
	if err != nil {
		return err
	}
	latest := &tools.GetVersionReply{State: details.State, Head: details.Head, Base: details.Base}
	found, err := o.pull.checks(ctx, o.origin, latest, func() (*checks, error) { return runsOf(ctx, o.origin, o.pull.Repo, details.Head.SHA) })
	if err != nil {
		return err
	}
	if !found.whole {
		d.cut("Only the first %d check runs were read, so there is no rollupStatus; checks_read pages through them all.", len(found.runs))
	}
	o.Checks = found.summary()
	o.Checks.Failing = atMost(d, o.Checks.Failing, overviewFailing, "Not every failing run is listed; checks_read has them all.")
	err = found.annotate(ctx, o.origin, o.pull.Repo, o.Checks.Failing)
	d.notes = append(d.notes, found.notes...)
	return err
}

func (o overview) blockers(ctx context.Context, d *digest) error {
	requirements, err := o.pull.requirements(ctx, o.origin)
	if err != nil {
		return err
	}
	o.Mergeable, o.Blockers = &requirements.Mergeable, orEmpty(d.blockers(requirements.Blockers))
	return nil
}
