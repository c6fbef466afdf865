package server

import (
	"context"
	"errors"
	"net/http"
	"time"

	"origin-mcp/generated/tools"
	"origin-mcp/internal/fault"
	"origin-mcp/internal/git"
	"origin-mcp/internal/hooks"
	"origin-mcp/internal/origin"
	"origin-mcp/internal/repo"
	"origin-mcp/internal/tool"
	"origin-mcp/internal/tool/weblink"
)

func generatedTools(flags ToolFlags, transport http.RoundTripper, program *git.Program, noGit error) ([]tool.Tool, error) {
	logic, err := hooks.New(hooks.Config{
		CommitAuthor:          flags.CommitAuthor,
		CommitToDefaultBranch: flags.CommitToDefaultBranch,
		AttachmentHosts:       flags.AttachmentHosts,
		Transport:             transport,
		Git:                   program,
		NoGit:                 noGit,
	})
	if err != nil {
		return nil, err
	}
	return tools.All(logic), nil
}

// Budget asks Origin for a token's rate-limit points. That costs none and needs
// no scope, so it is also how a token is checked.
func (s *Server) Budget(ctx context.Context, token string) (*tools.RateLimit, error) {
	session := s.dispatcher.Origin.Session(token, "")
	defer session.Close()
	return tools.Client{Session: session}.CheckToken(ctx, &tools.CheckTokenRequest{})
}

func (s *Server) mint(ctx context.Context, appJWT, installationID string) (token string, expires time.Time, err error) {
	session := s.dispatcher.Origin.Session(appJWT, "")
	defer session.Close()
	reply, err := tools.Client{Session: session}.MintToken(ctx, &tools.MintTokenRequest{InstallationID: installationID})
	if failure, ok := errors.AsType[*fault.Failure](err); ok {
		// The caller would take the warning to be about its own call, which has not run.
		failure.MayHaveApplied = false
	}
	if err != nil {
		return "", time.Time{}, err
	}
	expires, _ = time.Parse(time.RFC3339, reply.ExpiresAt) // Zero stands for unknown.
	return reply.Token, expires, nil
}

func linkLookup(session *origin.Session) weblink.Lookup {
	return repo.Lookup{Origin: tools.Client{Session: session}}
}
