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

// New returns the routes of /OWNER/NAME.git, which are under /git as well.
func New(f *forge.Forge, issuer *auth.Issuer) *http.ServeMux {
	handler := http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if err := (server{f, issuer}).serve(w, r); err != nil {
			refusal := status.Of(err)
			if refusal.Code == status.Unauthenticated {
				w.Header().Set("WWW-Authenticate", `Basic realm="origin-sandbox"`)
			}
			http.Error(w, refusal.Message, refusal.Code.HTTP())
		}
	})
	mux := http.NewServeMux()
	for _, root := range []string{"/{owner}/{repo}/", "/git/{owner}/{repo}/"} {
		mux.Handle("GET "+root+"info/refs", handler)
		mux.Handle("POST "+root+"git-upload-pack", handler)
		mux.Handle("POST "+root+receivePack, handler)
	}
	return mux
}

func (s server) serve(w http.ResponseWriter, r *http.Request) error {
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
	repo, backend, err := s.open(r, &principal.Caller, scope)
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
	if !pushing || repo.IsMirror() {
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

// open finds the repository, and the handler that speaks git for it.
func (s server) open(r *http.Request, c *forge.Caller, scope string) (*forge.Repo, http.Handler, error) {
	s.forge.RLock()
	defer s.forge.RUnlock()
	name := strings.TrimSuffix(r.PathValue("repo"), ".git")
	repo, err := s.forge.Repo(c, r.PathValue("owner"), name)
	if err := cmp.Or(c.Need(scope), err); err != nil {
		return nil, nil, err
	}
	_, service, _ := strings.Cut(r.Pattern, "{repo}")
	root := strings.TrimSuffix(r.URL.Path, service)
	backend := repo.Git.Backend(root)
	switch {
	case repo.MovedFrom(name) && r.Method == http.MethodGet:
		backend = http.RedirectHandler(repo.CloneURL()+service+"?"+r.URL.RawQuery, http.StatusMovedPermanently)
	case repo.IsMirror() && scope == forge.ScopeContentsWrite:
		backend = repo.Source.Backend(root) // Origin passes a user's push on
	}
	return repo, backend, repo.Authorize(c, scope)
}
