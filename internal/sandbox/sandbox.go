// Package sandbox assembles a local, disposable Origin: its REST API and git
// hosting over real repositories, with demo data and credentials.
package sandbox

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"time"

	"golang.org/x/sync/errgroup"

	"origin-mcp/internal/sandbox/auth"
	"origin-mcp/internal/sandbox/demo"
	"origin-mcp/internal/sandbox/forge"
	"origin-mcp/internal/sandbox/git"
	"origin-mcp/internal/sandbox/githttp"
	"origin-mcp/internal/sandbox/rest"
	"origin-mcp/internal/sandbox/signin"
)

// Config describes a sandbox.
type Config struct {
	// URL is where the caller will serve it, such as http://127.0.0.1:8080.
	URL string
	// Repos are copied in. One replaces a demo repository of the same name.
	Repos []Repo
	// RateLimit is each caller's points a minute. With 0 nobody is refused.
	RateLimit int
	// TokenLifetime is that of exchanged and minted tokens, an hour if 0.
	// Minted ones last 15 minutes at most, as on Origin.
	TokenLifetime time.Duration
	// VersionDelay is how long a push takes to become a pull request's version.
	VersionDelay time.Duration
	// IgnoreGitFilter sends every object to a fetch with --filter.
	IgnoreGitFilter bool
	// LiveDemo has a CI test the pull requests of acme/web, and its reviewer approve them.
	LiveDemo bool
	// SignIn serves the page on which a person confirms who they are to the app.
	SignIn bool
}

// Repo is a repository on disk, and the name to serve a copy of it under.
type Repo struct{ Owner, Name, Path string }

// UnmarshalText reads owner/name=PATH.
func (r *Repo) UnmarshalText(text []byte) error {
	fullName, path, _ := strings.Cut(string(text), "=")
	owner, name, _ := strings.Cut(fullName, "/")
	if owner == "" || name == "" || path == "" {
		return fmt.Errorf("%q is not owner/name=PATH", text)
	}
	*r = Repo{owner, name, path}
	return nil
}

// Info is all that a client needs in order to use a sandbox.
type Info struct {
	URL            string `json:"url"`
	Tokens         Tokens `json:"tokens"`
	APIKey         string `json:"apiKey"`
	AppID          string `json:"appId"`
	InstallationID string `json:"installationId"`
	AppPrivateKey  string `json:"appPrivateKey"`
	// MirrorSource is the directory of the bare repository that acme/icons mirrors.
	MirrorSource string `json:"mirrorSource"`
}

// Tokens have every scope of their kind, and last as long as the sandbox.
type Tokens struct {
	User             string `json:"user"`
	Reviewer         string `json:"reviewer"`
	Installation     string `json:"installation"`
	App              string `json:"app"`
	InstallationUser string `json:"installationUser"`
}

// Sandbox is an http.Handler. Close it to remove its files.
type Sandbox struct {
	Info
	api  *rest.API
	git  *http.ServeMux
	mux  *http.ServeMux
	dir  string
	stop context.CancelFunc
}

// New builds a sandbox in a temporary directory. ctx bounds only the building.
func New(ctx context.Context, cfg Config) (*Sandbox, error) {
	dir, err := os.MkdirTemp("", "origin-sandbox-")
	if err != nil {
		return nil, err
	}
	life, stop := context.WithCancel(context.WithoutCancel(ctx))
	defer context.AfterFunc(ctx, stop)()
	s := &Sandbox{Info: Info{URL: cfg.URL}, mux: http.NewServeMux(), dir: dir, stop: stop}
	if err := s.build(life, cfg); err != nil {
		return nil, errors.Join(cmp.Or(ctx.Err(), err), s.Close())
	}
	return s, nil
}

func (s *Sandbox) build(ctx context.Context, cfg Config) error {
	store, err := git.NewStore(ctx, s.dir, !cfg.IgnoreGitFilter)
	if err != nil {
		return err
	}
	f := forge.New(cfg.URL, store)
	f.VersionDelay = cfg.VersionDelay
	team, err := demo.AddTeam(f)
	if err != nil {
		return err
	}
	var routes *rest.Routes
	var both errgroup.Group
	both.Go(func() (err error) {
		routes, err = rest.LoadRoutes(filepath.Join(s.dir, "spec"))
		return err
	})
	both.Go(func() (err error) {
		for _, repo := range cfg.Repos {
			if err := importRepo(f, team, repo); err != nil {
				return fmt.Errorf("cannot serve %s as %s/%s: %w", repo.Path, repo.Owner, repo.Name, err)
			}
		}
		s.MirrorSource, err = team.AddRepos(f, cfg.LiveDemo)
		return err
	})
	if err := both.Wait(); err != nil {
		return err
	}
	issuer, err := auth.NewIssuer(f, team.Author, routes.Scopes, cmp.Or(cfg.TokenLifetime, time.Hour))
	if err != nil {
		return err
	}
	s.api = rest.New(f, issuer, routes, cfg.RateLimit)
	s.mux.HandleFunc("POST /auth/exchange_user_api_key", s.api.ExchangeKey)
	s.mux.HandleFunc("POST /sandbox/tokens", s.api.NarrowToken)
	s.mux.HandleFunc("PATCH /sandbox/repos/{owner}/{repo}", s.api.ControlRepo)
	s.mux.HandleFunc("GET "+demo.AttachmentPath, demo.ServeAttachment)
	if cfg.SignIn {
		if err := signin.Mount(s.mux, f, cfg.URL); err != nil {
			return err
		}
	}
	s.git = githttp.New(f, issuer)
	s.AppID, s.InstallationID, s.APIKey = f.App.ID, f.InstallationID, issuer.APIKey
	return s.issueCredentials(issuer, team)
}

// importRepo copies a repository in, where every token can use it.
func importRepo(f *forge.Forge, team demo.Team, from Repo) error {
	namespace, err := f.Team(from.Owner)
	if err != nil {
		return err
	}
	repo, err := namespace.ImportRepo(from.Name, from.Path)
	if err != nil || namespace.Type == "team" {
		return err
	}
	namespace.Installed = true
	return repo.SetGrant(forge.Grant{Holder: forge.Holder{User: team.Reviewer}, Permission: forge.Write})
}

func (s *Sandbox) issueCredentials(issuer *auth.Issuer, team demo.Team) (err error) {
	expires := time.Now().AddDate(10, 0, 0)
	issue := func(token *string, caller forge.Caller) error {
		issued, err := issuer.Issue(caller, expires)
		*token = issued.Token
		return err
	}
	if err := errors.Join(
		issue(&s.Tokens.User, issuer.Caller(team.Author, false)),
		issue(&s.Tokens.Reviewer, issuer.Caller(team.Reviewer, false)),
		issue(&s.Tokens.Installation, issuer.Caller(nil, true)),
		issue(&s.Tokens.InstallationUser, issuer.Caller(team.Author, true)),
	); err != nil {
		return err
	}
	if s.Tokens.App, err = issuer.AppJWT(expires); err != nil {
		return err
	}
	s.AppPrivateKey, err = issuer.AppPrivateKey()
	return err
}

// Handle serves another handler beside the sandbox's own, at a ServeMux pattern.
func (s *Sandbox) Handle(pattern string, handler http.Handler) { s.mux.Handle(pattern, handler) }

func (s *Sandbox) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	// Not through the mux, which would answer an unclean path with a redirect.
	if strings.HasPrefix(r.URL.Path+"/", "/v1/origin/") && !signin.Serves(r.URL.Path) {
		s.api.ServeHTTP(w, r)
		return
	}
	// An owner can be any word, so these patterns would clash with the others.
	if _, pattern := s.git.Handler(r); pattern != "" {
		s.git.ServeHTTP(w, r)
		return
	}
	s.mux.ServeHTTP(w, r)
}

// Close ends the sandbox's git processes and removes its files. Stop serving first.
func (s *Sandbox) Close() error {
	s.stop()
	return os.RemoveAll(s.dir)
}
