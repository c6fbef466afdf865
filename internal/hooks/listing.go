package hooks

import (
	"cmp"
	"context"
	"strconv"

	"origin-mcp/generated/tools"
	"origin-mcp/internal/fault"
	"origin-mcp/internal/origin/allowlist"
	"origin-mcp/internal/origin/fanout"
)

const (
	defaultPage = 30
	// maxListingPages bounds the search for allowed repositories to 30 points.
	maxListingPages = 30
)

// ListInstallationRepositories does its own paging under --repos.
func (*Hooks) ListInstallationRepositories(ctx context.Context, origin tools.ListInstallationRepositoriesCalls, args *tools.ListInstallationRepositoriesArgs) (*tools.Repositories, error) {
	return pageOfAllowed(origin.Repos(), origin.Pages(ctx, args))
}

// pageOfAllowed cuts a page from the allowed repositories alone, which is all
// that list gives. Origin's own pages would come short or empty, and with a
// filter their tokens would tell which other repositories exist. Its token is a
// count of those already listed.
func pageOfAllowed(allowed allowlist.List, list fanout.Pager[tools.Repositories, tools.Repository]) (*tools.Repositories, error) {
	if !allowed.Restricted() {
		return list.One()
	}
	skip, err := strconv.ParseUint(cmp.Or(list.Token, "0"), 10, 16)
	if err != nil {
		return nil, fault.New(fault.InvalidArgument, "pageToken is not a nextPageToken of this list")
	}
	var found []tools.Repository
	start, end := int(skip), int(skip)+int(cmp.Or(list.Size, defaultPage))
	list.Token = ""
	rest, err := list.Walk(maxListingPages, func(_ *tools.Repositories, page []tools.Repository) bool {
		found = append(found, page...)
		return len(found) <= end
	})
	switch {
	case err != nil:
		return nil, err
	case rest != "":
		return nil, fault.New(fault.InvalidArgument, "there are too many repositories to list with this server's --repos setting; give filter")
	case len(found) > end:
		return &tools.Repositories{Repositories: found[start:end], NextPageToken: strconv.Itoa(end)}, nil
	}
	return &tools.Repositories{Repositories: found[min(start, len(found)):]}, nil
}
