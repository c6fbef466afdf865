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

const (
	maxQueryLength     = 1024
	maxRepositoryPages = 10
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
	return result, fanout.Each(len(places), func(i int) (err error) {
		if r := places[i]; r.Name == "" {
			_, err = origin.ListRepositories(ctx, &tools.ListRepositoriesRequest{Owner: r.Owner, PageSize: 1})
		} else {
			_, err = origin.GetRepository(ctx, &tools.GetRepositoryRequest{Owner: r.Owner, Name: r.Name})
		}
		if fault.Is(err, fault.NotFound) {
			return fault.New(fault.NotFound, "%s does not exist, or you cannot see it", strings.TrimSuffix(places[i].FullName(), "/"))
		}
		return nil // The search itself has succeeded.
	})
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
		if r, ok := locate(hit.WebURL, request); ok {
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

// confine rewrites a search so that Origin looks only in allowed repositories.
// Filtering the hits would not do: totals and page tokens would still answer
// questions about the others. It reports whether no repository is left.
func confine(ctx context.Context, origin searcher, request *tools.FindPullRequestsRequest) (empty bool, err error) {
	allowed := origin.Repos()
	var (
		rewritten       strings.Builder
		depth, copied   int
		previous        string
		scopes, dropped int
	)
	for _, at := range queryTerm.FindAllStringIndex(request.Query, -1) {
		term := request.Query[at[0]:at[1]]
		depth += map[string]int{"(": 1, ")": -1}[term]
		parts := scopeTerm.FindStringSubmatch(term)
		plain := parts != nil && depth == 0 && previous != "NOT" && strings.EqualFold(parts[1], "repo") == (parts[3] != "")
		previous = term
		switch {
		case !plain && scopeLike.MatchString(term), term == "OR" && depth <= 0 && request.Scope == "":
			return false, fault.New(fault.InvalidArgument, "with this server's --repos setting, repo:, org: and user: must stand alone, "+
				"not negated, in parentheses or beside OR; write, for example, repo:acme/web (a OR b)")
		case !plain:
		case !allowed.Allows(parts[2], parts[3]):
			return false, allowed.Refusal(parts[2], parts[3])
		case parts[3] != "" || allowed.AllowsAllOf(parts[2]):
			scopes++
		default:
			terms, err := repoTerms(ctx, origin, parts[2])
			if err != nil {
				return false, err
			}
			rewritten.WriteString(request.Query[copied:at[0]] + strings.Join(terms, " "))
			copied, scopes, dropped = at[1], scopes+len(terms), dropped+1
		}
	}
	rewritten.WriteString(request.Query[copied:])
	if request.Query = rewritten.String(); dropped > 0 && len([]rune(request.Query)) > maxQueryLength {
		return false, fault.New(fault.InvalidArgument, "too many repositories are allowed in that namespace to search them at once; name some with repo:OWNER/NAME")
	}
	return dropped > 0 && scopes == 0, nil
}

// repoTerms returns a qualifier for each of an owner's allowed repositories.
func repoTerms(ctx context.Context, origin tools.ListRepositoriesCaller, owner string) (terms []string, err error) {
	repositories, complete, err := origin.ListRepositoriesPages(ctx, &tools.ListRepositoriesRequest{Owner: owner}).All(maxRepositoryPages)
	if err == nil && !complete {
		err = fault.New(fault.InvalidArgument, "%s is too large to search as a whole with this server's --repos setting; name repositories with repo:OWNER/NAME", owner)
	}
	for _, r := range repositories {
		terms = append(terms, "repo:"+r.FullName)
	}
	return terms, err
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
