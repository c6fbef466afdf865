package rest

import (
	"cmp"
	"slices"

	"origin-mcp/internal/sandbox/forge"
	"origin-mcp/internal/sandbox/status"
)

const maxThreadFilters = 20

func (c *call) reviewView(r *forge.Review) reply {
	view := *r
	view.Author, view.Dismissal.By = c.actor(r.Author), c.actor(r.Dismissal.By)
	return view
}

func listReviews(c *call) (reply, error) {
	out, err := list(c, "reviews", c.pull.Reviews, c.reviewView)
	return out.with("pullRequest", c.pull.Ref()), err
}

func createReview(c *call, in forge.NewReview) (reply, error) {
	review, err := c.pull.CreateReview(c.caller, in)
	return show(c.reviewView, review, err)
}

func updateReview(c *call, in struct{ Body string }) (reply, error) {
	review, err := c.pull.UpdateReview(c.caller, c.path["reviewId"], in.Body)
	return show(c.reviewView, review, err)
}

func dismissReview(c *call, in struct{ Message string }) (reply, error) {
	review, err := c.pull.DismissReview(c.caller, c.path["reviewId"], in.Message)
	return show(c.reviewView, review, err)
}

func (c *call) reviewersView(r forge.Reviewers) reply {
	all := append(
		forge.Map(r.Users, func(u *forge.User) object { return object{"user": c.user(u)} }),
		forge.Map(r.Groups, func(g *forge.Group) object { return object{"group": g} })...)
	return object{"reviewers": all, "users": forge.Map(r.Users, c.user), "groups": forge.Map(r.Groups, asIs)}
}

func listReviewers(c *call) (reply, error) { return c.reviewersView(c.pull.Requested), nil }

func requestReviewers(c *call, in forge.ReviewerNames) (reply, error) {
	reviewers, err := c.pull.RequestReviewers(in)
	return show(c.reviewersView, reviewers, err)
}

func removeReviewers(c *call, in forge.ReviewerNames) (reply, error) {
	return nil, c.pull.RemoveReviewers(in)
}

func (c *call) commentView(m *forge.Comment) forge.Comment {
	view := *m
	view.Author = c.actor(m.Author)
	view.Reactions = forge.Map(m.Reactions, func(r forge.Reaction) forge.Reaction {
		r.Reactor = c.actor(r.Reactor)
		return r
	})
	return view
}

func listComments(c *call) (reply, error) {
	threads := c.filters()["threadIds"]
	created, err := parsePeriod(c.query, "since", "until")
	if err := cmp.Or(err, status.Count("threadIds", len(threads), 0, maxThreadFilters)); err != nil {
		return nil, err
	}
	out, err := list(c, "comments", forge.Filter(c.pull.Comments, func(m *forge.Comment) bool {
		return created.holds(m.CreatedAt) && (len(threads) == 0 || slices.Contains(threads, m.Thread.ID))
	}), c.commentView)
	return out.with("pullRequest", c.pull.Ref()), err
}

func createComment(c *call, in struct {
	forge.NewComment
	VersionNumber string
}) (reply, error) {
	comment, err := c.pull.CreateComment(c.caller, in.VersionNumber, in.NewComment)
	if err != nil {
		return nil, err
	}
	// This reply alone lacks the thread's version.
	view, thread := c.commentView(comment), *comment.Thread
	thread.Version, view.Thread = forge.VersionRef{}, &thread
	return view, nil
}

// commentCall is a call on the comment that the path names, with the members
// that such a call's body can have.
type commentCall struct {
	*call
	commentBody
	comment *forge.Comment
}

type commentBody struct{ Body, Emoji string }

func onComment(handle func(commentCall) (reply, error)) handler {
	return withBody(func(c *call, in commentBody) (reply, error) {
		comment, err := c.repo.Comment(c.path["commentId"])
		if err != nil {
			return nil, err
		}
		return handle(commentCall{c, in, comment})
	})
}

func getComment(c commentCall) (reply, error) { return c.commentView(c.comment), nil }

func updateComment(c commentCall) (reply, error) {
	return show(c.commentView, c.comment, c.comment.Edit(c.caller, c.Body))
}

func deleteComment(c commentCall) (reply, error) { return nil, c.comment.Delete(c.caller) }

func addReaction(c commentCall) (reply, error) { return nil, c.comment.React(c.caller, c.Emoji) }

func removeReaction(c commentCall) (reply, error) {
	c.comment.Unreact(c.caller, c.path["emoji"])
	return nil, nil
}

func updateThread(c *call, in struct{ Resolved bool }) (reply, error) {
	return c.repo.ResolveThread(c.path["threadId"], in.Resolved)
}
