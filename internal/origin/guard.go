package origin

import (
	"fmt"
	"net/url"
	"strings"
	"unicode"

	"origin-mcp/internal/fault"
)

// guard refuses a request whose arguments could change its route, or that
// reaches past the allowlist. Every request passes it.
func (c *Client) guard(request *Request) error {
	var problems fault.Arguments
	for _, p := range request.Path {
		if problem := p.Problem(); problem != "" {
			problems = append(problems, fmt.Sprintf("%s: %s", p.Param, problem))
		}
	}
	if problems != nil {
		return problems
	}

	owner, name := request.Owner, request.Name
	switch {
	case !c.repos.Restricted():
	case owner == "" && !request.Unscoped:
		return fault.New(fault.PermissionDenied, "%s is not confined to one repository, so this server's --repos setting rules it out", request.Operation.ID)
	case owner == "":
	case !c.repos.Allows(owner, name), name == "" && !request.Unscoped && !c.repos.AllowsAllOf(owner):
		return c.repos.Refusal(owner, name)
	}
	return nil
}

// Problem says why the value cannot go in a path, or returns "". Escaping alone
// is not enough: the request builder resolves dot segments, and a gateway may
// unescape the path before it routes.
func (p PathValue) Problem() string {
	switch {
	case p.Value == "":
		return "must not be empty"
	case strings.ContainsFunc(p.Value, unicode.IsControl):
		return "must not hold control characters"
	case p.Kind == Identifier && strings.ContainsAny(p.Value, `/:\`):
		return `must not hold "/", ":" or "\"`
	case p.Kind.isRef() && strings.ContainsAny(p.Value, `:\`):
		return `must be a git ref, which holds no ":" or "\"`
	case p.Kind.isRef() && strings.Contains("/"+p.Value, "//"), p.Kind == Segments && strings.HasSuffix(p.Value, "/"):
		return "must be a git ref, which has no empty segment"
	case p.Kind == Text && strings.Trim(p.Value, "/") == "":
		return "must hold more than slashes"
	}
	for segment := range strings.SplitSeq(p.Value, "/") {
		if segment == "." || segment == ".." {
			return fmt.Sprintf("must not be or hold the path segment %q", segment)
		}
	}
	return ""
}

// respell corrects the builder's escaping in u: Origin wants a ref's slashes
// plain, and a colon in free text must not read as a custom verb.
func (p PathValue) respell(u *url.URL) {
	var from, to string
	switch {
	case p.Kind.isRef() && strings.Contains(p.Value, "/"):
		from, to = "%2F", "/"
	case p.Kind == Text && strings.Contains(p.Value, ":"):
		from, to = ":", "%3A"
	default:
		return
	}
	built := url.PathEscape(p.Value)
	u.RawPath = strings.Replace(u.EscapedPath(), "/"+built, "/"+strings.ReplaceAll(built, from, to), 1)
}
