// Package lab builds and starts the servers, and measures one call on one of them.
package lab

import (
	"context"
	"encoding/base64"
	"encoding/json"
	"net/http"
	"os"
	"path/filepath"
	"slices"

	"origin-mcp/internal/test/bench/canned"
	"origin-mcp/internal/test/bench/load"
	"origin-mcp/internal/test/bench/process"
	"origin-mcp/internal/test/bench/sample"
	"origin-mcp/internal/test/bench/scenario"
)

// Flags say what is measured, and on what data.
type Flags struct {
	Root       string   `help:"The repository's root." default:"../../.." type:"existingdir"`
	Product    string   `help:"Measure this binary, rather than build one." type:"existingfile" placeholder:"FILE"`
	ProductEnv []string `help:"Variables for the product, such as GOGC=100." placeholder:"NAME=VALUE"`
	PeerEnv    []string `help:"Variables for the SDKs and the relay. The default spaces out their collections as the product does its own." default:"GOGC=400" placeholder:"NAME=VALUE"`
	Seed       uint64   `help:"The seed of all test data." default:"1"`
	Scale      float64  `help:"Multiply the size of whatever grows: pages, files and texts." default:"1"`
}

// A Lab is what all measurements share.
type Lab struct {
	Flags
	Origin *canned.Origin
	Book   *scenario.Book
	// Tools are all that the product lists, to any kind of token.
	Tools []scenario.Tool
	// Listing is the JSON of the tools that it lists by default.
	Listing []byte
	// Temp is a folder that Close removes.
	Temp string

	client *http.Client
}

// Tokens holds a token of each kind, by a case's word for it.
var Tokens = map[string]string{
	"":             jwt(`{"sub":"user_1","exp":4000000000}`),
	"app":          jwt(`{"iss":"app_1","aud":"origin-apps","exp":4000000000}`),
	"installation": "oit_" + jwt(`{"sub":"i_1","exp":4000000000}`),
}

// UserToken is the token of most calls.
var UserToken = Tokens[""]

func jwt(claims string) string {
	encode := base64.RawURLEncoding.EncodeToString
	return encode([]byte(`{"alg":"EdDSA","typ":"JWT"}`)) + "." + encode([]byte(claims)) + "." + encode(make([]byte, 64))
}

// Open builds the programs and starts the canned Origin.
func Open(ctx context.Context, flags Flags) (*Lab, error) {
	spec, err := canned.LoadSpec(filepath.Join(flags.Root, "spec"))
	if err != nil {
		return nil, err
	}
	temp, err := os.MkdirTemp("", "origin-mcp-bench-")
	if err != nil {
		return nil, err
	}
	l := &Lab{Flags: flags, Origin: canned.Serve(spec), Temp: temp, client: load.NewClient()}
	for _, step := range []func(context.Context) error{l.build, l.saveListing, l.loadCases, l.addExamples} {
		if err := step(ctx); err != nil {
			l.Close()
			return nil, err
		}
	}
	return l, nil
}

// Close stops Origin and removes the logs.
func (l *Lab) Close() {
	l.Origin.Close()
	_ = os.RemoveAll(l.Temp) // Nothing depends on it.
}

// Binary returns the path of a server's program. It outlasts the run, since a
// profile needs it to name functions.
func (l *Lab) Binary(kind Kind) string {
	if kind == Product && l.Product != "" {
		return l.Product
	}
	return filepath.Join(l.Root, "bin", "bench", string(kind))
}

func (l *Lab) build(ctx context.Context) error {
	for _, kind := range Kinds {
		if kind == Product && l.Product != "" {
			continue
		}
		if _, err := process.Run(ctx, filepath.Join(l.Root, sources[kind]), "go", "build", "-o", l.Binary(kind), "."); err != nil {
			return err
		}
	}
	return nil
}

func (l *Lab) listingFile() string { return filepath.Join(l.Temp, "tools.json") }

// saveListing keeps the product's default tools for the peers to list.
func (l *Lab) saveListing(ctx context.Context) (err error) {
	if l.Listing, err = l.listing(ctx, UserToken); err != nil {
		return err
	}
	return os.WriteFile(l.listingFile(), l.Listing, 0o600)
}

func (l *Lab) loadCases(ctx context.Context) (err error) {
	for _, token := range Tokens {
		listing, err := l.listing(ctx, token, AllTools)
		if err != nil {
			return err
		}
		var tools []scenario.Tool
		if err := json.Unmarshal(listing, &tools); err != nil {
			return err
		}
		for _, tool := range tools {
			if !slices.ContainsFunc(l.Tools, func(known scenario.Tool) bool { return known.Name == tool.Name }) {
				l.Tools = append(l.Tools, tool)
			}
		}
	}
	l.Book, err = scenario.Load(l.Tools)
	return err
}

// addExamples adds the examples that succeed here. A hook's may need more than
// replies made from the spec, such as git; it stays unmeasured, and the report says so.
func (l *Lab) addExamples(ctx context.Context) error {
	file, err := os.ReadFile(filepath.Join(l.Root, "generated", "examples.json"))
	if err != nil {
		return err
	}
	cases, err := l.Book.Examples(file)
	if err != nil {
		return err
	}
	server, err := l.Start(ctx, Product, AllTools)
	if err != nil {
		return err
	}
	defer server.Stop()
	for _, c := range cases {
		if _, err := l.Prepare(ctx, server, c, scenario.Small, sample.ASCII); err == nil {
			l.Book.Cases = append(l.Book.Cases, c)
		} else if !slices.ContainsFunc(l.Tools, func(listed scenario.Tool) bool { return listed.Name == c.Tool }) {
			l.Tools = append(l.Tools, scenario.Tool{Name: c.Tool}) // It needs git, which the product is not given here.
		}
	}
	return ctx.Err()
}

func (l *Lab) listing(ctx context.Context, token string, flags ...string) ([]byte, error) {
	server, err := l.Start(ctx, Product, flags...)
	if err != nil {
		return nil, err
	}
	defer server.Stop()
	job, err := load.Ask(ctx, server.Conn(token, Endpoint), load.ListTools())
	if err != nil {
		return nil, err
	}
	result, err := load.Parse(job.Reply)
	if err != nil {
		return nil, err
	}
	return result.Tools, nil
}
