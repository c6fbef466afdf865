package hooks

import (
	"fmt"
	"strings"
	"testing"

	"origin-mcp/generated/tools"
)

func TestAnOverviewKeepsTheEndsOfTheEarliestOpenThreads(t *testing.T) {
	var open openThreads
	for round := range 4 {
		page := []tools.Comment{{ThreadID: "resolved", Resolved: true}}
		for thread := range overviewThreads + 5 {
			if round <= thread {
				page = append(page, tools.Comment{ID: fmt.Sprint(round), ThreadID: fmt.Sprint(thread), Body: strings.Repeat("é", 5000)})
			}
		}
		open.add(page)
	}
	var d digest
	threads := d.threads(open)
	if len(threads) != overviewThreads || len(open.kept) >= 2*overviewThreads || !strings.Contains(sentences(d.notes...), "20 of 25") {
		t.Fatalf("%d threads of %d comments are kept, with the notes %q", len(threads), len(open.kept), d.notes)
	}
	for i, want := range []string{"0 +0", "01 +0", "02 +1", "03 +2", "03 +2"} {
		var ids []string
		for _, comment := range threads[i].Comments {
			if ids = append(ids, comment.ID); comment.Body != strings.Repeat("é", overviewRemark/2)+"…" {
				t.Errorf("a body has %d bytes", len(comment.Body))
			}
		}
		if got := fmt.Sprintf("%s +%d", strings.Join(ids, ""), threads[i].OmittedComments); got != want {
			t.Errorf("thread %d: got %s, want %s", i, got, want)
		}
	}
}

func TestAnOverviewKeepsStandingDecisionsAndTheLatestRemarks(t *testing.T) {
	var d digest
	kept := d.keepReviews(nil, []tools.Review{{ID: "stands", Verdict: "request_changes"}, {ID: "dismissed", Verdict: "approve", Dismissed: true}})
	if d.truncated {
		t.Error("two reviews count as cut")
	}
	for i := range 50 {
		kept = d.keepReviews(kept, []tools.Review{{ID: fmt.Sprint(i), Verdict: "comment"}})
	}
	if len(kept) != overviewReviews || kept[0].ID != "31" || kept[overviewReviews-1].ID != "stands" || len(d.notes) != 1 {
		t.Errorf("got %+v, with the notes %q", kept, d.notes)
	}
}
