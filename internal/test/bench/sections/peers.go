package sections

import (
	"context"
	"fmt"
	"strings"

	"origin-mcp/internal/test/bench/lab"
	"origin-mcp/internal/test/bench/report"
	"origin-mcp/internal/test/bench/scenario"
)

// savings is how many times less CPU than the faster SDK each workload should take.
var savings = map[string]float64{"tools/list": 20, "get_repository": 2, "list_pull_requests": 8, "get_file_contents": 10}

// nearRelay is a cost, in relays, that meets any of those targets.
const nearRelay = 1.15

// Peers compares the product's CPU per request with the SDKs' and the relay's.
func (b *Bench) Peers(ctx context.Context) error {
	b.Heading("CPU per request")
	b.Text("The server process's user and system time, from its CPU clock, with %d callers over HTTP and %s text: the median of %d interleaved rounds "+
		"of %s, after one to warm up. Ratios are taken within each round. Origin is canned, in the callers' process, on loopback HTTP/1.1 without gzip. "+
		"The SDKs' listings and results were first found equal to the product's, and every timed reply is compared with the first. "+
		"The product has no cache or limit on results here, and logs each call to a file; the peers log nothing, check no token, validate no schema and run with %s.",
		b.Callers, b.script(), b.Rounds, b.Duration, strings.Join(b.Lab.PeerEnv, " "))
	var rows [][]string
	for _, workload := range b.chosen(b.Lab.Book.Workloads) {
		row, err := b.compare(ctx, workload)
		if err != nil {
			return err
		}
		rows = append(rows, row)
	}
	b.Table("Workload | KB from Origin | KB of reply | origin-mcp | go-sdk | mcp-go | Relay | Less than the faster SDK | Of the relay | Target | Verdict", rows)
	return nil
}

func (b *Bench) compare(ctx context.Context, workload scenario.Case) ([]string, error) {
	trials, stop, err := b.prepareEach(ctx, workload, lab.Kinds...)
	if err != nil {
		return nil, err
	}
	defer stop()
	cpu, err := interleave(b.Rounds, trials, func(t *lab.Trial) (float64, error) { return t.CPU(ctx, b.pace(b.Duration)) })
	if err != nil {
		return nil, err
	}

	row := []string{workload.Name(), report.KB(trials[0].FromOrigin()), report.KB(len(trials[0].Reply))}
	for _, series := range cpu {
		row = append(row, series.Spread(" µs"))
	}
	product, sdk, relay := cpu[0], lesser(cpu[1], cpu[2]), cpu[3]
	saving, ofRelay := sdk.Over(product), product.Over(relay)
	wanted := savings[workload.Name()]
	verdict := b.Judge("CPU of "+workload.Name(),
		fmt.Sprintf("%g× less than the faster SDK, or at most %g× the relay", wanted, nearRelay),
		fmt.Sprintf("%s less; %s the relay", report.Times(saving.Median()), report.Times(ofRelay.Median())),
		saving.Median() >= wanted || ofRelay.Median() <= nearRelay)
	return append(row, saving.Spread("×"), ofRelay.Spread("×"), fmt.Sprintf("%g×", wanted), verdict), nil
}

// lesser returns the series with the lower median.
func lesser(a, b report.Series) report.Series {
	if a.Median() <= b.Median() {
		return a
	}
	return b
}
