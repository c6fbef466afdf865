package main

import (
	"context"
	"os"
	"os/signal"
	"sync/atomic"
	"syscall"
)

// stopOnSignals returns a context that the first Ctrl-C or SIGTERM ends, so that
// the command can finish its work. A second one, or SIGHUP, ends the process, once
// it has run the function that was given to beforeKill.
func stopOnSignals() (ctx context.Context, beforeKill func(func())) {
	// A reader that has gone must not end the process in the middle of a write
	// to Origin, before it is logged.
	signal.Ignore(syscall.SIGPIPE)
	signals := make(chan os.Signal, 2)
	signal.Notify(signals, os.Interrupt, syscall.SIGTERM)
	if !signal.Ignored(syscall.SIGHUP) { // As nohup has it.
		signal.Notify(signals, syscall.SIGHUP)
	}

	ctx, stop := context.WithCancel(context.Background())
	var last atomic.Pointer[func()]
	go func() {
		received := <-signals
		if received != syscall.SIGHUP {
			stop()
			received = <-signals
		}
		if f := last.Load(); f != nil {
			(*f)()
		}
		os.Exit(128 + int(received.(syscall.Signal)))
	}()
	return ctx, func(f func()) { last.Store(&f) }
}
