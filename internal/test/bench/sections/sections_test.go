package sections

import (
	"fmt"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"origin-mcp/internal/test/bench/canned"
	"origin-mcp/internal/test/bench/load"
)

func TestInRounds(t *testing.T) {
	exchange := func(name string, arrived, answered int64) canned.Exchange {
		return canned.Exchange{Operation: &canned.Operation{Name: name}, Arrived: time.Unix(arrived, 0), Answered: time.Unix(answered, 0)}
	}
	got := inRounds([]canned.Exchange{exchange("last", 23, 33), exchange("quick", 0, 10), exchange("slow", 1, 22), exchange("next", 11, 21)})
	if diff := cmp.Diff([][]string{{"quick", "slow"}, {"next"}, {"last"}}, got); diff != "" {
		t.Error(diff)
	}
}

func TestSameMeaning(t *testing.T) {
	result := func(text, structured string) *load.Result {
		parsed, err := load.Parse(fmt.Appendf(nil, `{"result":{"content":[{"type":"text","text":%q}],"structuredContent":%s}}`, text, structured))
		if err != nil {
			t.Fatal(err)
		}
		return parsed
	}
	const whole, respelled, partial = `{"a":"<","b":1}`, `{"b":1,"a":"\u003c"}`, `{"a":"<"}`
	product := result(whole, whole)
	if err := sameMeaning(product, result(respelled, respelled)); err != nil {
		t.Errorf("another spelling: %v", err)
	}
	for _, peer := range []*load.Result{result(partial, whole), result(whole, partial)} {
		if sameMeaning(product, peer) == nil {
			t.Errorf("%s with %s passed, with a member left out", peer.Content[0].Text, peer.StructuredContent)
		}
	}
}
