package lab

import (
	"context"
	"fmt"
	"time"

	"origin-mcp/internal/test/bench/canned"
	"origin-mcp/internal/test/bench/load"
	"origin-mcp/internal/test/bench/sample"
	"origin-mcp/internal/test/bench/scenario"
)

// A Trial is one case on one server, which is known to succeed.
type Trial struct {
	Server *Server
	Stage  *canned.Stage
	load.Job
	// Result is nil for the relay, whose replies are not MCP's.
	Result *load.Result
	// Exchanges are those that one call has with Origin.
	Exchanges []canned.Exchange

	name   string
	origin *canned.Origin
}

// Prepare makes a case's first calls, and checks that they succeed.
func (l *Lab) Prepare(ctx context.Context, server *Server, c scenario.Case, size scenario.Size, script sample.Script) (*Trial, error) {
	request, scene, err := c.Build(scenario.Data{Seed: l.Seed, Script: script, Size: size, Scale: l.Scale, OriginURL: l.Origin.URL})
	if err != nil {
		return nil, err
	}
	t := &Trial{
		Server: server, Stage: &canned.Stage{Scene: scene}, origin: l.Origin,
		name: fmt.Sprintf("%s (%s, %s) on %s", c.Name(), size, script, server.Kind),
	}
	path := Endpoint
	if server.Kind == Relay {
		path = c.Relay
	}
	l.Origin.Show(t.Stage)
	if t.Job, err = load.Ask(ctx, server.Conn(Tokens[c.Token], path), request); err == nil && server.Kind != Relay {
		t.Result, err = load.Parse(t.Reply)
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %w", t.name, err)
	}
	// The first call may have brought a new token, so the second is the one to watch.
	t.Exchanges, err = t.Watch(ctx)
	return t, err
}

// Watch makes one call, and returns its exchanges with Origin.
func (t *Trial) Watch(ctx context.Context) ([]canned.Exchange, error) {
	return t.Stage.Record(func() error {
		_, err := t.Run(ctx, load.Pace{Callers: 1})
		return err
	})
}

// Run repeats the call, and returns how long each took. It fails unless every
// reply is the first one again, and every call went to Origin as that one did.
func (t *Trial) Run(ctx context.Context, pace load.Pace) ([]time.Duration, error) {
	t.origin.Show(t.Stage)
	before := t.origin.Requests.Load()
	latencies, err := t.Job.Run(ctx, pace)
	if seen, due := t.origin.Requests.Load()-before, len(latencies)*len(t.Exchanges); err == nil && int(seen) < due {
		err = fmt.Errorf("%d requests reached Origin, not %d", seen, due)
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %w", t.name, err)
	}
	return latencies, nil
}

// CPU repeats the call, and returns the server's CPU for each, in microseconds.
func (t *Trial) CPU(ctx context.Context, pace load.Pace) (float64, error) {
	before, err := t.Server.CPU()
	if err != nil {
		return 0, err
	}
	calls, err := t.Run(ctx, pace)
	if err != nil {
		return 0, err
	}
	after, err := t.Server.CPU()
	return (after - before).Seconds() * 1e6 / float64(len(calls)), err
}

// FromOrigin returns the bytes of Origin's replies to one call.
func (t *Trial) FromOrigin() (bytes int) {
	for _, exchange := range t.Exchanges {
		bytes += exchange.Sent
	}
	return bytes
}

// Moved returns the bytes of all the bodies that one call takes through the
// server: its request and reply, and every request to Origin and its reply.
func (t *Trial) Moved() int {
	bytes := len(t.Request) + len(t.Reply)
	for _, exchange := range t.Exchanges {
		bytes += exchange.Received + exchange.Sent
	}
	return bytes
}
