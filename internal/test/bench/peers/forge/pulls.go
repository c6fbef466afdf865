package forge

import (
	"context"
	"strconv"
	"strings"
)

type pullsArgs struct {
	repoArgs
	State, Head, Base, Author, PageToken string
	PageSize                             int
}

// pullFields are alike in Origin's reply and in the result.
type pullFields struct {
	Title          string    `json:"title"`
	State          string    `json:"state"`
	Draft          bool      `json:"draft"`
	Merged         bool      `json:"merged"`
	Head           branchTip `json:"head"`
	Base           branchTip `json:"base"`
	CreatedAt      string    `json:"createdAt"`
	UpdatedAt      string    `json:"updatedAt"`
	ClosedAt       string    `json:"closedAt,omitempty"`
	MergedAt       string    `json:"mergedAt,omitempty"`
	MergeCommitSHA string    `json:"mergeCommitSha,omitempty"`
}

type branchTip struct {
	Ref string `json:"ref"`
	SHA string `json:"sha"`
}

type actor struct {
	Kind        string `json:"kind"`
	ID          string `json:"id"`
	DisplayName string `json:"displayName,omitempty"`
	Email       string `json:"email,omitempty"`
}

type originPull struct {
	pullFields
	Number int64       `json:"number,string"`
	Author originActor `json:"author"`
	Stack  *struct {
		ID     string `json:"id"`
		Parent struct {
			Number int64 `json:"number,string"`
		} `json:"parentPullRequest"`
	} `json:"stack"`
}

type originActor struct {
	User           *actor `json:"user"`
	App            *actor `json:"app"`
	ServiceAccount *actor `json:"serviceAccount"`
}

type pull struct {
	pullFields
	Number int64       `json:"number"`
	Author *actor      `json:"author,omitempty"`
	Stack  *stackPlace `json:"stack,omitempty"`
}

type stackPlace struct {
	ID     string `json:"id"`
	Parent int64  `json:"parent,omitempty"`
}

type pullPage[Pull any] struct {
	PullRequests  []Pull `json:"pullRequests"`
	NextPageToken string `json:"nextPageToken,omitempty"`
}

func (c *Client) listPullRequests(ctx context.Context, authorization string, args pullsArgs) (*pullPage[pull], error) {
	query := map[string]string{
		"state": args.State, "head": args.Head, "base": args.Base, "author": args.Author,
		"pageSize": strconv.Itoa(args.PageSize), "pageToken": args.PageToken,
	}
	var reply pullPage[originPull]
	if err := c.read(ctx, authorization, args.repoArgs, "/pulls", query, &reply); err != nil {
		return nil, err
	}
	page := &pullPage[pull]{make([]pull, len(reply.PullRequests)), reply.NextPageToken}
	for i := range reply.PullRequests {
		from, to := &reply.PullRequests[i], &page.PullRequests[i]
		to.pullFields, to.Number, to.Author = from.pullFields, from.Number, from.Author.flat()
		to.Head.Ref, to.Base.Ref = strings.TrimPrefix(to.Head.Ref, "refs/heads/"), strings.TrimPrefix(to.Base.Ref, "refs/heads/")
		if from.Stack != nil {
			to.Stack = &stackPlace{from.Stack.ID, from.Stack.Parent.Number}
		}
	}
	return page, nil
}

func (a originActor) flat() *actor {
	switch {
	case a.User != nil:
		a.User.Kind = "user"
		return a.User
	case a.App != nil:
		a.App.Kind = "app"
		return a.App
	case a.ServiceAccount != nil:
		a.ServiceAccount.Kind = "serviceAccount"
	}
	return a.ServiceAccount
}
