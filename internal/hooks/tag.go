package hooks

import (
	"context"
	"strings"

	"origin-mcp/generated/tools"
	"origin-mcp/internal/fault"
	"origin-mcp/internal/repo"
)

// CreateTag pushes a tag, which REST cannot make.
func (h *Hooks) CreateTag(ctx context.Context, origin tools.CreateTagCalls, args *tools.CreateTagArgs) (*tools.CreateTagResult, error) {
	result := &tools.CreateTagResult{Tag: strings.TrimPrefix(args.Tag, "refs/tags/")}
	p, err := h.beginPush(ctx, origin, repo.Of(args), func() (err error) {
		// A tag is for good, and a SHA may be that of a file or of another tag.
		result.SHA, err = repo.Of(args).ExistingCommitSHA(ctx, origin, args.Ref)
		return err
	})
	if err != nil {
		return nil, err
	}
	defer p.Close()
	// In a clone the tag would hide the branch, and on Origin the branch the tag.
	if branch, err := p.Head(result.Tag); err != nil {
		return nil, err
	} else if branch != "" {
		return nil, fault.New(fault.AlreadyExists, "a branch is called %s; give the tag another name", result.Tag)
	}
	_, err = p.Tag(ctx, result.Tag, result.SHA, args.Message, h.committer(ctx))
	return result, err
}
