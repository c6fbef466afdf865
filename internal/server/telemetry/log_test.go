package telemetry

import (
	"bytes"
	"encoding/json"
	"strings"
	"sync"
	"syscall"
	"testing"
	"testing/synctest"
	"time"
)

// A reader is the far end of stderr.
type reader struct {
	// resume, unless nil, stalls it until it is closed.
	resume chan struct{}

	mu   sync.Mutex
	full bool
	text bytes.Buffer
}

func (r *reader) Write(p []byte) (int, error) {
	if r.resume != nil {
		<-r.resume
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.full {
		r.text.Write(p[:1])
		return 1, syscall.ENOSPC
	}
	return r.text.Write(p)
}

type line struct {
	Message, Tool, Outcome, Repository string
	Wrote                              bool
	Lines                              int
}

func (r *reader) lines(t *testing.T) (lines []line) {
	t.Helper()
	r.mu.Lock()
	defer r.mu.Unlock()
	for text := range bytes.Lines(r.text.Bytes()) {
		var l line
		if err := json.Unmarshal(text, &l); err != nil {
			t.Fatalf("%v in %q", err, text)
		}
		lines = append(lines, l)
	}
	return lines
}

func merge() *Call {
	return &Call{Tool: "merge", Owner: "acme", Name: "app", Writes: true, Start: time.Now()}
}

func TestAStalledReaderCostsOnlyTheLinesOfReads(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		out := &reader{resume: make(chan struct{})}
		log := NewLog(out, false)
		begun := merge()
		if err := log.BeginWrite(begun); err != nil {
			t.Fatal(err)
		}
		const reads = 6000
		for range reads {
			log.Call(&Call{Tool: "read", RequestID: strings.Repeat("x", 1000)})
		}
		if err := log.BeginWrite(merge()); err == nil || !strings.Contains(err.Error(), "stderr") {
			t.Errorf("a write that cannot be logged got %v", err)
		}
		begun.Wrote = true
		log.Call(begun)

		close(out.resume)
		synctest.Wait()
		if err := log.BeginWrite(merge()); err != nil {
			t.Errorf("with the reader back, a write got %v", err)
		}
		count, dropped := map[string]int{}, 0
		for _, l := range out.lines(t) {
			count[l.Tool]++
			dropped += l.Lines
		}
		if dropped == 0 || dropped != log.Dropped() || count["read"]+dropped != reads || count["merge"] != 1 {
			t.Errorf("logged %v, said %d were dropped and counted %d", count, dropped, log.Dropped())
		}
	})
}

func TestAFullDiskRefusesWritesAndLosesNoLine(t *testing.T) {
	out := &reader{full: true}
	log := NewLog(out, false)
	log.Info("listening")
	if err := log.BeginWrite(merge()); err == nil || !strings.Contains(err.Error(), syscall.ENOSPC.Error()) {
		t.Errorf("got %v", err)
	}
	out.full = false
	if err := log.BeginWrite(merge()); err != nil {
		t.Error(err)
	}
	if lines := out.lines(t); len(lines) != 1 || lines[0].Message != "listening" {
		t.Errorf("got %v", lines)
	}
}

func TestInterruptLogsEachWriteInFlightOnce(t *testing.T) {
	out := &reader{}
	log := NewLog(out, true)
	ended, flying := merge(), merge()
	for _, call := range []*Call{ended, flying} {
		if err := log.BeginWrite(call); err != nil {
			t.Fatal(err)
		}
	}
	ended.Outcome, ended.Wrote = "ok", true
	log.Call(ended)
	log.Interrupt()
	log.Call(flying)

	want := line{Message: "call", Tool: "merge", Outcome: "interrupted", Repository: "acme/app", Wrote: true}
	if lines := out.lines(t); len(lines) != 2 || lines[0].Outcome != "ok" || lines[1] != want {
		t.Errorf("got %v", lines)
	}
	if log.BeginWrite(merge()) == nil {
		t.Error("a write began after the interruption")
	}
}
