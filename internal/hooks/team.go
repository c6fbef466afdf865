package hooks

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"
	"sync"

	"origin-mcp/generated/tools"
	"origin-mcp/internal/fault"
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
// token can read. It tries a whole run of maxTried before it looks at the filter or
// the page's size: else the points or time that a call took would spell out the
// names of the others.
func pageOfReadable(ctx context.Context, calls tools.ReadRepositoryCaller, team *tool.Team, args *tools.ListRepositoriesArgs) (*tools.Repositories, error) {
	place, ok := team.Place(args.Filter, args.PageToken)
	if args.PageToken != "" && !ok {
		return nil, fault.New(fault.InvalidArgument, "pageToken is not a nextPageToken of this list; give filter as before")
	}
	names, err := team.Repositories(ctx)
	if err != nil {
		return nil, err
	}
	start := min(place-place%maxTried, len(names))
	end := min(start+maxTried, len(names))
	read := map[string]*tools.Repository{}
	if err := readEach(ctx, calls, team, slices.DeleteFunc(slices.Clone(names[start:end]), team.Tried), read); err != nil {
		return nil, err
	}

	var chosen []string
	filter := strings.ToLower(strings.TrimSpace(args.Filter))
	for ; place < end; place++ {
		name := names[place]
		if !team.Readable(name) || !strings.Contains(strings.ToLower(name), filter) {
			continue
		}
		if len(chosen) == int(cmp.Or(args.PageSize, defaultPage)) {
			break
		}
		chosen = append(chosen, name)
	}
	if err := readEach(ctx, calls, team, slices.DeleteFunc(slices.Clone(chosen), func(name string) bool { return read[name] != nil }), read); err != nil {
		return nil, err
	}

	page := new(tools.Repositories)
	for _, name := range chosen {
		if read[name] != nil {
			page.Repositories = append(page.Repositories, *read[name])
		}
	}
	if place < len(names) {
		page.NextPageToken = team.Cursor(args.Filter, place)
	}
	return page, nil
}

// readEach tries the repositories, tells team how each went, and adds to read
// those that the caller can.
func readEach(ctx context.Context, calls tools.ReadRepositoryCaller, team *tool.Team, names []string, read map[string]*tools.Repository) error {
	var adding sync.Mutex
	err := fanout.Each(len(names), func(i int) error {
		repository, err := calls.ReadRepository(ctx, &tools.ReadRepositoryRequest{Owner: team.Slug, Name: names[i]})
		if err != nil && !fault.Is(err, fault.NotFound) && !fault.Is(err, fault.PermissionDenied) {
			return err
		}
		team.Note(names[i], err == nil)
		adding.Lock()
		defer adding.Unlock()
		read[names[i]] = repository
		return nil
	})
	if err == nil {
		return nil
	}
	// The message could name a repository that the caller may not know of.
	failure := fault.Failure{Code: fault.Unknown}
	if cause, ok := errors.AsType[*fault.Failure](err); ok {
		failure = *cause
	}
	failure.Message = "Origin did not say which repositories you can read"
	return &failure
}
