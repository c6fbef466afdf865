package server

import (
	"context"
	"errors"
	"fmt"
	"time"

	"origin-mcp/internal/auth/store"
)

// maxSignInKeys bounds the memory that sign-ins take to some tens of MiB.
const maxSignInKeys = 100_000

// openStore leaves s.shared nil unless there is a --redis-url.
func (s *Server) openStore() (err error) {
	switch config := &s.config; {
	case config.RedisURL == "":
		return nil
	case config.PublicURL == "" && config.Confirm != ConfirmServer:
		return errors.New("--redis-url has no use without --public-url or --confirm server")
	}
	if s.shared, err = store.NewRedis(s.config.RedisURL); err != nil {
		return fmt.Errorf("--redis-url: %w", err)
	}
	return nil
}

// sharedOr returns the store that replicas share, if there is one.
func (s *Server) sharedOr(own *store.Memory) store.Store {
	if s.shared != nil {
		return s.shared
	}
	return own
}

// checkStore finds at start-up a wrong address or password, or a store that takes no writes.
func (s *Server) checkStore(ctx context.Context) error {
	if s.shared == nil {
		return nil
	}
	if _, err := s.shared.Swap(ctx, "check", "", "done", time.Millisecond); err != nil {
		return fmt.Errorf("--redis-url: %w", err)
	}
	return nil
}
