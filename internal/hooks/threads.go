package hooks

import (
	"cmp"
	"context"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"origin-mcp/generated/tools"
	"origin-mcp/internal/origin/fanout"
	"origin-mcp/internal/repo"
)

const webRoot = "https://cursor.com/codebase/"

// spelled returns p with its repository as a reply spelled it. The caller may
// have used another letter case, or an id.
func (p pull) spelled(owner, name string) pull {
	return pull{repo.Repo{Owner: cmp.Or(owner, p.Owner), Name: cmp.Or(name, p.Name)}, p.number}
}

// link gives each comment its address on the web, which Origin does not send.
func (p pull) link(comments []tools.Comment) {
	page := webRoot + url.PathEscape(p.Owner) + "/" + url.PathEscape(p.Name) + "/pull/" + strconv.FormatInt(p.number, 10) + "#discussion-"
	for i := range comments {
		comments[i].URL = page + url.PathEscape(comments[i].ID)
	}
}

// PullRequestReadComments adds each comment's link.
func (*Hooks) PullRequestReadComments(ctx context.Context, origin tools.PullRequestReadCommentsCalls, args *tools.PullRequestReadArgs) (*tools.Comments, error) {
	page, err := origin.Send(ctx, args)
	if err == nil {
		pullOf(args).spelled(page.Owner, page.Name).link(page.Comments)
	}
	return page, err
}

// PullRequestReadThreads groups a page of comments by thread.
func (*Hooks) PullRequestReadThreads(ctx context.Context, origin tools.PullRequestReadThreadsCalls, args *tools.PullRequestReadArgs) (*tools.PullRequestReadThreadsResult, error) {
	page, err := origin.Send(ctx, args)
	if err != nil {
		return nil, err
	}
	p := pullOf(args).spelled(page.Owner, page.Name)
	p.link(page.Comments)
	page.Threads = groupThreads(page.Comments)

	if args.PageToken != "" {
		// A thread's link is its first comment's, which an earlier page may hold.
		return page, fanout.Each(len(page.Threads), func(i int) error { return p.relink(ctx, origin, &page.Threads[i]) })
	}
	unknown := slices.DeleteFunc(args.ThreadIDs, func(id string) bool {
		return slices.ContainsFunc(page.Threads, func(t tools.Thread) bool { return t.ID == id })
	})
	if len(unknown) > 0 && page.NextPageToken == "" {
		page.Note = "This pull request has no thread " + strings.Join(unknown, ", ") + "."
	}
	return page, nil
}

func (p pull) relink(ctx context.Context, origin tools.ListCommentsCaller, thread *tools.Thread) error {
	first, err := origin.ListComments(ctx, &tools.ListCommentsRequest{
		Owner: p.Owner, Name: p.Name, Number: p.number, ThreadIDs: []string{thread.ID}, PageSize: 1,
	})
	if err == nil && len(first.Comments) > 0 {
		p.link(first.Comments)
		thread.URL = first.Comments[0].URL
	}
	return err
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
			})
		}
		threads[i].Comments = append(threads[i].Comments, tools.ThreadComment{
			ID: c.ID, Body: c.Body, Author: c.Author, CreatedAt: c.CreatedAt, UpdatedAt: c.UpdatedAt, URL: c.URL,
		})
	}
	return threads
}
