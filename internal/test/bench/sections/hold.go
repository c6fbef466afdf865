package sections

import (
	"context"
	"fmt"
	"slices"
	"time"

	"origin-mcp/internal/test/bench/lab"
	"origin-mcp/internal/test/bench/report"
	"origin-mcp/internal/test/bench/scenario"
)

// HoldFlags pick one load to keep up, for a profiler to watch.
type HoldFlags struct {
	Hold    string        `help:"In place of the benchmark, keep one server busy with the workload or case of this name, and print its pid." placeholder:"NAME"`
	HoldFor time.Duration `help:"For how long." default:"20s"`
	Server  lab.Kind      `help:"Which server: ${enum}." enum:"origin-mcp,go-sdk,mcp-go,relay" default:"origin-mcp"`
	Size    scenario.Size `help:"At which size: ${enum}." enum:"small,tenth,large" default:"large"`
	Stdio   bool          `help:"Over stdio."`
}

// Hold keeps one server under load.
func (b *Bench) Hold(ctx context.Context, flags HoldFlags) error {
	cases, options := b.Lab.Book.Workloads, []string(nil)
	if flags.Server == lab.Product {
		cases = slices.Concat(cases, b.Lab.Book.Cases)
	} else if flags.Stdio {
		return fmt.Errorf("--stdio: only %s takes calls over stdio", lab.Product)
	}
	i := slices.IndexFunc(cases, func(c scenario.Case) bool { return c.Name() == flags.Hold })
	if i < 0 {
		return fmt.Errorf("--hold: %s has no workload or case %q; the names are in the tables' first column", flags.Server, flags.Hold)
	}
	if i >= len(b.Lab.Book.Workloads) {
		options = append(options, lab.AllTools)
	}

	var server *lab.Server
	var err error
	if flags.Stdio {
		server, err = b.Lab.StartStdio(ctx, flags.Server, lab.Tokens[cases[i].Token], options...)
	} else {
		server, err = b.Lab.Start(ctx, flags.Server, options...)
	}
	if err != nil {
		return err
	}
	defer server.Stop()
	trial, err := b.Lab.Prepare(ctx, server, cases[i], flags.Size, b.script())
	if err != nil {
		return err
	}
	b.Text("pid %d", server.PID())
	cpu, err := trial.CPU(ctx, b.pace(flags.HoldFor))
	if err != nil {
		return err
	}
	b.Text("%s µs of CPU for each call, which moves %s KB", report.Number(cpu), report.KB(trial.Moved()))
	return nil
}
