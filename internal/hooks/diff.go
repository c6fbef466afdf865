package hooks

import (
	"context"
	"fmt"
	"regexp"
	"strconv"
	"strings"

	"origin-mcp/generated/tools"
	"origin-mcp/internal/edit/diffview"
	"origin-mcp/internal/fault"
	"origin-mcp/internal/origin/fanout"
	"origin-mcp/internal/repo"
)

// A diffPlace is where a diff goes on. It holds the commits, so that a push cannot
// change a diff while it is being read.
type diffPlace struct {
	repo.Comparison
	version int64
	// token is Origin's.
	token string
}

var diffToken = regexp.MustCompile(`^([0-9a-f]{40,64})\.([0-9a-f]{40,64})\.(\d{1,18})\.(.+)$`)

func (p diffPlace) String() string {
	return fmt.Sprintf("%s.%s.%d.%s", p.Base, p.Head, p.version, p.token)
}

func parseDiffPlace(token string) (diffPlace, error) {
	parts := diffToken.FindStringSubmatch(token)
	if parts == nil {
		return diffPlace{}, fault.New(fault.InvalidArgument, "pageToken is not a nextPageToken of view diff")
	}
	version, err := strconv.ParseInt(parts[3], 10, 64)
	return diffPlace{repo.Comparison{Base: parts[1], Head: parts[2]}, version, parts[4]}, err
}

// A diffRequest is what the two tools with a view diff have in common.
type diffRequest struct {
	repo.Repo
	at     diffPlace
	filter diffview.Filter
	// narrowed says that there are globs, which must leave something.
	narrowed bool
}

func newDiffRequest(r repo.Repo, includes, excludes []string, token string) (d diffRequest, err error) {
	d = diffRequest{Repo: r, narrowed: len(includes)+len(excludes) > 0}
	if d.filter, err = diffview.NewFilter(includes, excludes); err != nil {
		return d, fault.Argument("includes, excludes: %v", err)
	}
	if token != "" {
		d.at, err = parseDiffPlace(token)
	}
	return d, err
}

// CompareCommitsDiff returns two commits' changes as one readable text.
func (*Hooks) CompareCommitsDiff(ctx context.Context, origin tools.CompareCommitsDiffCalls, args *tools.CompareCommitsArgs) (*tools.Diff, error) {
	d, err := newDiffRequest(repo.Of(args), args.Includes, args.Excludes, args.PageToken)
	if err == nil && args.PageToken == "" {
		err = fanout.Together(
			func() (err error) { d.at.Base, err = d.CommitSHA(ctx, origin, args.Base); return err },
			func() (err error) { d.at.Head, err = d.CommitSHA(ctx, origin, args.Head); return err },
		)
		d.at.Base, d.at.Head = strings.ToLower(d.at.Base), strings.ToLower(d.at.Head)
	}
	if err != nil {
		return nil, err
	}
	return d.whole(ctx, origin, d.Diff(ctx, origin, d.at.Comparison, d.at.token))
}

// PullRequestReadDiff returns the latest version's changes as one readable text, or
// only what its author has changed since an earlier one.
func (*Hooks) PullRequestReadDiff(ctx context.Context, origin tools.PullRequestReadDiffCalls, args *tools.PullRequestReadArgs) (*tools.Diff, error) {
	d, err := newDiffRequest(repo.Of(args), args.Includes, args.Excludes, args.PageToken)
	p, since := pullOf(args), args.SinceVersion > 0 || args.SinceSHA != ""
	switch {
	case err != nil:
		return nil, err
	case args.SinceVersion > 0 && args.SinceSHA != "":
		return nil, fault.Argument("sinceVersion, sinceSha: give only one")
	case since && args.PageToken != "":
		return nil, fault.Argument("pageToken: continues the whole diff, so leave out sinceVersion and sinceSha")
	case args.PageToken != "":
		return d.whole(ctx, origin, p.diff(ctx, origin, d.at.Comparison, d.at.token))
	}

	var (
		latest *tools.GetVersionReply
		known  = make([]map[int64]repo.Comparison, 2)
	)
	reads := []func() error{func() (err error) { latest, err = p.latest(ctx, origin); return err }}
	if args.SinceVersion > 0 {
		reads = append(reads,
			func() (err error) { known[0], err = p.reviewedVersions(ctx, origin, args.SinceVersion); return err },
			func() (err error) { known[1], err = p.discussedVersions(ctx, origin, args.SinceVersion); return err })
	}
	if err := fanout.Together(reads...); err != nil {
		return nil, err
	}
	d.at = diffPlace{Comparison: comparisonOf(latest.Version), version: latest.Version.Number}
	if !since {
		return p.notingPush(ctx, origin, latest, func() (*tools.Diff, error) {
			return d.whole(ctx, origin, p.diff(ctx, origin, d.at.Comparison, d.at.token))
		})
	}
	// The base has only gained commits since, so it still gives that head's merge base.
	then := repo.Comparison{Base: d.at.Base, Head: strings.ToLower(args.SinceSHA)}
	if args.SinceVersion > 0 {
		if then, err = findVersion(args.SinceVersion, latest.Version, known...); err != nil {
			return nil, err
		}
	}
	return p.notingPush(ctx, origin, latest, func() (*tools.Diff, error) { return d.since(ctx, origin, then) })
}

// notingPush returns the diff that read gives of the latest version, and says if the
// branch is ahead of that. A caller who may not read the branch still gets the diff.
func (p pull) notingPush(ctx context.Context, origin tools.GetRefCaller, latest *tools.GetVersionReply, read func() (*tools.Diff, error)) (diff *tools.Diff, err error) {
	var pushed string
	err = fanout.Together(
		func() (err error) { diff, err = read(); return err },
		func() error { pushed, _ = p.unrecordedPush(ctx, origin, latest.State, latest.Head); return nil },
	)
	if err != nil || pushed == "" {
		return diff, err
	}
	if diff.Diff == "" {
		diff.Note = "" // It would say that nothing has changed.
	}
	diff.Note = sentences("The branch is at "+pushed+", which Origin has not yet made a version, so this diff lacks that push; ask again shortly.", diff.Note)
	return diff, nil
}

// whole shows a stretch of a diff. One who may read only the pull request still gets
// it, without modes.
func (d diffRequest) whole(ctx context.Context, origin tools.RevisingCalls, diff repo.Diff) (*tools.Diff, error) {
	var (
		next   = d.at
		unread error
	)
	result, err := d.show(ctx, origin, diffview.View{}, func() (files []diffview.File, err error) {
		step := repo.Step{SHA: d.at.Head}
		err = fanout.Together(
			func() (err error) { files, next.token, err = repo.Changes(diff, d.filter); return err },
			func() error { step.Parent, unread = d.MergeBase(ctx, origin, d.at.Comparison); return nil },
		)
		if err == nil && d.narrowed && files == nil && d.at.token == "" && next.token == "" {
			err = errNothingIncluded()
		}
		if err == nil && unread == nil {
			unread = d.FillModes(ctx, origin, step, files)
		}
		return files, err
	})
	if err != nil {
		return nil, err
	}
	if unread != nil {
		result.Note = sentences(result.Note, "Modes could not be read, so a file made executable would not show: "+brief(unread.Error(), 100))
	}
	if next.token != "" {
		result.NextPageToken = next.String()
	}
	return result, nil
}

func (d diffRequest) since(ctx context.Context, origin tools.RevisingCalls, then repo.Comparison) (*tools.Diff, error) {
	result, err := d.show(ctx, origin, diffview.View{NewNumbersOnly: true}, func() ([]diffview.File, error) {
		files, matched, err := d.ChangesSince(ctx, origin, then, d.at.Comparison, d.filter)
		if err == nil && d.narrowed && !matched {
			err = errNothingIncluded()
		}
		return files, err
	})
	if err == nil && result.Diff == "" {
		result.Note = "The author has changed none of these files since then."
	}
	return result, err
}

func errNothingIncluded() error {
	return fault.New(fault.NotFound, "no changed file matches includes without matching excludes; leave them out to see every file")
}

// show folds and renders the files that read returns. Folding only saves bytes, so
// a search that fails does not fail the diff.
func (d diffRequest) show(ctx context.Context, origin tools.FindLinesCaller, view diffview.View, read func() ([]diffview.File, error)) (*tools.Diff, error) {
	var (
		files            []diffview.File
		attributes       diffview.Attributes
		unread, unmarked error
	)
	err := fanout.Together(
		func() (err error) { files, err = read(); return err },
		func() error { attributes, unread = d.Attributes(ctx, origin, d.at.Base); return nil },
	)
	if err != nil {
		return nil, err
	}
	view.Folds, unmarked = d.Folds(ctx, origin, d.at.Base, attributes, files)
	d.filter.Unfold(files, view.Folds)

	result := &tools.Diff{HeadSHA: d.at.Head, VersionNumber: d.at.version, Diff: view.Render(files), Note: view.FoldNote(files)}
	if unread != nil || unmarked != nil {
		result.Note = sentences(result.Note, "Origin's search failed, so .gitattributes and generators' marks may not have counted.")
	}
	return result, nil
}
