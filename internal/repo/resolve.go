package repo

import (
	"cmp"
	"context"
	"regexp"
	"strings"

	"origin-mcp/generated/tools"
	"origin-mcp/internal/fault"
)

// BranchPrefix starts the full name of every branch.
const BranchPrefix = "refs/heads/"

var fullSHA = regexp.MustCompile(`^([0-9a-fA-F]{40}|[0-9a-fA-F]{64})$`)

// IsFullSHA reports whether a ref is a SHA in full, which nothing can move.
func IsFullSHA(ref string) bool { return fullSHA.MatchString(ref) }

// BranchName returns a branch's short name, from any spelling that Origin takes.
func BranchName(ref string) string {
	ref = strings.TrimSpace(ref)
	if name, ok := strings.CutPrefix(ref, BranchPrefix); ok {
		return name
	}
	return strings.TrimPrefix(ref, "heads/")
}

// Revision returns a ref in a form that can go in a URL's path, where Origin
// takes no slash. It calls Origin only if it must.
func (r Repo) Revision(ctx context.Context, origin tools.ResolvingCalls, ref string) (string, error) {
	if !strings.Contains(ref, "/") {
		return ref, nil
	}
	return r.CommitSHA(ctx, origin, ref)
}

// CommitSHA returns the full SHA of the commit that ref names; for the empty
// ref, the default branch's.
func (r Repo) CommitSHA(ctx context.Context, origin tools.ResolvingCalls, ref string) (string, error) {
	if fullSHA.MatchString(ref) {
		return ref, nil
	}
	return r.ExistingCommitSHA(ctx, origin, ref)
}

// ExistingCommitSHA is [Repo.CommitSHA], but takes not even a full SHA on trust.
func (r Repo) ExistingCommitSHA(ctx context.Context, origin tools.ResolvingCalls, ref string) (string, error) {
	if mayBeBranch(ref) {
		branch, err := origin.GetRef(ctx, &tools.GetRefRequest{Owner: r.Owner, Name: r.Name, Ref: "heads/" + BranchName(ref)})
		if err == nil {
			return branch.SHA, nil
		}
		if !fault.Is(err, fault.NotFound) {
			return "", err
		}
	}
	// History starts at the commit, whatever kind of name leads there.
	history, err := origin.ListCommits(ctx, &tools.ListCommitsRequest{Owner: r.Owner, Name: r.Name, SHA: ref, PageSize: 1})
	if err != nil {
		return "", err
	}
	if len(history.SHAs) == 0 {
		return "", fault.New(fault.NotFound, "there is no commit at %.200q; if the repository is empty, make its first commit with commit_files", cmp.Or(ref, "HEAD"))
	}
	return history.SHAs[0], nil
}

// mayBeBranch reports whether a ref with a slash is worth looking up as a branch.
func mayBeBranch(ref string) bool {
	return strings.Contains(ref, "/") && !strings.HasSuffix(strings.TrimSpace(ref), "/") &&
		(strings.HasPrefix(ref, BranchPrefix) || !strings.HasPrefix(ref, "refs/"))
}

// Span returns the path segment that compares two revisions.
func Span(base, head string) string { return base + "..." + head }
