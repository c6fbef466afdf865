package chain

import (
	"context"

	"origin-mcp/internal/fault"
)

// containPanic confines a panic to its call.
func containPanic(next handler) handler {
	return func(ctx context.Context, c *call) (err error) {
		defer func() {
			if value := recover(); value != nil {
				c.request.Dispatcher.Log.Panic(fault.Recovered(value), c.Tool.Name, c.Origin.RequestID())
				err = fault.New(fault.Unknown, "origin-mcp met an internal error, which its log describes")
			}
		}()
		return next(ctx, c)
	}
}
