package hooks

import (
	"context"
	"net/url"
	"regexp"
	"slices"
	"strings"

	"origin-mcp/generated/tools"
	"origin-mcp/internal/fault"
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

// SearchPullRequests scopes the search, and says where each hit is.
func (*Hooks) SearchPullRequests(ctx context.Context, origin tools.SearchPullRequestsCalls, args *tools.SearchPullRequestsArgs) (*tools.SearchPullRequestsResult, error) {
	if err := applyScope(args); err != nil {
		return nil, err
	}
	allowed := origin.Repos()
	if allowed.Restricted() {
		if empty, err := confine(ctx, origin, args); err != nil || empty {
			return new(tools.SearchPullRequestsResult), err
		}
	}
	result, err := origin.Send(ctx, args)
	if err != nil {
		return nil, err
	}

	for i := range result.PullRequests {
		hit := &result.PullRequests[i]
		if r, ok := locate(hit.WebURL, args); ok {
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

// applyScope uses owner and name, unless the query picks repositories itself.
func applyScope(args *tools.SearchPullRequestsArgs) error {
	terms, picks := queryTerm.FindAllString(args.Query, -1), false
	for i, term := range terms {
		picks = picks || scopeStart.MatchString(term) && (i == 0 || terms[i-1] != "NOT")
	}
	switch {
	case !slug.MatchString(args.Owner):
		return fault.Argument("owner: must be a namespace's slug, of letters, digits, dots, hyphens and underscores")
	case !slug.MatchString(args.Name):
		return fault.Argument("name: must be a repository's name, of letters, digits, dots, hyphens and underscores")
	case picks:
	case args.Owner == "":
		return fault.New(fault.InvalidArgument, "the search needs a namespace or repository: give owner, or owner and name, or put org:OWNER or repo:OWNER/NAME in the query")
	case args.Name != "":
		args.Scope = args.Owner + "/" + args.Name
	case slices.Contains(terms, "OR"):
		args.Query = "org:" + args.Owner + " (" + args.Query + ")"
	default:
		args.Query = "org:" + args.Owner + " " + args.Query
	}
	return nil
}

// confine rewrites a search so that Origin looks only in allowed repositories.
// Filtering the hits would not do: totals and page tokens would still answer
// questions about the others. It reports whether no repository is left.
func confine(ctx context.Context, origin tools.SearchPullRequestsCalls, args *tools.SearchPullRequestsArgs) (empty bool, err error) {
	allowed := origin.Repos()
	if args.Scope != "" && !allowed.AllowsFullName(args.Scope) {
		return false, allowed.Refusal(args.Owner, args.Name)
	}
	var (
		rewritten       strings.Builder
		depth, copied   int
		previous        string
		scopes, dropped int
	)
	for _, at := range queryTerm.FindAllStringIndex(args.Query, -1) {
		term := args.Query[at[0]:at[1]]
		depth += map[string]int{"(": 1, ")": -1}[term]
		parts := scopeTerm.FindStringSubmatch(term)
		plain := parts != nil && depth == 0 && previous != "NOT" && strings.EqualFold(parts[1], "repo") == (parts[3] != "")
		previous = term
		switch {
		case !plain && scopeLike.MatchString(term), term == "OR" && depth <= 0 && args.Scope == "":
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
			rewritten.WriteString(args.Query[copied:at[0]] + strings.Join(terms, " "))
			copied, scopes, dropped = at[1], scopes+len(terms), dropped+1
		}
	}
	rewritten.WriteString(args.Query[copied:])
	if args.Query = rewritten.String(); dropped > 0 && len([]rune(args.Query)) > maxQueryLength {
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
func locate(link string, args *tools.SearchPullRequestsArgs) (repo.Repo, bool) {
	if u, err := url.Parse(link); err == nil {
		if parts := strings.Split(u.Path, "/"); len(parts) > 4 && parts[len(parts)-2] == "pull" {
			return repo.Repo{Owner: parts[len(parts)-4], Name: parts[len(parts)-3]}, true
		}
	}
	if args.Scope != "" {
		return repo.Of(args), true
	}
	scopes := slices.DeleteFunc(queryTerm.FindAllString(args.Query, -1), func(term string) bool { return !scopeLike.MatchString(term) })
	if len(scopes) == 1 {
		if parts := scopeTerm.FindStringSubmatch(scopes[0]); parts != nil && parts[3] != "" {
			return repo.Repo{Owner: parts[2], Name: parts[3]}, true
		}
	}
	return repo.Repo{}, false
}
