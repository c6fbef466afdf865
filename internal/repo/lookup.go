package repo

import (
	"context"
	"strings"

	"origin-mcp/generated/tools"
	"origin-mcp/internal/origin/fanout"
	"origin-mcp/internal/tool/weblink"
)

// Lookup is the [weblink.Lookup] that asks Origin.
type Lookup struct{ Origin tools.LinkingCalls }

// Split finds the branch, or else the tag, that a place starts with. There is at
// most one of each, since git allows no ref to be the start of another's path.
func (k Lookup) Split(ctx context.Context, l weblink.Link) (ref, path string, err error) {
	first, rest, more := strings.Cut(l.Place, "/")
	if !more || fullSHA.MatchString(first) {
		return first, rest, nil
	}
	kinds := []string{"heads/", "tags/"}
	found := make([]*tools.MatchRefsReply, len(kinds))
	err = fanout.Each(len(kinds), func(i int) (err error) {
		found[i], err = k.Origin.MatchRefs(ctx, &tools.MatchRefsRequest{Owner: l.Owner, Name: l.Name, Ref: kinds[i] + first})
		return err
	})
	if err != nil {
		return "", "", err
	}
	for i, kind := range kinds {
		for _, name := range found[i].Names {
			if ref = strings.TrimPrefix(name, "refs/"+kind); strings.HasPrefix(l.Place+"/", ref+"/") {
				return ref, strings.TrimPrefix(l.Place[len(ref):], "/"), nil
			}
		}
	}
	return first, rest, nil // A short SHA or HEAD, or else the tool will say that there is no such ref.
}

// Head implements [weblink.Lookup].
func (k Lookup) Head(ctx context.Context, l weblink.Link) (string, error) {
	pull, err := k.Origin.GetPullRequest(ctx, &tools.GetPullRequestRequest{Owner: l.Owner, Name: l.Name, Number: l.Number})
	if err != nil {
		return "", err
	}
	return pull.Head.SHA, nil
}

// Thread implements [weblink.Lookup].
func (k Lookup) Thread(ctx context.Context, l weblink.Link) (string, error) {
	thread, err := k.Origin.GetThreadOf(ctx, &tools.GetThreadOfRequest{Owner: l.Owner, Name: l.Name, CommentID: l.Comment})
	if err != nil {
		return "", err
	}
	return thread.ID, nil
}
