package hooks

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"
	"strings"
	"time"

	"origin-mcp/generated/tools"
	"origin-mcp/internal/fault"
	"origin-mcp/internal/git"
	"origin-mcp/internal/repo"
)

// followToken holds the commit that the listing started at, so that a push
// shifts no page, and how many commits came before.
const followToken = "follow.%40s.%d"

// follow lists a page of a file's history across renames, which REST cannot.
func (h *Hooks) follow(ctx context.Context, origin historyCalls, args *tools.ListCommitsArgs) (*tools.Commits, error) {
	if args.Path == "" {
		return nil, fault.Argument("path: is required with follow")
	}
	ref, skip := args.Ref, uint32(0)
	if args.PageToken != "" {
		if _, err := fmt.Sscanf(args.PageToken, followToken, &ref, &skip); err != nil {
			return nil, fault.Argument("pageToken: is not from a call with follow")
		}
	}
	wanted, err := commitFilter(args)
	if err != nil {
		return nil, err
	}
	start := int(min(skip, math.MaxInt32/2))
	end := start + int(cmp.Or(args.PageSize, defaultPage))
	page := new(tools.Commits)
	return page, h.readHistory(ctx, origin, repo.Of(args), []string{ref}, func(scratch *git.Scratch, shas []string) error {
		commits, err := scratch.Follow(ctx, shas[0], gitPath(args.Path), wanted, end+1)
		if len(commits) > end {
			page.NextPageToken = fmt.Sprintf(followToken, shas[0], end)
		}
		for _, c := range commits[min(start, len(commits)):min(end, len(commits))] {
			page.Commits = append(page.Commits, tools.Commit{
				SHA: c.SHA, Message: c.Message, Author: signature(c.Author), Committer: signature(c.Committer), Parents: c.Parents, Tree: c.Tree,
			})
		}
		return err
	})
}

func signature(p git.Person) *tools.Signature {
	return &tools.Signature{Name: p.Name, Email: p.Email, Date: p.Date.Format("2006-01-02T15:04:05-07:00")}
}

// commitFilter reads list_commits' filters as Origin does.
func commitFilter(args *tools.ListCommitsArgs) (func(*git.Commit) bool, error) {
	since, badSince := time.Parse(time.RFC3339, cmp.Or(args.Since, "0001-01-01T00:00:00Z"))
	until, badUntil := time.Parse(time.RFC3339, cmp.Or(args.Until, "9999-01-01T00:00:00Z"))
	if badSince != nil || badUntil != nil {
		return nil, fault.Argument("since and until: must be RFC 3339 times, such as 2026-01-31T00:00:00Z")
	}
	among := func(emails []string, p git.Person) bool {
		return strings.TrimSpace(strings.Join(emails, "")) == "" ||
			slices.ContainsFunc(emails, func(email string) bool { return strings.EqualFold(strings.TrimSpace(email), p.Email) })
	}
	return func(c *git.Commit) bool {
		return among(args.AuthorEmails, c.Author) && among(args.CommitterEmails, c.Committer) &&
			!c.Committer.Date.Before(since) && !c.Committer.Date.After(until)
	}, nil
}
