// Command bench measures origin-mcp, as a built binary, beside two MCP SDKs and
// a relay, and prints the figures as Markdown. It runs on Linux, and all its
// traffic stays on loopback.
package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"syscall"

	"github.com/alecthomas/kong"

	"origin-mcp/internal/test/bench/lab"
	"origin-mcp/internal/test/bench/load"
	"origin-mcp/internal/test/bench/report"
	"origin-mcp/internal/test/bench/sections"
)

const description = `Measure origin-mcp. A missed target is reported; only a wrong reply is an error.

Examples:

	make bench
	make bench ARGS='--sections peers --only list_pull_requests --rounds 9'
	make bench ARGS='--hold "pull_request_read overview"'   # then: perf record -g -p PID`

var byName = map[string]func(*sections.Bench, context.Context) error{
	"jobs":     (*sections.Bench).Jobs,
	"peers":    (*sections.Bench).Peers,
	"tools":    (*sections.Bench).Tools,
	"git":      (*sections.Bench).Git,
	"trips":    (*sections.Bench).Trips,
	"review":   (*sections.Bench).Review,
	"memory":   (*sections.Bench).Memory,
	"crowd":    (*sections.Bench).Crowd,
	"start":    (*sections.Bench).Start,
	"generate": (*sections.Bench).Generate,
}

type command struct {
	Sections []string `help:"The sections to run, in this order: ${enum}." placeholder:"NAME" enum:"${sections}" default:"${sections}"`

	Measure sections.Flags     `embed:"" group:"Measuring"`
	Lab     lab.Flags          `embed:"" group:"Programs and data"`
	Hold    sections.HoldFlags `embed:"" group:"Profiling"`
}

func main() {
	var c command
	parsed := kong.Parse(&c, kong.Name("bench"), kong.Description(description),
		kong.Vars{"sections": "jobs,peers,tools,git,trips,review,memory,crowd,start,generate"})
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	err := c.run(ctx)
	stop()
	parsed.FatalIfErrorf(err)
}

// Validate is called by kong.
func (c *command) Validate() error {
	switch {
	case c.Measure.Callers < 1 || c.Measure.Callers > load.MaxCallers:
		return fmt.Errorf("--callers must be from 1 to %d", load.MaxCallers)
	case c.Measure.Rounds < 1 || c.Measure.ToolRounds < 1 || c.Measure.JobRounds < 1:
		return errors.New("--rounds, --tool-rounds and --job-rounds must be at least 1")
	case c.Measure.JobCommits < 1 || c.Measure.JobFiles < 200:
		return errors.New("--job-commits must be at least 1, and --job-files at least 200")
	case c.Lab.Scale < 0.1 || c.Lab.Scale > 1.25:
		return errors.New("--scale must be from 0.1 to 1.25, beyond which the product would cut the large file")
	}
	return nil
}

func (c *command) run(ctx context.Context) error {
	l, err := lab.Open(ctx, c.Lab)
	if err != nil {
		return err
	}
	defer l.Close()
	bench := &sections.Bench{Flags: c.Measure, Report: report.New(os.Stdout), Lab: l}
	if c.Hold.Hold != "" {
		return bench.Hold(ctx, c.Hold)
	}
	if err := bench.Setup(); err != nil {
		return err
	}
	for _, name := range c.Sections {
		if err := byName[name](bench, ctx); err != nil {
			return fmt.Errorf("%s: %w", name, err)
		}
	}
	bench.Summary()
	return nil
}
