package sections

import (
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"origin-mcp/internal/test/bench/canned"
	"origin-mcp/internal/test/bench/lab"
	"origin-mcp/internal/test/bench/load"
	"origin-mcp/internal/test/bench/scenario"
)

const (
	// tripDelay is long enough for requests that are sent together to overlap.
	tripDelay = 50 * time.Millisecond
	// tripAttempts allows for a busy machine, which can only part such requests.
	tripAttempts = 3
	newcomers    = 100
)

// Trips counts what each tool and view asks of Origin.
func (b *Bench) Trips(ctx context.Context) error {
	server, err := b.Lab.Start(ctx, lab.Product, lab.AllTools)
	if err != nil {
		return err
	}
	defer server.Stop()

	var rows [][]string
	for _, c := range b.chosen(b.Lab.Book.Cases) {
		trial, err := b.Lab.Prepare(ctx, server, c, scenario.Small, b.script())
		if err != nil {
			return err
		}
		rounds, err := fewestRounds(ctx, trial)
		if err != nil {
			return err
		}
		points := 0
		for _, exchange := range trial.Exchanges {
			points += exchange.Operation.Points()
		}
		var order []string
		for _, round := range rounds {
			order = append(order, strings.Join(round, " + "))
		}
		rows = append(rows, []string{c.Name(), strconv.Itoa(len(trial.Exchanges)), strconv.Itoa(len(rounds)), strconv.Itoa(points), strings.Join(order, " → ")})
	}
	b.Heading("Calls to Origin")
	b.Text("What reaches an Origin that takes %s to answer, for one call with a known token, when every list fits one page. "+
		"Round trips are the longest chain of requests that each arrived after the one before was answered. "+
		"Points are Origin's published costs; a search, whose cost is not published, counts as 1, and an attachment's download as 0.", tripDelay)
	b.Table("Case | Calls | Round trips | Points | Operations", rows)
	return b.newToken(ctx, server)
}

func fewestRounds(ctx context.Context, trial *lab.Trial) (fewest [][]string, err error) {
	if len(trial.Exchanges) < 2 {
		return inRounds(trial.Exchanges), nil
	}
	trial.Stage.Delay = tripDelay
	for range tripAttempts {
		exchanges, err := trial.Watch(ctx)
		if err != nil {
			return nil, err
		}
		if rounds := inRounds(exchanges); fewest == nil || len(rounds) < len(fewest) {
			fewest = rounds
		}
	}
	return fewest, nil
}

// inRounds groups operations' names by how many exchanges in a row came first.
func inRounds(exchanges []canned.Exchange) (rounds [][]string) {
	exchanges = slices.SortedFunc(slices.Values(exchanges), func(x, y canned.Exchange) int { return x.Arrived.Compare(y.Arrived) })
	depths := make([]int, len(exchanges))
	for i, exchange := range exchanges {
		for j, earlier := range exchanges[:i] {
			if earlier.Answered.Before(exchange.Arrived) {
				depths[i] = max(depths[i], depths[j]+1)
			}
		}
		if depths[i] == len(rounds) {
			rounds = append(rounds, nil)
		}
		rounds[depths[i]] = append(rounds[depths[i]], exchange.Operation.Name)
	}
	for _, round := range rounds {
		slices.Sort(round)
	}
	return rounds
}

// newToken counts the checks that a token causes, when new and when known.
func (b *Bench) newToken(ctx context.Context, server *lab.Server) error {
	trial, err := b.Lab.Prepare(ctx, server, b.smallCall(), scenario.Small, b.script())
	if err != nil {
		return err
	}
	trial.Stage.Delay = tripDelay
	trial.Conn = server.Conn(lab.UserToken+"new", lab.Endpoint)
	for _, want := range []struct {
		token  string
		checks int
	}{{"a new", 1}, {"a known", 0}} {
		exchanges, err := trial.Stage.Record(func() error {
			_, err := trial.Run(ctx, load.Pace{Callers: newcomers})
			return err
		})
		if err != nil {
			return err
		}
		checks := len(slices.DeleteFunc(exchanges, func(e canned.Exchange) bool { return e.Operation.Name != canned.TokenCheck }))
		b.Judge(fmt.Sprintf("Token checks for %d callers with %s token", newcomers, want.token), strconv.Itoa(want.checks), strconv.Itoa(checks), checks == want.checks)
	}
	return nil
}
