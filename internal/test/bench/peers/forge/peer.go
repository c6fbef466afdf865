// Package forge is what the product's peers share: their flags, a client for
// Origin, and three tools written with typed structs and encoding/json.
package forge

import (
	"context"
	"encoding/json"
	"flag"
	"fmt"
	"log"
	"log/slog"
	"net"
	"net/http"
	"os"
	"time"
)

// A Peer is a server's settings, from its command line.
type Peer struct {
	Origin *Client
	// Listing is the product's tools, as JSON.
	Listing []byte
	Stdio   bool
}

// A Definition is a listed tool. Annotations is the SDK's own type for them.
type Definition[Annotations any] struct {
	Name, Description         string
	InputSchema, OutputSchema json.RawMessage
	Annotations               Annotations
}

// Main runs a peer until it fails.
func Main(serve func(Peer) error) {
	originURL := flag.String("origin-url", "", "Origin's address")
	tools := flag.String("tools", "", "a file with the tools to list")
	stdio := flag.Bool("stdio", false, "serve stdio, not HTTP")
	flag.Parse()

	listing, err := os.ReadFile(*tools)
	if err == nil {
		err = serve(Peer{NewClient(*originURL), listing, *stdio})
	}
	if err != nil {
		log.Fatal(err)
	}
}

// Serve serves HTTP on a free loopback port, which it logs as the product does.
func Serve(handler http.Handler) error {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return err
	}
	slog.New(slog.NewJSONHandler(os.Stderr, nil)).Info("listening", "address", listener.Addr().String())
	return (&http.Server{Handler: handler, ReadHeaderTimeout: 10 * time.Second}).Serve(listener)
}

// A Handler runs a tool for the caller whose Authorization header is given. Its
// result is a struct, for the SDK to encode.
type Handler func(ctx context.Context, authorization string, arguments json.RawMessage) (any, error)

// Handler returns the named tool's. Tools that are not timed are only listed.
func (p Peer) Handler(tool string) Handler {
	switch tool {
	case "get_repository":
		return typed(p.Origin.getRepository)
	case "list_pull_requests":
		return typed(p.Origin.listPullRequests)
	case "get_file_contents":
		return typed(p.Origin.getFileContents)
	}
	return func(context.Context, string, json.RawMessage) (any, error) {
		return nil, fmt.Errorf("this peer only lists %s", tool)
	}
}

func typed[Args, Result any](run func(context.Context, string, Args) (*Result, error)) Handler {
	return func(ctx context.Context, authorization string, arguments json.RawMessage) (any, error) {
		var args Args
		if err := json.Unmarshal(arguments, &args); err != nil {
			return nil, err
		}
		return run(ctx, authorization, args)
	}
}
