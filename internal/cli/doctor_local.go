package cli

import (
	"context"
	"fmt"
	"strings"

	"origin-mcp/internal/fault"
	"origin-mcp/internal/git"
	"origin-mcp/internal/origin"
	"origin-mcp/internal/server"
)

// examineAuthor says whose name commits will bear.
func (r *report) examineAuthor(flags *localFlags) {
	switch identity := server.GitIdentity(); {
	case flags.ReadOnly:
	case flags.CommitAuthor != "":
		r.line("ok", "author", "%s, from --commit-author", flags.CommitAuthor)
	case identity != nil:
		r.line("ok", "author", "%s <%s>, from git", identity.Name, identity.Email)
	default:
		r.warn("author", "none, so each call that commits must name one", "set git's user.name and user.email, or give --commit-author")
	}
}

// examineCheckout returns the default repository, as owner/name, or "".
func (r *report) examineCheckout(s *server.Server, gitURL string) string {
	found := s.Checkout()
	if found == nil {
		r.line("", "checkout", "none of a repository on %s that may be used, so calls must give owner and name", gitURL)
		return ""
	}
	r.line("ok", "checkout", "owner and name default to %s/%s", found.Owner, found.Name)
	return found.Owner + "/" + found.Name
}

// examineGit looks for the program, and tries the repository if there is a token.
func (r *report) examineGit(ctx context.Context, s *server.Server, gitURL, secret, repository string) {
	program, err := git.Find()
	if err != nil {
		r.line("warn", "git", "%v. Until then, the tools that need it do not work", err)
		return
	}
	r.line("ok", "git", "version %s", program.Version)
	switch {
	case secret == "":
		return
	case repository == "":
		r.line("", "git access", "not tried: run this in a checkout, or give it a repository's OWNER/NAME")
		return
	}

	program.Transport = origin.NewTransport()
	owner, name, _ := strings.Cut(repository, "/")
	if err := s.CheckGit(ctx, program, secret, owner, name); err != nil {
		fix := "check the network and --git-url; behind a proxy set HTTPS_PROXY"
		if fault.Is(err, fault.NotFound) || fault.Is(err, fault.PermissionDenied) || fault.Is(err, fault.Unauthenticated) {
			fix = "check the repository's name and --git-url, and that this credential may read its contents"
		}
		r.fail("git access", fmt.Errorf("%s on %s: %w", repository, gitURL, err), fix)
		return
	}
	r.line("ok", "git access", "%s can be fetched from %s", repository, gitURL)
}
