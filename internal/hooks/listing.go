package hooks

import (
	"cmp"
	"context"
	"strconv"

	"origin-mcp/generated/tools"
	"origin-mcp/internal/fault"
)

const (
	defaultPage = 30
	// maxListingPages bounds the search for allowed repositories to 30 points.
	maxListingPages = 30
)

// ListRepositories does its own paging under --repos.
func (*Hooks) ListRepositories(ctx context.Context, origin tools.ListRepositoriesCalls, args *tools.ListRepositoriesArgs) (*tools.Repositories, error) {
	if !origin.Repos().Restricted() {
		return origin.Send(ctx, args)
	}
	return pageOfAllowed(args.PageSize, args.PageToken, func(token string) (*tools.Repositories, error) {
		args.PageSize, args.PageToken = fullPage, token
		return origin.Send(ctx, args)
	})
}

// ListInstallationRepositories does the same.
func (*Hooks) ListInstallationRepositories(ctx context.Context, origin tools.ListInstallationRepositoriesCalls, args *tools.ListInstallationRepositoriesArgs) (*tools.Repositories, error) {
	if !origin.Repos().Restricted() {
		return origin.Send(ctx, args)
	}
	return pageOfAllowed(args.PageSize, args.PageToken, func(token string) (*tools.Repositories, error) {
		args.PageSize, args.PageToken = fullPage, token
		return origin.Send(ctx, args)
	})
}

// pageOfAllowed cuts a page from the allowed repositories alone, which is all
// that read returns. Origin's own pages would come short or empty, and with a
// filter their tokens would tell which other repositories exist. Its token is a
// count of those already listed.
func pageOfAllowed(size int64, token string, read func(token string) (*tools.Repositories, error)) (*tools.Repositories, error) {
	skip, err := strconv.ParseUint(cmp.Or(token, "0"), 10, 16)
	if err != nil {
		return nil, fault.New(fault.InvalidArgument, "pageToken is not a nextPageToken of this list")
	}
	var found []tools.Repository
	start, end := int(skip), int(skip)+int(cmp.Or(size, defaultPage))
	rest, err := walk("", maxListingPages, func(token string) (string, error) {
		page, err := read(token)
		if err != nil {
			return "", err
		}
		if found = append(found, page.Repositories...); len(found) > end {
			return "", nil
		}
		return page.NextPageToken, nil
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
