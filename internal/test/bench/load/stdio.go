package load

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"fmt"
	"io"
	"regexp"
	"strconv"
	"sync"
	"time"
)

const maxLine = 16 << 20

// Stdio is a Conn over a server's standard input and output.
type Stdio struct {
	writing sync.Mutex
	in      io.Writer

	// waiting holds each caller's *waiter, by request id.
	waiting sync.Map
	// ended is cancelled, with the reason, once no more replies can come.
	ended context.Context
}

type waiter struct {
	into *bytes.Buffer
	done chan struct{}
}

// Connect initializes a session with a server that reads in and writes out.
func Connect(ctx context.Context, in io.Writer, out io.Reader) (*Stdio, error) {
	ended, end := context.WithCancelCause(context.Background())
	s := &Stdio{in: in, ended: ended}
	go func() { end(fmt.Errorf("reading the server's output: %w", s.read(out))) }()

	hello := fmt.Appendf(nil, `{"protocolVersion":%q,"capabilities":{},"clientInfo":{"name":"bench","version":"1"}}`, protocolVersion)
	if err := s.Call(ctx, 0, request("initialize", hello), new(bytes.Buffer)); err != nil {
		return nil, err
	}
	return s, s.send([]byte(`{"jsonrpc":"2.0","method":"notifications/initialized"}`))
}

// Call implements [Conn].
func (s *Stdio) Call(ctx context.Context, caller int, request []byte, into *bytes.Buffer) error {
	ctx, cancel := context.WithTimeout(ctx, time.Minute)
	defer cancel()
	w := &waiter{into, make(chan struct{})}
	s.waiting.Store(strconv.Itoa(firstID+caller), w)
	if err := s.send(request); err != nil {
		return err
	}
	select {
	case <-w.done:
		return nil
	case <-s.ended.Done():
		return context.Cause(s.ended)
	case <-ctx.Done():
		return ctx.Err()
	}
}

func (s *Stdio) send(message []byte) error {
	s.writing.Lock()
	defer s.writing.Unlock()
	_, err := fmt.Fprintf(s.in, "%s\n", message)
	return err
}

// leadingID finds a reply's id without parsing the rest.
var leadingID = regexp.MustCompile(`^\{(?:"jsonrpc":"2.0",)?"id":(\d+)`)

func (s *Stdio) read(out io.Reader) error {
	lines := bufio.NewScanner(out)
	lines.Buffer(nil, maxLine)
	for lines.Scan() {
		line := lines.Bytes()
		id := leadingID.FindSubmatch(line[:min(len(line), 64)])
		if id == nil {
			return fmt.Errorf("not a reply: %.300s", line)
		}
		entry, asked := s.waiting.LoadAndDelete(string(id[1]))
		if !asked {
			return fmt.Errorf("a reply that nobody waits for: %.300s", line)
		}
		w := entry.(*waiter)
		w.into.Write(line)
		close(w.done)
	}
	return cmp.Or(lines.Err(), io.EOF)
}
