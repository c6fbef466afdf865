package chain

import "context"

// deadline bounds all the calls of one request together.
func deadline(next handler) handler {
	return func(ctx context.Context, c *call) error {
		r := c.request
		if r.deadline.IsZero() {
			r.deadline = c.record.Start.Add(r.Dispatcher.Timeout)
		}
		ctx, cancel := context.WithDeadline(ctx, r.deadline)
		defer cancel()
		return next(ctx, c)
	}
}
