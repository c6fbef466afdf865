package server

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"net/url"
	"strings"
	"time"

	"github.com/alecthomas/kong"

	"origin-mcp/internal/auth/credential"
	"origin-mcp/internal/git"
	"origin-mcp/internal/origin"
	"origin-mcp/internal/tool"
	"origin-mcp/internal/tool/cut"
)

// Config is everything that a [Server] is made from. Start from [Defaults], or
// let kong fill in the groups of flags.
type Config struct {
	OriginFlags
	ToolFlags
	HTTPFlags
	OAuthFlags
	LogFlags
	// App signs people in, at PublicURL. It is nil otherwise.
	App *credential.App
	// LogTo receives the log. Nil discards it.
	LogTo io.Writer
	// Checkout, unless nil, gives the repository of a call that names none.
	Checkout *Checkout
	// FindGit, unless nil, takes the place of [git.Find], which a caller may have started early.
	FindGit func() (*git.Program, error)
	// Catalog, unless nil, takes the place of the generated tools.
	Catalog []tool.Tool
}

// OriginFlags say where Origin is.
type OriginFlags struct {
	OriginURL string `default:"https://api.cursor.com" placeholder:"URL" help:"Origin's address, without /v1/origin (default: ${default})."`
	GitURL    string `placeholder:"URL" help:"The address of Origin's git server (default: Cursor's if --origin-url is Cursor's, else --origin-url)."`
	NoCache   bool   `help:"Keep nothing that Origin has sent, not even what cannot change."`
	AuthURL   string `placeholder:"URL" help:"Where API keys are exchanged for tokens (default: Cursor's service if --origin-url is Cursor's, else --origin-url)."`
}

// ToolFlags choose the tools and what they may do.
type ToolFlags struct {
	Toolsets              []string      `placeholder:"NAME" predictor:"toolset" help:"Toolsets to offer: default, all, or names (default: default, unless --tools is given)."`
	Tools                 []string      `placeholder:"NAME" predictor:"tool" help:"Tools to offer: these alone, or with --toolsets, these as well."`
	ExcludeTools          []string      `placeholder:"NAME" predictor:"tool" help:"Tools to withhold, whatever else names them."`
	ReadOnly              bool          `help:"Withhold every tool that writes."`
	Confirm               string        `default:"client" enum:"client,server,never" help:"Who asks a person before a merge, a deletion or the like: the client, the server too, or never."`
	Repos                 []string      `placeholder:"OWNER/NAME" help:"Refuse every repository but these. * stands for any characters."`
	Scopes                []string      `placeholder:"SCOPE" help:"The scopes that callers have. Tools that need another are not listed."`
	CommitAuthor          string        `placeholder:"\"NAME <EMAIL>\"" help:"The author of a commit that names none."`
	CommitToDefaultBranch bool          `help:"Let tools commit to a repository's default branch."`
	AttachmentHosts       []string      `default:"cursor.com" placeholder:"HOST" help:"The hosts that attachments may be fetched from (default: ${default})."`
	MaxResult             int           `placeholder:"BYTES" help:"The most text in one result; a larger one comes in pieces (default: 36000, and no limit for call)."`
	Timeout               time.Duration `default:"50s" help:"The deadline for a request's tool calls."`
}

// HTTPFlags say who is admitted over HTTP, and how many.
type HTTPFlags struct {
	AllowOrigin      []string `placeholder:"ORIGIN" help:"Browser origins to admit, such as https://app.example.com."`
	AllowHost        []string `placeholder:"HOST" help:"Host names to accept on a loopback socket, for a reverse proxy on the same machine."`
	RedisURL         string   `placeholder:"URL" help:"Keep sign-ins, and the questions of --confirm server, in this Valkey or Redis server, for replicas and restarts (default: in memory)."`
	MaxCalls         int      `default:"4096" help:"The most calls in flight. Each 32 KiB of a request counts as one more."`
	MaxCallsPerToken int      `default:"1024" help:"The most calls in flight for one token."`
	MaxTokens        int      `default:"10000" help:"The most accepted tokens to remember."`
}

// LogFlags choose what is logged.
type LogFlags struct {
	Log string `default:"calls" enum:"calls,writes" help:"Log all calls, or only writes."`
}

// ListenFlags say where [Server.ListenAndServe] listens.
type ListenFlags struct {
	Listen        string        `default:"127.0.0.1:8080" placeholder:"ADDR" help:"The address to serve on; port 0 picks a free one (default: ${default})."`
	MetricsListen string        `placeholder:"ADDR" help:"The address to serve Prometheus metrics on (default: none)."`
	TLSCert       string        `placeholder:"FILE" predictor:"file" help:"Serve HTTPS with this PEM certificate chain."`
	TLSKey        string        `placeholder:"FILE" predictor:"file" help:"The certificate's PEM private key."`
	ReadTimeout   time.Duration `default:"30s" help:"How long a client may take to send a request, and to take its reply."`
	DrainDelay    time.Duration `default:"0s" help:"How long to keep accepting connections after SIGTERM, while /readyz fails."`
}

// Defaults returns the configuration of a server that is given no flags.
func Defaults() Config {
	var config Config
	for _, flags := range []any{&config.OriginFlags, &config.ToolFlags, &config.HTTPFlags, &config.OAuthFlags, &config.LogFlags} {
		if err := kong.ApplyDefaults(flags); err != nil {
			panic(err) // A tag above is malformed.
		}
	}
	return config
}

const (
	cursorOriginHost = "api.cursor.com"
	cursorAuthURL    = "https://api2.cursor.sh"
	cursorGitURL     = "https://origin.cursor.com"
)

// defaultMaxResult is under the 40,000 characters past which the strictest common
// client drops the middle of a result.
const defaultMaxResult = 36000

// IsCursors reports whether Origin is Cursor's own.
func (f OriginFlags) IsCursors() bool {
	u, err := url.Parse(f.OriginURL)
	return err == nil && strings.EqualFold(strings.TrimSuffix(u.Host, ":443"), cursorOriginHost)
}

// ExchangeURL returns where API keys are sent.
func (f OriginFlags) ExchangeURL() string { return f.beside(f.AuthURL, cursorAuthURL) }

// GitServerURL returns where git fetches and pushes.
func (f OriginFlags) GitServerURL() string { return f.beside(f.GitURL, cursorGitURL) }

// beside returns the address of one of Origin's other services: never a host that
// the user has not chosen, unless Origin itself is Cursor's.
func (f OriginFlags) beside(chosen, cursors string) string {
	if f.IsCursors() {
		return cmp.Or(chosen, cursors)
	}
	return cmp.Or(chosen, f.OriginURL)
}

func (c *Config) check() error {
	if err := origin.CheckURL(c.OriginURL); err != nil {
		return fmt.Errorf("--origin-url: %w", err)
	}
	if err := origin.CheckURL(c.ExchangeURL()); err != nil {
		return fmt.Errorf("--auth-url: %w", err)
	}
	if err := origin.CheckURL(c.GitServerURL()); err != nil {
		return fmt.Errorf("--git-url: %w", err)
	}
	switch {
	case c.MaxResult != 0 && c.MaxResult < cut.MinLimit:
		return fmt.Errorf("--max-result must be at least %d", cut.MinLimit)
	case c.Timeout <= 0:
		return errors.New("--timeout must be positive, such as 50s")
	case min(c.MaxCalls, c.MaxCallsPerToken, c.MaxTokens) < 1:
		return errors.New("--max-calls, --max-calls-per-token and --max-tokens must each be at least 1")
	}
	return nil
}
