package telemetry

import (
	"net/http"
	"strconv"

	"github.com/VictoriaMetrics/metrics"
)

// Metrics counts what the server does. No label holds a caller's text, so the
// series are bounded. A nil *Metrics counts nothing and costs nothing.
type Metrics struct {
	set *metrics.Set
}

// secondBuckets span a call answered nearby to one that meets its deadline.
var secondBuckets = []float64{0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 5, 10, 25, 60}

// NewMetrics returns Metrics that have counted nothing yet.
func NewMetrics() *Metrics {
	metrics.ExposeMetadata(true)
	return &Metrics{metrics.NewSet()}
}

// Call counts a tool call.
func (m *Metrics) Call(call *Call) {
	if m != nil {
		m.set.GetOrCreateCounter(`origin_mcp_tool_calls_total{tool="` + call.Tool + `",outcome="` + call.Outcome + `"}`).Inc()
		m.set.GetOrCreatePrometheusHistogramExt(`origin_mcp_tool_call_duration_seconds{tool="`+call.Tool+`"}`, secondBuckets).
			Update(call.End.Sub(call.Start).Seconds())
	}
}

// Response counts a reply from an MCP endpoint.
func (m *Metrics) Response(status int) {
	if m != nil {
		m.set.GetOrCreateCounter(`origin_mcp_http_responses_total{code="` + strconv.Itoa(status) + `"}`).Inc()
	}
}

// Gauge reports what read returns at each scrape.
func (m *Metrics) Gauge(name string, read func() int) {
	if m != nil {
		m.set.NewGauge(name, func() float64 { return float64(read()) })
	}
}

// ServeHTTP answers a scrape, adding the Go runtime's and the process's metrics.
func (m *Metrics) ServeHTTP(w http.ResponseWriter, _ *http.Request) {
	w.Header().Set("Content-Type", "text/plain; version=0.0.4; charset=utf-8")
	m.set.WritePrometheus(w)
	metrics.WriteProcessMetrics(w)
}
