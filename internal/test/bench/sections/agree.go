package sections

import (
	"encoding/json"
	"errors"
	"fmt"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"origin-mcp/internal/test/bench/lab"
	"origin-mcp/internal/test/bench/load"
)

// A meaning is what a result says, whatever its spelling.
type meaning struct {
	Tools []listedTool
	// Text and Structured are JSON of any shape.
	Text, Structured any
}

type listedTool struct {
	Name, Description         string
	InputSchema, OutputSchema any
	Annotations               struct {
		Title                                                        string
		ReadOnlyHint, DestructiveHint, IdempotentHint, OpenWorldHint bool
	}
}

// agree checks that every server does the job of the first, which is the product.
func agree(trials []*lab.Trial) error {
	product := trials[0]
	for _, peer := range trials[1:] {
		var err error
		switch {
		case peer.FromOrigin() != product.FromOrigin():
			err = fmt.Errorf("it reads %d bytes from Origin, and the product %d", peer.FromOrigin(), product.FromOrigin())
		case peer.Result != nil:
			err = sameMeaning(product.Result, peer.Result)
		case len(peer.Reply) != peer.FromOrigin()+len(product.Result.Tools):
			err = fmt.Errorf("its %d bytes are neither Origin's reply nor the listing", len(peer.Reply))
		}
		if err != nil {
			return fmt.Errorf("%s differs from the product: %w", peer.Server.Kind, err)
		}
	}
	return nil
}

func sameMeaning(product, peer *load.Result) error {
	want, wantErr := meaningOf(product)
	got, gotErr := meaningOf(peer)
	if err := errors.Join(wantErr, gotErr); err != nil {
		return err
	}
	if diff := cmp.Diff(want, got, cmpopts.SortSlices(func(a, b listedTool) bool { return a.Name < b.Name })); diff != "" {
		return fmt.Errorf("(-product +peer)\n%.3000s", diff)
	}
	return nil
}

func meaningOf(result *load.Result) (m meaning, err error) {
	if result.Tools != nil {
		err = json.Unmarshal(result.Tools, &m.Tools)
	} else {
		err = errors.Join(json.Unmarshal([]byte(result.Content[0].Text), &m.Text), json.Unmarshal(result.StructuredContent, &m.Structured))
	}
	return m, err
}
