package hooks

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"

	"origin-mcp/generated/tools"
	"origin-mcp/internal/fault"
	"origin-mcp/internal/origin"
	"origin-mcp/internal/origin/fanout"
	"origin-mcp/internal/tool"
)

// maxTried is how many repositories one call tries to read, within its points.
const maxTried = 250

// ListNamespaces gives a signed-in person their team, if Origin will not.
func (*Hooks) ListNamespaces(ctx context.Context, origin tools.ListNamespacesCalls, args *tools.ListNamespacesArgs) (*tools.Namespaces, error) {
	listed, err := origin.Send(ctx, args)
	team := tool.CallerOf(ctx).Team
	switch {
	case team == nil || !fault.Is(err, fault.PermissionDenied):
		return listed, err
	case !origin.Repos().AllowsFullName(team.Slug):
		return &tools.Namespaces{}, nil
	}
	canCreate := slices.Contains(team.Scopes, "namespace:repositories:create")
	return &tools.Namespaces{Namespaces: []tools.Namespace{{Slug: team.Slug, Type: team.Type, ViewerCanCreateRepositories: canCreate}}}, nil
}

// ListRepositories does its own paging under --repos, and for a signed-in person
// whom Origin will not give a list.
func (*Hooks) ListRepositories(ctx context.Context, origin tools.ListRepositoriesCalls, args *tools.ListRepositoriesArgs) (*tools.Repositories, error) {
	team := tool.CallerOf(ctx).Team
	if team == nil || !strings.HasPrefix(args.PageToken, tool.TeamCursorPrefix) {
		listed, err := pageOfAllowed(origin.Repos(), origin.Pages(ctx, args))
		if team == nil || !fault.Is(err, fault.PermissionDenied) {
			return listed, err
		}
	}
	if !strings.EqualFold(args.Owner, team.Slug) {
		return nil, fault.New(fault.NotFound, "this server signs people in to %s alone: give that as owner", team.Slug)
	}
	return pageOfReadable(ctx, origin, team, args)
}

// pageOfReadable cuts a page from the team's repositories that the caller's own
// token can read. It looks on for one more, so that neither a short page nor a
// page token tells of the others.
func pageOfReadable(ctx context.Context, calls tools.ReadRepositoryCaller, team *tool.Team, args *tools.ListRepositoriesArgs) (*tools.Repositories, error) {
	place, ok := team.Place(args.Filter, args.PageToken)
	if args.PageToken != "" && !ok {
		return nil, fault.New(fault.InvalidArgument, "pageToken is not a nextPageToken of this list; give filter as before")
	}
	names, err := team.Repositories(ctx, args.Filter)
	if err != nil {
		return nil, err
	}
	page, size := new(tools.Repositories), int(cmp.Or(args.PageSize, defaultPage))
	for end := min(place+maxTried, len(names)); place < end; {
		batch := names[place:min(place+max(size+1-len(page.Repositories), origin.MaxInFlight), end)]
		read, err := readEach(ctx, calls, team.Slug, batch)
		if err != nil {
			return nil, err
		}
		for _, repository := range read {
			if repository != nil && len(page.Repositories) == size {
				page.NextPageToken = team.Cursor(args.Filter, place)
				return page, nil
			}
			if place++; repository != nil {
				page.Repositories = append(page.Repositories, *repository)
			}
		}
	}
	if place < len(names) {
		page.NextPageToken = team.Cursor(args.Filter, place)
	}
	return page, nil
}

// readEach returns the repositories, with nil for those that the caller cannot read.
func readEach(ctx context.Context, calls tools.ReadRepositoryCaller, owner string, names []string) ([]*tools.Repository, error) {
	read := make([]*tools.Repository, len(names))
	err := fanout.Each(len(names), func(i int) (err error) {
		read[i], err = calls.ReadRepository(ctx, &tools.ReadRepositoryRequest{Owner: owner, Name: names[i]})
		if fault.Is(err, fault.NotFound) || fault.Is(err, fault.PermissionDenied) {
			return nil
		}
		return err
	})
	if err == nil {
		return read, nil
	}
	// The message could name a repository that the caller may not know of.
	failure := fault.Failure{Code: fault.Unknown}
	if cause, ok := errors.AsType[*fault.Failure](err); ok {
		failure = *cause
	}
	failure.Message = "Origin did not say which repositories you can read"
	return nil, &failure
}
