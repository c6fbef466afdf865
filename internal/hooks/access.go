package hooks

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"origin-mcp/generated/tools"
	"origin-mcp/internal/fault"
	"origin-mcp/internal/origin/allowlist"
	"origin-mcp/internal/origin/fanout"
)

const (
	maxGrantPages = 10
	maxGrantRows  = 100

	teamGroup = "teamGroup"
	noAccess  = "none"
	admin     = "admin"
)

// ranked lists the policies that can be compared, narrowest first.
var ranked = []string{"read", "contributor", "write", admin}

// A layer is the grants of a repository, or of its namespace.
type layer struct {
	grants []tools.Grant
	// complete says that a principal without a grant here really has none.
	complete bool
}

func (l layer) teamPolicy(group string) string {
	for _, g := range l.grants {
		if g.Kind == teamGroup && g.ID == group {
			return g.Permission
		}
	}
	return ""
}

// A grantBook is all that decides who can use a repository.
type grantBook struct {
	direct, inherited layer
	private           bool
}

// GetRepositoryAccess joins a repository's grants with those that it inherits.
func (*Hooks) GetRepositoryAccess(ctx context.Context, origin tools.GetRepositoryAccessCalls, args *tools.GetRepositoryAccessArgs) (*tools.GetRepositoryAccessResult, error) {
	var book grantBook
	var refusal error
	err := fanout.Together(func() (err error) {
		book.direct, err = readLayer(origin.ListGrantsPages(ctx, &tools.ListGrantsRequest{Owner: args.Owner, Name: args.Name}))
		return err
	}, func() error {
		repository, err := origin.GetRepository(ctx, &tools.GetRepositoryRequest{Owner: args.Owner, Name: args.Name})
		if err != nil {
			return err
		}
		book.private = repository.Visibility != "internal"
		if args.Owner == allowlist.ByID {
			book.inherited, refusal = inheritedGrants(ctx, origin, repository.Owner)
		}
		return nil
	}, func() error {
		if args.Owner != allowlist.ByID {
			book.inherited, refusal = inheritedGrants(ctx, origin, args.Owner)
		}
		return nil
	})
	if err != nil {
		return nil, err
	}

	result := &tools.GetRepositoryAccessResult{TeamAdmins: book.floor("admins"), TeamMembers: book.floor("members"), Grants: book.rows()}
	var notes []string
	switch {
	case fault.Is(refusal, fault.PermissionDenied) || fault.Is(refusal, fault.NotFound):
		notes = append(notes, "The namespace's grants could not be read, so only the repository's own are shown, with no effective policy: "+refusal.Error()+".")
	case refusal != nil:
		return nil, refusal
	}
	if len(result.Grants) > maxGrantRows || !book.direct.complete || refusal == nil && !book.inherited.complete {
		result.Grants, result.Truncated = result.Grants[:min(len(result.Grants), maxGrantRows)], true
		notes = append(notes, "Not every grant is listed. get_collaborator_permission, in the toolset admin, answers for any one user.")
	}
	result.Note = strings.Join(notes, " ")
	return result, nil
}

func inheritedGrants(ctx context.Context, origin tools.ListNamespaceGrantsCaller, owner string) (layer, error) {
	return readLayer(origin.ListNamespaceGrantsPages(ctx, &tools.ListNamespaceGrantsRequest{NamespaceSlug: owner}))
}

func readLayer(list fanout.Pager[tools.Grants, tools.Grant]) (layer, error) {
	grants, complete, err := list.All(maxGrantPages)
	if err != nil {
		return layer{}, err
	}
	return layer{grants, complete}, nil
}

// reaching returns an inherited policy, or "" if it does not reach this
// repository: below admin, a namespace's grants reach internal ones only.
func (b grantBook) reaching(policy string) string {
	if b.private && policy != admin && slices.Contains(ranked, policy) {
		return ""
	}
	return policy
}

// floor returns what all of a team's group may do, or "" if that is unknown. The
// repository's grant overrides the namespace's, even if it is narrower.
func (b grantBook) floor(group string) string {
	if policy := b.direct.teamPolicy(group); policy != "" || !b.direct.complete || !b.inherited.complete {
		return policy
	}
	return cmp.Or(b.reaching(b.inherited.teamPolicy(group)), noAccess)
}

// rows returns one row for each user and group.
func (b grantBook) rows() (rows []tools.Access) {
	index := map[[2]string]int{}
	for i, g := range slices.Concat(b.direct.grants, b.inherited.grants) {
		if g.Kind == teamGroup {
			continue
		}
		key := [2]string{g.Kind, g.ID}
		if _, seen := index[key]; !seen {
			index[key] = len(rows)
			rows = append(rows, tools.Access{Kind: g.Kind, ID: g.ID, Display: cmp.Or(g.DisplayName, g.Email, g.ID)})
		}
		if row := &rows[index[key]]; i < len(b.direct.grants) {
			row.RepoPolicy = g.Permission
		} else {
			row.NamespacePolicy = g.Permission
		}
	}
	for i := range rows {
		row := &rows[i]
		if (b.direct.complete || row.RepoPolicy != "") && (b.inherited.complete || row.NamespacePolicy != "") {
			row.EffectivePolicy = broader(row.RepoPolicy, b.reaching(row.NamespacePolicy))
		}
	}
	return rows
}

// broader returns the broader of two policies, or "" if they cannot be compared,
// as a custom one cannot.
func broader(a, b string) string {
	rankA, rankB := slices.Index(ranked, a), slices.Index(ranked, b)
	switch {
	case a == "" || b == "" || a == b:
		return cmp.Or(a, b, noAccess)
	case a == admin || b == admin:
		return admin
	case rankA < 0 || rankB < 0:
		return ""
	}
	return ranked[max(rankA, rankB)]
}
