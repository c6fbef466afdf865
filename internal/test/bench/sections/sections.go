// Package sections holds the benchmark's measurements, one to a file. Each
// prints its method, its figures and how they stand to the targets.
package sections

import (
	"context"
	"fmt"
	"regexp"
	"slices"
	"time"

	"origin-mcp/internal/test/bench/lab"
	"origin-mcp/internal/test/bench/load"
	"origin-mcp/internal/test/bench/report"
	"origin-mcp/internal/test/bench/sample"
	"origin-mcp/internal/test/bench/scenario"
)

// Flags say how much is measured.
type Flags struct {
	Only     *regexp.Regexp `help:"Measure only the jobs, workloads and cases whose names match." placeholder:"REGEXP"`
	Callers  int            `help:"Concurrent callers." default:"16"`
	Rounds   int            `help:"Rounds of each comparison with the peers." default:"11"`
	Duration time.Duration  `help:"How long one server runs one workload in a round." default:"500ms"`
	NonLatin bool           `help:"Use non-Latin text where only one script is measured."`

	ToolRounds   int           `help:"Passes over the table of every tool." default:"5"`
	ToolDuration time.Duration `help:"How long one cell of that table runs in a pass." default:"30ms"`

	JobFlags `embed:""`
}

// A Bench runs sections.
type Bench struct {
	Flags
	*report.Report
	Lab *lab.Lab
}

func (b *Bench) script() sample.Script {
	if b.NonLatin {
		return sample.NonLatin
	}
	return sample.ASCII
}

func (b *Bench) pace(duration time.Duration) load.Pace {
	return load.Pace{Callers: b.Callers, Duration: duration}
}

// chosen returns the cases that --only leaves.
func (b *Bench) chosen(cases []scenario.Case) []scenario.Case {
	return slices.DeleteFunc(slices.Clone(cases), func(c scenario.Case) bool { return b.Only != nil && !b.Only.MatchString(c.Name()) })
}

// smallCall returns the workload that stands for an ordinary call.
func (b *Bench) smallCall() scenario.Case {
	workloads := b.Lab.Book.Workloads
	return workloads[slices.IndexFunc(workloads, func(c scenario.Case) bool { return c.Tool == "get_repository" })]
}

// prepareEach returns a workload's trial on a new server of each kind, and a
// function that stops the servers.
func (b *Bench) prepareEach(ctx context.Context, workload scenario.Case, kinds ...lab.Kind) (trials []*lab.Trial, stop func(), err error) {
	var fleet lab.Fleet
	defer func() {
		if err != nil {
			fleet.Stop()
		}
	}()
	for _, kind := range kinds {
		server, err := b.Lab.Start(ctx, kind)
		if err != nil {
			return nil, nil, err
		}
		fleet = append(fleet, server)
		trial, err := b.Lab.Prepare(ctx, server, workload, scenario.Large, b.script())
		if err != nil {
			return nil, nil, err
		}
		trials = append(trials, trial)
	}
	if err := agree(trials); err != nil {
		return nil, nil, fmt.Errorf("%s: %w", workload.Name(), err)
	}
	return trials, fleet.Stop, nil
}

// interleave measures every subject once a round, after a round of warming up.
// Each round starts one subject later, so that a drift in the machine's speed
// favours none.
func interleave[T any](rounds int, subjects []T, measure func(T) (float64, error)) ([]report.Series, error) {
	series := make([]report.Series, len(subjects))
	for round := range 1 + rounds {
		for turn := range subjects {
			i := (round + turn) % len(subjects)
			value, err := measure(subjects[i])
			if err != nil {
				return nil, err
			}
			if round > 0 {
				series[i] = append(series[i], value)
			}
		}
	}
	return series, nil
}
