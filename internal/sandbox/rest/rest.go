// Package rest serves Origin's REST API over a forge, as the spec describes it.
package rest

import (
	"cmp"
	"crypto/rand"
	"io"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"github.com/getkin/kin-openapi/routers"

	"origin-mcp/internal/sandbox/auth"
	"origin-mcp/internal/sandbox/forge"
	"origin-mcp/internal/sandbox/status"
)

// maxBody has room for the largest commit, in base64.
const maxBody = 64 << 20

// API is the handler of /v1/origin.
type API struct {
	forge    *forge.Forge
	issuer   *auth.Issuer
	routes   *Routes
	budgets  *budgets
	tokenKey []byte // signs page tokens
}

// New returns the API. rateLimit is each caller's points a minute, or 0 to
// refuse nobody.
func New(f *forge.Forge, issuer *auth.Issuer, routes *Routes, rateLimit int) *API {
	return &API{f, issuer, routes, &budgets{limit: rateLimit, windows: map[string]*window{}}, []byte(rand.Text())}
}

// call is one request. Its namespace, repository and pull request are set if
// the path names them, and the caller may then use the operation on them.
type call struct {
	*API
	request   *http.Request
	header    http.Header // of the reply
	route     *routers.Route
	path      map[string]string
	query     url.Values
	body      []byte
	principal *auth.Principal
	caller    *forge.Caller
	namespace *forge.Namespace
	repo      *forge.Repo
	pull      *forge.Pull
}

func (a *API) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	respond(w, r, func() (response, error) { return a.serve(w.Header(), r) })
}

func bearer(r *http.Request) string {
	if scheme, token, _ := strings.Cut(r.Header.Get("Authorization"), " "); strings.EqualFold(scheme, "Bearer") {
		return token
	}
	return ""
}

// readBody returns the request's body, in which nothing stands for {}.
func readBody(r *http.Request) ([]byte, error) {
	body, err := io.ReadAll(http.MaxBytesReader(nil, r.Body, maxBody))
	if err != nil {
		return nil, status.Invalid("body", "%v", err)
	}
	if len(body) == 0 {
		return []byte("{}"), nil
	}
	return body, nil
}

func (a *API) serve(header http.Header, r *http.Request) (_ response, err error) {
	c := &call{API: a, request: r, header: header, query: r.URL.Query()}
	if c.route, c.path, err = a.routes.Find(r); err != nil {
		return response{}, err
	}
	if c.principal, err = a.issuer.Check(bearer(r)); err != nil {
		return response{}, err
	}
	c.caller = &c.principal.Caller
	defer func() { a.budgets.state(c.principal).setHeaders(header, err) }()
	if c.body, err = readBody(r); err != nil {
		return response{}, err
	}
	name := strings.TrimPrefix(c.route.Operation.OperationID, "OriginService_")
	op, implemented := operations[name]
	if !implemented {
		return response{}, status.Unimplemented.Errorf("the sandbox does not implement %s", name)
	}
	return c.perform(name, op)
}

// perform runs an operation under the forge's lock.
func (c *call) perform(name string, op operation) (response, error) {
	writes := c.request.Method != http.MethodGet && !op.onlyReads
	lock := c.forge.RLocker()
	if writes {
		lock = c.forge
	}
	lock.Lock()
	defer lock.Unlock()

	if err := c.authorize(name); err != nil {
		return response{}, err
	}
	if name := c.path["repoName"]; c.repo != nil && c.repo.MovedFrom(name) {
		return c.redirect(), nil
	}
	if err := c.budgets.charge(c.principal, op.points(writes)); err != nil {
		return response{}, err
	}
	err := c.validate()
	if number, ok := c.path["pullNumber"]; ok && err == nil {
		c.pull, err = c.repo.Pull(number)
	}
	if err != nil {
		return response{}, err
	}
	if strings.Contains(c.route.Path, "/git/") && !writes && c.repo.IsEmpty() {
		return response{}, status.Aborted.Errorf("the repository is empty")
	}
	reply, err := encode(op.handle(c))
	if writes {
		for _, repo := range c.affected() {
			err = cmp.Or(err, repo.React())
		}
	}
	return reply, err
}

// redirect sends the request on to a renamed repository. Origin does not say
// how it does so; these statuses keep the method.
func (c *call) redirect() response {
	const repos = "/v1/origin/repos/"
	former := c.path["ownerSlug"] + "/" + c.path["repoName"]
	c.header.Set("Location", c.forge.URL+repos+c.repo.FullName()+strings.TrimPrefix(c.request.URL.RequestURI(), repos+former))
	if c.request.Method == http.MethodGet {
		return response{status: http.StatusMovedPermanently}
	}
	return response{status: http.StatusPermanentRedirect}
}

// etag names the git objects, and the page of them, that the reply shows.
func (c *call) etag(parts ...string) { c.header.Set("ETag", strconv.Quote(strings.Join(parts, "-"))) }

func (c *call) affected() []*forge.Repo {
	if c.namespace != nil {
		return c.namespace.Repos
	}
	return []*forge.Repo{c.repo}
}

// authorize applies the operation's x-origin-scopes, and finds the namespace
// or the repository that it acts on.
func (c *call) authorize(name string) (err error) {
	access := c.routes.access[c.route.Operation.OperationID]
	for _, tokenType := range c.principal.Types {
		if !slices.Contains(access.TokenTypes, tokenType) {
			return status.PermissionDenied.Errorf("%s does not accept %s tokens", name, strings.Join(c.principal.Types, " "))
		}
	}
	if access.Ambient {
		return nil
	}
	need := func(check func(*forge.Caller, string) error) error {
		return cmp.Or(forge.Map(access.Scopes, func(scope string) error { return check(c.caller, scope) })...)
	}
	if err := need((*forge.Caller).Need); err != nil {
		return err
	}
	switch owner := cmp.Or(c.path["ownerSlug"], c.path["namespaceSlug"]); {
	case c.path["repoName"] != "":
		if c.repo, err = c.forge.Repo(c.caller, owner, c.path["repoName"]); err == nil {
			err = need(c.repo.Authorize)
		}
	case owner != "":
		if c.namespace, err = c.forge.Namespace(c.caller, owner); err == nil {
			err = need(c.namespace.Authorize)
		}
	}
	return err
}
