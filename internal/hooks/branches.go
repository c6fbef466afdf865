package hooks

import (
	"context"
	"slices"
	"strings"

	"origin-mcp/generated/tools"
	"origin-mcp/internal/fault"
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
func (*Hooks) CreateBranch(ctx context.Context, origin tools.CreateBranchCalls, args *tools.CreateBranchArgs) (_ *tools.CreateBranchResult, err error) {
	if strings.HasPrefix(repo.BranchName(args.Branch), "refs/") {
		return nil, fault.Argument("branch: must be a branch's name, such as fix/typo; this makes no tag or other ref")
	}
	if args.Ref, err = repo.Of(args).CommitSHA(ctx, origin, args.Ref); err != nil {
		return nil, err
	}
	args.Branch = repo.BranchPrefix + repo.BranchName(args.Branch)
	return origin.Send(ctx, args)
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
