package hooks

import (
	"context"
	"slices"
	"strings"

	"origin-mcp/generated/tools"
	"origin-mcp/internal/edit/chunk"
	"origin-mcp/internal/fault"
	"origin-mcp/internal/origin/fanout"
	"origin-mcp/internal/repo"
)

const (
	maxRunPages = 5
	// maxReports is how many failures are explained. Each has up to maxReport bytes
	// of summary and of text, and maxAnnotations of up to maxAnnotation bytes.
	maxReports     = 5
	maxReport      = 1500
	maxAnnotations = 5
	maxAnnotation  = 400
)

// A run's status once it has ended, and the statuses of a rollup.
const (
	completed = "completed"

	rollupFailure = "failure"
	rollupPending = "pending"
	rollupSuccess = "success"
	rollupNone    = "none"
)

// checks is one look at the runs on a commit.
type checks struct {
	headSHA string
	suites  []tools.CheckSuite
	runs    []tools.CheckRun
	// whole says that there are no other runs, and next is the token of later ones.
	whole bool
	next  string
	// superseded says that a later commit has been pushed.
	superseded bool
	// atTip says that the branch was seen to have no later commit.
	atTip bool
	// byBase says that some run counts only against one base.
	byBase bool
	notes
}

// readRuns reads the page that the request names, or else all of them.
func readRuns(pages fanout.Pager[tools.CheckRuns, tools.CheckRun]) (*checks, error) {
	if pages.Size != 0 || pages.Token != "" {
		page, err := pages.One()
		if err != nil {
			return nil, err
		}
		return &checks{runs: page.Runs, next: page.NextPageToken, whole: pages.Token == "" && page.NextPageToken == ""}, nil
	}
	found := new(checks)
	rest, err := pages.Walk(maxRunPages, func(_ *tools.CheckRuns, runs []tools.CheckRun) bool {
		for _, run := range runs {
			run.Summary, run.Text = ends(run.Summary, maxReport), ends(run.Text, maxReport)
			found.runs = append(found.runs, run)
		}
		return true
	})
	found.next, found.whole = rest, rest == ""
	return found, err
}

const elision = "\n…\n"

// ends shortens a report to limit bytes by its middle, since a log tends to start
// with what ran and end with what failed. The copy frees the rest.
func ends(text string, limit int) string {
	if len(text) <= limit {
		return text
	}
	half := (limit - len(elision)) / 2
	return chunk.Prefix(text, half) + elision + strings.ToValidUTF8(text[len(text)-half:], "")
}

// keepAgainst drops what tested the same head against another base.
func (c *checks) keepAgainst(baseSHA string) {
	c.byBase = slices.ContainsFunc(c.runs, func(run tools.CheckRun) bool { return run.BaseSHA != "" })
	c.runs = runsAgainst(baseSHA, c.runs)
	c.suites = slices.DeleteFunc(c.suites, func(suite tools.CheckSuite) bool { return otherBase(suite.BaseSHA, baseSHA) })
}

func runsAgainst(baseSHA string, runs []tools.CheckRun) []tools.CheckRun {
	return slices.DeleteFunc(runs, func(run tools.CheckRun) bool { return otherBase(run.BaseSHA, baseSHA) })
}

func otherBase(tested, base string) bool { return tested != "" && !strings.EqualFold(tested, base) }

func failed(run tools.CheckRun) bool {
	return run.Status == completed && !slices.Contains([]string{"success", "neutral", "skipped"}, run.Conclusion)
}

// current reports whether the next look can go by the same version: the branch has
// not moved, and a move of the base would not matter.
func (c *checks) current() bool { return c.atTip && !c.byBase }

// unfinished returns how many runs have not ended.
func (c *checks) unfinished() (n int) {
	for _, run := range c.runs {
		if run.Status != completed {
			n++
		}
	}
	return n
}

// summary lists the failed runs, and gives a status only if there are no other
// runs. What it does not recognise never counts as a pass.
func (c *checks) summary() *tools.ChecksSummary {
	summary := &tools.ChecksSummary{HeadSHA: c.headSHA}
	if c.superseded {
		summary.RollupStatus = rollupPending
		return summary
	}
	for _, run := range c.runs {
		if !failed(run) {
			continue
		}
		failing := tools.FailingRun{ID: run.ID, Name: run.Name, Conclusion: run.Conclusion, DetailsURL: run.DetailsURL, Title: run.Title}
		if len(summary.Failing) < maxReports {
			failing.Summary, failing.Text = ends(run.Summary, maxReport), ends(run.Text, maxReport)
		}
		summary.Failing = append(summary.Failing, failing)
	}
	switch {
	case !c.whole:
	case summary.Failing != nil:
		summary.RollupStatus = rollupFailure
	case c.unfinished() > 0:
		summary.RollupStatus = rollupPending
	case len(c.runs) > 0:
		summary.RollupStatus = rollupSuccess
	default:
		summary.RollupStatus = rollupNone
	}
	return summary
}

// annotate gives the first failures their first annotations, and notes what their
// reports lack. That a check has failed is worth telling even if these cannot be read.
func (c *checks) annotate(ctx context.Context, origin tools.ListAnnotationsCaller, r repo.Repo, failing []tools.FailingRun) error {
	isCut := func(run tools.FailingRun) bool { return strings.Contains(run.Summary+run.Text, elision) }
	if len(failing) > maxReports || slices.ContainsFunc(failing, isCut) {
		c.note("checks_read with a run as its target has that run's whole report.")
	}
	err := fanout.Each(min(len(failing), maxReports), func(i int) error {
		page, err := origin.ListAnnotations(ctx, &tools.ListAnnotationsRequest{Owner: r.Owner, Name: r.Name, CheckRunID: failing[i].ID, PageSize: fanout.FullPage})
		if err == nil {
			failing[i].Annotations, failing[i].MoreAnnotations = gravest(page.Annotations), len(page.Annotations) > maxAnnotations
		}
		return err
	})
	if err != nil && !fault.Is(err, fault.Unauthenticated) {
		c.note("Annotations could not be read: %v", err)
		return nil
	}
	return err
}

// gravest returns a few annotations, failures before warnings before notices.
func gravest(all []tools.Annotation) (few []tools.Annotation) {
	rank := func(a tools.Annotation) int { return slices.Index([]string{"notice", "warning", "failure"}, a.Level) }
	all = slices.SortedStableFunc(slices.Values(all), func(a, b tools.Annotation) int { return rank(b) - rank(a) })
	for _, a := range all[:min(len(all), maxAnnotations)] {
		a.Message, a.RawDetails = ends(a.Message, maxAnnotation), ends(a.RawDetails, maxAnnotation)
		few = append(few, a)
	}
	return few
}
