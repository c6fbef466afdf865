// Package network stands between a client and Origin on loopback. It counts
// what crosses, and can be as slow as a real network.
package network

import (
	"context"
	"io"
	"log"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"sync"
	"time"

	"golang.org/x/time/rate"
)

// A Speed is a network's. The zero Speed slows nothing.
type Speed struct {
	// Delay is added to every request.
	Delay time.Duration
	// Megabits is what all connections together carry a second, each way.
	Megabits float64
}

// A Proxy passes on REST and git requests alike.
type Proxy struct {
	*httptest.Server

	mu        sync.Mutex
	exchanges []*Exchange
}

// Start returns a proxy to the Origin at target. The caller closes it.
func Start(target *url.URL, speed Speed) *Proxy {
	up, down := newLine(speed), newLine(speed)
	origin := &httputil.ReverseProxy{
		Rewrite:       func(r *httputil.ProxyRequest) { r.SetURL(target) },
		Transport:     &http.Transport{MaxIdleConnsPerHost: 32},
		FlushInterval: -1,
		ErrorLog:      log.New(io.Discard, "", 0),
	}
	p := &Proxy{}
	p.Server = httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		exchange := &Exchange{Method: r.Method, Path: r.URL.Path, Start: time.Now()}
		p.update(func() { p.exchanges = append(p.exchanges, exchange) })
		time.Sleep(speed.Delay)
		note := func(bytes int) { p.update(func() { exchange.Bytes, exchange.End = exchange.Bytes+bytes, time.Now() }) }
		forward := *origin
		forward.ModifyResponse = func(reply *http.Response) error {
			note(0)
			reply.Body = &body{reply.Body, r.Context(), down, note}
			return nil
		}
		r.Body = &body{r.Body, r.Context(), up, note}
		// Otherwise the first bytes of a reply would cut off what is left of a push.
		_ = http.NewResponseController(w).EnableFullDuplex()
		forward.ServeHTTP(w, r)
	}))
	return p
}

func (p *Proxy) update(change func()) {
	p.mu.Lock()
	defer p.mu.Unlock()
	change()
}

// Take returns what has crossed since it was last called.
func (p *Proxy) Take() (traffic Traffic) {
	p.update(func() {
		for _, exchange := range p.exchanges {
			traffic = append(traffic, *exchange)
		}
		p.exchanges = nil
	})
	return traffic
}

// burst is the most that crosses at once, in bytes.
const burst = 64 << 10

func newLine(speed Speed) *rate.Limiter {
	if speed.Megabits == 0 {
		return rate.NewLimiter(rate.Inf, burst)
	}
	return rate.NewLimiter(rate.Limit(speed.Megabits*1e6/8), burst)
}

// A body is read no faster than its line allows.
type body struct {
	io.ReadCloser
	ctx  context.Context
	line *rate.Limiter
	note func(bytes int)
}

func (b *body) Read(p []byte) (int, error) {
	n, err := b.ReadCloser.Read(p[:min(len(p), burst)])
	if err := b.line.WaitN(b.ctx, n); err != nil {
		return 0, err
	}
	if n > 0 {
		b.note(n)
	}
	return n, err
}
