package hooks

import (
	"context"
	"fmt"
	"strings"
	"testing"
	"testing/synctest"
	"time"
	"unicode/utf8"

	"origin-mcp/generated/tools"
	"origin-mcp/internal/origin"
	"origin-mcp/internal/repo"
	"origin-mcp/internal/tool"
	"origin-mcp/internal/wire"
)

func TestAnAnchorsLinesDecideItsKind(t *testing.T) {
	for anchor, want := range map[tools.AnchorArg]string{
		{}:                                       "file",
		{Kind: "file", Side: "left"}:             "file",
		{StartLine: 3}:                           "right 3-0",
		{Kind: "line", StartLine: 3, EndLine: 3}: "right 3-0",
		{Kind: "range", StartLine: 3, EndLine: 3}:  "right 3-0",
		{Side: "left", StartLine: 1, EndLine: 500}: "left 1-500",

		{StartLine: 1, EndLine: 501}:             "a.endLine",
		{StartLine: 4, EndLine: 3}:               "a.endLine",
		{Kind: "line", StartLine: 3, EndLine: 4}: "a.endLine",
		{Kind: "range", StartLine: 3}:            "a.endLine",
		{EndLine: 3}:                             "a.startLine",
		{Kind: "line"}:                           "a.startLine",
		{Kind: "file", StartLine: 3}:             "a.kind",
	} {
		got := "file"
		if comment, problems := anchorComment("a", "", anchor); problems != nil {
			got, _, _ = strings.Cut(problems[0], ":")
		} else if in := comment.Inline; in != nil {
			got = fmt.Sprintf("%s %d-%d", in.Side, in.StartLine, wire.Value(in.EndLine))
		}
		if got != want {
			t.Errorf("%+v: got %s, want %s", anchor, got, want)
		}
	}
}

// runsIn returns checks with a run in each state, which is a conclusion or queued.
func runsIn(states ...string) *checks {
	found := &checks{whole: true}
	for _, state := range states {
		run := tools.CheckRun{Status: completed, Conclusion: state}
		if state == "queued" {
			run = tools.CheckRun{Status: state}
		}
		found.runs = append(found.runs, run)
	}
	return found
}

func TestAWaitEndsAtTheFirstLookThatSettlesIt(t *testing.T) {
	superseded := runsIn("failure")
	superseded.superseded = true
	for want, looks := range map[string][]*checks{
		rollupSuccess: {superseded, runsIn(), runsIn("success", "queued"), runsIn("success", "skipped")},
		rollupFailure: {runsIn("queued", "queued"), runsIn("queued", "a conclusion of tomorrow")},
	} {
		synctest.Test(t, func(t *testing.T) {
			taken, reports := 0, 0
			ctx := tool.WithCaller(t.Context(), &tool.Caller{Progress: func(string) { reports++ }})
			found, err := waitForChecks(ctx, time.Minute, func() (*checks, error) { taken++; return looks[taken-1], nil })
			if err != nil || found.summary().RollupStatus != want || taken != len(looks) || reports != taken-1 {
				t.Errorf("got %+v and %v after %d looks and %d reports, want %s", found, err, taken, reports, want)
			}
		})
	}
}

func TestAWaitThatCannotGoOnReturnsItsLastLook(t *testing.T) {
	for _, name := range []string{"still pending", "no points left", "a stalled look", "an interrupted pause"} {
		synctest.Test(t, func(t *testing.T) {
			ctx, cancel := context.WithTimeout(t.Context(), 50*time.Second)
			defer cancel()
			looks := 0
			found, err := waitForChecks(ctx, time.Hour, func() (*checks, error) {
				switch looks++; {
				case name == "an interrupted pause":
					time.AfterFunc(time.Second, cancel)
					fallthrough
				case looks == 1, name == "still pending":
					return runsIn("queued"), nil
				case name == "no points left":
					return nil, origin.ErrBudget
				}
				<-ctx.Done()
				return nil, ctx.Err()
			})
			if err != nil || found.summary().RollupStatus != rollupPending || len(found.notes) != 1 || looks*4 > 60 {
				t.Errorf("%s: got %+v and %v after %d looks", name, found, err, looks)
			}
			if name == "still pending" && ctx.Err() != nil {
				t.Error("the wait left no time before the deadline")
			}
		})
	}
}

func TestALongReportKeepsItsEnds(t *testing.T) {
	got := ends("start"+strings.Repeat("é", 5000)+"the end", 100)
	if len(got) > 100 || !utf8.ValidString(got) || !strings.HasPrefix(got, "start") || !strings.HasSuffix(got, "the end") || ends(got, 100) != got {
		t.Errorf("got %q", got)
	}
}

func FuzzDiffPlace(f *testing.F) {
	f.Add(diffPlace{repo.Comparison{Base: strings.Repeat("a", 40), Head: strings.Repeat("b", 40)}, 3, "x.y"}.String())
	f.Fuzz(func(t *testing.T, token string) {
		place, err := parseDiffPlace(token)
		if err != nil {
			return
		}
		if again, err := parseDiffPlace(place.String()); err != nil || again != place || strings.Trim(place.Base+place.Head, "0123456789abcdef") != "" {
			t.Errorf("%q is read as %+v, and then as %+v, %v", token, place, again, err)
		}
	})
}
