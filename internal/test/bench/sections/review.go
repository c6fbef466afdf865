package sections

import (
	"context"
	"fmt"
	"strconv"

	"origin-mcp/internal/test/bench/lab"
	"origin-mcp/internal/test/bench/scenario"
)

// Review compares what a model reads in a review with what Origin sent.
func (b *Bench) Review(ctx context.Context) error {
	server, err := b.Lab.Start(ctx, lab.Product)
	if err != nil {
		return err
	}
	defer server.Stop()

	var rows [][]string
	add := func(name string, raw, result int) {
		rows = append(rows, []string{name, strconv.Itoa(raw), strconv.Itoa(result), fmt.Sprintf("%.0f%%", 100*float64(result)/float64(raw))})
	}
	var allRaw, allResults int
	for i, c := range b.Lab.Book.Review {
		trial, err := b.Lab.Prepare(ctx, server, c, scenario.Small, b.script())
		if err != nil {
			return err
		}
		if i == len(b.Lab.Book.Review)-1 {
			add("**All of those**", allRaw, allResults)
		}
		raw, result := trial.FromOrigin(), len(trial.Result.Content[0].Text)
		add(c.Name(), raw, result)
		allRaw, allResults = allRaw+raw, allResults+result
	}
	sizes := b.Lab.Book.Review[0].Sizes
	b.Heading("Bytes for the model")
	b.Text("A pull request with %d files, %d comments, %d reviews and %d check runs. A result is its text block, which is what a model reads; "+
		"the structured content repeats it. The overview has no patches, and cuts long threads.",
		sizes["ListPullRequestFiles.files"], sizes["ListPullRequestComments.comments"], sizes["ListPullRequestReviews.reviews"], sizes["ListCheckRunsForCommit.checkRuns"])
	b.Table("Call | Origin's replies | Result | Share", rows)
	return nil
}
