package origin

import (
	"io"
	"net/http"
	"strings"

	"origin-mcp/internal/wire"
)

// An Operation is what the server must know of one of Origin's operations.
type Operation struct {
	ID     string
	Scopes []string
	// Points is what a request costs of the caller's rate limit.
	Points int
	// Safe marks an operation that changes nothing, and so can be sent again.
	Safe bool
	// BareArray names the reply's member that an array in place of the whole
	// reply stands for.
	BareArray string
	// NoContent marks an operation that answers with no body.
	NoContent bool
}

// A Request is one use of an operation.
type Request struct {
	Operation *Operation
	// Owner and Name are the repository that the request is about. Name is
	// empty if it is about a whole namespace, and both if about neither.
	Owner, Name string
	// Unscoped lets a request that names no repository through a restricted
	// allowlist. Its reply must then hold none, or be filtered.
	Unscoped bool
	// ByHook marks one of a hook's calls. A refusal names its scopes, which the
	// tool's own may not include.
	ByHook bool
	// Revision is the commit, tree or blob that alone decides the reply, if one does.
	Revision string
	// Path lists the values that Build puts in the URL's path.
	Path []PathValue
	// Body writes the JSON body, and is nil if there is none.
	Body func(*wire.Writer)
	// Build calls the operation's request builder.
	Build func(server string, body io.Reader) (*http.Request, error)
}

// body returns the JSON body, in memory of its own: the transport may read it
// after the answer is in.
func (r *Request) body() []byte {
	if r.Body == nil {
		return nil
	}
	var w wire.Writer
	r.Body(&w)
	return w.Buf
}

// describe names the request to a person.
func (r *Request) describe() string {
	values := make([]string, len(r.Path))
	for i, p := range r.Path {
		values[i] = p.Value
	}
	return strings.TrimSuffix(r.Operation.ID+" on "+strings.Join(values, "/"), " on ")
}

// A PathValue is an argument that becomes part of a URL's path.
type PathValue struct {
	// Param is the name by which the caller knows it.
	Param string
	Value string
	Kind  PathKind
}

// A PathKind says which characters a path value may hold.
type PathKind uint8

const (
	// Identifier is a name, id or SHA: no slash and no colon.
	Identifier PathKind = iota
	// Segments is a git ref, whose slashes are sent as they are.
	Segments
	// Prefix is the start of refs, which may end in a slash.
	Prefix
	// Text is anything, such as a label's name, and is escaped in full.
	Text
)

func (k PathKind) isRef() bool { return k == Segments || k == Prefix }
