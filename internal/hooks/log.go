package hooks

import (
	"context"
	"fmt"
	"strings"

	"origin-mcp/generated/tools"
	"origin-mcp/internal/edit/chunk"
	"origin-mcp/internal/fault"
	"origin-mcp/internal/wire"
)

const (
	// shortSHA is enough digits to tell commits apart in the largest repositories.
	shortSHA   = 12
	maxSubject = 300
)

// ListCommitsFull gives all that Origin knows of each commit.
func (h *Hooks) ListCommitsFull(ctx context.Context, origin tools.ListCommitsFullCalls, args *tools.ListCommitsArgs) (*tools.ListCommitsFullResult, error) {
	page, err := h.history(ctx, origin, args)
	if err != nil {
		return nil, err
	}
	return &tools.ListCommitsFullResult{Commits: page.Commits, NextPageToken: page.NextPageToken}, nil
}

// ListCommitsOneline gives each commit a line.
func (h *Hooks) ListCommitsOneline(ctx context.Context, origin tools.ListCommitsOnelineCalls, args *tools.ListCommitsArgs) (*tools.ListCommitsOnelineResult, error) {
	page, err := h.history(ctx, origin, args)
	if err != nil {
		return nil, err
	}
	return &tools.ListCommitsOnelineResult{Log: oneline(page.Commits), NextPageToken: page.NextPageToken}, nil
}

func (h *Hooks) history(ctx context.Context, origin tools.ListCommitsFullCalls, args *tools.ListCommitsArgs) (*tools.Commits, error) {
	if args.Follow {
		return h.follow(ctx, origin, args)
	}
	page, err := origin.ListHistory(ctx, &tools.ListHistoryRequest{
		Owner: args.Owner, Name: args.Name, SHA: args.Ref, Path: args.Path, AuthorEmails: args.AuthorEmails, CommitterEmails: args.CommitterEmails,
		Since: args.Since, Until: args.Until, PageSize: args.PageSize, PageToken: args.PageToken,
	})
	onlyPath := args.Path != "" && len(args.AuthorEmails)+len(args.CommitterEmails) == 0 && args.Since+args.Until+args.PageToken == ""
	if err == nil && onlyPath && len(page.Commits) == 0 && page.NextPageToken == "" {
		return nil, fault.New(fault.NotFound, "no commit of this history has ever had the path %.200q; find_files looks one up", args.Path)
	}
	return page, err
}

// oneline writes "SHA day author: subject" for each commit.
func oneline(commits []tools.Commit) string {
	var log strings.Builder
	for _, commit := range commits {
		author := wire.Value(commit.Author)
		day, _, _ := strings.Cut(author.Date, "T")
		fmt.Fprintf(&log, "%.*s %s %s: %s\n", shortSHA, commit.SHA, day, firstLine(author.Name), firstLine(commit.Message))
	}
	return log.String()
}

func firstLine(text string) string {
	line, _, _ := strings.Cut(strings.TrimSpace(text), "\n")
	if line = strings.TrimSpace(line); len(line) > maxSubject {
		return chunk.Prefix(line, maxSubject) + "…"
	}
	return line
}
