package server_test

import (
	"crypto/x509"
	"encoding/pem"
	"errors"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"origin-mcp/internal/origin/token"
)

func TestLogLine(t *testing.T) {
	r := start(t)
	r.post(callWith(1, "write", `{"owner":"acme","name":"web","body":"private words"}`), as("secret-token")...).want(t, 200)
	contains(t, r.log.String(), `"tool":"write"`) // Before the reply, not shortly after.
	line := r.log.await(t, `"tool":"write"`)
	for key, want := range map[string]any{
		"repository": "acme/web", "outcome": "ok", "wrote": true, "message": "call", "caller": token.HashOf("secret-token").Fingerprint(),
	} {
		equal(t, key, line[key], want)
	}
	equal(t, "length of the request ID", len(line["request_id"].(string)), 32)
	equal(t, "has a duration", line["duration_us"].(float64) > 0, true)
	if _, err := time.Parse(time.RFC3339, line["time"].(string)); err != nil {
		t.Error(err)
	}

	r.post(callWith(1, "read", `{"owner":"private words","name":"secret-token"}`), as("secret-token")...)
	equal(t, "repository", r.log.await(t, `"tool":"read"`)["repository"], "?/?")
	r.post(call("private words"))
	equal(t, "outcome", r.log.await(t, `"tool":"unknown"`)["outcome"], "refused")
	for _, text := range []string{"private", "secret-token"} {
		equal(t, text+" is logged", strings.Contains(r.log.String(), text), false)
	}
}

func TestLogOfWritesOnly(t *testing.T) {
	r := start(t, func(s *settings) { s.Log = "writes" })
	r.post(call("read"))
	r.post(call("write"), ":path", "/mcp/readonly")
	equal(t, "wrote", r.log.await(t, `"tool":"write"`)["wrote"], false)
	equal(t, "lines", strings.Count(r.log.String(), `"message":"call"`), 1)
}

func TestMetrics(t *testing.T) {
	r := start(t, func(s *settings) { s.MetricsListen = "127.0.0.1:0" })
	r.post(call("read"))
	r.post(call("made-up-1"))
	r.post(call("made-up-2"))
	r.post(ping, as("bad")...)
	scrape, _ := http.NewRequest(http.MethodGet, r.log.await(t, "listening")["metrics_url"].(string), nil)
	r.do(scrape).want(t, 200,
		`origin_mcp_tool_calls_total{tool="read",outcome="ok"} 1`,
		`origin_mcp_tool_calls_total{tool="unknown",outcome="refused"} 2`,
		`origin_mcp_tool_call_duration_seconds_bucket{tool="read",le="+Inf"} 1`,
		`origin_mcp_http_responses_total{code="401"} 1`,
		"origin_mcp_cached_tokens 1", "origin_mcp_calls_in_flight", "go_goroutines")
}

func TestTLS(t *testing.T) {
	donor := httptest.NewUnstartedServer(nil) // For its certificate, and a client that trusts it.
	donor.EnableHTTP2 = true
	donor.StartTLS()
	t.Cleanup(donor.Close)
	key, err := x509.MarshalPKCS8PrivateKey(donor.TLS.Certificates[0].PrivateKey)
	if err != nil {
		t.Fatal(err)
	}
	save := func(kind string, der []byte) string {
		path := filepath.Join(t.TempDir(), "file.pem")
		asOnWindows := "\uFEFF" + strings.ReplaceAll(string(pem.EncodeToMemory(&pem.Block{Type: kind, Bytes: der})), "\n", "\r\n")
		if err := os.WriteFile(path, []byte(asOnWindows), 0o600); err != nil {
			t.Fatal(err)
		}
		return path
	}
	r := start(t, func(s *settings) {
		s.TLSCert, s.TLSKey = save("CERTIFICATE", donor.Certificate().Raw), save("PRIVATE KEY", key)
	})
	r.client = donor.Client()
	contains(t, r.url, "https://")
	r.post(call("read")).want(t, 200, "alice")
}

func TestDrainFailsReadinessAndFinishesCalls(t *testing.T) {
	r := start(t, func(s *settings) { s.DrainDelay = 3 * time.Second })
	var work sync.WaitGroup
	work.Go(func() { r.post(call("hold")).want(t, 200, "alice") })
	await(t, r.origin.held, 1)
	work.Go(func() { equal(t, "error", r.stop(), nil) })
	r.log.await(t, "draining")
	r.post("", ":method", "GET", ":path", "/readyz").want(t, 503)
	r.post(call("read")).want(t, 200, "alice")
	r.origin.release()
	work.Wait()
	contains(t, r.log.String(), `"tool":"hold"`, "stopped")
}

// A load balancer can try another replica only if it failed to connect.
func TestDrainUnderLoadOnlyRefusesConnections(t *testing.T) {
	if runtime.GOOS != "linux" {
		t.Skip("elsewhere a connection can be reset as the listener closes")
	}
	r := start(t)
	var callers sync.WaitGroup
	var answered atomic.Int64
	for range 16 {
		callers.Go(func() {
			for {
				response, err := r.client.Do(r.request(call("write")))
				if failure, ok := errors.AsType[*net.OpError](err); ok && failure.Op == "dial" {
					return
				} else if err != nil {
					t.Error(err)
					return
				}
				response.Body.Close()
				equal(t, "status", response.StatusCode, 200)
				answered.Add(1)
			}
		})
	}
	r.log.await(t, `"tool":"write"`)
	equal(t, "error", r.stop(), nil)
	callers.Wait()
	equal(t, "writes at Origin", r.origin.count("write"), int(answered.Load()))
	equal(t, "writes in the log", strings.Count(r.log.String(), `"wrote":true`), int(answered.Load()))
}
