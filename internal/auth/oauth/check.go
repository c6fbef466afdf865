package oauth

import (
	"context"
	"errors"
	"fmt"

	"origin-mcp/internal/auth/credential"
	"origin-mcp/internal/fault"
)

// Check finds at start-up what would make every sign-in fail. Trouble at Origin
// is only logged, since it passes.
func (s *Server) Check(ctx context.Context) error {
	ctx, cancel := context.WithTimeout(ctx, s.config.Timeout)
	defer cancel()
	_, _, err := s.members.installation(ctx)
	if errors.Is(err, errCannotMint) || fault.Is(err, fault.Unauthenticated) || fault.Is(err, fault.NotFound) {
		return fmt.Errorf("the app in %s cannot sign people in to %s: %w", credential.AppIDVariable, credential.InstallationVariable, err)
	}
	if err != nil {
		s.config.Log("the app could not be checked", "reason", err.Error())
	}
	return nil
}
