package hooks

import (
	"context"

	"origin-mcp/internal/tool"
)

// defaultAuthor returns who makes a commit if the call names nobody: the caller,
// if it has an identity of its own, or else --commit-author. It may return nil.
func (h *Hooks) defaultAuthor(ctx context.Context) *tool.Identity {
	if own := tool.CallerOf(ctx).Author; own != nil {
		if identity := own(); identity != nil {
			return identity
		}
	}
	return h.commitAuthor
}

// authorAdvice says how to give the server a default author.
const authorAdvice = "the server has no --commit-author, nor, on stdio, git's user.name and user.email"
