package server

import (
	"context"

	"origin-mcp/internal/git"
)

// CheckGit makes one request, to tell whether the token can fetch a repository.
func (s *Server) CheckGit(ctx context.Context, program *git.Program, token, owner, name string) error {
	session := s.dispatcher.Origin.Session(token, "")
	defer session.Close()
	source, err := session.Source(owner, name)
	if err != nil {
		return err
	}
	return program.Check(ctx, source)
}
