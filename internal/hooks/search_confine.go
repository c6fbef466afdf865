package hooks

import (
	"context"
	"strings"

	"origin-mcp/generated/tools"
	"origin-mcp/internal/fault"
)

const (
	maxQueryLength     = 1024
	maxRepositoryPages = 10
)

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
