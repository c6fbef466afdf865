package sections

import (
	"context"
	"fmt"

	"origin-mcp/internal/test/bench/lab"
	"origin-mcp/internal/test/bench/report"
	"origin-mcp/internal/test/bench/sample"
	"origin-mcp/internal/test/bench/scenario"
)

const (
	overHTTP  = "HTTP"
	overStdio = "stdio"
)

var (
	transports = []string{overHTTP, overStdio}
	scripts    = []sample.Script{sample.ASCII, sample.NonLatin}
)

// A cell is one case at one size, on one transport, in one script.
type cell struct {
	scenario.Case
	size      scenario.Size
	transport string
	script    sample.Script

	trial *lab.Trial
	// cpu is in microseconds per call.
	cpu report.Series
}

func (c *cell) label() string { return fmt.Sprintf("%s (%s, %s)", c.Name(), c.transport, c.script) }

func (c *cell) perKB() float64 { return c.cpu.Median() * 1000 / float64(c.trial.Moved()) }

// cellsOf returns a case's cells. A tenth of the large size is there only to
// measure growth, for which one transport does.
func cellsOf(c scenario.Case) (cells []*cell) {
	add := func(size scenario.Size, transports ...string) {
		for _, transport := range transports {
			for _, script := range scripts {
				cells = append(cells, &cell{Case: c, size: size, transport: transport, script: script})
			}
		}
	}
	add(scenario.Small, transports...)
	if c.Grow != nil {
		add(scenario.Tenth, overHTTP)
		add(scenario.Large, transports...)
	}
	return cells
}

// timeGrid returns the cases' cells, measured.
func (b *Bench) timeGrid(ctx context.Context, cases []scenario.Case) (grid []*cell, err error) {
	var fleet lab.Fleet
	defer func() { fleet.Stop() }()
	web, err := b.Lab.Start(ctx, lab.Product, lab.AllTools)
	if err != nil {
		return nil, err
	}
	fleet = append(fleet, web)
	// A stdio server has one credential.
	piped := map[string]*lab.Server{}
	for kind, token := range lab.Tokens {
		if piped[kind], err = b.Lab.StartStdio(ctx, lab.Product, token, lab.AllTools); err != nil {
			return nil, err
		}
		fleet = append(fleet, piped[kind])
	}

	for _, c := range cases {
		grid = append(grid, cellsOf(c)...)
	}
	for _, c := range grid {
		server := web
		if c.transport == overStdio {
			server = piped[c.Token]
		}
		if c.trial, err = b.Lab.Prepare(ctx, server, c.Case, c.size, c.script); err != nil {
			return nil, err
		}
	}
	for range b.ToolRounds {
		for _, c := range grid {
			// The cell before has left its own sizes in the pools and its garbage in the heap.
			if _, err := c.trial.Run(ctx, b.pace(b.ToolDuration/4)); err != nil {
				return nil, err
			}
			cpu, err := c.trial.CPU(ctx, b.pace(b.ToolDuration))
			if err != nil {
				return nil, err
			}
			c.cpu = append(c.cpu, cpu)
		}
	}
	return grid, nil
}
