package hooks

import (
	"context"
	"fmt"

	"origin-mcp/generated/tools"
	"origin-mcp/internal/edit/chunk"
	"origin-mcp/internal/fault"
)

// CreatePullRequestInlineComment turns the anchor into one of Origin's two.
func (*Hooks) CreatePullRequestInlineComment(ctx context.Context, origin tools.CreatePullRequestInlineCommentCalls, args *tools.CreatePullRequestInlineCommentArgs) (*tools.CreatePullRequestInlineCommentResult, error) {
	if problems := checkAnchor("anchor", args.Anchor); problems != nil {
		return nil, problems
	}
	args.Inline, args.File = originAnchor(args.Anchor)
	return origin.Send(ctx, args)
}

// CreatePullRequestReview does the same for each comment of a review.
func (*Hooks) CreatePullRequestReview(ctx context.Context, origin tools.CreatePullRequestReviewCalls, args *tools.CreatePullRequestReviewArgs) (*tools.SubmittedReview, error) {
	var problems fault.Arguments
	for i, comment := range args.Comments {
		problems = append(problems, checkAnchor(fmt.Sprintf("comments[%d].anchor", i), comment.Anchor)...)
		inline, file := originAnchor(comment.Anchor)
		args.Anchored = append(args.Anchored, tools.ReviewCommentInput{Body: comment.Body, Inline: inline, File: file})
	}
	if problems != nil {
		return nil, problems
	}
	return origin.Send(ctx, args)
}

// checkAnchor checks that an anchor has just the members that its kind takes.
func checkAnchor(at string, a tools.AnchorArg) (problems fault.Arguments) {
	for _, member := range []struct {
		name          string
		given, wanted bool
	}{
		{"side", a.Side != "", a.Kind != "file"},
		{"startLine", a.StartLine != 0, a.Kind != "file"},
		{"endLine", a.EndLine != 0, a.Kind == "range"},
	} {
		if problem := mismatch(member.given, member.wanted); problem != "" {
			problems = append(problems, fmt.Sprintf("%s.%s: %s with kind %s", at, member.name, problem, a.Kind))
		}
	}
	if last := a.StartLine + chunk.MaxLines - 1; problems == nil && a.Kind == "range" && (a.EndLine < a.StartLine || a.EndLine > last) {
		problems = append(problems, fmt.Sprintf("%s.endLine: must be from startLine, %d, to %d, since a range has at most %d lines",
			at, a.StartLine, last, chunk.MaxLines))
	}
	return problems
}

func originAnchor(a tools.AnchorArg) (*tools.InlineCommentAnchorInput, *tools.FileCommentAnchorInput) {
	if a.Kind == "file" {
		return nil, &tools.FileCommentAnchorInput{Path: a.Path}
	}
	inline := &tools.InlineCommentAnchorInput{Path: a.Path, Side: a.Side, StartLine: a.StartLine}
	if a.Kind == "range" {
		inline.EndLine = &a.EndLine
	}
	return inline, nil
}
