package repo

import (
	"context"
	"fmt"

	"origin-mcp/generated/tools"
	"origin-mcp/internal/edit"
	"origin-mcp/internal/fault"
	"origin-mcp/internal/origin/fanout"
	"origin-mcp/internal/wire"
)

// suggestions reads what comments suggest, and the files as their authors saw them.
func (r Repo) suggestions(ctx context.Context, origin tools.DraftingCalls, ids []string) ([]edit.Suggestion, error) {
	all := make([]edit.Suggestion, len(ids))
	return all, fanout.Each(len(ids), func(i int) (err error) {
		all[i], err = r.suggestion(ctx, origin, ids[i])
		return fault.Prefix(err, fmt.Sprintf("suggestions[%d]", i))
	})
}

func (r Repo) suggestion(ctx context.Context, origin tools.DraftingCalls, id string) (s edit.Suggestion, err error) {
	comment, err := origin.GetSuggestion(ctx, &tools.GetSuggestionRequest{Owner: r.Owner, Name: r.Name, CommentID: id})
	switch {
	case fault.Is(err, fault.NotFound):
		return s, fault.New(fault.NotFound, "%s has no comment %.100q; give a comment's id, not its thread's", r.FullName(), id)
	case err != nil:
		return s, err
	case comment.StartLine == 0 || comment.Side == "left":
		return s, fault.New(fault.InvalidArgument, "the comment is not on lines of a file's new side, so it has nothing to replace")
	case comment.Commit == "":
		return s, fault.New(fault.Unknown, "Origin did not say which version the comment is on")
	}
	text, err := edit.SuggestedText(comment.Body)
	if err != nil {
		return s, refusal(err)
	}
	reviewed, err := r.Read(ctx, origin, comment.Path, comment.Commit)
	if err != nil {
		return s, err
	}
	return edit.Suggestion{
		Path: comment.Path, Reviewed: wire.Value(reviewed.Content),
		StartLine: int(comment.StartLine), EndLine: int(comment.EndLine), Text: text,
	}, nil
}
