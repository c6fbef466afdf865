package hooks

import (
	"context"
	"slices"
	"strings"

	"origin-mcp/generated/tools"
	"origin-mcp/internal/fault"
	"origin-mcp/internal/origin"
	"origin-mcp/internal/repo"
)

// ListBranches filters a page by prefix, which Origin cannot.
func (*Hooks) ListBranches(ctx context.Context, origin tools.ListBranchesCalls, args *tools.ListBranchesArgs) (*tools.ListBranchesResult, error) {
	page, err := origin.Send(ctx, args)
	if err != nil {
		return nil, err
	}
	page.Branches = slices.DeleteFunc(page.Branches, func(b tools.ListBranchesBranch) bool {
		return !strings.HasPrefix(b.Name, args.Prefix)
	})
	return page, nil
}

// CreateBranch starts a branch from any ref, where Origin takes only a full SHA.
func (*Hooks) CreateBranch(ctx context.Context, origin tools.CreateBranchCalls, args *tools.CreateBranchArgs) (*tools.CreateBranchResult, error) {
	branch, err := namedBranch(args.Branch)
	if err != nil {
		return nil, err
	}
	if args.Ref, err = repo.Of(args).CommitSHA(ctx, origin, args.Ref); err != nil {
		return nil, err
	}
	args.Branch = repo.BranchPrefix + branch
	return origin.Send(ctx, args)
}

// DeleteBranch reads a name as CreateBranch does, unless that could delete the
// wrong one of x and heads/x.
func (*Hooks) DeleteBranch(ctx context.Context, origin tools.DeleteBranchCalls, args *tools.DeleteBranchArgs) (*tools.DeleteBranchResult, error) {
	branch, err := namedBranch(args.Branch)
	if err != nil {
		return nil, err
	}
	if given := strings.TrimSpace(args.Branch); given == "heads/"+branch {
		_, err := origin.GetRef(ctx, &tools.GetRefRequest{Owner: args.Owner, Name: args.Name, Ref: "heads/" + given})
		if err == nil {
			return nil, fault.Argument("branch: there is a branch named %s, so say which you mean: %s%[1]s or %[2]s%s", given, repo.BranchPrefix, branch)
		}
		if !fault.Is(err, fault.NotFound) {
			return nil, err
		}
	}
	args.Branch = "heads/" + branch
	return origin.Send(ctx, args)
}

func namedBranch(name string) (string, error) {
	branch := repo.BranchName(name)
	if branch == "" || strings.HasPrefix(branch, "refs/") || strings.Contains(branch, "..") {
		return "", fault.Argument("branch: must be a branch's name, such as fix/typo, and no tag or other ref")
	}
	// The guard would say so only once other requests had gone out.
	if problem := (origin.PathValue{Value: branch, Kind: origin.Segments}).Problem(); problem != "" {
		return "", fault.Argument("branch: %s", problem)
	}
	return branch, nil
}

// GetGitTree takes a ref with a slash too.
func (*Hooks) GetGitTree(ctx context.Context, origin tools.GetGitTreeCalls, args *tools.GetGitTreeArgs) (_ *tools.GetGitTreeResult, err error) {
	if args.SHA, err = repo.Of(args).Revision(ctx, origin, args.SHA); err != nil {
		return nil, err
	}
	tree, err := origin.Send(ctx, args)
	if err != nil {
		return nil, err
	}
	for i := range tree.Entries {
		tree.Entries[i].Size = sizeIf(tree.Entries[i].Type == "blob", tree.Entries[i].Size)
	}
	return tree, nil
}

// sizeIf drops the size, zero, that Origin gives what is not a file.
func sizeIf(isFile bool, size *int64) *int64 {
	if isFile {
		return size
	}
	return nil
}
