package sections

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"
	"strings"

	"origin-mcp/internal/test/bench/report"
	"origin-mcp/internal/test/bench/scenario"
)

const (
	maxOverMedian = 3
	// neighbours is how many cells, the nearest in size, set a cell's median.
	neighbours = 31
	// worstShown is the length of a list of the worst.
	worstShown = 10
)

// Tools times every tool and view, and compares each with those of its size.
func (b *Bench) Tools(ctx context.Context) error {
	cases := b.chosen(b.Lab.Book.Cases)
	if len(cases) == 0 {
		return nil
	}
	b.Heading("Every tool and view")
	b.Text("Each cell is the product's CPU per call, and in brackets per KB, in µs, with %d callers: "+
		"the median of %d rounds of %s, taken in passes over the whole table. A call's KB are all the bodies that it moves through the server: "+
		"its request and reply, and each request to Origin with its reply. Small is a list of one item or a short text. "+
		"Large is a full page, 1,000 entries of a list without pages, a text of 60 KB or a file of 200 KB; a reply that cannot grow has no such case. "+
		"The median for a cell's size is that of the %d small, or large, cells on its transport that are nearest to it in KB, in either script.",
		b.Callers, b.ToolRounds, b.ToolDuration, neighbours)
	caseless := b.Lab.Book.Unmeasured(b.Lab.Tools)
	if names := slices.DeleteFunc(slices.Clone(caseless), func(name string) bool { return !needsRepository(name) }); len(names) > 0 {
		b.Text("The section `git` times those that need a real repository: %s.", strings.Join(names, ", "))
	}
	if names := slices.DeleteFunc(caseless, needsRepository); len(names) > 0 {
		b.Text("Not measured, for want of a case or of an example that works on made-up replies: %s.", strings.Join(names, ", "))
	}

	grid, err := b.timeGrid(ctx, cases)
	if err != nil {
		return err
	}
	for _, size := range []scenario.Size{scenario.Small, scenario.Large} {
		b.printCosts(size, slices.DeleteFunc(slices.Clone(grid), func(c *cell) bool { return c.size != size }))
	}
	return b.growth(ctx, grid)
}

// printCosts prints the cells of one size, and judges the worst.
func (b *Bench) printCosts(size scenario.Size, cells []*cell) {
	if len(cells) == 0 {
		return
	}
	medians := map[*cell]float64{}
	for _, c := range cells {
		medians[c] = medianNear(c, cells)
	}
	overMedian := func(c *cell) float64 { return c.perKB() / medians[c] }
	worstFirst := func(x, y *cell) int { return cmp.Compare(overMedian(y), overMedian(x)) }

	var rows [][]string
	for group := range slices.Chunk(cells, len(transports)*len(scripts)) {
		row := []string{group[0].Name(), report.KB(group[0].trial.Moved())}
		for _, c := range group {
			row = append(row, fmt.Sprintf("%s (%s)", report.Number(c.cpu.Median()), report.Number(c.perKB())))
		}
		rows = append(rows, append(row, report.Times(overMedian(slices.MinFunc(group, worstFirst)))))
	}
	b.Text("### Replies that are %s", size)
	b.Table("Case | KB | HTTP, ASCII | HTTP, non-Latin | stdio, ASCII | stdio, non-Latin | Worst over its median", rows)

	slices.SortFunc(cells, worstFirst)
	rows = nil
	for _, c := range cells[:min(len(cells), worstShown)] {
		rows = append(rows, []string{
			c.label(), report.KB(c.trial.Moved()), c.cpu.Spread(" µs"), report.Number(c.perKB()), report.Number(medians[c]), report.Times(overMedian(c)),
		})
	}
	b.Table("The worst | KB | Per call | µs per KB | Median for its size | Over the median", rows)
	if b.Only == nil { // A few cases make no median.
		worst := overMedian(cells[0])
		b.Judge(fmt.Sprintf("Worst CPU per KB, %s replies", size), fmt.Sprintf("at most %d× the median", maxOverMedian),
			report.Times(worst)+": "+cells[0].label(), worst <= maxOverMedian)
	}
}

// medianNear returns the median CPU per KB of the cells most like one.
func medianNear(one *cell, cells []*cell) float64 {
	distance := func(c *cell) float64 {
		return math.Abs(math.Log(float64(c.trial.Moved()) / float64(one.trial.Moved())))
	}
	near := slices.DeleteFunc(slices.Clone(cells), func(c *cell) bool { return c.transport != one.transport })
	slices.SortStableFunc(near, func(x, y *cell) int { return cmp.Compare(distance(x), distance(y)) })
	var costs report.Series
	for _, c := range near[:min(len(near), neighbours)] {
		costs = append(costs, c.perKB())
	}
	return costs.Median()
}
