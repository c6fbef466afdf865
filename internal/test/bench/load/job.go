package load

import (
	"bytes"
	"context"
	"fmt"
	"slices"
	"time"

	"golang.org/x/sync/errgroup"
)

// A Job is one request, and the reply that it must get every time.
type Job struct {
	Conn    Conn
	Request Request
	Reply   []byte
}

// Ask sends a request once. The job's owner must check the reply that it gets,
// since every later one is held to it.
func Ask(ctx context.Context, conn Conn, request Request) (Job, error) {
	var reply bytes.Buffer
	err := conn.Call(ctx, 0, request, &reply)
	return Job{conn, request, reply.Bytes()}, err
}

// A Pace says how hard and how long to call. Each caller waits for a reply
// before it sends again, and stops when it has done both Calls and Duration.
type Pace struct {
	Callers  int
	Calls    int
	Duration time.Duration
}

// Run repeats the job, and returns how long each call took. It fails at the
// first reply that differs in any byte from the job's.
func (j Job) Run(ctx context.Context, pace Pace) ([]time.Duration, error) {
	group, ctx := errgroup.WithContext(ctx)
	latencies := make([][]time.Duration, pace.Callers)
	end := time.Now().Add(pace.Duration)
	for caller := range pace.Callers {
		group.Go(func() error {
			request, want := forCaller(j.Request, caller), forCaller(j.Reply, caller)
			reply := bytes.NewBuffer(make([]byte, 0, len(want)+bytes.MinRead))
			for len(latencies[caller]) < max(pace.Calls, 1) || time.Now().Before(end) {
				reply.Reset()
				start := time.Now()
				if err := j.Conn.Call(ctx, caller, request, reply); err != nil {
					return err
				}
				latencies[caller] = append(latencies[caller], time.Since(start))
				if !bytes.Equal(reply.Bytes(), want) {
					return fmt.Errorf("a reply differs from the first: %.600s", reply)
				}
			}
			return nil
		})
	}
	err := group.Wait()
	return slices.Concat(latencies...), err
}
