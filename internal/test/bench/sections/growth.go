package sections

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"origin-mcp/internal/test/bench/lab"
	"origin-mcp/internal/test/bench/report"
	"origin-mcp/internal/test/bench/scenario"
)

// maxGrowth is what ten times the job may cost.
const maxGrowth = 12

// A step is how one case changes from a tenth of its large size to all of it.
type step struct {
	tenth, large *cell
	// before and after are the bytes that a call allocates.
	before, after float64
}

func (s step) time() float64   { return s.large.cpu.Over(s.tenth.cpu).Median() }
func (s step) memory() float64 { return s.after / s.before }

// growth prints what a reply ten times as large costs.
func (b *Bench) growth(ctx context.Context, grid []*cell) error {
	steps, err := b.measureSteps(ctx, grid)
	if err != nil || len(steps) == 0 {
		return err
	}
	var rows [][]string
	for pair := range slices.Chunk(steps, len(scripts)) {
		first := pair[0]
		row := []string{first.large.Name(), report.KB(first.tenth.trial.Moved()) + " → " + report.KB(first.large.trial.Moved())}
		for _, s := range pair {
			row = append(row, report.Times(s.time()), fmt.Sprintf("%s (%s KB)", report.Times(s.memory()), report.KB(int(s.after))))
		}
		rows = append(rows, row)
	}
	b.Text("### Replies ten times as large")
	b.Text("Each large case over HTTP, against the same with a tenth of the items or text. Time is CPU per call. Memory is the heap that a call " +
		"allocates, by the Go runtime's count in the product's metrics, in a run of its own; the large case's is in brackets.")
	b.Table("Case | KB | Time, ASCII | Memory, ASCII | Time, non-Latin | Memory, non-Latin", rows)
	b.judgeGrowth("time", steps, step.time)
	b.judgeGrowth("memory", steps, step.memory)
	return nil
}

func (b *Bench) judgeGrowth(what string, steps []step, factor func(step) float64) {
	worst := slices.MaxFunc(steps, func(x, y step) int { return cmp.Compare(factor(x), factor(y)) })
	b.Judge("Worst "+what+" for a reply ten times as large", fmt.Sprintf("at most %d×", maxGrowth),
		report.Times(factor(worst))+": "+worst.large.label(), factor(worst) <= maxGrowth)
}

func (b *Bench) measureSteps(ctx context.Context, grid []*cell) (steps []step, err error) {
	server, err := b.Lab.Start(ctx, lab.Product, lab.AllTools, lab.WithMetrics)
	if err != nil {
		return nil, err
	}
	defer server.Stop()
	allocation := func(c *cell) (float64, error) {
		trial, err := b.Lab.Prepare(ctx, server, c.Case, c.size, c.script)
		if err != nil {
			return 0, err
		}
		return trial.Allocation(ctx)
	}
	for _, tenth := range grid {
		if tenth.size != scenario.Tenth {
			continue
		}
		s := step{tenth: tenth, large: grid[slices.IndexFunc(grid, func(c *cell) bool { return c.size == scenario.Large && c.label() == tenth.label() })]}
		if s.large.trial.Moved() <= tenth.trial.Moved() {
			return nil, fmt.Errorf("%s does not grow: check the paths under grow in cases.yaml", tenth.Name())
		}
		if s.before, err = allocation(s.tenth); err != nil {
			return nil, err
		}
		if s.after, err = allocation(s.large); err != nil {
			return nil, err
		}
		steps = append(steps, s)
	}
	return steps, nil
}
