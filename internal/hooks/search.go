package hooks

import (
	"context"
	"net/url"
	"regexp"
	"slices"
	"strings"

	"origin-mcp/generated/tools"
	"origin-mcp/internal/fault"
	"origin-mcp/internal/origin/allowlist"
	"origin-mcp/internal/origin/fanout"
	"origin-mcp/internal/repo"
)

var (
	// queryTerm matches a parenthesis, or a word with any quoted parts.
	queryTerm = regexp.MustCompile(`[()]|(?:"[^"]*"|[^\s()])+`)
	// scopeTerm matches a qualifier that picks repositories, and nothing doubtful.
	scopeTerm = regexp.MustCompile(`^(?i:(repo|org|user)):"?([\w.-]+)(?:/([\w.-]+))?"?$`)
	// scopeStart matches such a qualifier whatever its value.
	scopeStart = regexp.MustCompile(`^(?i:repo|org|user):`)
	// scopeLike matches whatever Origin might read as such a qualifier.
	scopeLike = regexp.MustCompile(`(?i)(^|[^\w-])-*(repo|org|user):`)
	slug      = regexp.MustCompile(`^[\w.-]*$`)
)

// A searcher can search pull requests within --repos.
type searcher interface {
	tools.FindPullRequestsCaller
	tools.ListRepositoriesCaller
	Repos() allowlist.List
}

// SearchPullRequests does not let a repository that is not there pass for one with
// no matches: Origin drops it from the search without a word.
func (*Hooks) SearchPullRequests(ctx context.Context, origin tools.SearchPullRequestsCalls, args *tools.SearchPullRequestsArgs) (*tools.SearchHits, error) {
	result, err := search(ctx, origin, args)
	if err != nil || result.TotalCount > 0 || len(result.PullRequests) > 0 {
		return result, err
	}
	var places []repo.Repo
	terms := queryTerm.FindAllString(args.Query, -1)
	for i, term := range terms {
		if parts := scopeTerm.FindStringSubmatch(term); parts != nil && (i == 0 || terms[i-1] != "NOT") {
			places = append(places, repo.Repo{Owner: parts[2], Name: parts[3]})
		}
	}
	if places == nil && args.Name == "" && args.Owner != "" {
		places = []repo.Repo{{Owner: args.Owner}}
	}
	return result, fanout.Each(len(places), func(i int) error {
		r := places[i]
		if r.Name == "" {
			return checkNamespace(ctx, origin, r.Owner)
		}
		_, err := origin.GetRepository(ctx, &tools.GetRepositoryRequest{Owner: r.Owner, Name: r.Name})
		return ifMissing(err, r.FullName())
	})
}

func checkNamespace(ctx context.Context, origin tools.ListRepositoriesCaller, owner string) error {
	_, err := origin.ListRepositories(ctx, &tools.ListRepositoriesRequest{Owner: owner, PageSize: 1})
	return ifMissing(err, owner)
}

// ifMissing ignores any other failure to read a place, since its search has succeeded.
func ifMissing(err error, place string) error {
	if fault.Is(err, fault.NotFound) {
		return fault.New(fault.NotFound, "%s does not exist, or you cannot see it", place)
	}
	return nil
}

// search scopes a search, and says where each hit is.
func search(ctx context.Context, origin searcher, args *tools.SearchPullRequestsArgs) (*tools.SearchHits, error) {
	request, err := scoped(args)
	if err != nil {
		return nil, err
	}
	allowed := origin.Repos()
	if allowed.Restricted() {
		if request.Scope != "" && !allowed.AllowsFullName(request.Scope) {
			return nil, allowed.Refusal(args.Owner, args.Name)
		}
		if empty, err := confine(ctx, origin, request); err != nil || empty {
			return new(tools.SearchHits), err
		}
	}
	result, err := origin.FindPullRequests(ctx, request)
	if err != nil {
		return nil, err
	}

	for i := range result.PullRequests {
		hit := &result.PullRequests[i]
		if r, ok := locate(hit.URL, request); ok {
			hit.Repository = &tools.SearchHitRepository{Owner: r.Owner, Name: r.Name, FullName: r.FullName()}
		}
	}
	found := len(result.PullRequests)
	result.PullRequests = slices.DeleteFunc(result.PullRequests, func(hit tools.SearchHit) bool {
		return allowed.Restricted() && (hit.Repository == nil || !allowed.AllowsFullName(hit.Repository.FullName))
	})
	if len(result.PullRequests) < found {
		// Origin searched more than it was asked to, so its total would tell too much.
		result.TotalCount = int64(len(result.PullRequests))
		result.TotalCountIsLowerBound = args.PageToken != "" || result.NextPageToken != ""
	}
	return result, nil
}

// scoped returns a request that uses owner and name, unless the query picks
// repositories itself.
func scoped(args *tools.SearchPullRequestsArgs) (*tools.FindPullRequestsRequest, error) {
	request := &tools.FindPullRequestsRequest{Query: args.Query, PageSize: args.PageSize, PageToken: args.PageToken}
	terms, picks := queryTerm.FindAllString(args.Query, -1), false
	for i, term := range terms {
		picks = picks || scopeStart.MatchString(term) && (i == 0 || terms[i-1] != "NOT")
	}
	switch {
	case !slug.MatchString(args.Owner):
		return nil, fault.Argument("owner: must be a namespace's slug, of letters, digits, dots, hyphens and underscores")
	case !slug.MatchString(args.Name):
		return nil, fault.Argument("name: must be a repository's name, of letters, digits, dots, hyphens and underscores")
	case picks:
	case args.Owner == "":
		return nil, fault.New(fault.InvalidArgument, "the search needs a namespace or repository: give owner, or owner and name, or put org:OWNER or repo:OWNER/NAME in the query")
	case args.Name != "":
		request.Scope = args.Owner + "/" + args.Name
	case slices.Contains(terms, "OR"):
		request.Query = "org:" + args.Owner + " (" + args.Query + ")"
	default:
		request.Query = "org:" + args.Owner + " " + args.Query
	}
	return request, nil
}

// locate returns the repository of a hit. Origin names it only in the link,
// which ends in OWNER/NAME/pull/NUMBER and may be absent.
func locate(link string, request *tools.FindPullRequestsRequest) (repo.Repo, bool) {
	if u, err := url.Parse(link); err == nil {
		if parts := strings.Split(u.Path, "/"); len(parts) > 4 && parts[len(parts)-2] == "pull" {
			return repo.Repo{Owner: parts[len(parts)-4], Name: parts[len(parts)-3]}, true
		}
	}
	if owner, name, ok := strings.Cut(request.Scope, "/"); ok {
		return repo.Repo{Owner: owner, Name: name}, true
	}
	scopes := slices.DeleteFunc(queryTerm.FindAllString(request.Query, -1), func(term string) bool { return !scopeLike.MatchString(term) })
	if len(scopes) == 1 {
		if parts := scopeTerm.FindStringSubmatch(scopes[0]); parts != nil && parts[3] != "" {
			return repo.Repo{Owner: parts[2], Name: parts[3]}, true
		}
	}
	return repo.Repo{}, false
}
