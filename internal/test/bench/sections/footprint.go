package sections

import (
	"context"
	"fmt"
	"time"

	"origin-mcp/internal/test/bench/lab"
	"origin-mcp/internal/test/bench/load"
	"origin-mcp/internal/test/bench/report"
	"origin-mcp/internal/test/bench/scenario"
)

const (
	maxMiB = 64

	slowOrigin    = 100 * time.Millisecond
	callsInCrowd  = 5
	maxOverRelay  = 1.5
	startsInRound = 4
)

// Memory measures each server's peak on each workload.
func (b *Bench) Memory(ctx context.Context) error {
	var rows [][]string
	for _, workload := range b.chosen(b.Lab.Book.Workloads) {
		peaks, err := b.peaks(ctx, workload)
		if err != nil {
			return err
		}
		row := []string{workload.Name()}
		for _, peak := range peaks {
			row = append(row, report.Number(peak)+" MiB")
		}
		rows = append(rows, append(row, b.Judge("Peak memory on "+workload.Name(), fmt.Sprintf("under %d MiB", maxMiB), row[1], peaks[0] < maxMiB)))
	}
	b.Heading("Peak memory")
	b.Text("The largest resident set of a new process in %s with %d callers.", 2*b.Duration, b.Callers)
	b.Table("Workload | origin-mcp | go-sdk | mcp-go | Relay | Verdict", rows)
	return nil
}

// peaks returns each kind of server's, in MiB.
func (b *Bench) peaks(ctx context.Context, workload scenario.Case) (peaks []float64, err error) {
	trials, stop, err := b.prepareEach(ctx, workload, lab.Kinds...)
	if err != nil {
		return nil, err
	}
	defer stop()
	for _, trial := range trials {
		if _, err := trial.Run(ctx, b.pace(2*b.Duration)); err != nil {
			return nil, err
		}
		peak, err := trial.Server.PeakMemory()
		if err != nil {
			return nil, err
		}
		peaks = append(peaks, float64(peak)/(1<<20))
	}
	return peaks, nil
}

// Crowd compares the product's slowest calls with the relay's, when there are
// very many at once and Origin is slow.
func (b *Bench) Crowd(ctx context.Context) error {
	trials, stop, err := b.prepareEach(ctx, b.smallCall(), lab.Product, lab.Relay)
	if err != nil {
		return err
	}
	defer stop()
	for _, trial := range trials {
		trial.Stage.Delay = slowOrigin
	}
	p99, err := interleave(b.Rounds, trials, func(trial *lab.Trial) (float64, error) {
		latencies, err := trial.Run(ctx, load.Pace{Callers: load.MaxCallers, Calls: callsInCrowd})
		if err != nil {
			return 0, err
		}
		var all report.Series
		for _, latency := range latencies {
			all = append(all, milliseconds(latency))
		}
		return all.Percentile(99), nil
	})
	if err != nil {
		return err
	}
	ratio := p99[0].Over(p99[1])
	verdict := b.Judge(fmt.Sprintf("p99 of %d concurrent calls", load.MaxCallers), fmt.Sprintf("at most %g× the relay's", maxOverRelay),
		report.Times(ratio.Median()), ratio.Median() <= maxOverRelay)
	b.Heading("Many callers")
	b.Text("%d callers start together, and each calls %s %d times, with an Origin that takes %s. Every call succeeded. "+
		"The median of %d interleaved rounds, after one that opens the connections.", load.MaxCallers, b.smallCall().Name(), callsInCrowd, slowOrigin, b.Rounds)
	b.Table("origin-mcp's p99 | The relay's | Ratio | Verdict", [][]string{{p99[0].Spread(" ms"), p99[1].Spread(" ms"), ratio.Spread("×"), verdict}})
	return nil
}

// Start compares how soon each server lists its tools over stdio.
func (b *Bench) Start(ctx context.Context) error {
	starts := b.Rounds * startsInRound
	times, err := interleave(starts, []lab.Kind{lab.Product, lab.GoSDK, lab.MCPGo}, func(kind lab.Kind) (float64, error) {
		start := time.Now()
		server, err := b.Lab.StartStdio(ctx, kind, lab.UserToken)
		if err != nil {
			return 0, err
		}
		defer server.Stop()
		job, err := load.Ask(ctx, server.Conn("", ""), load.ListTools())
		took := time.Since(start)
		if err == nil {
			err = b.checkListing(job.Reply)
		}
		return milliseconds(took), err
	})
	if err != nil {
		return err
	}
	product, sdk := times[0].Median(), lesser(times[1], times[2]).Median()
	verdict := b.Judge("First tools/list over stdio", "sooner than either SDK", fmt.Sprintf("%s ms against %s ms", report.Number(product), report.Number(sdk)), product < sdk)
	b.Heading("Start")
	b.Text("From starting the process, through initialize, to the end of the first tools/list reply over stdio: the median of %d interleaved starts. "+
		"The SDKs read the product's definitions from a file, and derive no schema.", starts)
	b.Table("origin-mcp | go-sdk | mcp-go | Verdict", [][]string{{times[0].Spread(" ms"), times[1].Spread(" ms"), times[2].Spread(" ms"), verdict}})
	return nil
}

func (b *Bench) checkListing(reply []byte) error {
	result, err := load.Parse(reply)
	if err != nil {
		return err
	}
	return sameMeaning(&load.Result{Tools: b.Lab.Listing}, result)
}

func milliseconds(d time.Duration) float64 { return d.Seconds() * 1000 }
