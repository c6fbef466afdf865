package mcp

import (
	"context"
	"sync"
	"sync/atomic"

	"origin-mcp/internal/wire"
)

// A Stream is the little that must be remembered of a client on a transport
// without headers: what it said in initialize, the calls that it can cancel, and
// the questions that it has yet to answer.
type Stream struct {
	server  *Server
	send    func(compose func(*wire.Writer))
	version string
	elicits atomic.Bool
	closed  chan struct{}

	mu        sync.Mutex
	pending   map[string]*message
	questions map[string]chan bool
	asked     int
}

// NewStream returns the state for one client. send must send it, as a message of
// its own, what compose writes.
func (s *Server) NewStream(send func(compose func(*wire.Writer))) *Stream {
	return &Stream{server: s, send: send, closed: make(chan struct{}), pending: map[string]*message{}, questions: map[string]chan bool{}}
}

// Close says that no more packets will come, so that no call waits for an answer.
func (s *Stream) Close() { close(s.closed) }

func (s *Stream) notify(method string, params func(*wire.Writer)) {
	s.send(func(out *wire.Writer) {
		beginReply(out, nil)
		out.Key("method").String(method)
		out.Key("params").BeginObject()
		params(out)
		out.EndObject()
		out.EndObject()
	})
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
			m.stream, s.pending[string(m.id)] = s, m
		case m.isResponse() && s.questions[string(m.id)] != nil:
			s.questions[string(m.id)] <- m.failure == nil && saysYes(m.result)
			delete(s.questions, string(m.id))
		case m.is(methodCancelled):
			if call := s.pending[string(m.requestID)]; call != nil {
				call.cancel()
			}
		case m.is(methodInitialize) && !p.batch && m.metaVersion == nil:
			s.version = negotiate(m)
			s.elicits.Store(canElicit(m.capabilities))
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
