// Package process runs the programs that are measured, and reads from Linux
// what they have used.
package process

import (
	"bytes"
	"context"
	"fmt"
	"os/exec"
	"syscall"
	"time"

	"github.com/prometheus/procfs"
	"golang.org/x/sys/unix"
)

// A Process is a running program.
type Process struct{ cmd *exec.Cmd }

// Start starts cmd, which ends with this program at the latest.
func Start(cmd *exec.Cmd) (*Process, error) {
	cmd.SysProcAttr = &syscall.SysProcAttr{Pdeathsig: syscall.SIGKILL}
	return &Process{cmd}, cmd.Start()
}

// PID returns the process's id.
func (p *Process) PID() int { return p.cmd.Process.Pid }

// Stop ends the process at once.
func (p *Process) Stop() {
	_ = p.cmd.Process.Kill() // It fails if the process has ended already.
	_ = p.cmd.Wait()         // It reports the kill.
}

// CPU returns the user and system time of all the process's threads. It reads
// the process's CPU clock, which counts nanoseconds where /proc counts ticks.
func (p *Process) CPU() (time.Duration, error) {
	const schedulerClock = 2 // As clock_getcpuclockid(3) composes the id.
	var now unix.Timespec
	if err := unix.ClockGettime(int32(^p.PID()<<3|schedulerClock), &now); err != nil {
		return 0, fmt.Errorf("reading the CPU clock of %s: %w", p.cmd.Path, err)
	}
	return time.Duration(now.Nano()), nil
}

// PeakMemory returns the largest resident set so far, in bytes.
func (p *Process) PeakMemory() (uint64, error) {
	proc, err := procfs.NewProc(p.PID())
	if err != nil {
		return 0, err
	}
	status, err := proc.NewStatus()
	return status.VmHWM, err
}

// Usage is what a finished command took, with its children.
type Usage struct{ Wall, CPU time.Duration }

// Run runs a command in dir to its end. An error holds what it printed.
func Run(ctx context.Context, dir, program string, args ...string) (Usage, error) {
	cmd := exec.CommandContext(ctx, program, args...)
	cmd.Dir = dir
	start := time.Now()
	if output, err := cmd.CombinedOutput(); err != nil {
		return Usage{}, fmt.Errorf("%s: %w\n%.4000s", cmd, err, bytes.TrimSpace(output))
	}
	return Usage{time.Since(start), cmd.ProcessState.UserTime() + cmd.ProcessState.SystemTime()}, nil
}
