package hooks

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/cenkalti/backoff/v5"

	"origin-mcp/internal/origin"
	"origin-mcp/internal/tool"
)

const waitEnded = "The wait ended first; call again to wait longer."

// waitForChecks looks at checks until one fails or all pass, for as long as wait
// and the call's deadline allow. No runs yet is neither.
func waitForChecks(ctx context.Context, wait time.Duration, look func() (*checks, error)) (*checks, error) {
	start := time.Now()
	if deadline, ok := ctx.Deadline(); ok {
		wait = min(wait, deadline.Sub(start)*4/5) // The rest is for the last look, and the reports.
	}
	// A look costs one to four points, and these pauses leave about seven in 40 seconds.
	pauses := backoff.ExponentialBackOff{InitialInterval: 3 * time.Second, Multiplier: 1.5, MaxInterval: 8 * time.Second, RandomizationFactor: 0.1}
	found, err := look()
	for err == nil && wait > 0 && !found.settled() {
		left := wait - time.Since(start)
		if left <= 0 {
			found.note(waitEnded)
			break
		}
		if progress := tool.CallerOf(ctx).Progress; progress != nil {
			progress(found.waitingFor())
		}
		select {
		case <-ctx.Done():
			found.note(waitEnded)
			return found, nil
		case <-time.After(min(pauses.NextBackOff(), left)):
		}
		last := found
		if found, err = look(); errors.Is(err, origin.ErrBudget) || err != nil && ctx.Err() != nil {
			found, err, wait = last, nil, time.Since(start)
		}
	}
	return found, err
}

// settled reports whether waiting longer would tell no more.
func (c *checks) settled() bool {
	switch summary := c.summary(); summary.RollupStatus {
	case rollupPending, rollupNone:
		return false
	case "":
		return summary.Failing != nil || c.unfinished() == 0
	}
	return true
}

func (c *checks) waitingFor() string {
	switch {
	case c.superseded:
		return "Waiting for Origin to record the push"
	case len(c.runs) == 0:
		return "Waiting for checks to start"
	}
	return fmt.Sprintf("Waiting for %d of %d checks", c.unfinished(), len(c.runs))
}
