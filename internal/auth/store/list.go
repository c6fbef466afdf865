package store

import (
	"context"
	"encoding/json"
	"fmt"
	"time"
)

// EditList replaces the list at key by what change makes of it. It calls change
// again if another edit came first.
//
// What one caller can make any number of goes in a short list of that caller's
// own, so that it takes no room from the others.
func EditList[T any](ctx context.Context, s Store, key string, life time.Duration, change func([]T) []T) error {
	for {
		stored, err := s.Get(ctx, key)
		if err != nil {
			return err
		}
		var list []T
		if stored != "" {
			if err := json.Unmarshal([]byte(stored), &list); err != nil {
				return fmt.Errorf("a list in the store is damaged: %w", err)
			}
		}
		edited, err := json.Marshal(change(list))
		if err != nil {
			return err
		}
		if won, err := s.Swap(ctx, key, stored, string(edited), life); won || err != nil {
			return err
		}
	}
}
