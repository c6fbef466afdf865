// Package hooks holds the logic that tools.yaml cannot declare. Each method
// serves one tool or view, as the generated interface tools.Hooks lays down, and
// knows nothing of MCP or HTTP serving. A file holds one topic.
package hooks

import (
	"fmt"
	"net/http"
	"regexp"
	"strings"

	"origin-mcp/generated/tools"
	"origin-mcp/internal/git"
	"origin-mcp/internal/hooks/attachment"
	"origin-mcp/internal/tool"
)

// Config holds the server's settings that hooks depend on.
type Config struct {
	// CommitAuthor is "Name <email>", or empty if callers must name an author.
	CommitAuthor          string
	CommitToDefaultBranch bool
	AttachmentHosts       []string
	// Git is nil if the machine has none that will do, and NoGit then says why.
	Git   *git.Program
	NoGit error
	// Transport fetches attachments.
	Transport http.RoundTripper
}

// Hooks implements [tools.Hooks].
type Hooks struct {
	commitAuthor          *tool.Identity
	commitToDefaultBranch bool
	attachments           *attachment.Fetcher
	git                   *git.Program
	noGit                 error
}

var _ tools.Hooks = (*Hooks)(nil)

// gitIdentity is git's syntax, which allows names that a mail header does not,
// such as bot[1].
var gitIdentity = regexp.MustCompile(`^([^<>\n]*[^<>\s])\s*<([^<>\s]+)>$`)

// New checks the settings and returns the hooks.
func New(config Config) (*Hooks, error) {
	attachments, err := attachment.NewFetcher(config.AttachmentHosts, config.Transport)
	if err != nil {
		return nil, fmt.Errorf("--attachment-hosts: %w", err)
	}
	h := &Hooks{commitToDefaultBranch: config.CommitToDefaultBranch, attachments: attachments, git: config.Git, noGit: config.NoGit}
	if config.CommitAuthor != "" {
		parts := gitIdentity.FindStringSubmatch(strings.TrimSpace(config.CommitAuthor))
		if parts == nil {
			return nil, fmt.Errorf(`--commit-author: %q is not of the form "Name <email>"`, config.CommitAuthor)
		}
		h.commitAuthor = &tool.Identity{Name: parts[1], Email: parts[2]}
	}
	return h, nil
}

// mismatch says what is wrong with a member of an object whose kind decides
// which members it takes, or returns "".
func mismatch(given, wanted bool) string {
	switch {
	case given == wanted:
		return ""
	case wanted:
		return "is required"
	}
	return "must be left out"
}

// orEmpty makes a list appear in the result even if it has no items.
func orEmpty[T any](list []T) []T {
	if list == nil {
		return []T{}
	}
	return list
}
