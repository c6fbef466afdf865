package hooks

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"sync"
	"unicode/utf8"

	"origin-mcp/generated/tools"
	"origin-mcp/internal/edit/chunk"
	"origin-mcp/internal/fault"
	"origin-mcp/internal/origin/fanout"
	"origin-mcp/internal/repo"
)

// The overview's bounds, which keep it near 60 KB at most.
const (
	overviewPages    = 5
	overviewReviews  = 20
	overviewThreads  = 20
	overviewBlockers = 20
	overviewFailing  = 30
	overviewBody     = 8000
	overviewRemark   = 500
	// overviewDetails bounds each list inside a blocker.
	overviewDetails = 10
)

// An overviewPart reads one part into its own fields of the result.
type overviewPart struct {
	name string
	read func(context.Context, *overviewPart) error

	err       error
	notes     []string
	truncated bool
}

func (part *overviewPart) cut(format string, values ...any) {
	part.truncated = true
	if note := fmt.Sprintf(format, values...); !slices.Contains(part.notes, note) {
		part.notes = append(part.notes, note)
	}
}

// shorten cuts a text that has more than limit bytes. view has the whole of it.
func (part *overviewPart) shorten(text *string, limit int, view string) {
	if len(*text) > limit {
		*text = chunk.Prefix(*text, limit) + "…"
		part.cut("Text that ends in … is cut; view %s has it whole.", view)
	}
}

// clip keeps just enough of a text to tell later that it is over limit. The copy
// frees the rest, which for 500 long comments is 32 MB.
func clip(text string, limit int) string {
	return strings.Clone(chunk.Prefix(text, limit+utf8.UTFMax))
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
		parts[i].err = parts[i].read(ctx, &parts[i])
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
	parts[0].shorten(&o.Summary.Body, overviewBody, "summary")
	for _, part := range parts {
		if part.err != nil {
			o.Unreadable = append(o.Unreadable, tools.UnreadablePart{Part: part.name, Reason: part.err.Error()})
		}
		o.Notes, o.Truncated = append(o.Notes, part.notes...), o.Truncated || part.truncated
	}
	return o.PullRequestReadOverviewResult, nil
}

func (o overview) reviewers(ctx context.Context, _ *overviewPart) (err error) {
	o.Summary.RequestedReviewers, err = o.pull.reviewers(ctx, o.origin)
	return err
}

// behind counts from the base's tip, which has often moved on from the version's base.
func (o overview) behind(ctx context.Context, _ *overviewPart) error {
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

func (o overview) files(ctx context.Context, part *overviewPart) error {
	page, err := o.origin.ListChangedFiles(ctx, &tools.ListChangedFilesRequest{Owner: o.pull.Owner, Name: o.pull.Name, Number: o.pull.number, PageSize: fanout.FullPage})
	if err != nil {
		return err
	}
	if o.Files = orEmpty(page.Files); page.NextPageToken != "" {
		part.cut("Only the first %d files are listed; view diff has them all.", len(page.Files))
	}
	return nil
}

func (o overview) reviews(ctx context.Context, part *overviewPart) error {
	var reviews []tools.Review
	rest, err := o.pull.reviews(ctx, o.origin).Walk(overviewPages, func(_ *tools.Reviews, page []tools.Review) bool {
		for _, review := range page {
			review.Body, review.Dismissal = clip(review.Body, overviewRemark), nil
			reviews = append(reviews, review)
		}
		return true
	})
	if err != nil {
		return err
	}
	if rest != "" || len(reviews) > overviewReviews {
		// Standing decisions matter most, and then the latest remarks.
		slices.SortStableFunc(reviews, func(a, b tools.Review) int { return weight(a) - weight(b) })
		reviews = reviews[max(len(reviews)-overviewReviews, 0):]
		part.cut("Only %d reviews are listed; view reviews pages through them all.", len(reviews))
	}
	for i := range reviews {
		part.shorten(&reviews[i].Body, overviewRemark, "reviews")
	}
	o.Reviews = orEmpty(reviews)
	return nil
}

func weight(review tools.Review) int {
	if review.Dismissed || review.Verdict == "comment" {
		return 0
	}
	return 1
}

func (o overview) threads(ctx context.Context, part *overviewPart) error {
	var comments []tools.Comment
	rest, err := o.pull.comments(ctx, o.origin).Walk(overviewPages, func(page *tools.Comments, _ []tools.Comment) bool {
		for _, comment := range o.pull.linked(page) {
			comment.Body = clip(comment.Body, overviewRemark)
			comments = append(comments, comment)
		}
		return true
	})
	if err != nil {
		return err
	}
	if rest != "" {
		part.cut("Only the first %d comments were read, so there may be more unresolved threads and replies; view comments pages through them all.", len(comments))
	}
	comments = slices.DeleteFunc(comments, func(c tools.Comment) bool { return c.Resolved })
	if all := groupThreads(comments); len(all) > overviewThreads {
		part.cut("Only %d of %d unresolved threads are listed; view comments has the others.", overviewThreads, len(all))
		comments = slices.DeleteFunc(comments, func(c tools.Comment) bool {
			return !slices.ContainsFunc(all[:overviewThreads], func(t tools.Thread) bool { return t.ID == c.ThreadID })
		})
	}
	details, err := o.details()
	if err != nil {
		return err
	}
	if err := o.pull.place(ctx, o.origin, repo.Comparison{Base: details.Base.SHA, Head: details.Head.SHA}, comments); fault.Is(err, fault.Unauthenticated) {
		return err
	} else if err != nil {
		part.notes = append(part.notes, unplacedNote+err.Error())
	}
	threads := groupThreads(comments)
	for i := range threads {
		thread := &threads[i]
		if n := len(thread.Comments); n > 2 {
			thread.Comments, thread.OmittedComments = []tools.ThreadComment{thread.Comments[0], thread.Comments[n-1]}, int64(n-2)
			part.cut("A thread with omittedComments shows its first and last; view threads has them all.")
		}
		for j := range thread.Comments {
			comment := &thread.Comments[j]
			comment.URL, comment.UpdatedAt = "", ""
			part.shorten(&comment.Body, overviewRemark, "threads")
		}
	}
	o.UnresolvedThreads = threads
	return nil
}

func (o overview) checks(ctx context.Context, part *overviewPart) error {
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
		part.cut("Only the first %d check runs were read, so there is no rollupStatus; checks_read pages through them all.", len(found.runs))
	}
	o.Checks = found.summary()
	o.Checks.Failing = atMost(part, o.Checks.Failing, overviewFailing, "Not every failing run is listed; checks_read has them all.")
	err = found.annotate(ctx, o.origin, o.pull.Repo, o.Checks.Failing)
	part.notes = append(part.notes, found.notes...)
	return err
}

func (o overview) blockers(ctx context.Context, part *overviewPart) error {
	requirements, err := o.pull.requirements(ctx, o.origin)
	if err != nil {
		return err
	}
	const note = "The blockers are cut; get_pull_request_requirements has them whole."
	o.Mergeable, o.Blockers = &requirements.Mergeable, orEmpty(atMost(part, requirements.Blockers, overviewBlockers, note))
	for i := range o.Blockers {
		b := &o.Blockers[i]
		b.Checks, b.Codeowners = atMost(part, b.Checks, overviewDetails, note), atMost(part, b.Codeowners, overviewDetails, note)
		b.ConflictedPaths = atMost(part, b.ConflictedPaths, overviewDetails, note)
		for j := range b.Codeowners {
			b.Codeowners[j].Paths = atMost(part, b.Codeowners[j].Paths, overviewDetails, note)
		}
	}
	return nil
}

func atMost[T any](part *overviewPart, list []T, limit int, note string) []T {
	if len(list) > limit {
		part.cut("%s", note)
	}
	return list[:min(len(list), limit)]
}
