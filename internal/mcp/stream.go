package mcp

import (
	"context"
	"sync"

	"origin-mcp/internal/wire"
)

// A Stream is the little that must be remembered of a client on a transport
// without headers: the version that it asked for, and the calls it can cancel.
type Stream struct {
	server  *Server
	version string

	mu      sync.Mutex
	pending map[string]*message
}

// NewStream returns the state for one client.
func (s *Server) NewStream() *Stream {
	return &Stream{server: s, pending: map[string]*message{}}
}

// Accept takes the client's next packet, and returns the function that writes
// the reply, if one is due, in an empty Writer. Packets must be accepted one at
// a time and in order; their replies can be made concurrently.
func (s *Stream) Accept(ctx context.Context, p *Packet) (respond func(Tools, *wire.Writer)) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for i := range p.messages {
		switch m := &p.messages[i]; {
		case m.callsTool():
			m.ctx, m.cancel = context.WithCancel(ctx)
			s.pending[string(m.id)] = m
		case m.is(methodCancelled):
			if call := s.pending[string(m.requestID)]; call != nil {
				call.cancel()
			}
		case m.is(methodInitialize) && !p.batch && m.metaVersion == nil:
			s.version = negotiate(m)
		}
	}
	header := Header{Version: s.version, stream: true}
	return func(tools Tools, out *wire.Writer) {
		defer s.forget(p)
		s.server.Respond(ctx, p, header, tools, out)
	}
}

func (m *message) cancelled() bool { return m.ctx != nil && m.ctx.Err() != nil }

func (s *Stream) forget(p *Packet) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for i := range p.messages {
		if m := &p.messages[i]; m.cancel != nil {
			m.cancel()
			if s.pending[string(m.id)] == m {
				delete(s.pending, string(m.id))
			}
		}
	}
}
