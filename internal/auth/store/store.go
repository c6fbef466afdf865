// Package store keeps the little that sign-in and confirmation must remember: in
// one process's memory, or in a Valkey or Redis server that replicas share.
package store

import (
	"context"
	"time"
)

// A Store holds strings for a time. The empty string stands for none.
type Store interface {
	Get(ctx context.Context, key string) (string, error)
	// Swap sets key to value if it now holds old, and reports whether it did.
	// Of all who try at once, on any replica, one succeeds.
	Swap(ctx context.Context, key, old, value string, life time.Duration) (bool, error)
	Delete(ctx context.Context, key string) error
}
