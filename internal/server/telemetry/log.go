// Package telemetry tells the operator what the server does: a structured log,
// and Prometheus metrics.
package telemetry

import (
	"bytes"
	"io"
	stdlog "log"
	"strings"
	"sync"
	"time"

	"github.com/rs/zerolog"

	"origin-mcp/internal/fault"
)

// A Call is the record of one tool call. It holds no secret, and of the
// arguments only the repository.
type Call struct {
	// Tool is a tool's name or "unknown", and Outcome one of a fixed few.
	Tool, Outcome string
	Owner, Name   string
	// Writes marks a tool that can write, and Wrote a call that has or may have.
	Writes, Wrote bool
	RequestID     string
	// Caller is the fingerprint of the credential.
	Caller     string
	Start, End time.Time
}

// A Log writes one JSON object a line, and no call hangs on its reader. The lines
// of reads are gathered for a moment; every other line is written before its
// method returns, unless the reader has stalled. Then lines are held, and past a
// limit dropped and counted, except those of calls that wrote.
type Log struct {
	queue *queue
	// kept is logger, for the lines that are never dropped.
	logger, kept zerolog.Logger
	writesOnly   bool

	mu sync.Mutex
	// writing has each call that has begun to write and is not logged yet, with a
	// copy of it as it then was.
	writing               map[*Call]Call
	stopping, interrupted bool
}

// NewLog returns a Log that writes to w, leaving out reads if writesOnly.
func NewLog(w io.Writer, writesOnly bool) *Log {
	queue := newQueue(w, droppedLine)
	return &Log{
		queue:      queue,
		logger:     zerolog.New(inlet{queue: queue}),
		kept:       zerolog.New(inlet{queue: queue, keep: true}),
		writesOnly: writesOnly,
		writing:    map[*Call]Call{},
	}
}

// Flush writes what is gathered, if the reader takes it.
func (l *Log) Flush() {
	_ = l.queue.flush() // There is nowhere left to report to.
}

// Dropped counts the lines that were dropped because the reader had stalled.
func (l *Log) Dropped() int { return l.queue.countDropped() }

// BeginWrite must precede a call's first write to Origin. It returns a
// *fault.Failure if the write could not be logged, and so must not be sent.
// It copies call, for [Log.Interrupt]; the same pointer must go to [Log.Call].
func (l *Log) BeginWrite(call *Call) error {
	if err := l.queue.flush(); err != nil {
		return fault.New(fault.Unavailable, "nothing was written: origin-mcp logs every write, and cannot write to its stderr (%v). Whoever runs it must see to that; reading still works", err)
	}
	defer l.Flush()
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.interrupted {
		return fault.New(fault.Unavailable, "nothing was written: origin-mcp is stopping")
	}
	if _, began := l.writing[call]; l.stopping && !began {
		l.addWriting(call)
	}
	l.writing[call] = *call
	return nil
}

// Stopping is for a process that has been asked to end, and may be killed before
// its calls do. From now on each write is logged while it is in flight, too.
func (l *Log) Stopping() {
	defer l.Flush()
	l.mu.Lock()
	defer l.mu.Unlock()
	l.stopping = true
	for _, call := range l.writing {
		l.addWriting(&call)
	}
}

// Interrupt is for a process about to end without waiting for its calls. It logs
// each write in flight as one that may have been applied, and lets no other begin.
func (l *Log) Interrupt() {
	defer l.Flush()
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.interrupted {
		return
	}
	l.interrupted = true
	for _, call := range l.writing {
		call.Outcome, call.Writes, call.Wrote, call.End = "interrupted", true, true, time.Now()
		l.add(&call)
	}
}

// Call logs a tool call that has ended.
func (l *Log) Call(call *Call) {
	if !call.Writes {
		if !l.writesOnly {
			l.add(call)
		}
		return
	}
	defer l.Flush()
	l.mu.Lock()
	defer l.mu.Unlock()
	if _, began := l.writing[call]; !began || !l.interrupted {
		l.add(call)
	}
	delete(l.writing, call)
}

func (l *Log) add(call *Call) {
	logger := &l.logger
	if call.Wrote {
		logger = &l.kept
	}
	line := describe(stamp(logger.Info(), call.End), call)
	if call.Writes {
		line.Bool("wrote", call.Wrote)
	}
	line.Str("outcome", call.Outcome).
		Int64("duration_us", call.End.Sub(call.Start).Microseconds()).
		Str("request_id", call.RequestID).
		Str("caller", call.Caller).
		Msg("call")
}

func (l *Log) addWriting(call *Call) {
	describe(stamp(l.kept.Info(), time.Now()), call).Str("request_id", call.RequestID).Str("caller", call.Caller).Msg("writing")
}

func describe(line *zerolog.Event, call *Call) *zerolog.Event {
	line.Str("tool", call.Tool)
	if call.Owner != "" || call.Name != "" {
		var room [256]byte
		repository := append(room[:0], call.Owner...)
		if call.Name != "" {
			repository = append(append(repository, '/'), call.Name...)
		}
		line.Bytes("repository", repository)
	}
	return line
}

func droppedLine(count int) []byte {
	var line bytes.Buffer
	logger := zerolog.New(&line)
	stamp(logger.Warn(), time.Now()).Int("lines", count).Msg("dropped")
	return line.Bytes()
}

// Info logs an event in the server's life, with pairs of a key and its value.
func (l *Log) Info(message string, pairs ...string) { l.event(l.logger.Info(), message, pairs...) }

// Panic logs a panic that ended a call.
func (l *Log) Panic(p *fault.Panic, tool, requestID string) {
	l.event(l.logger.Error(), "panic", "tool", tool, "request_id", requestID, "reason", p.Reason, "stack", p.Stack)
}

// Standard returns a logger for net/http's complaints.
func (l *Log) Standard() *stdlog.Logger { return stdlog.New(complaints{l}, "", 0) }

type complaints struct{ log *Log }

func (c complaints) Write(line []byte) (int, error) {
	c.log.event(c.log.logger.Warn(), strings.TrimSpace(string(line)))
	return len(line), nil
}

func (l *Log) event(line *zerolog.Event, message string, pairs ...string) {
	stamp(line, time.Now())
	for ; len(pairs) >= 2; pairs = pairs[2:] {
		line.Str(pairs[0], pairs[1])
	}
	line.Msg(message)
	l.Flush()
}

func stamp(line *zerolog.Event, t time.Time) *zerolog.Event {
	var room [len(time.RFC3339Nano)]byte
	return line.Bytes("time", t.UTC().AppendFormat(room[:0], time.RFC3339Nano))
}
