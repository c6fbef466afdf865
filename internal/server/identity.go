package server

import (
	"context"
	"os/exec"
	"strings"
	"time"

	"origin-mcp/internal/tool"
)

// gitPatience bounds the question to git.
const gitPatience = 3 * time.Second

// GitIdentity returns the author that git would give a commit in the working
// directory, or nil if there is no git or it would have to guess one.
func GitIdentity() *tool.Identity {
	ctx, cancel := context.WithTimeout(context.Background(), gitPatience)
	defer cancel()
	ident, err := exec.CommandContext(ctx, "git", "-c", "user.useConfigOnly=true", "var", "GIT_AUTHOR_IDENT").Output()
	name, rest, _ := strings.Cut(string(ident), " <")
	email, _, _ := strings.Cut(rest, ">")
	if err != nil || name == "" || email == "" {
		return nil
	}
	return &tool.Identity{Name: name, Email: email}
}

// localAuthor returns how a local user's identity is found, unless a flag settles it.
func (s *Server) localAuthor() func() *tool.Identity {
	if s.config.CommitAuthor != "" {
		return nil
	}
	return GitIdentity
}
