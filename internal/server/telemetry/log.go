// Package telemetry tells the operator what the server does: a structured log,
// and Prometheus metrics.
package telemetry

import (
	"io"
	stdlog "log"
	"strings"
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

// A Log writes one JSON object a line. The lines of reads are buffered for a
// moment; every other line is written before its method returns.
type Log struct {
	buffer     *buffer
	logger     zerolog.Logger
	writesOnly bool
}

// NewLog returns a Log that writes to w, leaving out reads if writesOnly.
func NewLog(w io.Writer, writesOnly bool) *Log {
	buffer := newBuffer(w)
	return &Log{buffer: buffer, logger: zerolog.New(buffer), writesOnly: writesOnly}
}

// Flush writes what is buffered.
func (l *Log) Flush() { l.buffer.flush() }

// Call logs a tool call.
func (l *Log) Call(call *Call) {
	if l.writesOnly && !call.Writes {
		return
	}
	line := stamp(l.logger.Info(), call.End).Str("tool", call.Tool)
	if call.Owner != "" || call.Name != "" {
		var room [256]byte
		repository := append(room[:0], call.Owner...)
		if call.Name != "" {
			repository = append(append(repository, '/'), call.Name...)
		}
		line.Bytes("repository", repository)
	}
	if call.Writes {
		line.Bool("wrote", call.Wrote)
	}
	line.Str("outcome", call.Outcome).
		Int64("duration_us", call.End.Sub(call.Start).Microseconds()).
		Str("request_id", call.RequestID).
		Str("caller", call.Caller).
		Msg("call")
	if call.Writes {
		l.Flush()
	}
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
