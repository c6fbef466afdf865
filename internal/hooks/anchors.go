package hooks

import (
	"cmp"
	"context"
	"fmt"
	"strings"

	"origin-mcp/generated/tools"
	"origin-mcp/internal/edit/chunk"
	"origin-mcp/internal/fault"
	"origin-mcp/internal/repo"
	"origin-mcp/internal/wire"
)

// CreatePullRequestInlineComment starts a thread, on the version that the caller has read.
func (*Hooks) CreatePullRequestInlineComment(ctx context.Context, origin tools.CreatePullRequestInlineCommentCalls, args *tools.CreatePullRequestInlineCommentArgs) (*tools.AnchoredComment, error) {
	anchored, problems := anchorComment("anchor", args.Body, args.Anchor)
	if problems != nil {
		return nil, problems
	}
	version := &tools.Version{Number: args.VersionNumber}
	if args.ExpectedHeadSHA != "" {
		var err error
		if version, err = (pull{repo.Of(args), args.Number}).versionAt(ctx, origin, args.ExpectedHeadSHA); err != nil {
			return nil, err
		}
		if args.VersionNumber != 0 && args.VersionNumber != version.Number {
			return nil, fault.New(fault.Aborted, "expectedHeadSha is the head of version %d, not of version %d, so nothing was posted", version.Number, args.VersionNumber)
		}
	}
	posted, err := origin.PostAnchoredComment(ctx, &tools.PostAnchoredCommentRequest{
		Owner: args.Owner, Name: args.Name, Number: args.Number, VersionNumber: wire.NonZero(version.Number),
		Body: anchored.Body, Inline: anchored.Inline, File: anchored.File,
	})
	if err != nil {
		return nil, err
	}
	// Origin's reply to a new comment leaves its version out.
	result := *posted
	result.VersionNumber, result.HeadSHA = cmp.Or(posted.VersionNumber, version.Number), cmp.Or(posted.HeadSHA, version.HeadSHA)
	return &result, nil
}

// CreatePullRequestReview posts a review, on the version that the caller has read.
func (*Hooks) CreatePullRequestReview(ctx context.Context, origin tools.CreatePullRequestReviewCalls, args *tools.CreatePullRequestReviewArgs) (*tools.SubmittedReview, error) {
	review := &tools.PostReviewRequest{Owner: args.Owner, Name: args.Name, Number: args.Number, Verdict: strings.ToLower(args.Event), Body: wire.NonZero(args.Body)}
	var problems fault.Arguments
	for i, comment := range args.Comments {
		anchored, wrong := anchorComment(fmt.Sprintf("comments[%d].anchor", i), comment.Body, comment.Anchor)
		review.Comments, problems = append(review.Comments, anchored), append(problems, wrong...)
	}
	if problems != nil {
		return nil, problems
	}
	if args.ExpectedHeadSHA != "" {
		version, err := pull{repo.Of(args), args.Number}.versionAt(ctx, origin, args.ExpectedHeadSHA)
		if err != nil {
			return nil, err
		}
		review.VersionNumber = &version.Number
	}
	return origin.PostReview(ctx, review)
}

// anchorComment turns an anchor into one of Origin's two. The lines decide which;
// a kind, or a member that is only filled in, is refused only if it contradicts them.
func anchorComment(at, body string, a tools.AnchorArg) (comment tools.ReviewCommentInput, problems fault.Arguments) {
	refuse := func(member, format string, values ...any) {
		problems = append(problems, at+"."+member+": "+fmt.Sprintf(format, values...))
	}
	first, last := a.StartLine, cmp.Or(a.EndLine, a.StartLine)
	switch {
	case a.Kind == "file" && last != 0:
		refuse("kind", "is file, so startLine and endLine must be left out")
	case first == 0 && (last != 0 || a.Kind == "line" || a.Kind == "range"):
		refuse("startLine", "is required for a line or a range")
	case a.Kind == "line" && last != first:
		refuse("endLine", "must be left out with kind line")
	case a.Kind == "range" && a.EndLine == 0:
		refuse("endLine", "is required with kind range")
	case last < first || last-first >= chunk.MaxLines:
		refuse("endLine", "must be from startLine, %d, to %d, since a range has at most %d lines", first, first+chunk.MaxLines-1, chunk.MaxLines)
	}

	comment.Body = body
	if first == 0 {
		comment.File = &tools.FileCommentAnchorInput{Path: a.Path}
		return comment, problems
	}
	comment.Inline = &tools.InlineCommentAnchorInput{Path: a.Path, Side: cmp.Or(a.Side, "right"), StartLine: first}
	if last > first {
		comment.Inline.EndLine = &last
	}
	return comment, problems
}
