package hooks

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"origin-mcp/generated/tools"
	"origin-mcp/internal/edit/chunk"
	"origin-mcp/internal/fault"
	"origin-mcp/internal/origin/fanout"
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
	read func(*overviewPart) error

	err error
	// notes say what was cut.
	notes []string
}

func (part *overviewPart) cut(format string, values ...any) {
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
}

// PullRequestReadOverview gathers what a review starts from. Only the summary is
// essential: any other part that cannot be read is named instead.
func (*Hooks) PullRequestReadOverview(ctx context.Context, origin tools.PullRequestReadOverviewCalls, args *tools.PullRequestReadArgs) (*tools.PullRequestReadOverviewResult, error) {
	o := overview{new(tools.PullRequestReadOverviewResult), origin, pullOf(args)}
	var (
		summary   *tools.PullRequestReadOverviewResult
		essential error
		reviewers *tools.Reviewers
	)
	parts := []overviewPart{
		{name: "checks", read: func(part *overviewPart) error {
			// The checks are those of the head, which the summary names.
			if summary, essential = origin.Send(ctx, args); essential != nil {
				return essential
			}
			part.shorten(&summary.Summary.Body, overviewBody, "summary")
			return o.checks(ctx, part, &summary.Summary)
		}},
		{name: "requestedReviewers", read: func(*overviewPart) (err error) { reviewers, err = o.pull.reviewers(ctx, origin); return err }},
		{name: "files", read: func(part *overviewPart) error { return o.files(ctx, part) }},
		{name: "reviews", read: func(part *overviewPart) error { return o.reviews(ctx, part) }},
		{name: "unresolvedThreads", read: func(part *overviewPart) error { return o.threads(ctx, part) }},
		{name: "blockers", read: func(part *overviewPart) error { return o.blockers(ctx, part) }},
	}
	err := fanout.Each(len(parts), func(i int) error {
		parts[i].err = parts[i].read(&parts[i])
		if fault.Is(parts[i].err, fault.Unauthenticated) {
			return parts[i].err // So that the client renews its token.
		}
		return nil
	})
	if essential != nil {
		return nil, essential
	}
	if err != nil {
		return nil, err
	}

	o.Summary = summary.Summary
	o.Summary.RequestedReviewers = reviewers
	for _, part := range parts {
		if part.err != nil {
			o.Unreadable = append(o.Unreadable, tools.UnreadablePart{Part: part.name, Reason: part.err.Error()})
		}
		o.Notes = append(o.Notes, part.notes...)
	}
	o.Truncated = o.Notes != nil
	return o.PullRequestReadOverviewResult, nil
}

func (o overview) files(ctx context.Context, part *overviewPart) error {
	page, err := o.origin.ListChangedFiles(ctx, &tools.ListChangedFilesRequest{Owner: o.pull.Owner, Name: o.pull.Name, Number: o.pull.number, PageSize: fanout.FullPage})
	if err != nil {
		return err
	}
	if o.Files = orEmpty(page.Files); page.NextPageToken != "" {
		part.cut("Only the first %d files are listed; view files pages through them all.", len(page.Files))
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
		o.pull.spelled(page.Owner, page.Name).link(page.Comments)
		for _, comment := range page.Comments {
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
	threads := groupThreads(slices.DeleteFunc(comments, func(c tools.Comment) bool { return c.Resolved }))
	if len(threads) > overviewThreads {
		part.cut("Only %d of %d unresolved threads are listed; view comments has the others.", overviewThreads, len(threads))
		threads = threads[:overviewThreads]
	}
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

func (o overview) checks(ctx context.Context, part *overviewPart, summary *tools.PullRequestDetails) error {
	runs, complete, err := o.origin.ListCommitRunsPages(ctx, &tools.ListCommitRunsRequest{Owner: o.pull.Owner, Name: o.pull.Name, SHA: summary.Head.SHA}).All(overviewPages)
	if err != nil {
		return err
	}
	if !complete {
		part.cut("Only the first %d check runs were read, so there is no rollupStatus; checks_read pages through them all.", len(runs))
	}
	o.Checks = summarise(runsAgainst(summary.Base.SHA, runs), complete)
	o.Checks.Failing = atMost(part, o.Checks.Failing, overviewFailing, "Not every failing run is listed; checks_read has them all.")
	return nil
}

func (o overview) blockers(ctx context.Context, part *overviewPart) error {
	requirements, err := o.origin.GetRequirements(ctx, &tools.GetRequirementsRequest{Owner: o.pull.Owner, Name: o.pull.Name, Number: o.pull.number})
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
