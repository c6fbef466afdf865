package hooks

import (
	"cmp"
	"context"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"origin-mcp/generated/tools"
	"origin-mcp/internal/edit/diffview"
	"origin-mcp/internal/fault"
	"origin-mcp/internal/origin/fanout"
	"origin-mcp/internal/repo"
)

const (
	webRoot = "https://cursor.com/codebase/"
	// unplacedNote is followed by the reason.
	unplacedNote = "The code could not be read, so a thread without outdated may be about lines that have changed: "
)

// PullRequestReadComments returns a page of comments, each with its link and what
// has become of its lines.
func (*Hooks) PullRequestReadComments(ctx context.Context, origin tools.PullRequestReadCommentsCalls, args *tools.PullRequestReadArgs) (*tools.PullRequestReadCommentsResult, error) {
	var (
		p      = pullOf(args)
		page   *tools.Comments
		latest *tools.GetVersionReply
		unread error
	)
	err := fanout.Together(func() (err error) {
		page, err = origin.ListComments(ctx, &tools.ListCommentsRequest{
			Owner: p.Owner, Name: p.Name, Number: p.number, ThreadIDs: args.ThreadIDs, PageSize: args.PageSize, PageToken: args.PageToken,
		})
		return err
	}, func() error { latest, unread = p.latest(ctx, origin); return nil })
	if err != nil {
		return nil, err
	}

	result := &tools.PullRequestReadCommentsResult{Comments: p.linked(page), NextPageToken: page.NextPageToken}
	if unread == nil {
		unread = p.place(ctx, origin, comparisonOf(latest.Version), result.Comments)
	}
	switch {
	case fault.Is(unread, fault.Unauthenticated):
		return nil, unread // So that the client renews its token.
	case unread != nil && slices.ContainsFunc(result.Comments, func(c tools.Comment) bool { return c.Path != "" }):
		result.Note = unplacedNote + unread.Error()
	}
	unknown := slices.DeleteFunc(slices.Clone(args.ThreadIDs), func(id string) bool {
		return slices.ContainsFunc(page.Comments, func(c tools.Comment) bool { return c.ThreadID == id })
	})
	if len(unknown) > 0 && args.PageToken == "" && page.NextPageToken == "" {
		result.Note = sentences("This pull request has no thread "+strings.Join(unknown, ", ")+".", result.Note)
	}
	return result, nil
}

// PullRequestReadThreads groups a page of comments by thread.
func (h *Hooks) PullRequestReadThreads(ctx context.Context, origin tools.PullRequestReadThreadsCalls, args *tools.PullRequestReadArgs) (*tools.PullRequestReadThreadsResult, error) {
	page, err := h.PullRequestReadComments(ctx, origin, args)
	if err != nil {
		return nil, err
	}
	result := &tools.PullRequestReadThreadsResult{Threads: groupThreads(page.Comments), Note: page.Note, NextPageToken: page.NextPageToken}
	if args.PageToken != "" {
		// A thread's link is its first comment's, which an earlier page may hold.
		return result, fanout.Each(len(result.Threads), func(i int) error { return pullOf(args).relink(ctx, origin, &result.Threads[i]) })
	}
	return result, nil
}

// linked returns a page's comments, each with its address on the web, which Origin
// does not send. The caller may have named the repository in another case, or by id.
func (p pull) linked(page *tools.Comments) []tools.Comment {
	owner, name := cmp.Or(page.Owner, p.Owner), cmp.Or(page.Name, p.Name)
	prefix := webRoot + url.PathEscape(owner) + "/" + url.PathEscape(name) + "/pull/" + strconv.FormatInt(p.number, 10) + "#discussion-"
	comments := slices.Clone(page.Comments)
	for i := range comments {
		comments[i].URL = prefix + url.PathEscape(comments[i].ID)
	}
	return comments
}

func (p pull) relink(ctx context.Context, origin tools.ListCommentsCaller, thread *tools.Thread) error {
	first, err := origin.ListComments(ctx, &tools.ListCommentsRequest{
		Owner: p.Owner, Name: p.Name, Number: p.number, ThreadIDs: []string{thread.ID}, PageSize: 1,
	})
	if err == nil && len(first.Comments) > 0 {
		thread.URL = p.linked(first)[0].URL
	}
	return err
}

// place says of each comment whether what it is about has changed or moved, and
// gives the first of each thread the code. If that cannot be read, only what is
// certain without it is said.
func (p pull) place(ctx context.Context, origin tools.ComparingCalls, latest repo.Comparison, comments []tools.Comment) error {
	var anchors []repo.Anchor
	for _, c := range comments {
		if c.Path != "" && c.HeadSHA != "" {
			anchors = append(anchors, anchorOf(c))
		}
	}
	places, err := p.Places(ctx, origin, latest, anchors)
	shown := map[string]bool{}
	for i, c := range comments {
		place, known := places[anchorOf(c)]
		if known || c.Path == "" || anchorOf(c).Version == latest {
			comments[i].Outdated, comments[i].CurrentStartLine = &place.Outdated, int64(place.MovedTo)
		}
		if !shown[c.ThreadID] {
			comments[i].Code, shown[c.ThreadID] = place.Code, true
		}
	}
	return err
}

func anchorOf(c tools.Comment) repo.Anchor {
	return repo.Anchor{
		Version: comparisonOf(versionOf(c)), Path: c.Path,
		// A thread on a removed file is on the left too, but is about what the head does with the file.
		Left:  c.Side == "left" && c.StartLine > 0,
		Lines: diffview.Range{First: int(c.StartLine), Last: int(max(c.StartLine, c.EndLine))},
	}
}

// groupThreads rebuilds threads, which Origin does not list, from their comments.
func groupThreads(comments []tools.Comment) []tools.Thread {
	threads := []tools.Thread{}
	index := map[string]int{}
	for _, c := range comments {
		i, seen := index[c.ThreadID]
		if !seen {
			i, index[c.ThreadID] = len(threads), len(threads)
			threads = append(threads, tools.Thread{
				ID: c.ThreadID, Path: c.Path, Side: c.Side, StartLine: c.StartLine, EndLine: c.EndLine, Resolved: c.Resolved, URL: c.URL,
				VersionNumber: c.VersionNumber, Outdated: c.Outdated, CurrentStartLine: c.CurrentStartLine, Code: c.Code,
			})
		}
		threads[i].Comments = append(threads[i].Comments, tools.ThreadComment{
			ID: c.ID, Body: c.Body, Author: c.Author, CreatedAt: c.CreatedAt, UpdatedAt: c.UpdatedAt, URL: c.URL,
		})
	}
	return threads
}
