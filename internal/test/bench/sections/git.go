package sections

import (
	"context"
	"fmt"
	"slices"

	"origin-mcp/internal/test/bench/report"
	"origin-mcp/internal/test/jobs"
	"origin-mcp/internal/test/jobs/network"
	"origin-mcp/internal/test/jobs/source"
)

var smallRepository = source.Size{Commits: 50, Files: 200}

// Git times the tools and views that need a real repository.
func (b *Bench) Git(ctx context.Context) error {
	calls := slices.DeleteFunc(slices.Clone(jobs.Calls), func(call jobs.Call) bool { return b.Only != nil && !b.Only.MatchString(call.Name) })
	if len(calls) == 0 {
		return nil
	}
	if err := b.buildSandbox(ctx); err != nil {
		return err
	}
	rows := make([][]string, len(calls))
	for i, call := range calls {
		rows[i] = []string{call.Name}
	}
	large := source.Size{Commits: b.JobCommits, Files: b.JobFiles}
	for _, size := range []source.Size{smallRepository, large} {
		cells, err := b.timeCalls(ctx, size, calls)
		if err != nil {
			return err
		}
		for i := range rows {
			rows[i] = append(rows[i], cells[i]...)
		}
	}
	b.Heading("Tools that need a real repository")
	b.Text("Milliseconds for one call against the sandbox on loopback, with no added delay: the median of %d, each through a new server and with its outcome checked. "+
		"The sandbox's own work is part of each. The small repository has %d commits and %d source files, and the large one %d and %d. "+
		"The comparison spans a tenth of the history, and the image has about 500 bytes for each file, up to 1 MB.",
		b.JobRounds, smallRepository.Commits, smallRepository.Files, large.Commits, large.Files)
	b.Table("Case | Small, HTTP | Small, stdio | Large, HTTP | Large, stdio", rows)
	return nil
}

// timeCalls returns each call's median over HTTP and over stdio.
func (b *Bench) timeCalls(ctx context.Context, size source.Size, calls []jobs.Call) ([][]string, error) {
	rig, err := b.startRig(ctx, "", size, network.Speed{})
	if err != nil {
		return nil, err
	}
	defer rig.Close()
	cells := make([][]string, len(calls))
	for i, call := range calls {
		for _, over := range []jobs.Transport{jobs.HTTP, jobs.Stdio} {
			var milliseconds report.Series
			for range b.JobRounds {
				took, err := rig.Time(call, over)
				if err != nil {
					return nil, fmt.Errorf("%s, with %d commits: %w", call.Name, size.Commits, err)
				}
				milliseconds = append(milliseconds, took.Seconds()*1000)
			}
			cells[i] = append(cells[i], report.Number(milliseconds.Median()))
		}
	}
	return cells, nil
}

// needsRepository reports whether Git times the case of this name.
func needsRepository(name string) bool {
	return slices.ContainsFunc(jobs.Calls, func(call jobs.Call) bool { return call.Name == name })
}
