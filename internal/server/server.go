// Package server puts origin-mcp together from its configuration, and runs it
// over HTTP or stdio.
package server

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"slices"
	"strings"
	"time"

	"origin-mcp/internal/auth"
	"origin-mcp/internal/auth/credential"
	"origin-mcp/internal/auth/limit"
	"origin-mcp/internal/auth/oauth"
	"origin-mcp/internal/auth/store"
	"origin-mcp/internal/git"
	"origin-mcp/internal/mcp"
	"origin-mcp/internal/origin"
	"origin-mcp/internal/origin/allowlist"
	"origin-mcp/internal/origin/token"
	"origin-mcp/internal/server/chain"
	"origin-mcp/internal/server/stdio"
	"origin-mcp/internal/server/streamable"
	"origin-mcp/internal/server/telemetry"
	"origin-mcp/internal/tool"
	"origin-mcp/internal/tool/catalog"
)

// Name is the server's, as clients and Origin are told it.
const Name = "origin-mcp"

// checkTimeout bounds the checking or obtaining of a token.
const checkTimeout = 10 * time.Second

// A Server is origin-mcp, ready to serve. Making one does no I/O.
type Server struct {
	// Catalog holds every tool, and knows which are offered.
	Catalog *catalog.Catalog

	config     Config
	protocol   *mcp.Server
	dispatcher *chain.Dispatcher
	git        *git.Program // nil without git
	issuers    credential.Issuers
	shared     *store.Redis
	oauth      *oauth.Server
	verifier   *auth.Verifier
	calls      *limit.Limiter[token.Hash]
	handler    *streamable.Handler
}

// New returns a Server, or an error that names the setting at fault.
func New(config Config) (*Server, error) {
	if err := config.check(); err != nil {
		return nil, err
	}
	if config.LogTo == nil {
		config.LogTo = io.Discard
	}
	s := &Server{
		config: config,
		dispatcher: &chain.Dispatcher{
			Lookup:       linkLookup,
			Timeout:      config.Timeout,
			DescribePull: describePull,
			MaxResult:    cmp.Or(config.MaxResult, defaultMaxResult),
			Log:          telemetry.NewLog(config.LogTo, config.Log == "writes"),
		},
	}
	if err := s.openStore(); err != nil {
		return nil, err
	}
	if config.Confirm == ConfirmServer {
		s.dispatcher.Questions = s.sharedOr(store.NewEvictingMemory(config.MaxTokens))
	}
	transport := origin.NewTransport()
	if err := s.connect(transport); err != nil {
		return nil, err
	}
	s.protocol = mcp.NewServer(Name, Version(), s.config.Checkout.introduce(instructions))
	if err := s.buildCatalog(transport); err != nil {
		return nil, err
	}
	if err := s.buildOAuth(transport); err != nil {
		return nil, err
	}
	if err := s.buildHandler(); err != nil {
		return nil, err
	}
	return s, nil
}

// connect readies the ways to Origin and to the issuers of tokens.
func (s *Server) connect(transport http.RoundTripper) error {
	allowed, err := allowlist.Parse(s.config.Repos)
	if err != nil {
		return fmt.Errorf("--repos: %w", err)
	}
	if c := s.config.Checkout; c != nil && !allowed.Allows(c.Owner, c.Name) {
		s.config.Checkout = nil
	}
	userAgent := Name + "/" + Version()
	s.issuers = credential.Issuers{
		Exchange: credential.Exchange{URL: s.config.ExchangeURL(), UserAgent: userAgent, Transport: transport},
		Mint:     s.mint,
		Timeout:  min(checkTimeout, s.config.Timeout),
	}
	s.dispatcher.Origin, err = origin.New(origin.Config{
		URL: s.config.OriginURL, GitURL: s.config.GitServerURL(), UserAgent: userAgent, Repos: allowed, Transport: transport,
		NoCache: s.config.NoCache,
	})
	return err
}

func (s *Server) buildCatalog(transport http.RoundTripper) (err error) {
	config := &s.config
	findGit := config.FindGit
	if findGit == nil {
		findGit = git.Find
	}
	program, noGit := findGit()
	if noGit == nil {
		program.Transport, s.git = transport, program
	}
	go git.Sweep()
	tools := config.Catalog
	if tools == nil {
		if tools, err = generatedTools(config.ToolFlags, transport, program, noGit); err != nil {
			return err
		}
	}
	if tools, err = config.adapt(tools); err != nil {
		return err
	}
	selection := catalog.Selection{Toolsets: config.Toolsets, Tools: config.Tools, Exclude: config.ExcludeTools, ReadOnly: config.ReadOnly, NoGit: noGit}
	s.Catalog, err = catalog.New(tools, selection, config.Scopes)
	return err
}

// adapt returns the tools as this server's clients are to see them.
func (c *Config) adapt(tools []tool.Tool) (adapted []tool.Tool, err error) {
	adapted = slices.Clone(tools)
	for i := range adapted {
		if c.Confirm == ConfirmNever {
			err = errors.Join(err, unflag(&adapted[i]))
		}
		if c.Checkout != nil {
			err = errors.Join(err, c.Checkout.becomeDefault(&adapted[i]))
		}
	}
	return adapted, err
}

func (s *Server) buildHandler() (err error) {
	config := &s.config
	s.calls = limit.New[token.Hash](config.MaxCalls, config.MaxCallsPerToken)
	s.verifier, err = auth.New(auth.Config{
		Check: func(ctx context.Context, token string) error {
			_, err := s.Budget(ctx, token)
			return err
		},
		Exchange:       s.issuers.Exchange,
		Catalog:        s.Catalog,
		Timeout:        s.issuers.Timeout,
		MaxTokens:      config.MaxTokens,
		MaxWaiting:     config.MaxCalls,
		MaxWaitingEach: max(config.MaxCalls/4, config.MaxCallsPerToken),
	})
	if err != nil {
		return err
	}
	hosts := config.AllowHost
	if _, public, ok := strings.Cut(config.PublicURL, "://"); ok {
		hosts = append([]string{public}, hosts...)
	}
	s.handler, err = streamable.New(streamable.Config{
		Protocol:     s.protocol,
		Catalog:      s.Catalog,
		Dispatcher:   s.dispatcher,
		Verifier:     s.verifier,
		OAuth:        s.oauth,
		Calls:        s.calls,
		AllowOrigins: config.AllowOrigin,
		AllowHosts:   hosts,
	})
	return err
}

// Handler serves /mcp, /mcp/readonly, /healthz, /readyz and OAuth's paths.
func (s *Server) Handler() http.Handler { return s.handler }

// Close writes what is left of the log, with the writes that are still in flight,
// and stops the upkeep of the cache.
func (s *Server) Close() {
	s.Interrupt()
	s.dispatcher.Origin.Close()
}

// Interrupt logs the writes in flight and removes git's scratch repositories,
// for a process that will not wait for their calls.
func (s *Server) Interrupt() {
	s.dispatcher.Log.Interrupt()
	if s.git != nil {
		s.git.Abandon()
	}
}

// Credential returns the first credential among the variables that getenv reads.
func (s *Server) Credential(getenv func(string) string) (*credential.Source, error) {
	return s.issuers.FromEnvironment(getenv)
}

// ToolsFor returns a function that gives one request the tools, acting as the
// source's principal.
func (s *Server) ToolsFor(source *credential.Source) func() mcp.Tools {
	view := s.Catalog.View(s.Catalog.Usable(source.Info))
	return func() mcp.Tools {
		return &chain.Request{Dispatcher: s.dispatcher, View: view, Credential: source, Author: s.localAuthor()}
	}
}

// ServeStdio serves one client until in or ctx ends, and the calls in flight have.
func (s *Server) ServeStdio(ctx context.Context, source *credential.Source, in io.Reader, out io.Writer) error {
	defer s.Close()
	defer context.AfterFunc(ctx, s.dispatcher.Log.Stopping)()
	return stdio.Serve(ctx, in, out, s.protocol, s.ToolsFor(source))
}
