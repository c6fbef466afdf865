// Package stdio is MCP's transport for a server that its client starts: one
// JSON message a line, in each direction.
package stdio

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"sync"

	"origin-mcp/internal/auth/limit"
	"origin-mcp/internal/mcp"
	"origin-mcp/internal/wire"
)

// MaxCalls bounds the calls in flight, counted as package limit does.
const MaxCalls = 1024

const readBuffer = 64 << 10

type session struct {
	stream *mcp.Stream
	tools  func() mcp.Tools
	slots  *limit.Limiter[struct{}]
	// ended takes the first reason to stop: nil for the end of the input.
	ended chan error

	// accepting is held to add to calls, and to set closed.
	accepting sync.Mutex
	closed    bool
	calls     sync.WaitGroup

	writing sync.Mutex
	out     io.Writer
}

// Serve answers the messages on in until it ends or ctx does, and then waits for
// the calls in flight, which still get their replies. tools is called for each
// packet.
func Serve(ctx context.Context, in io.Reader, out io.Writer, server *mcp.Server, tools func() mcp.Tools) (err error) {
	s := &session{
		tools: tools,
		slots: limit.New[struct{}](MaxCalls, MaxCalls),
		ended: make(chan error, 1),
		out:   out,
	}
	s.stream = server.NewStream(s.send)
	// A read cannot be interrupted, so it is left behind when ctx ends.
	go func() { s.end(s.read(context.WithoutCancel(ctx), bufio.NewReaderSize(in, readBuffer))) }()
	select {
	case <-ctx.Done():
	case err = <-s.ended:
	}
	s.accepting.Lock()
	s.closed = true
	s.accepting.Unlock()
	s.stream.Close()
	s.calls.Wait()
	return err
}

func (s *session) end(err error) {
	select {
	case s.ended <- err:
	default:
	}
}

func (s *session) read(ctx context.Context, in *bufio.Reader) error {
	for {
		line := wire.GetWriter()
		fits, err := readLine(in, line)
		switch {
		case !fits:
			s.refuse(nil, mcp.Refusal(http.StatusRequestEntityTooLarge, "the message is larger than %d MiB", mcp.MaxPacket>>20))
		case len(bytes.TrimSpace(line.Buf)) > 0:
			s.accept(ctx, line)
		}
		if errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return fmt.Errorf("cannot read from the client: %w", err)
		}
	}
}

// readLine reads up to the next line break. Past the limit it keeps nothing more.
func readLine(in *bufio.Reader, line *wire.Writer) (fits bool, err error) {
	for size := 0; ; {
		part, err := in.ReadSlice('\n')
		size += len(bytes.TrimSuffix(part, []byte("\n")))
		line.Expect(size)
		if fits = size <= mcp.MaxPacket; fits {
			line.Buf = append(line.Buf, part...)
		}
		if !errors.Is(err, bufio.ErrBufferFull) {
			return fits, err
		}
	}
}

// accept answers a line, at once unless it calls a tool, and releases it.
func (s *session) accept(ctx context.Context, line *wire.Writer) {
	s.accepting.Lock()
	defer s.accepting.Unlock()
	if s.closed {
		return
	}
	packet := mcp.Parse(line.Buf)
	ticket := s.slots.Ticket(struct{}{})
	slow := packet.CallsTool()
	if slow && ticket.Cover(len(line.Buf)) != nil {
		s.refuse(packet.ID(), mcp.Refusal(http.StatusTooManyRequests, "too many calls are in flight; wait for some to end"))
		return
	}
	respond := s.stream.Accept(ctx, &packet)
	answer := func() {
		defer ticket.Release()
		defer line.Release()
		s.send(func(reply *wire.Writer) { respond(s.tools(), reply) })
	}
	if slow {
		s.calls.Go(answer)
	} else {
		answer()
	}
}

func (s *session) refuse(id []byte, refusal *mcp.Error) {
	s.send(func(reply *wire.Writer) { refusal.Write(reply, id) })
}

// send writes what compose does, if anything, as one line.
func (s *session) send(compose func(*wire.Writer)) {
	reply := wire.GetWriter()
	defer reply.Release()
	if compose(reply); len(reply.Buf) == 0 {
		return
	}
	reply.Buf = append(reply.Buf, '\n')
	s.writing.Lock()
	defer s.writing.Unlock()
	if _, err := s.out.Write(reply.Buf); err != nil {
		s.end(fmt.Errorf("cannot write to the client: %w", err))
	}
}
