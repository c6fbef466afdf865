package telemetry

import (
	"io"
	"sync"
	"time"
)

const (
	bufferSize = 32 << 10
	flushDelay = 100 * time.Millisecond
)

// A buffer gathers whole lines, so that a busy server makes one system call for
// a hundred of them. Unlike a bufio.Writer it recovers from a failed write.
type buffer struct {
	mu    sync.Mutex
	out   io.Writer
	lines []byte
	timer *time.Timer
}

func newBuffer(out io.Writer) *buffer {
	b := &buffer{out: out}
	b.timer = time.AfterFunc(time.Hour, b.flush)
	b.timer.Stop()
	return b
}

func (b *buffer) Write(line []byte) (int, error) {
	b.mu.Lock()
	defer b.mu.Unlock()
	if len(b.lines) == 0 {
		b.timer.Reset(flushDelay)
	}
	if b.lines = append(b.lines, line...); len(b.lines) >= bufferSize {
		b.flushLocked()
	}
	return len(line), nil
}

func (b *buffer) flush() {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.flushLocked()
}

func (b *buffer) flushLocked() {
	if len(b.lines) > 0 {
		b.timer.Stop()
		_, _ = b.out.Write(b.lines) // There is nowhere left to report to.
		b.lines = b.lines[:0]
	}
}
