package chain

import "context"

// allow refuses a call about a repository that --repos rules out, before any hook
// runs. Each request is checked too, since a hook may name another.
func allow(next handler) handler {
	return func(ctx context.Context, c *call) error {
		if owner, name := c.Arguments.NamedRepository(); owner != "" {
			if err := c.Origin.Repos().Check(owner, name); err != nil {
				return err
			}
		}
		return next(ctx, c)
	}
}
