// Package githttp lets git clone from and push to the forge, over smart HTTP.
package githttp

import (
	"cmp"
	"io"
	"log/slog"
	"net/http"
	"os"
	"strings"

	"origin-mcp/internal/sandbox/auth"
	"origin-mcp/internal/sandbox/forge"
	"origin-mcp/internal/sandbox/status"
)

const (
	receivePack = "git-receive-pack"
	maxRequest  = 1 << 30
)

type server struct {
	forge  *forge.Forge
	issuer *auth.Issuer
}

// Mount adds the routes under /git to mux.
func Mount(mux *http.ServeMux, f *forge.Forge, issuer *auth.Issuer) {
	handler := http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if err := (server{f, issuer}).serve(w, r); err != nil {
			refusal := status.Of(err)
			if refusal.Code == status.Unauthenticated {
				w.Header().Set("WWW-Authenticate", `Basic realm="origin-sandbox"`)
			}
			http.Error(w, refusal.Message, refusal.Code.HTTP())
		}
	})
	for _, route := range []string{"GET /git/{owner}/{repo}/info/refs", "POST /git/{owner}/{repo}/git-upload-pack", "POST /git/{owner}/{repo}/" + receivePack} {
		mux.Handle(route, handler)
	}
}

func (s server) serve(w http.ResponseWriter, r *http.Request) error {
	owner, name := r.PathValue("owner"), r.PathValue("repo")
	pushing := strings.HasSuffix(r.URL.Path, "/"+receivePack)
	scope := forge.ScopeContentsRead
	if pushing || r.URL.Query().Get("service") == receivePack {
		scope = forge.ScopeContentsWrite
	}
	user, token, _ := r.BasicAuth()
	principal, err := s.issuer.Check(token)
	if user != "x-access-token" {
		err = status.Unauthenticated.Errorf("sign in as x-access-token, with a token as the password")
	}
	if err != nil {
		return err
	}
	repo, backend, err := s.open(&principal.Caller, owner, name, scope)
	if err != nil {
		return err
	}

	// The backend needs the body's length, and a push is read twice.
	body, err := os.CreateTemp(repo.Git.Dir(), "request-")
	if err != nil {
		return err
	}
	defer os.Remove(body.Name())
	defer body.Close()
	size, err := io.Copy(body, http.MaxBytesReader(w, r.Body, maxRequest))
	if err != nil {
		return status.Invalid("body", "%v", err)
	}
	r = r.Clone(r.Context())
	r.Body, r.ContentLength, r.TransferEncoding = io.NopCloser(io.NewSectionReader(body, 0, size)), size, nil
	if !pushing {
		backend.ServeHTTP(w, r)
		return nil
	}

	push, err := readPush(io.NewSectionReader(body, 0, size))
	if err != nil {
		return err
	}
	s.forge.Lock()
	defer s.forge.Unlock()
	if err := push.check(repo, &principal.Caller); err != nil {
		push.refuse(w, err)
		return nil
	}
	backend.ServeHTTP(w, r)
	if err := repo.Pushed(); err != nil {
		slog.Error("a push was applied, but its pull requests were not updated", "repo", repo.FullName(), "error", err)
	}
	return nil
}

func (s server) open(c *forge.Caller, owner, name, scope string) (*forge.Repo, http.Handler, error) {
	s.forge.RLock()
	defer s.forge.RUnlock()
	repo, err := s.forge.Repo(c, owner, strings.TrimSuffix(name, ".git"))
	if err := cmp.Or(c.Need(scope), err); err != nil {
		return nil, nil, err
	}
	return repo, repo.Git.Backend("/git/" + owner + "/" + name), repo.Authorize(c, scope)
}
