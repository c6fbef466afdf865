package chain

import (
	"bytes"
	"context"
	"encoding/json"
	"maps"
	"slices"

	"origin-mcp/internal/tool/weblink"
)

// expandLink replaces a pasted link by the arguments that it stands for.
func expandLink(next handler) handler {
	return func(ctx context.Context, c *call) error {
		if !bytes.Contains(c.JSON, []byte(`"`+weblink.Param+`"`)) {
			return next(ctx, c)
		}
		var definition struct {
			InputSchema struct{ Properties map[string]json.RawMessage }
		}
		_ = json.Unmarshal([]byte(c.Tool.Definition), &definition) // The compiler wrote it.
		err := c.Rewrite(func(arguments map[string]json.RawMessage) error {
			return weblink.Call{
				Params:    slices.Collect(maps.Keys(definition.InputSchema.Properties)),
				Arguments: arguments,
				Lookup:    c.request.Dispatcher.Lookup(c.Origin),
			}.Expand(ctx)
		})
		if err != nil {
			return err
		}
		return next(ctx, c)
	}
}
