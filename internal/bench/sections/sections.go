// Package sections holds the benchmark's measurements, one to a file. Each
// prints its method, its figures and how they stand to the targets.
package sections

import (
	"context"
	"regexp"
	"slices"
	"time"

	"origin-mcp/internal/bench/lab"
	"origin-mcp/internal/bench/load"
	"origin-mcp/internal/bench/report"
	"origin-mcp/internal/bench/sample"
	"origin-mcp/internal/bench/scenario"
)

// Flags say how much is measured.
type Flags struct {
	Only     *regexp.Regexp `help:"Measure only the workloads and cases whose names match." placeholder:"REGEXP"`
	Callers  int            `help:"Concurrent callers." default:"16"`
	Rounds   int            `help:"Rounds of each comparison with the peers." default:"5"`
	Duration time.Duration  `help:"How long one server runs one workload in a round." default:"500ms"`
	NonLatin bool           `help:"Use non-Latin text where only one script is measured."`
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

// prepareEach returns a workload's trial on each server.
func (b *Bench) prepareEach(ctx context.Context, fleet lab.Fleet, workload scenario.Case) ([]*lab.Trial, error) {
	trials := make([]*lab.Trial, len(fleet))
	for i, server := range fleet {
		var err error
		if trials[i], err = b.Lab.Prepare(ctx, server, workload, scenario.Large, b.script()); err != nil {
			return nil, err
		}
	}
	return trials, nil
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
