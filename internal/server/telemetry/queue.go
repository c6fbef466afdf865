package telemetry

import (
	"errors"
	"io"
	"sync"
	"time"
)

const (
	// Lines gather until they fill batchSize or wait for batchDelay, so that a
	// busy server makes one system call for a hundred of them.
	batchSize  = 32 << 10
	batchDelay = 100 * time.Millisecond
	// maxQueued is how much may wait for a slow reader before lines are dropped.
	maxQueued = 4 << 20
	// patience is how long a reader may take nothing before it counts as stalled.
	patience = 2 * time.Second
)

var errStalled = errors.New("nothing is reading it")

// A queue carries whole lines to a writer that may block or fail. Only its own
// goroutine writes, so adding a line never waits.
type queue struct {
	out io.Writer
	// notice makes the line that says how many were dropped.
	notice func(dropped int) []byte

	mu sync.Mutex
	// next gathers lines while current, unless it is nil, is being written.
	next, current *batch
	spare         []byte
	timer         *time.Timer
	// dropped counts all the lines dropped, and noticed those that a line tells of.
	dropped, noticed int
}

type batch struct {
	lines []byte
	// due says to write it as soon as the one before is done.
	due     bool
	started time.Time
	// done is closed once err is set.
	done chan struct{}
	err  error
}

func newBatch(lines []byte) *batch { return &batch{lines: lines, done: make(chan struct{})} }

func newQueue(out io.Writer, notice func(dropped int) []byte) *queue {
	q := &queue{out: out, notice: notice, next: newBatch(nil)}
	q.timer = time.AfterFunc(time.Hour, func() { q.send() })
	q.timer.Stop()
	return q
}

// An inlet adds each Write to a queue as one line.
type inlet struct {
	queue *queue
	// keep exempts the lines from being dropped.
	keep bool
}

func (in inlet) Write(line []byte) (int, error) {
	q := in.queue
	q.mu.Lock()
	defer q.mu.Unlock()
	before := len(q.next.lines)
	if before >= maxQueued && !in.keep {
		q.dropped++
		return len(line), nil
	}
	if before == 0 {
		q.timer.Reset(batchDelay)
	}
	if q.next.lines = append(q.next.lines, line...); len(q.next.lines) >= batchSize {
		q.sendLocked()
	}
	return len(line), nil
}

// flush waits until the lines added so far are written. It gives up when the
// reader has used up its patience, which for a stalled one is at once.
func (q *queue) flush() error {
	last, since := q.send()
	if last == nil {
		return nil
	}
	timeout := time.NewTimer(patience - time.Since(since))
	defer timeout.Stop()
	select {
	case <-last.done:
		return last.err
	case <-timeout.C:
		return errStalled
	}
}

// send has everything written. It returns the last batch, or nil if nothing is
// left to write, and when the write in progress began.
func (q *queue) send() (last *batch, since time.Time) {
	q.mu.Lock()
	defer q.mu.Unlock()
	last = q.current
	if len(q.next.lines) > 0 {
		last = q.next
		q.sendLocked()
	}
	if last == nil {
		return nil, since
	}
	return last, q.current.started
}

func (q *queue) sendLocked() {
	if q.current != nil {
		q.next.due = true
		return
	}
	q.timer.Stop()
	q.current, q.next, q.spare = q.next, newBatch(q.spare), nil
	q.current.started = time.Now()
	go q.write(q.current)
}

func (q *queue) write(b *batch) {
	n, err := q.out.Write(b.lines)

	q.mu.Lock()
	defer q.mu.Unlock()
	q.current, b.err = nil, err
	close(b.done)
	if err != nil {
		// The rest goes out with the next attempt, as when a full disk has room again.
		q.next.lines = append(b.lines[n:], q.next.lines...)
	} else {
		if cap(b.lines) <= 2*batchSize {
			q.spare = b.lines[:0]
		}
		if q.dropped > q.noticed {
			q.next.lines = append(q.next.lines, q.notice(q.dropped-q.noticed)...)
			q.noticed, q.next.due = q.dropped, true
		}
	}
	if q.next.due {
		q.sendLocked()
	}
}

func (q *queue) countDropped() int {
	q.mu.Lock()
	defer q.mu.Unlock()
	return q.dropped
}
