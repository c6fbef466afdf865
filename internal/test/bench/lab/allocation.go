package lab

import (
	"bufio"
	"cmp"
	"context"
	"fmt"
	"net/http"
	"strconv"
	"strings"

	"origin-mcp/internal/test/bench/load"
	"origin-mcp/internal/test/bench/report"
)

// WithMetrics is the product's flag that [Trial.Allocation] needs.
const WithMetrics = "--metrics-listen=127.0.0.1:0"

const (
	allocatedMetric = "go_memstats_alloc_bytes_total"
	countedCalls    = 50
)

// Allocation returns the bytes of heap that the server allocates for each call.
// It is the median of three counts, since one may take in what is allocated only
// once, such as the heap floor or a pool's buffers.
func (t *Trial) Allocation(ctx context.Context) (bytes float64, err error) {
	counts := make(report.Series, 3)
	for i := range counts {
		if counts[i], err = t.countAllocation(ctx); err != nil {
			return 0, err
		}
	}
	return counts.Median(), nil
}

func (t *Trial) countAllocation(ctx context.Context) (float64, error) {
	// Reading the count allocates too, so two readings go ahead of the calls.
	idle, err := t.Server.allocated(ctx)
	if err != nil {
		return 0, err
	}
	before, err := t.Server.allocated(ctx)
	if err != nil {
		return 0, err
	}
	if _, err := t.Run(ctx, load.Pace{Callers: 1, Calls: countedCalls}); err != nil {
		return 0, err
	}
	after, err := t.Server.allocated(ctx)
	return (after - before - (before - idle)) / countedCalls, err
}

func (s *Server) allocated(ctx context.Context) (bytes float64, err error) {
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, s.MetricsURL, nil)
	if err != nil {
		return 0, err
	}
	response, err := s.client.Do(request)
	if err != nil {
		return 0, err
	}
	defer response.Body.Close()
	err = fmt.Errorf("%s has no %s", s.MetricsURL, allocatedMetric)
	lines := bufio.NewScanner(response.Body)
	for lines.Scan() { // To the end, which keeps the connection.
		if value, found := strings.CutPrefix(lines.Text(), allocatedMetric+" "); found {
			bytes, err = strconv.ParseFloat(value, 64)
		}
	}
	return bytes, cmp.Or(lines.Err(), err)
}
