package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"strings"
	"time"

	"origin-mcp/internal/auth/credential"
	"origin-mcp/internal/fault"
	"origin-mcp/internal/origin/token"
	"origin-mcp/internal/server"
	"origin-mcp/internal/tool/catalog"
)

type doctorCommand struct {
	Repository string     `arg:"" optional:"" help:"The OWNER/NAME on which to try git access (default: the checkout's)."`
	Server     localFlags `embed:""`
}

func (*doctorCommand) Help() string {
	return `Give it the flags that you give stdio. It prints no secret, and exits with 1 if a check fails.

Examples:

	origin-mcp doctor
	origin-mcp doctor acme/web --toolsets all --read-only`
}

func (c *doctorCommand) Run(ctx context.Context, system System) error {
	if c.Repository != "" && strings.Count(c.Repository, "/") != 1 {
		return usageError{fmt.Errorf("%.100q is not a repository: write OWNER/NAME", c.Repository)}
	}
	s, err := c.Server.open(nil)
	if err != nil {
		return err
	}
	ctx, cancel := context.WithTimeout(ctx, c.Server.Timeout)
	defer cancel()
	r := report{out: system.Stdout}
	info, secret := r.examine(ctx, s, &c.Server)
	r.examineAuthor(&c.Server)
	gitURL := c.Server.GitServerURL()
	r.examineGit(ctx, s, gitURL, secret, cmp.Or(c.Repository, r.examineCheckout(s, gitURL)))
	r.listTools(s.Catalog, info)
	if r.failed {
		return errors.New("a check failed")
	}
	return nil
}

// A report prints findings as they are made.
type report struct {
	out    io.Writer
	failed bool
}

func (r *report) line(mark, subject, format string, values ...any) {
	fmt.Fprintf(r.out, "%-4s  %-10s  %s\n", mark, subject, printable(fmt.Sprintf(format, values...)))
}

func (r *report) fail(subject string, problem error, fix string) {
	r.failed = true
	r.line("FAIL", subject, "%v", problem)
	r.line("", "", "Fix: %s.", fix)
}

// warn is for what only some uses need.
func (r *report) warn(subject, problem, fix string) {
	r.line("warn", subject, "%s", problem)
	r.line("", "", "Fix: %s.", fix)
}

// examine follows the credential as far as it works. It returns what is known,
// and the token if Origin accepts it.
func (r *report) examine(ctx context.Context, s *server.Server, flags *localFlags) (info token.Info, accepted string) {
	originURL := flags.OriginURL
	source, err := flags.source(s)
	if err != nil {
		fix := "correct that variable, or unset it to use another credential"
		switch none := errors.Is(err, credential.ErrNone); {
		case none && flags.Credential == "auto" && flags.defaultsToLogin():
			fix = "sign in to Origin's CLI, or export the variable in this shell; an API key comes from Cursor's dashboard"
		case none:
			fix = "export the variable in this shell; an API key comes from Cursor's dashboard"
		case errors.Is(err, credential.ErrNoCLI):
			fix = "install it and sign in, or choose another --credential"
		}
		r.fail("credential", err, fix)
		return token.Info{}, ""
	}
	r.line("ok", "credential", "found in %s", source.Variable)

	secret, err := source.Token(ctx)
	if err != nil {
		r.fail("token", err, remedy(err, source))
		return source.Info, ""
	}
	r.line("ok", "token", "kind %s; %s", source.Info.Kind, expiry(source))

	switch budget, err := s.Budget(ctx, secret); {
	case err != nil:
		r.fail("origin", fmt.Errorf("%s: %w", originURL, err), remedy(err, source))
	case budget.Limit > 0 && budget.Remaining == 0:
		r.fail("origin", fmt.Errorf("%s accepts it, but none of its %d points is left", originURL, budget.Limit), "wait a minute")
	default:
		r.line("ok", "origin", "%s accepts it; %d of %d points left this minute", originURL, budget.Remaining, budget.Limit)
		accepted = secret
	}
	return source.Info, accepted
}

func expiry(source *credential.Source) string {
	expires := source.Expires()
	left := time.Until(expires).Round(time.Second)
	when := fmt.Sprintf("expires in %s, at %s", left, expires.Format(time.RFC3339))
	switch {
	case expires.IsZero():
		when = "does not say when it expires"
	case left <= 0:
		when = fmt.Sprintf("expired %s ago by this machine's clock", -left)
	}
	if source.Renews() {
		return when + "; renewed automatically"
	}
	return when + "; cannot be renewed, unlike " + credential.APIKeyVariable
}

func remedy(err error, source *credential.Source) string {
	refused := fault.Is(err, fault.Unauthenticated)
	switch app := source.Variable == credential.AppIDVariable; {
	case refused && source.Variable == credential.LoginCommand:
		return "sign in with `origin auth login`"
	case refused && app:
		return "check that " + credential.PrivateKeyVariable + " is a current key of the app in " + credential.AppIDVariable + ", and this machine's clock"
	case refused && source.Renews():
		return "make a new API key in Cursor's dashboard, and put it in " + source.Variable
	case refused:
		return "put a fresh token in " + source.Variable + ", or unset it and set " + credential.APIKeyVariable
	case app && fault.Is(err, fault.NotFound):
		return "check that " + credential.InstallationVariable + " is an installation of this app"
	case fault.Is(err, fault.PermissionDenied):
		return "ask an administrator to give this account access to Origin"
	case fault.Is(err, fault.ResourceExhausted):
		return "wait a minute"
	}
	return "check the network, --origin-url and --auth-url; behind a proxy set HTTPS_PROXY, and for a private CA SSL_CERT_FILE"
}

func (r *report) listTools(tools *catalog.Catalog, info token.Info) {
	hidden := tools.Hidden(info)
	r.line("", "tools", "%d listed, %d hidden", len(tools.ToolNames())-len(hidden), len(hidden))
	var reasons []string
	names := map[string][]string{}
	for _, t := range hidden {
		if names[t.Reason] == nil {
			reasons = append(reasons, t.Reason)
		}
		names[t.Reason] = append(names[t.Reason], t.Name)
	}
	for _, reason := range reasons {
		r.line("", "hidden", "%s: %s", reason, strings.Join(names[reason], ", "))
	}
}
