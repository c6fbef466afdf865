package server

import (
	"bytes"
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"net"
	"net/http"
	"os"
	"time"

	"origin-mcp/internal/auth/oauth"
	"origin-mcp/internal/server/streamable"
	"origin-mcp/internal/server/telemetry"
)

const (
	maxHeaderBytes = 32 << 10
	maxHeaderTime  = 10 * time.Second
	// idleTimeout outlasts load balancers' own, so that it is they who close an
	// idle connection, never the server just as they use it.
	idleTimeout = 2 * time.Minute

	// acceptGrace is for connections that the kernel has taken to be accepted,
	// and sendGrace for every open connection to send one last request.
	acceptGrace = 250 * time.Millisecond
	sendGrace   = 750 * time.Millisecond
)

// ListenAndServe serves HTTP until ctx ends, and then drains.
func (s *Server) ListenAndServe(ctx context.Context, flags ListenFlags) error {
	defer s.Close()
	server, err := s.httpServer(flags)
	if err != nil {
		return err
	}
	if err := s.checkStore(ctx); err != nil {
		return err
	}
	if s.oauth != nil {
		if err := s.oauth.Check(ctx); err != nil {
			return err
		}
	}
	var plain net.ListenConfig
	plain.SetMultipathTCP(false) // Such a socket takes no filter, and drain needs one.
	listener, err := plain.Listen(context.WithoutCancel(ctx), "tcp", flags.Listen)
	if err != nil {
		return fmt.Errorf("--listen: %w", err)
	}
	defer listener.Close()

	scheme, serve := "http", server.Serve
	if server.TLSConfig != nil {
		scheme, serve = "https", func(l net.Listener) error { return server.ServeTLS(l, "", "") }
	}
	address := listener.Addr().String()
	about := []string{"address", address, "url", scheme + "://" + address + streamable.Path, "version", Version()}
	if public := s.config.PublicURL; public != "" {
		about = append(about, "public_url", public+streamable.Path, "callback", public+oauth.CallbackPath)
	}
	if flags.MetricsListen != "" {
		metrics, err := s.serveMetrics(flags.MetricsListen)
		if err != nil {
			return fmt.Errorf("--metrics-listen: %w", err)
		}
		defer metrics.Close()
		about = append(about, "metrics_url", "http://"+metrics.Addr+"/metrics")
	}
	s.dispatcher.Log.Info("listening", about...)

	failed := make(chan error, 1)
	go func() { failed <- serve(listener) }()
	select {
	case err := <-failed:
		return err
	case <-ctx.Done():
		return s.drain(server, listener, flags.DrainDelay)
	}
}

func (s *Server) httpServer(flags ListenFlags) (*http.Server, error) {
	if flags.ReadTimeout <= 0 {
		return nil, errors.New("--read-timeout must be positive, such as 30s")
	}
	server := &http.Server{
		Handler:           s.handler,
		MaxHeaderBytes:    maxHeaderBytes,
		ReadHeaderTimeout: min(maxHeaderTime, flags.ReadTimeout),
		ReadTimeout:       flags.ReadTimeout,
		// It runs from the headers' end, so it spans the token's check, the
		// body, the calls and the reply.
		WriteTimeout: s.issuers.Timeout + s.config.Timeout + 2*flags.ReadTimeout,
		IdleTimeout:  idleTimeout,
		ErrorLog:     s.dispatcher.Log.Standard(),
	}
	if flags.TLSCert+flags.TLSKey == "" {
		return server, nil
	}
	if flags.TLSCert == "" || flags.TLSKey == "" {
		return nil, errors.New("--tls-cert and --tls-key go together: give both")
	}
	certificate, err := loadKeyPair(flags.TLSCert, flags.TLSKey)
	if err != nil {
		return nil, fmt.Errorf("--tls-cert and --tls-key: %w", err)
	}
	server.TLSConfig = &tls.Config{Certificates: []tls.Certificate{certificate}}
	return server, nil
}

// loadKeyPair is tls.LoadX509KeyPair for files that may start with a byte order
// mark, which would hide the first PEM block.
func loadKeyPair(certFile, keyFile string) (tls.Certificate, error) {
	var texts [2][]byte
	for i, file := range []string{certFile, keyFile} {
		text, err := os.ReadFile(file)
		if err != nil {
			return tls.Certificate{}, err
		}
		texts[i] = bytes.TrimPrefix(text, []byte("\uFEFF"))
	}
	return tls.X509KeyPair(texts[0], texts[1])
}

// serveMetrics turns the metrics on, and serves them until the result is closed.
func (s *Server) serveMetrics(address string) (*http.Server, error) {
	listener, err := net.Listen("tcp", address)
	if err != nil {
		return nil, err
	}
	metrics := telemetry.NewMetrics()
	metrics.Gauge("origin_mcp_calls_in_flight", s.calls.InUse)
	metrics.Gauge("origin_mcp_cached_tokens", s.verifier.Cached)
	metrics.Gauge("origin_mcp_log_lines_dropped", s.dispatcher.Log.Dropped)
	metrics.Gauge("origin_mcp_cache_hits", func() int { return s.dispatcher.Origin.CacheStats().Hits })
	metrics.Gauge("origin_mcp_cache_misses", func() int { return s.dispatcher.Origin.CacheStats().Misses })
	metrics.Gauge("origin_mcp_cache_bytes", func() int { return s.dispatcher.Origin.CacheStats().Bytes })
	s.dispatcher.Metrics = metrics

	mux := http.NewServeMux()
	mux.Handle("GET /metrics", metrics)
	server := &http.Server{Addr: listener.Addr().String(), Handler: mux, ReadTimeout: maxHeaderTime, IdleTimeout: idleTimeout}
	go func() { _ = server.Serve(listener) }() // It ends when it is closed.
	return server, nil
}

// drain stops the server without losing a call. Shutdown alone would: it resets
// the connections in the kernel's queue, and drops a request that arrives on an
// idle one, and a load balancer cannot know that such a POST is safe to resend.
// So each step leaves clients only failures that they can see coming.
func (s *Server) drain(server *http.Server, listener net.Listener, delay time.Duration) error {
	log := s.dispatcher.Log
	s.handler.Drain()
	log.Stopping()
	log.Info("draining")
	time.Sleep(delay)

	if err := holdNewConnections(listener); err != nil {
		log.Info("new connections may be reset as the listener closes", "reason", err.Error())
	}
	time.Sleep(acceptGrace)
	_ = listener.Close()
	time.Sleep(sendGrace)

	ctx, cancel := context.WithTimeout(context.Background(), server.WriteTimeout)
	defer cancel()
	if err := server.Shutdown(ctx); err != nil {
		return fmt.Errorf("some calls did not end in time: %w", err)
	}
	log.Info("stopped")
	return nil
}
