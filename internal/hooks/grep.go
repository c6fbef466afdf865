package hooks

import (
	"context"

	"origin-mcp/generated/tools"
	"origin-mcp/internal/fault"
	"origin-mcp/internal/wire"
)

const (
	ignoreCase    = "(?i)"
	maxQueryBytes = 4096
)

// GrepContents makes caseInsensitive work for regular expressions, for which
// Origin ignores it.
func (*Hooks) GrepContents(ctx context.Context, origin tools.GrepContentsCalls, args *tools.GrepContentsArgs) (*tools.GrepContentsResult, error) {
	if wire.Value(args.CaseInsensitive) && !wire.Value(args.Literal) {
		if args.Query = ignoreCase + args.Query; len(args.Query) > maxQueryBytes {
			return nil, fault.Argument("query: must have at most %d bytes of UTF-8, counting the %s that caseInsensitive adds", maxQueryBytes, ignoreCase)
		}
	}
	result, err := origin.Send(ctx, args)
	if err == nil && result.LimitHit {
		result.Note = "There are more matches. Narrow the search with query, filterPath, includes or excludes, or raise maxResults up to 1000."
	}
	return result, err
}
